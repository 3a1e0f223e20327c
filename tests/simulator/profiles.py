"""Named clouds that differ from the newest one. docs/reference/clouds.md says what works on each.

A profile is only data. The harness applies it before a scenario begins.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path

from .state import Json


@dataclass(frozen=True)
class Profile:
    behaviour: Json = field(default_factory=dict)
    """Settings for `PUT /behaviour`."""
    cloud_conf: dict[str, Json] = field(default_factory=dict)
    """What an operator of this cloud has in cloud.conf. A scenario's own settings win."""
    is_admin: bool = False
    """The credential in cloud.conf has the admin role. The scenario's own calls are still a member's."""
    access_rules: list[Json] = field(default_factory=list)
    """Those of the project's first application credential."""


DEFAULT = "newest"

_PAGE_ON_ACCESS_RULES = (Path(__file__).resolve().parents[2] / "docs/reference/access-rules.md").read_text()
DOCUMENTED_ACCESS_RULES: list[Json] = json.loads(_PAGE_ON_ACCESS_RULES.split("```json")[1].split("```")[0])

_WITH_OVN = {"LoadBalancer": {"lb-provider": "ovn"}}
_BEFORE_2024 = {"udp_monitor_updates_need_delay": True, "max_body_size": None}
# Octavia 11.0.0 with version 3.0.0 of the provider.
_ZED_WITH_OVN = _BEFORE_2024 | {
    "octavia_version": "2.26",
    "nova_version": "2.93",
    "takes_cidrs_of_additional_vips": False,
    "ovn_has_source_ip": False,
    "ovn_has_additional_vips": False,
    "ovn_makes_nested_monitors": False,
}
# No one vendor lacks all of this.
_VENDOR = {
    "vendor_providers": ["vendor"],
    "has_monitors": False,
    "has_monitor_ports": False,
    "has_member_batches": False,
    "has_cascade": False,
    "deletes_pools_with_members": False,
}

PROFILES = {
    DEFAULT: Profile(),
    "access-rules": Profile(access_rules=DOCUMENTED_ACCESS_RULES),
    "train": Profile(_BEFORE_2024 | {"octavia_version": "2.13", "nova_version": "2.79"}),
    "yoga": Profile(_BEFORE_2024 | {"octavia_version": "2.25", "nova_version": "2.90"}),
    "2024.1": Profile({"octavia_version": "2.28", "nova_version": "2.96", "udp_monitor_updates_need_delay": True}),
    "old-ovn": Profile(_ZED_WITH_OVN, _WITH_OVN),
    "new-ovn": Profile(cloud_conf=_WITH_OVN),
    "vendor": Profile(_VENDOR, {"LoadBalancer": {"lb-provider": "vendor"}}),
    "admin-on-a-big-cloud": Profile({"is_big": True}, is_admin=True),
}


if __name__ == "__main__":
    print(*PROFILES)
