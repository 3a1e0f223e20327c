"""Octavia's own worker, in the API's process so that it needs no message broker."""

from collections.abc import Callable
from typing import Any

import oslo_messaging
from octavia.common import constants, rpc
from octavia.controller.queue.v2 import endpoints
from oslo_config import cfg

from . import octavia_behaviour as behaviour

_OPERATIONS: dict[str, behaviour.Operation] = {"create_load_balancer": "create", "delete_load_balancer": "delete"}


class _Delayed:
    """Holds each job back, while the API shows its load balancer as pending."""

    target = endpoints.Endpoints.target

    def __init__(self) -> None:
        self._real = endpoints.Endpoints()

    def __getattr__(self, name: str) -> Callable[..., None]:
        job = getattr(self._real, name)

        def delayed(*args: Any, **kwargs: Any) -> None:
            behaviour.wait(_OPERATIONS.get(name, "update"), _project_in([*args, *kwargs.values()]))
            job(*args, **kwargs)

        return delayed


def _project_in(argument: object) -> str | None:
    """Every job names the resources that it changes, alone or in lists."""
    if isinstance(argument, dict):
        return argument.get("project_id")
    if isinstance(argument, list):
        return next(filter(None, map(_project_in, argument)), None)
    return None


def start() -> None:
    target = oslo_messaging.Target(topic=constants.TOPIC_AMPHORA_V2, server=cfg.CONF.host)
    rpc.get_server(target, [_Delayed()]).start()
