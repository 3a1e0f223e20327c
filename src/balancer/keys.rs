//! The keys of the annotations that the planner's messages tell the user to change.
//!
//! The Service controller declares and reads all annotations, and takes these keys from here.

pub const BALANCER_ID: &str = "loadbalancer.openstack.org/load-balancer-id";
pub const DELETION_PROTECTION: &str = "loadbalancer.openstack.org/deletion-protection";
pub const INHERITED: &str = "loadbalancer.openstack.org/inherited";
pub const INTERNAL: &str = "service.beta.kubernetes.io/openstack-internal-load-balancer";
pub const MEMBER_TYPE: &str = "loadbalancer.openstack.org/member-type";
pub const MONITOR: &str = "loadbalancer.openstack.org/enable-health-monitor";
pub const NODE_SELECTOR: &str = "loadbalancer.openstack.org/node-selector";
pub const REPLACE_ON_CHANGE: &str = "loadbalancer.openstack.org/replace-on-change";
pub const REPLACE_ON_ERROR: &str = "loadbalancer.openstack.org/replace-on-error";
pub const SHARE_WITH: &str = "loadbalancer.openstack.org/share-with-namespaces";

/// Labels of Nodes.
pub const EXCLUSION_LABEL: &str = "node.kubernetes.io/exclude-from-external-load-balancers";
pub const REACHABLE_LABEL: &str = "loadbalancer.openstack.org/reachable";
