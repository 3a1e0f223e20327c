"""The Secret in docs/guides/install.md. ../install runs the rest of that page, on a real kubelet."""

import base64

import pytest

from harness.workstation import Workstation, code_blocks
from recipes.installation import CREATE_SECRET, SECRET

pytestmark = pytest.mark.simulator_only

STORE, ROTATE = (block for block in code_blocks("docs/guides/install.md") if "create secret" in block)


@pytest.mark.parametrize("create", [STORE, CREATE_SECRET], ids=["applied", "created"])
def test_rotating_the_credential_keeps_the_ca(world, create):
    workstation = Workstation(world)
    (workstation.home / "cloud.conf").write_text("old")
    (workstation.home / "ca.crt").write_text("the CA")
    workstation.shell(create.replace("--from-file=cloud.conf", "--from-file=cloud.conf --from-file=ca.crt"))

    (workstation.home / "cloud.conf").write_text("new")
    workstation.shell(ROTATE)
    data = world.cluster.api.get(SECRET)["data"]
    assert {key: base64.b64decode(value) for key, value in data.items()} == {"cloud.conf": b"new", "ca.crt": b"the CA"}
