//! Why the cloud is being written to for a Service, from the first write until nothing is left to do. An operation
//! spans many reconciles, and has one Event at each end and one sample in the metrics, as in the Go controller.

use std::time::Instant;

use crate::balancer::plan::{Action, Write};
use crate::balancer::reconcile::ChangedSinceSettled;
use crate::telemetry::CloudLabel;
use crate::telemetry::metrics::{self, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Ensure,
    UpdateMembers,
    RepairDrift,
    Delete,
}

#[derive(Clone, Copy)]
pub struct UnderWay {
    pub operation: Operation,
    pub since: Instant,
}

pub struct Event {
    pub reason: &'static str,
    pub message: &'static str,
}

impl Operation {
    pub fn after(change: ChangedSinceSettled) -> Self {
        match change {
            ChangedSinceSettled::Spec => Self::Ensure,
            ChangedSinceSettled::Backends => Self::UpdateMembers,
            ChangedSinceSettled::Neither => Self::RepairDrift,
        }
    }

    /// Ensuring takes in whatever else comes up meanwhile, except a deletion.
    pub fn takes_over_from(self, under_way: Self) -> bool {
        self != under_way && (under_way != Self::Ensure || self == Self::Delete)
    }

    pub fn first_event(self) -> Option<Event> {
        match self {
            Self::Ensure => Some(Event { reason: "EnsuringLoadBalancer", message: "Ensuring load balancer" }),
            Self::Delete => Some(Event { reason: "DeletingLoadBalancer", message: "Deleting load balancer" }),
            Self::UpdateMembers | Self::RepairDrift => None,
        }
    }

    pub fn last_event(self) -> Event {
        match self {
            Self::Ensure | Self::RepairDrift => {
                Event { reason: "EnsuredLoadBalancer", message: "Ensured load balancer" }
            }
            Self::UpdateMembers => {
                Event { reason: "UpdatedLoadBalancer", message: "Updated the load balancer's members" }
            }
            Self::Delete => Event { reason: "DeletedLoadBalancer", message: "Deleted load balancer" },
        }
    }
}

impl UnderWay {
    pub fn count(self, cloud: &CloudLabel, outcome: Outcome) {
        let took = self.since.elapsed();
        let operation = match self.operation {
            Operation::Ensure | Operation::RepairDrift => metrics::Operation::Ensure,
            Operation::UpdateMembers => metrics::Operation::UpdateMembers,
            Operation::Delete => metrics::Operation::Delete,
        };
        metrics::reconcile_finished(cloud, operation, took, outcome);
        if self.operation == Operation::UpdateMembers {
            metrics::member_sync_finished(cloud, took, outcome);
        }
    }
}

/// The label under which a repair of drift is counted.
pub fn drift_kind(action: &Action) -> &'static str {
    match action {
        Action::CreateLoadBalancer(_) => "load_balancer",
        Action::Octavia { write, .. } => match write {
            Write::UpdateBalancer { .. } | Write::DeleteBalancer { .. } | Write::MakeWay { .. } => "load_balancer",
            Write::CreateListener(_) | Write::UpdateListener(..) | Write::DeleteListener(_) => "listener",
            Write::CreatePool { .. } | Write::UpdatePool(..) | Write::DeletePool(_) => "pool",
            Write::CreateMonitor(_) | Write::UpdateMonitor(..) | Write::DeleteMonitor(_) => "monitor",
            Write::CreateMember(..)
            | Write::UpdateMember(..)
            | Write::DeleteMember(..)
            | Write::AllMembers(..)
            | Write::NewMembers(..)
            | Write::SomeMembers(..) => "member",
        },
        Action::CreateFloatingIp { .. }
        | Action::AttachFloatingIp { .. }
        | Action::DetachFloatingIp { .. }
        | Action::MoveFloatingIp { .. }
        | Action::ExchangeFloatingIp { .. }
        | Action::ReleaseFloatingIp { .. } => "floating_ip",
        Action::StoreCertificate { .. } | Action::DeleteCertificate { .. } => "certificate",
        _ => "security_group",
    }
}

#[cfg(test)]
mod tests {
    use super::Operation::*;

    #[test]
    fn only_a_deletion_takes_over_from_ensuring() {
        for (new, under_way, expected) in [
            (Ensure, Ensure, false),
            (UpdateMembers, Ensure, false),
            (RepairDrift, Ensure, false),
            (Delete, Ensure, true),
            (Ensure, UpdateMembers, true),
            (Ensure, Delete, true),
            (Delete, Delete, false),
        ] {
            assert_eq!(new.takes_over_from(under_way), expected, "{new:?} during {under_way:?}");
        }
    }
}
