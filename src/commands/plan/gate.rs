//! Which problems keep `plan --ignore-bookkeeping` from passing.
//!
//! An object that would be refused or left alone, or that cannot be seen, has no change but to its conditions.

use crate::balancer::reasons;
use crate::model::problem::Problem;

/// The object is served, and one setting stays as it is. They are listed, so that a new reason stops a swap.
const OF_ONE_SETTING: [&str; 10] = [
    reasons::NOT_APPLIED,
    reasons::CLOUD_NOT_APPLIED,
    reasons::INVALID_ANNOTATION,
    reasons::UNKNOWN_ANNOTATION,
    reasons::UNKNOWN_METHOD,
    reasons::UNSUPPORTED,
    reasons::RANGES_IGNORED,
    reasons::ZONE_IGNORED,
    reasons::FORCED_INTERNAL,
    reasons::SINGLE_STACK,
];

pub fn stops_a_swap(problem: &Problem) -> bool {
    problem.blocks() || !(problem.is_advice() || OF_ONE_SETTING.contains(&problem.reason))
}
