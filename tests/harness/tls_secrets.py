"""TLS Secrets as cert-manager writes them, and their copies in Barbican."""

import base64
from datetime import timedelta

from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from . import rbac
from .certificates import self_signed
from .cluster import Cluster
from .project import Project
from .rest import Json

# What `rbac.tlsSecrets` grants.
PERMISSION = rbac.rule("secrets", "get list watch")
_COPY = "occm.certificate="


def issue(host: str, *, with_rsa: bool = False, age: timedelta = timedelta()) -> dict[str, bytes]:
    """A Secret's data. The certificate is valid for a day, and the key has cert-manager's default encoding."""
    key, certificate = self_signed(host, rsa.generate_private_key(65537, 2048) if with_rsa else None, age)
    return {
        "tls.crt": certificate.public_bytes(Encoding.PEM),
        "tls.key": key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption()),
    }


def put(cluster: Cluster, name: str, data: dict[str, bytes], namespace: str = "default") -> None:
    """Creates the Secret, or renews it."""
    encoded = {key: base64.b64encode(value).decode() for key, value in data.items()}
    secrets = f"/api/v1/namespaces/{namespace}/secrets"
    if cluster.api.find(f"{secrets}/{name}"):
        cluster.api.patch(f"{secrets}/{name}", {"data": encoded})
    else:
        cluster.ensure_namespace(namespace)
        cluster.api.post(secrets, {"metadata": {"name": name}, "type": "kubernetes.io/tls", "data": encoded})


def delete(cluster: Cluster, name: str, namespace: str = "default") -> None:
    cluster.api.delete(f"/api/v1/namespaces/{namespace}/secrets/{name}")


def source_of(secret: Json) -> str | None:
    """The name of the Kubernetes Secret, if this secret of Barbican is a copy of one."""
    name = secret["name"] or ""
    return str(name.split("/")[2]) if name.startswith(_COPY) else None


def copies(project: Project) -> dict[str, str]:
    """By reference, the name of the Secret that each is a copy of."""
    secrets = project.barbican.get("/secrets", limit=100)["secrets"]
    return {secret["secret_ref"]: source for secret in secrets if (source := source_of(secret))}
