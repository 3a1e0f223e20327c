//! What `plan` prints: each object's changes as a diff, and their sum.

use std::process::ExitCode;

use serde::Serialize;

use super::gate;
use crate::commands::exit::exit_code_of_findings;
use crate::commands::output::{self, Cell, Page, Report};
use crate::model::change::{Change, FieldChange, Place, Preview};
use crate::model::words::count;

const SECTIONS: [(&str, &[Place]); 3] = [
    ("Changes", &[Place::Cloud, Place::Kubernetes]),
    ("Ownership tags in the cloud", &[Place::OwnershipTags]),
    ("Our own conditions and annotations", &[Place::Bookkeeping]),
];

#[derive(Serialize)]
pub struct PlanReport {
    /// Only those with something to show.
    pub objects: Vec<Preview>,
    pub summary: Summary,
    /// What the plan does not cover.
    pub left_out: Option<&'static str>,
    /// Why it is not the plan that was asked for.
    pub error: Option<String>,
}

impl PlanReport {
    pub fn new(mut objects: Vec<Preview>) -> Self {
        objects
            .retain(|preview| !preview.changes.is_empty() || !preview.warnings.is_empty() || preview.error.is_some());
        Self { summary: Summary::of(&objects), objects, left_out: None, error: None }
    }

    pub fn exit_code(&self, ignore_bookkeeping: bool) -> ExitCode {
        let Summary { changes, cloud, kubernetes, errors, .. } = self.summary;
        let errors = errors + usize::from(self.error.is_some());
        if !ignore_bookkeeping {
            return exit_code_of_findings(errors, changes);
        }
        let obstacles = self.objects.iter().flat_map(|preview| &preview.warnings).filter(|it| gate::stops_a_swap(it));
        exit_code_of_findings(errors, cloud + kubernetes + obstacles.count())
    }

    /// An object without rows is left out, and so is a section without objects.
    fn write_section(&self, page: &mut Page, heading: &str, rows_of: impl Fn(&Preview) -> Vec<Vec<Cell>>) {
        let mut has_heading = false;
        for preview in &self.objects {
            let rows = rows_of(preview);
            if rows.is_empty() {
                continue;
            }
            if !has_heading {
                page.heading(heading);
                has_heading = true;
            }
            page.line(output::HEADING, format!("  {}", preview.object));
            page.table("    ", rows);
        }
    }
}

impl Report for PlanReport {
    fn write(&self, page: &mut Page) {
        for (heading, places) in SECTIONS {
            self.write_section(page, heading, |preview| change_rows(&preview.changes, places));
        }
        self.write_section(page, "Problems", problem_rows);
        page.heading(self.summary.sentence());
        if let Some(what) = self.left_out {
            page.line(output::DOUBTFUL, format!("Left out: {what}."));
        }
        if let Some(error) = &self.error {
            page.line(output::BAD, format!("ERROR: {error}"));
        }
    }
}

#[derive(Default, Serialize)]
pub struct Summary {
    /// The sum of the next four.
    changes: usize,
    cloud: usize,
    ownership_tags: usize,
    kubernetes: usize,
    bookkeeping: usize,
    destructive: usize,
    errors: usize,
}

impl Summary {
    fn of(previews: &[Preview]) -> Self {
        let errors = previews.iter().filter(|preview| preview.error.is_some()).count();
        let mut summary = Self { errors, ..Self::default() };
        for change in previews.iter().flat_map(|preview| &preview.changes) {
            summary.changes += 1;
            match change.place {
                Place::Cloud => summary.cloud += 1,
                Place::OwnershipTags => summary.ownership_tags += 1,
                Place::Kubernetes => summary.kubernetes += 1,
                Place::Bookkeeping => summary.bookkeeping += 1,
            }
            if change.destructive {
                summary.destructive += 1;
            }
        }
        summary
    }

    fn sentence(&self) -> String {
        let Self { cloud, kubernetes, ownership_tags, bookkeeping, destructive, .. } = self;
        let changes = match self.changes {
            0 => "No changes.".to_owned(),
            all => format!(
                "{}: {cloud} in the cloud, {kubernetes} in Kubernetes, {ownership_tags} of ownership tags, \
                 {bookkeeping} of our own conditions and annotations; {destructive} destructive.",
                count(all, "change")
            ),
        };
        match self.errors {
            0 => changes,
            errors => format!("{changes} The plan is incomplete: {} could not be planned.", count(errors, "object")),
        }
    }
}

pub fn change_rows(changes: &[Change], places: &[Place]) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    for change in changes.iter().filter(|change| places.contains(&change.place)) {
        rows.push(summary_row(change));
        let name_width = change.fields.iter().map(|field| field.name.chars().count()).max().unwrap_or(0);
        rows.extend(change.fields.iter().map(|field| field_row(field, name_width)));
    }
    rows
}

fn summary_row(change: &Change) -> Vec<Cell> {
    let place = match change.place {
        Place::Cloud | Place::OwnershipTags => "cloud",
        Place::Kubernetes | Place::Bookkeeping => "kubernetes",
    };
    let summary = if change.destructive {
        (output::BAD, format!("{} [destructive]", change.summary))
    } else {
        (output::PLAIN, change.summary.clone())
    };
    vec![(output::FAINT, place.to_owned()), summary]
}

fn field_row(field: &FieldChange, name_width: usize) -> Vec<Cell> {
    let (style, sign, values) = match (&field.old, &field.new) {
        (Some(old), Some(new)) => (output::DOUBTFUL, '~', format!("{old} -> {new}")),
        (Some(old), None) => (output::BAD, '-', old.clone()),
        (None, new) => (output::GOOD, '+', new.clone().unwrap_or_default()),
    };
    vec![(output::PLAIN, String::new()), (style, format!("  {sign} {:name_width$}  {values}", field.name))]
}

fn problem_rows(preview: &Preview) -> Vec<Vec<Cell>> {
    let mut rows = Vec::new();
    if let Some(error) = &preview.error {
        rows.push(vec![(output::BAD, "ERROR".to_owned()), (output::PLAIN, error.clone())]);
    }
    for warning in &preview.warnings {
        rows.push(vec![(output::DOUBTFUL, "warning".to_owned()), (output::PLAIN, warning.message.clone())]);
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::change::Object;
    use crate::model::problem::Problem;

    #[test]
    fn a_plan_is_a_diff_with_tags_and_bookkeeping_apart() {
        let some = |text: &str| Some(text.to_owned());
        let preview = |object, changes| Preview { changes, ..Preview::empty(object) };
        let node = |name: &str| Object::Node { name: name.into() };
        let service = |name: &str| Object::Service { namespace: "a".into(), name: name.into() };
        let update = Change::new(Place::Cloud, "update pool").field("algorithm", some("A"), some("B")).field(
            "member",
            some("10.0.0.1"),
            None,
        );
        let tag = Change::new(Place::OwnershipTags, "tag").field("tag", None, some("x"));
        let plan = PlanReport::new(vec![
            preview(node("settled"), vec![]),
            preview(service("b"), vec![update, Change::new(Place::Bookkeeping, "set condition"), tag]),
            preview(node("gone"), vec![Change::new(Place::Kubernetes, "delete").destructive()]),
            Preview::failed(service("c"), "Octavia is down"),
        ]);
        let expected = "\
Changes
  Service a/b
    cloud  update pool
             ~ algorithm  A -> B
             - member     10.0.0.1
  Node gone
    kubernetes  delete [destructive]

Ownership tags in the cloud
  Service a/b
    cloud  tag
             + tag  x

Our own conditions and annotations
  Service a/b
    kubernetes  set condition

Problems
  Service a/c
    ERROR  Octavia is down

4 changes: 1 in the cloud, 1 in Kubernetes, 1 of ownership tags, 1 of our own conditions and annotations; \
1 destructive. The plan is incomplete: 1 object could not be planned.
";
        assert_eq!(Page::of(&plan), expected);
    }

    #[test]
    fn ignoring_bookkeeping_passes_only_a_swap_that_nobody_would_notice() {
        let change =
            |place| Preview { changes: vec![Change::new(place, "write")], ..Preview::empty(Object::AllServices) };
        let problem = |problem| Preview::of_problem(Object::AllServices, problem);
        let cases = [
            (change(Place::OwnershipTags), 0),
            (change(Place::Bookkeeping), 0),
            (problem(Problem::warning("NotApplied", "held back")), 0),
            (problem(Problem::warning("InvalidAnnotation", "one setting")), 0),
            (problem(Problem::advice("AdoptionPutOff", "later")), 0),
            (problem(Problem::blocker("InvalidAnnotation", "a restriction")), 2),
            (problem(Problem::warning("ServerNotIdentified", "no server")), 2),
            (problem(Problem::warning("RouteWithheld", "no route")), 2),
            (problem(Problem::warning("CloudUnknown", "in no cloud")), 2),
            (problem(Problem::warning("WrongProject", "left alone")), 2),
            (change(Place::Cloud), 2),
            (change(Place::Kubernetes), 2),
            (problem(Problem::blocker("LoadBalancerNotOurs", "left alone")), 2),
            (Preview::failed(Object::AllServices, "Octavia is down"), 1),
        ];
        for (preview, code) in cases {
            assert_eq!(PlanReport::new(vec![preview.clone()]).exit_code(true), ExitCode::from(code), "{preview:?}");
        }
    }
}
