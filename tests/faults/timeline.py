"""Prints a recording line by line, for whoever has to find out why a scenario failed. No check depends on it."""

import json

from harness import Json

from . import services
from .recording import Actor, Recording, Step, clock, describe
from .service_log import Version

# The time by which it is sorted, and the text.
_Line = tuple[float, str]


def timeline(*recordings: Recording) -> str:
    """With several clouds, each line ends in the name of its own."""
    lines = []
    for recording in recordings:
        where = f" [{recording.truth.site.name}]" if len(recordings) > 1 else ""
        lines += [(time, text + where) for time, text in _lines(recording)]
    return "".join(f"{text}\n" for _, text in sorted(lines))


def _lines(recording: Recording) -> list[_Line]:
    lines = [_version_line(version) for version in recording.versions]
    lines += [_write_line(call, "daemon") for call in recording.writes]
    lines += [_write_line(call, "copy") for call in recording.writes_of_copy]
    lines += [_write_line(step.call, "user") for step in recording.steps_by("user")]
    for step in recording.steps:
        lines += _new_address_lines(step)
    return lines


def _write_line(call: Json, actor: Actor) -> _Line:
    outcome = " ".join(str(call[key]) for key in ("status", "fault", "refusal") if key in call)
    return call["time"], f"{describe(call)} by the {actor}: {outcome}"


def _new_address_lines(step: Step) -> list[_Line]:
    lines = []
    for change in step.changes_to("loadbalancers") + step.changes_to("floatingips"):
        if not change.before and change.after:
            address = change.after.get("floating_ip_address") or change.after["vip_address"]
            lines.append((step.time, f"{clock(step.time)}   made {change.table} {change.id} at {address}"))
    return lines


def _version_line(version: Version) -> _Line:
    service = version.service
    spec = service["spec"]
    annotations = service["metadata"].get("annotations", {})
    settings = {key.rpartition("/")[2]: value for key, value in annotations.items()}
    settings |= {key: spec[key] for key in ("loadBalancerIP", "loadBalancerSourceRanges") if key in spec}
    ports = [port["port"] for port in spec["ports"]]
    kind = "EDIT" if version.sent else "Service"
    text = (
        f"{clock(version.earliest)} {kind} {services.name_of(service)} {_state(version)} {ports} {json.dumps(settings)}"
        f" publishes {services.published(service)} {services.problems(service) or ''}"
    )
    return version.earliest, text


def _state(version: Version) -> str:
    if version.gone:
        return "gone"
    if "deletionTimestamp" in version.service["metadata"]:
        return "deleting"
    return str(version.service["spec"]["type"])
