"""The invariants of docs/explanation/architecture.md that can be judged from outside, each with its check.

Two are not listed. INV-4, the silent swap, needs what the Go controller leaves behind, and is shown by
scenarios/load_balancers/test_takeover.py. INV-6, that the writes stop, is `World.assert_settled`.

test_checker.py must make each check fail, so a new check needs a violation there.
"""

from collections.abc import Iterator

from harness import World

from . import bad_objects
from .checks import addresses, clouds, exposure, identity, writes
from .checks.end_state import EndState
from .ground_truth import GroundTruth
from .recording import Recording
from .sites import DEFAULT
from .snapshot import Snapshot

# What must hold, to the violations of it.
Checks = dict[str, Iterator[str]]

_MOST_SHOWN = 6


def at_every_moment(world: World, recording: Recording) -> Checks:
    """What must hold also in the middle of the work, in the cloud of this recording."""
    site = recording.truth.site
    now = Snapshot.take(site)
    checks = {
        "INV-1 foreign resources are left alone": writes.to_foreign_resources(recording, now),
        "INV-1 a copy leaves the original alone": identity.copy_changes_original(recording),
        "INV-1 the original leaves a copy alone": identity.original_changes_copy(recording),
        "INV-2 a create or a deletion follows a fresh read": writes.without_fresh_read(recording),
        "INV-2 nothing live is taken for gone": writes.removing_what_is_live(recording, now),
        "INV-3 nothing is created or removed in the wrong project": identity.done_in_wrong_project(
            recording, site.project.id
        ),
        "INV-5 a malformed restriction builds nothing": writes.for_malformed_service(recording),
        "INV-7 no address is kept unasked": addresses.kept_unasked(recording),
        "INV-8 only the holder of the Lease writes": writes.without_lease(recording, world.daemons),
        "INV-10 no secret is shown": writes.showing_secrets(recording, world),
        "INV-11 no wanted address is released": addresses.released_while_wanted(recording),
        "INV-12 no address is published twice": addresses.published_twice(recording),
        "INV-13 never more open than asked": exposure.opened_unasked(recording),
        "No address changes unasked": addresses.changed_unasked(recording),
    }
    if not site.is_alone:
        checks |= {
            "Nothing is built for another cloud": clouds.built_for_another_cloud(recording),
            "A cloud that is not enabled is left alone": clouds.done_while_not_enabled(recording),
            "A new Service follows its cloud annotation": clouds.served_after_moving_away(recording),
        }
    return checks


def at_the_end(world: World, truth: GroundTruth) -> Checks:
    """What must hold once the work is done, in the cloud of this truth."""
    now = Snapshot.take(truth.site)
    checks: Checks = {"INV-7 converges with no duplicate and no leak": iter(EndState(now, truth).differences())}
    if truth.site.name == DEFAULT:
        checks["INV-9 a bad object harms only itself"] = bad_objects.acted_on(now)
        checks["INV-10 errors reach the operator"] = bad_objects.not_reported(world.cluster, now)
    if not truth.site.is_alone:
        checks["Each Node and Service records its cloud"] = clouds.misrecorded(truth.site, now)
    return checks


def violations(checks: Checks) -> list[str]:
    """Runs the checks, and returns a line for each of their first few violations."""
    lines = []
    for label, check in checks.items():
        found = list(check)
        lines += [f"{label}: {violation}" for violation in found[:_MOST_SHOWN]]
        if len(found) > _MOST_SHOWN:
            lines.append(f"{label}: and {len(found) - _MOST_SHOWN} more")
    return lines
