"""Unpacks Debian's switch, proxy and firewall programs into the cache. Nothing is installed on the machine."""

from pathlib import Path

from .. import LabError, cache, debian

_WANTED = ("openvswitch-switch", "ovn-central", "ovn-host", "haproxy", "iproute2", "ethtool", "nftables", "conntrack")
_THEIR_TOOLS = ("openvswitch-common", "ovn-common")


def installed() -> Path:
    """A directory that is laid out like the root of a file system. `debs` in it has the packages."""
    if not debian.is_available():
        raise LabError("apt-get and dpkg-deb, with which it unpacks OVN and HAProxy")
    return cache.built(
        "dataplane", "OVN, Open vSwitch and HAProxy", [debian.release(), *_WANTED, *_THEIR_TOOLS], _unpack
    )


def _unpack(target: Path) -> None:
    debian.update(target)
    debian.unpack(target, [*_WANTED, *_THEIR_TOOLS, *_missing_libraries(target)])
    # The package's installation script would make this link.
    (target / "usr/sbin/ovs-vswitchd").symlink_to("../lib/openvswitch-switch/ovs-vswitchd")


def _missing_libraries(target: Path) -> list[str]:
    """Those that the wanted packages need and this machine lacks."""
    libraries = []
    for line in debian.apt(target, "install", "--simulate", "--no-install-recommends", *_WANTED):
        if line.startswith("Inst "):
            _, name, version, *_ = line.split()
            # An upgrade has the present version in brackets.
            if name.startswith("lib") and not version.startswith("["):
                libraries.append(name)
    return libraries
