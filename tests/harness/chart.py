"""Renders the Helm chart with the real `helm template`, once for each set of values."""

import json
import re
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import yaml

from lab.cache import programs

from .rest import Json

REPOSITORY = Path(__file__).resolve().parents[2]
NAME = "openstack-cloud-controller-manager"
CHART = REPOSITORY / "charts" / NAME


class HelmError(Exception):
    pass


def render(values: Json | None = None, *, namespace: str = "kube-system") -> list[Json]:
    """The objects of a release named `occm`."""
    documents = yaml.safe_load_all(_template(json.dumps(values or {}), namespace))
    return [document for document in documents if document]


def one(objects: list[Json], kind: str) -> Json:
    """The only object of this kind."""
    [found] = [candidate for candidate in objects if candidate["kind"] == kind]
    return found


def permissions(values: Json | None = None) -> list[Json]:
    return [candidate for candidate in render(values) if "Role" in candidate["kind"]]


def permissions_for(flags: Sequence[str], cloud_conf: str) -> list[Json]:
    """What the chart grants when it is given these flags and this cloud.conf."""
    values: Json = {}
    # Most scenarios share one rendering, as only these settings bear on permissions.
    has_secret = "secret-name" in cloud_conf
    bearing = "resource-name|class-only|service-account" + ("|cloud-name" if has_secret else "")
    if re.search(bearing, " ".join(flags)):
        values["controllerExtraArgs"] = yaml.safe_dump(list(flags))
    if has_secret:
        values["cloudConfigContents"] = cloud_conf
    elif 'lb-provider = "ovn"' in cloud_conf:
        values["cloudConfig"] = {"loadBalancer": {"lb-provider": "ovn"}}
    return permissions(values)


@cache
def _template(values: str, namespace: str) -> str:
    command = [str(programs() / "helm"), "template", "occm", str(CHART), "--namespace", namespace, "--values", "-"]
    result = subprocess.run(command, input=values, capture_output=True, text=True)
    if result.returncode != 0:
        raise HelmError(result.stderr)
    return result.stdout
