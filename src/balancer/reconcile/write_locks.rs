//! Keeps two owners from writing to, or asking for, the same thing at once. Nobody waits for these locks: a reconcile
//! that does not get them starts over later.

use std::collections::HashSet;

use parking_lot::Mutex;

use crate::balancer::observed::Observed;
use crate::balancer::owner::Owner;
use crate::balancer::plan::Action;
use crate::balancer::spec::ShareGroup;
use crate::model::ids::{FloatingIpId, LoadBalancerId, PortId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Lock {
    LoadBalancer(LoadBalancerId),
    ShareGroup(ShareGroup),
    FloatingIp(FloatingIpId),
    VipPort(PortId),
    /// Unlike node ports, the target ports of pods can be two owners' at once.
    TargetPort(u16),
}

pub fn needed_for(action: &Action, owner: &Owner, observed: &Observed) -> Vec<Lock> {
    let spec = &owner.spec;
    let mut locks: Vec<Lock> =
        observed.usable.iter().map(|usable| Lock::LoadBalancer(usable.balancer.id.clone())).collect();
    if let Some(group) = spec.group.resolve(None) {
        locks.push(Lock::ShareGroup(group));
    }
    match action {
        // Neutron would let a second owner take the address from the first.
        Action::AttachFloatingIp { id, .. }
        | Action::MoveFloatingIp { id, .. }
        | Action::ExchangeFloatingIp { new: id, .. }
        | Action::ReleaseFloatingIp { id, .. } => locks.push(Lock::FloatingIp(id.clone())),
        Action::AddRules { rules, .. } if spec.wants_pods() => {
            locks.extend(rules.iter().filter_map(|rule| rule.port_range_min).map(Lock::TargetPort));
        }
        Action::CreateLoadBalancer(_) => {
            locks.extend(spec.balancer_id.clone().map(Lock::LoadBalancer));
            locks.extend(spec.networks.vip_port_as_neutron_spells_it().map(Lock::VipPort));
        }
        _ => {}
    }
    locks
}

#[derive(Default)]
pub struct WriteLocks {
    taken: Mutex<HashSet<Lock>>,
}

impl WriteLocks {
    pub fn none_held(&self) -> HeldLocks<'_> {
        HeldLocks { all: self, held: HashSet::new() }
    }

    pub fn is_taken(&self, lock: &Lock) -> bool {
        self.taken.lock().contains(lock)
    }
}

/// The locks of one reconcile. Dropping it gives them back.
pub struct HeldLocks<'a> {
    all: &'a WriteLocks,
    held: HashSet<Lock>,
}

impl HeldLocks<'_> {
    pub fn holds(&self, locks: &[Lock]) -> bool {
        locks.iter().all(|lock| self.held.contains(lock))
    }

    /// Takes all of them, or none.
    pub fn try_take(&mut self, locks: &[Lock]) -> bool {
        let mut taken = self.all.taken.lock();
        if locks.iter().any(|lock| taken.contains(lock) && !self.held.contains(lock)) {
            return false;
        }
        taken.extend(locks.iter().cloned());
        self.held.extend(locks.iter().cloned());
        true
    }
}

impl Drop for HeldLocks<'_> {
    fn drop(&mut self) {
        self.all.taken.lock().retain(|lock| !self.held.contains(lock));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::spec::{MemberType, Setting};
    use crate::balancer::testing::{ip, owner};
    use crate::openstack::neutron::{PortAddress, Rule};

    #[test]
    fn locks_are_taken_all_or_none_and_given_back_at_the_end() {
        let locks = WriteLocks::default();
        let (mut first, mut second) = (locks.none_held(), locks.none_held());
        assert!(first.try_take(&[Lock::TargetPort(1)]));
        assert!(!second.try_take(&[Lock::TargetPort(2), Lock::TargetPort(1)]));
        assert!(first.try_take(&[Lock::TargetPort(1), Lock::TargetPort(2)]));
        drop(first);
        assert!(second.try_take(&[Lock::TargetPort(2), Lock::TargetPort(1)]));
    }

    #[test]
    fn taking_an_address_or_opening_a_pods_port_needs_its_lock() {
        let open = || Action::AddRules {
            group: "group".into(),
            rules: vec![Rule { port_range_min: Some(80), ..Rule::default() }],
        };
        let vip = PortAddress { port_id: "vip".into(), address: ip("10.0.0.99") };
        for (action, member_type, expected) in [
            (
                Action::AttachFloatingIp { id: "ip".into(), to: vip },
                MemberType::Node,
                vec![Lock::FloatingIp("ip".into())],
            ),
            (Action::DetachFloatingIp { id: "ip".into() }, MemberType::Node, vec![]),
            (open(), MemberType::Pod, vec![Lock::TargetPort(80)]),
            (open(), MemberType::Node, vec![]),
        ] {
            let mut web = owner("web");
            web.spec.member_type = Setting::Is(member_type);
            assert_eq!(needed_for(&action, &web, &Observed::default()), expected, "{action:?}");
        }
    }
}
