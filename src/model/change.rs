//! A planned step in words: what the daemon logs once it is made, and what `plan` prints beforehand.

use std::fmt;

use serde::{Serialize, Serializer};

use super::cloud_name::CloudName;
use super::ids::RouterId;
use super::problem::Problem;

/// A batch of a thousand members must still be one readable line.
const MOST_FIELDS_SHOWN: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Change {
    pub place: Place,
    /// An imperative, such as "create listener TCP/80".
    pub summary: String,
    pub fields: Vec<FieldChange>,
    /// It deletes something, or interrupts traffic.
    pub destructive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Cloud,
    /// A cloud write that changes ownership tags and nothing else.
    OwnershipTags,
    Kubernetes,
    /// Conditions and annotations that only this controller writes.
    Bookkeeping,
}

impl Place {
    pub const ALL: [Self; 4] = [Self::Cloud, Self::OwnershipTags, Self::Kubernetes, Self::Bookkeeping];

    /// As in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Cloud => "cloud",
            Self::OwnershipTags => "ownership_tags",
            Self::Kubernetes => "kubernetes",
            Self::Bookkeeping => "bookkeeping",
        }
    }

    pub fn can_be_noticed_by_users(self) -> bool {
        matches!(self, Self::Cloud | Self::Kubernetes)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct FieldChange {
    pub name: String,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Change {
    pub fn new(place: Place, summary: impl Into<String>) -> Self {
        Self { place, summary: summary.into(), fields: Vec::new(), destructive: false }
    }

    pub fn destructive(self) -> Self {
        Self { destructive: true, ..self }
    }

    pub fn field(mut self, name: impl Into<String>, old: Option<String>, new: Option<String>) -> Self {
        self.fields.push(FieldChange { name: name.into(), old, new });
        self
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary)?;
        for (index, field) in self.fields.iter().take(MOST_FIELDS_SHOWN).enumerate() {
            let separator = if index == 0 { ":" } else { ";" };
            write!(f, "{separator} {field}")?;
        }
        let hidden = self.fields.len().saturating_sub(MOST_FIELDS_SHOWN);
        if hidden > 0 {
            write!(f, "; and {hidden} more")?;
        }
        Ok(())
    }
}

impl fmt::Display for FieldChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(f, "{} {old} -> {new}", self.name),
            (None, Some(new)) => write!(f, "+{} {new}", self.name),
            (Some(old), None) => write!(f, "-{} {old}", self.name),
            (None, None) => f.write_str(&self.name),
        }
    }
}

/// The object that a [`Preview`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Object {
    Node {
        name: String,
    },
    Router {
        id: RouterId,
    },
    Service {
        namespace: String,
        name: String,
    },
    /// For a failure to list them.
    AllServices,
    /// For a failure that hides all that is in it.
    Cloud {
        name: CloudName,
    },
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Node { name } => write!(f, "Node {name}"),
            Self::Router { id } => write!(f, "Router {id}"),
            Self::Service { namespace, name } => write!(f, "Service {namespace}/{name}"),
            Self::AllServices => f.write_str("Services"),
            Self::Cloud { name } => write!(f, "Cloud {name}"),
        }
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// What a controller would do for one object, and what it would report about it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Preview {
    pub object: Object,
    pub changes: Vec<Change>,
    #[serde(serialize_with = "only_messages")]
    pub warnings: Vec<Problem>,
    /// Why no plan could be made.
    pub error: Option<String>,
}

fn only_messages<S: Serializer>(problems: &[Problem], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(problems.iter().map(|problem| &problem.message))
}

impl Preview {
    pub fn of_problem(object: Object, problem: Problem) -> Self {
        Self { warnings: vec![problem], ..Self::empty(object) }
    }

    /// Takes in another controller's plan for the same object.
    pub fn merge(&mut self, other: Self) {
        self.changes.extend(other.changes);
        self.warnings.extend(other.warnings);
        self.error = self.error.take().or(other.error);
    }

    pub fn empty(object: Object) -> Self {
        Self { object, changes: Vec::new(), warnings: Vec::new(), error: None }
    }

    pub fn failed(object: Object, error: impl fmt::Display) -> Self {
        Self { error: Some(error.to_string()), ..Self::empty(object) }
    }
}
