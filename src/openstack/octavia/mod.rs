//! Octavia on the wire: a file for each resource, with what we read of it, the bodies that we send, and the calls.
//!
//! - Each `…Settings` holds the fields that can be changed in place. An update sends the difference of two.
//! - Each `…Attributes` holds what a create sends, whether the resource is made alone or with its load balancer.
//! - A protocol or a type is an enum where we choose it, and text where we read it, so that no value fails a list.

mod body_size;
mod changed;
mod choices;
mod listener;
mod load_balancer;
mod member;
mod member_id;
mod monitor;
mod new_balancer;
mod pool;
mod status;

pub use body_size::{BODY_LIMIT, size_of_body};
pub use changed::{Changed, NonDefault, fields_of};
pub use choices::{Algorithm, ListenerProtocol, MonitorType, PersistenceType, PoolProtocol};
pub use listener::{Listener, ListenerAttributes, ListenerSettings, ListenerUpdate, NewListener};
pub use load_balancer::{BalancerUpdate, LoadBalancer, OVN};
pub use member::{Member, MemberSettings, MemberUpdate, OperatingStatus, WeightAndTags};
pub use member_id::MemberId;
pub use monitor::{Monitor, MonitorAttributes, MonitorSettings, MonitorUpdate, NewMonitor};
pub use new_balancer::{
    BalancerAttributes, Created, NestedListener, NestedPool, NewAdditionalVip, NewBalancer, NewVips,
};
pub use pool::{MemberIds, NewPool, Persistence, Pool, PoolAttributes, PoolSettings, PoolUpdate};
pub use status::Status;
