"""A real kubelet and containerd, for tests that run in a network namespace of their own."""

import re
import shutil
import subprocess
from pathlib import Path

from .chart import NAME, REPOSITORY
from .control_plane import ControlPlane, kube_lab
from .rest import Json


class Kubelet:
    def __init__(self, plane: ControlPlane) -> None:
        self._plane = plane
        self.last_image_archive = plane.dir / "node/image.tar"

    def start(self, hostname: str, *flags: str, certified_as: str = "") -> None:
        """Restarts it if it runs. `certified_as` is the Node name in its certificate, by default the host name."""
        names = ["--hostname", hostname, "--cert-name", certified_as or hostname]
        kube_lab(self._plane.dir, "node-up", *names, "--", *flags)

    def build_image(self, tag: str, context: Path, *arguments: str) -> None:
        kube_lab(self._plane.dir, "load-image", "--build", tag, "--", *arguments, context)

    def build_controller_image(self, tag: str, binary: Path, *arguments: str) -> None:
        """Builds the Dockerfile, with this machine in place of its builder stage."""
        files = self._plane.dir / "builder/out"
        make = ["make", "--silent", "image-files", f"IMAGE_BINARY={binary}", f"IMAGE_FILES={files}"]
        subprocess.run(make, cwd=REPOSITORY, check=True)
        copy_libraries(binary, files / "root")
        self.build_image(tag, REPOSITORY, f"--build-context=builder={files.parent}", *arguments)

    @property
    def log(self) -> str:
        return (self._plane.dir / "logs/kubelet.log").read_text(errors="replace")

    def pod_log(self, pod: str = NAME) -> str:
        """Of the pods whose names begin so. Unlike `kubectl logs`, this works on a Node with no address."""
        return "".join(path.read_text() for path in self._plane.dir.glob(f"node/var/log/pods/*_{pod}*/*/*.log"))

    def pods(self) -> dict[str, Json]:
        return {pod["metadata"]["name"]: pod for pod in self._plane.api.get("/api/v1/pods")["items"]}


def libraries(program: Path) -> list[str]:
    """The shared libraries that it loads: none, for a static binary."""
    listing = subprocess.run(["ldd", str(program)], capture_output=True, text=True).stdout
    return re.findall(r"(/\S+) \(0x", listing)


def copy_libraries(program: Path, root: Path) -> None:
    for library in libraries(program):
        copy = root / library.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, copy)
