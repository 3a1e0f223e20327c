//! Pod routes: for each pod CIDR a route on the router, and an allowed address pair on the Node's port.
//!
//! One reconcile covers one router, and all Nodes of one cloud that it reaches. `controller` says when it runs, and
//! `reconcile` ties together its four phases: `observe`, `plan`, `apply` and `report`. `preview` and `orphans` serve
//! the commands with the same code.
//!
//! A route carries no name or tag, so the evidence that it is ours is kept beside it, in the tags of
//! [`route_tags`](super::route_tags). Nothing is removed without such evidence, nor on the inventory's word alone.
//! `docs/explanation/routes.md` has the rules, and `docs/reference/stored-formats.md` the formats.

mod apply;
mod controller;
mod error;
mod failed_write;
mod kubelets;
mod managed_router;
mod network_condition;
mod observe;
mod orphans;
mod plan;
mod preview;
mod reconcile;
mod report;
mod router_client;
mod schedule;
mod settings;
mod shared_subnets;
mod state;

pub use controller::{run, run_on_other_routers};
pub use error::Error;
pub use network_condition::{lacks_its_routes, why_held_back};
pub use orphans::{Certainty, Leftover, LeftoverFinder, Resource};
pub use preview::{Inspection, inspect};
pub use router_client::Written;
pub use settings::{ClusterCidrError, Settings};
pub use shared_subnets::clouds_that_route;
