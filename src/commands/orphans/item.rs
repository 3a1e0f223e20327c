//! One line of the list: a resource that was left behind, how sure that is, and what became of it.

use jiff::Timestamp;
use serde::Serialize;

use super::resource::Resource;
use crate::model::cloud_name::CloudName;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Item {
    pub class: Class,
    /// Only with `--cloud-name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cloud: Option<CloudName>,
    #[serde(flatten)]
    pub resource: Resource,
    pub name: String,
    /// Routes, address pairs and tags record none.
    pub created: Option<Timestamp>,
    pub evidence: String,
    /// Only if it was to be deleted.
    #[serde(flatten)]
    pub outcome: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Provably this cluster's, and needed by nothing.
    Orphan,
    /// Perhaps this cluster's.
    Lookalike,
    /// Kept or protected on purpose.
    Held,
    /// It serves running servers, none of which reports to this cluster. It is never deleted.
    InUse,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "outcome", content = "reason", rename_all = "snake_case")]
pub enum Outcome {
    Deleted,
    /// The second look no longer found it an orphan.
    Spared,
    Failed(String),
}

#[cfg(test)]
impl Item {
    pub fn load_balancer(id: &str, class: Class) -> Self {
        let resource = Resource::LoadBalancer(id.into());
        Self { class, cloud: None, resource, name: "web".into(), created: None, evidence: "why".into(), outcome: None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn in_json_the_resource_and_the_outcome_are_fields_of_the_item() {
        let item = Item { outcome: Some(Outcome::Failed("no".into())), ..Item::load_balancer("a", Class::InUse) };
        let expected = r#"{"class":"in_use","kind":"load_balancer","id":"a","name":"web","created":null,"evidence":"why","outcome":"failed","reason":"no"}"#;
        assert_eq!(serde_json::to_string(&item).unwrap(), expected);
    }
}
