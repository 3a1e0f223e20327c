//! What is wrong with an object, and what the controller does with it next.

use serde::Serialize;

use crate::commands::output::{self, Limit, Page, plain};
use crate::commands::plan::change_rows;
use crate::controllers::service::ADOPTION_PUT_OFF;
use crate::model::change::{Change, Place, Preview};
use crate::model::problem::Problem;

const CHANGE_ROWS: usize = 30;

#[derive(Serialize)]
pub struct Outlook {
    pub problems: Vec<Problem>,
    /// It does not count for the exit status.
    advice: Vec<Problem>,
    /// In the order in which they are made.
    next: Vec<Change>,
}

impl Outlook {
    pub fn new(problems: Vec<Problem>, preview: &Preview) -> Self {
        let advice = preview.warnings.iter().filter(|problem| problem.is_advice()).cloned().collect();
        Self { problems, advice, next: preview.changes.clone() }
    }

    pub fn write_problems(&self, page: &mut Page) {
        for (heading, style, problems) in
            [("Problems", output::BAD, &self.problems), ("Advice", output::DOUBTFUL, &self.advice)]
        {
            if !problems.is_empty() {
                page.heading(heading);
                page.table("  ", problems.iter().map(|it| vec![(style, it.reason.to_owned()), plain(&it.message)]));
            }
        }
    }

    pub fn write_next(&self, page: &mut Page, shows_all: bool) {
        page.heading("What happens next");
        let rows = match (self.next.is_empty(), self.problems.is_empty()) {
            (false, _) => change_rows(&self.next, &Place::ALL),
            (true, true) => match self.advice.iter().find(|advice| advice.reason == ADOPTION_PUT_OFF) {
                Some(adoption) => vec![vec![plain(format!("Nothing for now: {}.", adoption.message))]],
                None => vec![vec![plain("Nothing. The controller has no change to make.")]],
            },
            (true, false) => vec![vec![plain("Nothing, until the cause of the problem above has gone.")]],
        };
        page.list(&[], rows, Limit::new(CHANGE_ROWS, shows_all));
    }
}
