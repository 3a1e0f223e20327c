//! The reasons of a Service's Events and conditions. Alerts match them, so they cannot be renamed.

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

pub const PROVISIONING: &str = "Provisioning";
pub const ADOPTION_PAUSED: &str = "AdoptionPaused";
pub const DRIFT_REPAIRED: &str = "LoadBalancerDriftRepaired";
pub const INVALID_ANNOTATION: &str = "InvalidAnnotation";
pub const UNKNOWN_ANNOTATION: &str = "UnknownAnnotation";
pub const OUTDATED_ANNOTATION: &str = "OutdatedAnnotation";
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
pub const UNUSABLE_SECRET: &str = "TLSSecretUnusable";
pub const REPLACING: &str = "ReplacingLoadBalancer";
pub const REPLACED: &str = "ReplacedLoadBalancer";
pub const REPLACEMENT_REFUSED: &str = "ReplacementRefused";
pub const REPLACEMENT_FAILED: &str = "ReplacementFailed";
pub const NO_ROUTER: &str = "MemberSubnetWithoutRouter";
pub const NO_MONITOR: &str = "NoHealthMonitor";
pub const MEMBER_OUTSIDE_THE_CLOUD: &str = "MemberOutsideTheCloud";
pub const SINGLE_STACK: &str = "SingleStackOnly";
pub const DELETION_PROTECTED: &str = "DeletionProtected";
pub const WRONG_PROJECT: &str = "WrongProject";
pub const CLOUD_NOT_APPLIED: &str = "CloudNotApplied";
pub const CLOUD_NOT_ENABLED: &str = "CloudNotEnabled";
pub const CLOUD_UNAVAILABLE: &str = "CloudUnavailable";
pub const CLOUD_UNKNOWN: &str = "CloudUnknown";
pub const PODS_IN_ANOTHER_CLOUD: &str = "PodsInAnotherCloud";
pub const IN_ERROR: &str = "LoadBalancerInError";
pub const SLOW: &str = "LoadBalancerSlow";
pub const STUCK: &str = "LoadBalancerPending";

/// A call has failed.
pub const OF_FAILURES: [&str; 3] = [SYNC_FAILED, UPDATE_FAILED, DELETE_FAILED];

/// The source of the Event with this reason, as in the Go controller.
pub fn is_from_provider(reason: &str) -> bool {
    [FORCED_INTERNAL, NO_EXTERNAL_NETWORK, RANGES_IGNORED, ZONE_IGNORED, FLOATING_IP_SKIPPED, RENAME, UNKNOWN_METHOD]
        .contains(&reason)
}
