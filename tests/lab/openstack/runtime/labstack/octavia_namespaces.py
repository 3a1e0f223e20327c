"""The data plane's compute driver for Octavia. It makes a namespace where Nova would boot an amphora."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from octavia.common import data_models

from .octavia_amphora import Compute, neutron

_SCRIPTS = Path(__file__).resolve().parents[3] / "dataplane"
# In the lab's directory. An amphora's compute id is its number.
_AMPHORAE = Path("amphorae")


class Namespaces(Compute):
    """The base class claims and releases the Neutron ports."""

    def build(self, *_: Any, config_drive_files: dict[str, str], **__: Any) -> str:
        directory = _new_directory()
        for name, text in config_drive_files.items():
            path = directory / "upper" / name.lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        with (directory / "console.log").open("ab") as log:
            command = [_SCRIPTS / "amphora", "boot", directory, Path(sys.prefix) / "bin"]
            subprocess.run(list(map(str, command)), stdout=log, stderr=log, check=True)
        return directory.name

    def get_amphora(self, compute_id: str, management_network_id: str | None = None) -> tuple[Any, None]:
        return data_models.Amphora(compute_id=compute_id, status="ACTIVE", lb_network_ip=f"192.0.2.{compute_id}"), None

    def attach_network_or_port(self, compute_id: str, *, port_id: str, **_: Any) -> SimpleNamespace:
        attached = super().attach_network_or_port(compute_id, port_id=port_id)
        _switch("plug", f"amphora-{compute_id}", f"nic{port_id[:8]}", port_id, neutron().get_port(port_id).mac_address)
        return attached

    def detach_port(self, compute_id: str, port_id: str) -> None:
        _switch("unplug", port_id)
        super().detach_port(compute_id, port_id)

    def delete(self, compute_id: str) -> None:
        if compute_id:
            for port in neutron().ports(device_id=compute_id):
                _switch("unplug", port.id)
            subprocess.run([_SCRIPTS / "amphora", "halt", _AMPHORAE / compute_id], check=True)
            super().delete(compute_id)


def _switch(*arguments: str) -> None:
    subprocess.run([_SCRIPTS / "switch", *arguments], check=True)


def _new_directory() -> Path:
    for number in range(2, 255):
        try:
            (_AMPHORAE / str(number)).mkdir(parents=True)
        except FileExistsError:
            continue
        return _AMPHORAE / str(number)
    raise RuntimeError("no management address is left for an amphora")
