//! Something that the operator should know about a Service. It becomes an Event and a line of a condition.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Notice {
    /// The Event's and the condition's reason.
    pub reason: &'static str,
    pub message: String,
    pub weight: Weight,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Weight {
    /// Everything is as asked, but may not be as meant.
    Advice,
    /// Something that was asked for is not in effect.
    Problem,
    /// A problem that also keeps a new Service from getting a load balancer.
    Blocker,
}

impl Notice {
    pub fn advice(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), weight: Weight::Advice }
    }

    pub fn problem(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), weight: Weight::Problem }
    }

    pub fn blocker(reason: &'static str, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), weight: Weight::Blocker }
    }

    pub fn blocks(&self) -> bool {
        self.weight == Weight::Blocker
    }
}

/// Adds a notice unless it is there already, as several ports often have the same to say.
pub fn note(notices: &mut Vec<Notice>, notice: Notice) {
    if !notices.contains(&notice) {
        notices.push(notice);
    }
}

// The Go controller's reasons, which alerts may match.
pub const SYNC_FAILED: &str = "SyncLoadBalancerFailed";
pub const UPDATE_FAILED: &str = "UpdateLoadBalancerFailed";
pub const DELETE_FAILED: &str = "DeleteLoadBalancerFailed";
pub const NO_NODES: &str = "UnAvailableLoadBalancer";
pub const FORCED_INTERNAL: &str = "LoadBalancerForcedInternal";
pub const NO_EXTERNAL_NETWORK: &str = "LoadBalancerExternalNetworkSearchFailed";
pub const RANGES_IGNORED: &str = "LoadBalancerSourceRangesIgnored";
pub const ZONE_IGNORED: &str = "LoadBalancerAvailabilityZonesIgnored";
pub const FLOATING_IP_SKIPPED: &str = "LoadBalancerFloatingIPSkipped";
pub const RENAME: &str = "LoadBalancerRename";
pub const UNKNOWN_METHOD: &str = "LoadBalancerLbMethodUnknown";

pub const INVALID_ANNOTATION: &str = "InvalidAnnotation";
pub const UNKNOWN_ANNOTATION: &str = "UnknownAnnotation";
pub const INVALID_SERVICE: &str = "InvalidService";
pub const UNSUPPORTED: &str = "NotSupportedByCloud";
pub const NOT_APPLIED: &str = "NotApplied";
pub const OVER_LIMIT: &str = "OverLimit";
pub const NEAR_MISS: &str = "RestrictionUnclear";
pub const ADDRESS_IN_USE: &str = "AddressInUse";
pub const ADDRESS_KEPT: &str = "FloatingIPKept";
pub const NOT_A_POD: &str = "EndpointIsNoPod";
pub const AWAITING_REPLACEMENT: &str = "AwaitingReplacement";
pub const NOT_OURS: &str = "LoadBalancerNotOurs";
pub const SHARING_REFUSED: &str = "SharingRefused";
pub const STILL_PUBLIC: &str = "StillPublic";
pub const NO_FLOATING_IP: &str = "FloatingIPUnavailable";
pub const UNREADABLE_CERTIFICATE: &str = "CertificateUnreadable";
pub const NO_MONITOR: &str = "NoHealthMonitor";
pub const SINGLE_STACK: &str = "SingleStackOnly";
pub const DELETION_PROTECTED: &str = "DeletionProtected";
pub const WRONG_PROJECT: &str = "WrongProject";
pub const IN_ERROR: &str = "LoadBalancerInError";
pub const STUCK: &str = "LoadBalancerPending";

/// The source of the Event with this reason, as in the Go controller.
pub fn is_from_provider(reason: &str) -> bool {
    [FORCED_INTERNAL, NO_EXTERNAL_NETWORK, RANGES_IGNORED, ZONE_IGNORED, FLOATING_IP_SKIPPED, RENAME, UNKNOWN_METHOD]
        .contains(&reason)
}
