//! What every planner returns.

use super::change::{Change, Object, Preview};
use super::problem::{self, Problem};

/// `S` is the controller's own kind of step, and `T` its kind of status.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan<S, T> {
    /// The writes that are left, in the order in which they must be made. A settled object has none.
    pub steps: Vec<S>,
    pub problems: Vec<Problem>,
    /// What else the planner has concluded, such as the addresses to publish or when to look again.
    pub status: T,
}

/// One planned write.
pub trait Step {
    /// The step in words, for the log and for the `plan` command.
    fn changes(&self) -> Vec<Change>;
}

impl<S, T: Default> Default for Plan<S, T> {
    fn default() -> Self {
        Self { steps: Vec::new(), problems: Vec::new(), status: T::default() }
    }
}

impl<S: Step, T> Plan<S, T> {
    pub fn add_problem(&mut self, problem: Problem) {
        problem::add_once(&mut self.problems, problem);
    }

    /// The plan in words. `object` is such as "Node worker-1".
    pub fn preview(&self, object: Object) -> Preview {
        Preview {
            object,
            changes: self.steps.iter().flat_map(Step::changes).collect(),
            warnings: self.problems.clone(),
            error: None,
        }
    }
}
