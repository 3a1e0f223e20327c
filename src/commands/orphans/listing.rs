//! The list that `orphans` prints, before and after the deletions.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

use super::item::{Class, Item, Outcome};
use crate::commands::output::{self, Cell, Page, Report};
use crate::model::cloud_name::CloudName;
use crate::model::ids::ClusterId;
use crate::model::words::count;

const SECTIONS: [(Class, &str); 4] = [
    (Class::Orphan, "Orphans"),
    (Class::Lookalike, "Lookalikes, which may be another cluster's and stay; see docs/explanation/ownership.md"),
    (Class::Held, "Kept or protected on purpose; see docs/explanation/ownership.md"),
    (Class::InUse, "In use by running servers that do not report to this cluster; see docs/explanation/ownership.md"),
];
const COLUMNS: [&str; 5] = ["KIND", "ID", "NAME", "AGE", "EVIDENCE"];

#[derive(Debug, Serialize)]
pub struct Listing {
    pub cluster_id: ClusterId,
    /// In the order of deletion.
    pub items: Vec<Item>,
    /// What could not be searched, and why.
    pub errors: Vec<String>,
    #[serde(skip)]
    pub now: Timestamp,
}

impl Listing {
    pub fn new(cluster_id: ClusterId, now: Timestamp) -> Self {
        Self { cluster_id, items: Vec::new(), errors: Vec::new(), now }
    }

    /// Everything could be searched, and no deletion failed.
    pub fn is_success(&self) -> bool {
        let has_failed = |item: &Item| matches!(item.outcome, Some(Outcome::Failed(_)));
        self.errors.is_empty() && !self.items.iter().any(has_failed)
    }

    fn items_of(&self, class: Class) -> Vec<&Item> {
        self.items.iter().filter(|item| item.class == class).collect()
    }

    fn row(&self, item: &Item) -> Vec<Cell> {
        let age = match item.created {
            Some(created) => short_age(self.now.duration_since(created)),
            None => "-".to_owned(),
        };
        let cells = [item.resource.kind().as_str(), &item.resource.printed_id(), &item.name, &age, &item.evidence];
        let cloud = item.cloud.as_ref().map(CloudName::as_str);
        cloud.into_iter().chain(cells).map(|text| (output::PLAIN, text.to_owned())).collect()
    }
}

impl Report for Listing {
    fn write(&self, page: &mut Page) {
        for (class, heading) in SECTIONS {
            let items = self.items_of(class);
            if items.is_empty() {
                continue;
            }
            let cloud = items.iter().any(|item| item.cloud.is_some()).then_some("CLOUD");
            let mut rows = vec![output::column_names(cloud.into_iter().chain(COLUMNS))];
            rows.extend(items.into_iter().map(|item| self.row(item)));
            page.heading(heading);
            page.table("  ", rows);
        }
        if !self.errors.is_empty() {
            page.heading("The list is incomplete");
            page.table("  ", self.errors.iter().map(|error| vec![(output::BAD, error.clone())]));
        }
        let orphans = count(self.items_of(Class::Orphan).len(), "orphan");
        let lookalikes = count(self.items_of(Class::Lookalike).len(), "lookalike");
        page.heading(format!("Cluster {}: {orphans}, {lookalikes}.", self.cluster_id));
    }
}

/// The same items, after the deletions.
#[derive(Serialize)]
pub struct Results<'a>(pub &'a Listing);

impl Report for Results<'_> {
    fn write(&self, page: &mut Page) {
        page.table("", self.0.items.iter().filter_map(outcome_row));
    }
}

fn outcome_row(item: &Item) -> Option<Vec<Cell>> {
    let (style, word, why) = match item.outcome.as_ref()? {
        Outcome::Deleted => (output::GOOD, "deleted", ""),
        Outcome::Spared => (output::DOUBTFUL, "spared", "it is gone already, or no longer an orphan"),
        Outcome::Failed(why) => (output::BAD, "FAILED", why.as_str()),
    };
    Some(vec![(style, word.to_owned()), (output::PLAIN, item.resource.to_string()), (output::PLAIN, why.to_owned())])
}

/// In the largest unit of which there are at least two.
fn short_age(age: SignedDuration) -> String {
    if age.as_mins() < 2 {
        format!("{}s", age.as_secs().max(0))
    } else if age.as_hours() < 2 {
        format!("{}m", age.as_mins())
    } else if age.as_hours() < 48 {
        format!("{}h", age.as_hours())
    } else {
        format!("{}d", age.as_hours() / 24)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_age_is_in_the_largest_unit_of_which_there_are_two() {
        let cases =
            [(-500, "0s"), (119, "119s"), (120, "2m"), (7199, "119m"), (7200, "2h"), (172_799, "47h"), (172_800, "2d")];
        for (seconds, expected) in cases {
            assert_eq!(short_age(SignedDuration::from_secs(seconds)), expected);
        }
    }
}
