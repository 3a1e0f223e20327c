"""Everything that one region of a simulated cloud remembers. The first region also has Keystone's records.

Records are kept as the API shows them, in tables that are named like the API's collections. Keys that start with "_"
are the simulator's own, and `shown` leaves them out.
"""

import random
import time
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Any

Json = dict[str, Any]

REGION = "RegionOne"
PREFIXES = {
    "keystone": "identity",
    "nova": "compute",
    "neutron": "network",
    "octavia": "load-balancer",
    "barbican": "key-manager",
    "control": "control",
}


@dataclass
class Behaviour:
    """What `PUT /behaviour` sets. Times are in seconds."""

    create_delay: float = 0.2
    update_delay: float = 0.05
    delete_delay: float = 0.05
    ovn_parts_delay: float = 0.05
    ovn_has_source_ip: bool = True
    ovn_has_additional_vips: bool = True
    ovn_makes_nested_monitors: bool = True
    shows_deletions_as_active: bool = False
    default_provider: str = "amphora"
    vendor_providers: list[str] = field(default_factory=list)
    has_monitors: bool = True
    has_monitor_ports: bool = True
    has_member_batches: bool = True
    has_cascade: bool = True
    deletes_pools_with_members: bool = True
    takes_cidrs_of_additional_vips: bool = True
    udp_monitor_updates_need_delay: bool = False
    max_body_size: int | None = 114_688
    fail_names: list[str] = field(default_factory=list)
    latency: float = 0.0
    write_latency: float = 0.0
    workers: int | None = None
    token_lifetime: float = 3600.0
    page_size: int | None = None
    max_routes: int = -1
    max_address_pairs: int = 10
    octavia_version: str = "2.30"
    nova_version: str = "2.104"
    is_big: bool = False
    nova_is_listed_with_its_version: bool = True
    missing_extensions: list[str] = field(default_factory=list)
    missing_services: list[str] = field(default_factory=list)
    regions: list[str] = field(default_factory=lambda: [REGION])
    lockout_failure_attempts: int | None = None
    lockout_duration: float = 1800.0


@dataclass(frozen=True)
class Token:
    user_id: str
    project_id: str | None
    roles: frozenset[str]
    expires: float
    document: Json
    application_credential_id: str | None = None

    @property
    def is_admin(self) -> bool:
        return "admin" in self.roles


class State:
    def __init__(self, origin: str, region: str) -> None:
        self.origin = origin
        self.region = region
        self.further_regions: dict[str, State] = {}
        self.behaviour = Behaviour(regions=[region])
        self.tables: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        self.tokens: dict[str, Token] = {}
        self.roles: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self.quotas: defaultdict[tuple[str, str], dict[str, int]] = defaultdict(dict)
        self.requests: list[Json] = []
        self.faults: list[Any] = []
        # By service: when each worker that has been busy is free again.
        self.workers_free_at: defaultdict[str, list[float]] = defaultdict(list)
        # Kept only on request, because each entry costs a scan of all records.
        self.journal: list[Json] | None = None
        self.journalled: dict[tuple[str, str], bytes] = {}
        self.random = random.Random()
        # Indexes that keep a listing of 15,000 servers linear.
        self.ports_of_device: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        self.floating_ips_of_port: defaultdict[str, dict[str, Json]] = defaultdict(dict)
        self.taken_addresses: defaultdict[str, set[str]] = defaultdict(set)

    def url(self, service: str) -> str:
        return f"{self.origin}/{PREFIXES[service]}"

    def add_region(self, name: str) -> "State":
        """It honours this one's tokens, and shares nothing else."""
        region = self.further_regions[name] = State(f"{self.origin}/regions/{name}", name)
        region.tokens = self.tokens
        return region

    def add(self, table: str, record: Json) -> Json:
        self.tables[table][record["id"]] = record
        return record

    def where(self, table: str, **wanted: object) -> list[Json]:
        records = list(self.tables[table].values())
        for key, value in wanted.items():
            records = [record for record in records if record.get(key) == value]
        return records


def singular(table: str) -> str:
    """The key under which a request or a reply holds one record: `port` for `ports`."""
    return table.removesuffix("s")


def new_id() -> str:
    """Shaped like `uuid4()`, at a fraction of its cost: a create makes an id for each of its members."""
    digits = random.randbytes(15).hex()
    return f"{digits[:8]}-{digits[8:12]}-4{digits[12:15]}-a{digits[15:18]}-{digits[18:]}"


def timestamp(at: float | None = None) -> str:
    """Whole seconds, as in the services' databases: two changes within a second look like one."""
    return _format_second(int(time.time() if at is None else at))


@lru_cache
def _format_second(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


@cache
def version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def shown(record: Json, fields: list[str] | None = None) -> Json:
    """A copy without the simulator's own keys, and with only these `fields` if any are given."""
    if fields:
        return {key: record[key] for key in fields if key in record and not key.startswith("_")}
    view = record.copy()
    for key in _hidden(tuple(record)):
        del view[key]
    return view


@cache
def _hidden(keys: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key for key in keys if key.startswith("_"))
