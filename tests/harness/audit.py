"""The calls in the API server's audit log, which is how a scenario sees what the daemon asked of Kubernetes."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from .rest import Json


@dataclass(frozen=True)
class KubernetesCall:
    """A line of the audit log. The tests' own calls are not in it."""

    time: float
    user: str
    token_id: str
    verb: str
    resource: str
    """Such as `nodes` or `nodes/status`; the URL for a call that names no resource."""
    name: str
    status: int
    body: Any = field(compare=False)
    """What was sent, for writes to Nodes, Services and Events."""

    @classmethod
    def parse(cls, entry: Json) -> "KubernetesCall":
        target = entry.get("objectRef", {})
        resource = "/".join(target[part] for part in ("resource", "subresource") if part in target)
        extra = entry["user"].get("extra", {})
        pod_ids = extra.get("authentication.kubernetes.io/pod-uid", [""])
        credential_ids = extra.get("authentication.kubernetes.io/credential-id", pod_ids)
        return cls(
            time=datetime.fromisoformat(entry["requestReceivedTimestamp"]).timestamp(),
            user=entry["user"].get("username", ""),
            token_id=credential_ids[0].removeprefix("JTI="),
            verb=entry["verb"],
            resource=resource or entry["requestURI"],
            name=target.get("name", ""),
            status=entry.get("responseStatus", {}).get("code", 0),
            body=entry.get("requestObject"),
        )

    @property
    def is_write(self) -> bool:
        """Holding the Lease, logging in and asking for reviews are not counted."""
        exempt = self.resource in ("leases", "serviceaccounts/token") or self.is_review
        return self.verb not in ("get", "list", "watch") and not exempt

    @property
    def is_review(self) -> bool:
        return self.resource.endswith("reviews")

    def __repr__(self) -> str:
        body = f" {json.dumps(self.body)[:400]}" if self.body else ""
        return f"{self.verb} {self.resource} {self.name} {self.status}{body}"
