//! How many calls one service gets at once. A cloud is shared, so the limit follows what the service can take.
//!
//! [`admission`] makes calls wait, [`capacity`] moves the limit, and [`usual_times`] knows what counts as a quick
//! answer. `docs/explanation/api-calls.md` has the rules.

mod admission;
mod capacity;
mod usual_times;

pub(super) use admission::{Limiter, Permit, Queue};
pub(super) use capacity::Answer;
