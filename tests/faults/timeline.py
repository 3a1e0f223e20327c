"""Tells a recording line by line, for whoever has to find out why a scenario failed."""

import json

from . import services
from .recording import Recording, clock, is_write, show
from .service_log import Version


def timeline(recording: Recording) -> str:
    lines = [(version.earliest, _version(version)) for version in recording.versions]
    calls = [("daemon", call) for call in recording.writes]
    calls += [("twin", call) for call in recording.twin_calls if is_write(call)]
    calls += [("user", step.call) for step in recording.steps if step.actor == "user"]
    for actor, call in calls:
        outcome = " ".join(str(call[key]) for key in ("status", "fault", "refusal") if key in call)
        lines.append((call["time"], f"{show(call)} by the {actor}: {outcome}"))
    for step in recording.steps:
        for change in (*step.of("loadbalancers"), *step.of("floatingips")):
            if not change.before and change.after:
                address = change.after.get("floating_ip_address") or change.after["vip_address"]
                lines.append((step.time, f"{clock(step.time)}   made {change.table} {change.id} at {address}"))
    return "".join(f"{line}\n" for _, line in sorted(lines))


def _version(version: Version) -> str:
    service = version.service
    spec, annotations = service["spec"], service["metadata"].get("annotations", {})
    shown = {key.rpartition("/")[2]: value for key, value in annotations.items()}
    shown |= {key: spec[key] for key in ("loadBalancerIP", "loadBalancerSourceRanges") if key in spec}
    state = "gone" if version.gone else "deleting" if "deletionTimestamp" in service["metadata"] else spec["type"]
    return (
        f"{clock(version.earliest)} {'EDIT' if version.sent else 'Service'} {services.name_of(service)} {state}"
        f" {[port['port'] for port in spec['ports']]} {json.dumps(shown)}"
        f" publishes {services.published(service)} {services.complaints(service) or ''}"
    )
