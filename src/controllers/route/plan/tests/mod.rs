//! The planner's tests, on a small model of Neutron that can carry its plans out.

pub mod fixtures;
pub mod model;
mod other_clouds;
mod ownership;
mod routing;
