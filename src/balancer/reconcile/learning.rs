//! What Octavia's refusal of a write says about the cloud.
//!
//! A wrong conclusion must be harmless, as a status seldom tells its cause: each one only leads to a slower way, to a
//! narrower restriction, or to doing without a monitor or a drain.

use crate::balancer::plan::{Action, Write};
use crate::balancer::refusals::Refusals;
use crate::openstack::octavia::{MemberUpdate, size_of_body};

const TOO_LARGE: u16 = 413;
const NOT_IMPLEMENTED: u16 = 501;
/// Octavia has no code for this refusal.
const CIDR_OF_ANOTHER_FAMILY: &str = "IP version incompatible";

/// `message` is Octavia's own.
pub fn learn(refusals: &mut Refusals, action: &Action, status: u16, message: &str) {
    if status == 400 && message.contains(CIDR_OF_ANOTHER_FAMILY) {
        refusals.cidrs_of_additional_vips = true;
    }
    let Action::Octavia { write, .. } = action else { return };
    // A provider's own error comes as 500.
    let is_refused = matches!(status, 400 | 500 | NOT_IMPLEMENTED);
    match (write, write.batch()) {
        (_, Some(batch)) if status == TOO_LARGE => {
            let size = size_of_body(&batch);
            refusals.body_size = Some(refusals.body_size.map_or(size, |earlier| earlier.min(size)));
        }
        (_, Some([])) if is_refused => refusals.empty_batches = true,
        // If a single write is refused too, it was one of the fields and not the batch.
        (_, Some(_)) if status == NOT_IMPLEMENTED => refusals.member_batches = true,
        (Write::UpdateMember(_, _, update), _) if status == NOT_IMPLEMENTED && begins_a_drain(update) => {
            refusals.weights = true;
            refusals.member_batches = false;
        }
        (_, None) if status == NOT_IMPLEMENTED && sets_one_monitor_port(write) => {
            refusals.monitor_ports = true;
            refusals.member_batches = false;
        }
        (Write::CreateMonitor(_), _) if is_refused || status == 403 => refusals.monitors = true,
        (Write::DeleteBalancer { cascade: true }, _) if is_refused => refusals.cascade = true,
        (Write::DeletePool(_), _) if is_refused || status == 409 => refusals.pools_with_members = true,
        _ => {}
    }
}

fn begins_a_drain(update: &MemberUpdate) -> bool {
    update.weight_and_tags.as_ref().is_some_and(|new| new.weight == Some(0))
}

fn sets_one_monitor_port(write: &Write) -> bool {
    match write {
        Write::CreateMember(_, member) => member.monitor_port.is_some(),
        Write::UpdateMember(_, _, update) => update.monitor_port.is_some(),
        Write::NewMembers(_, added) => added.iter().any(|member| member.monitor_port.is_some()),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::openstack::octavia::{Member, WeightAndTags};

    fn learnt_from(refused: &[(&Write, u16)]) -> Refusals {
        let mut refusals = Refusals::default();
        for &(write, status) in refused {
            learn(&mut refusals, &Action::Octavia { balancer: "a".into(), write: write.clone() }, status, "");
        }
        refusals
    }

    #[test]
    fn a_refusal_rules_out_one_feature_and_an_outage_none() {
        let mut member = Member::new("node".into(), [10, 0, 0, 1].into(), 80);
        member.monitor_port = Some(31_000);
        let batch = Write::SomeMembers("pool".into(), vec![member.clone(); 2]);
        let empty = Write::AllMembers("pool".into(), Vec::new());
        let single = Write::CreateMember("pool".into(), member);
        let weight_and_tags = Some(WeightAndTags { weight: Some(0), tags: None });
        let update = MemberUpdate { name: "node".into(), monitor_port: Some(31_000), weight_and_tags };
        let drain = Write::UpdateMember("pool".into(), Default::default(), update);
        let cascade = Write::DeleteBalancer { cascade: true };
        let pool = Write::DeletePool("pool".into());
        let none = Refusals::default;
        for (refused, expected) in [
            (vec![(&batch, 501)], Refusals { member_batches: true, ..none() }),
            (vec![(&batch, 501), (&single, 501)], Refusals { monitor_ports: true, ..none() }),
            (vec![(&batch, 501), (&drain, 501)], Refusals { weights: true, ..none() }),
            (vec![(&batch, 413)], Refusals { body_size: Some(155), ..none() }),
            (vec![(&empty, 500)], Refusals { empty_batches: true, ..none() }),
            (vec![(&cascade, 501)], Refusals { cascade: true, ..none() }),
            (vec![(&pool, 409)], Refusals { pools_with_members: true, ..none() }),
            (vec![(&batch, 500), (&batch, 403), (&single, 503), (&cascade, 503), (&pool, 503)], none()),
        ] {
            assert_eq!(learnt_from(&refused), expected, "{refused:?}");
        }
    }
}
