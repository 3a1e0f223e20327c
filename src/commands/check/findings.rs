//! What `check` reports. The names of the fields are those of its JSON output.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde::Serialize;

use crate::commands::output::{self, Page, Report};
use crate::model::cloud_name::CloudName;
use crate::model::words::count;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Ok,
    /// It could not be checked, or does not apply.
    Skipped,
    Warning,
    Problem,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Finding {
    pub verdict: Verdict,
    /// A cloud.conf key, a service or an object.
    pub subject: String,
    pub message: String,
    /// `None` also where the message, which the daemon would log, has the fix in it.
    pub fix: Option<String>,
}

impl Finding {
    pub fn ok(subject: impl Into<String>, message: impl Display) -> Self {
        Self { verdict: Verdict::Ok, subject: subject.into(), message: message.to_string(), fix: None }
    }

    pub fn skipped(subject: impl Into<String>, message: impl Display) -> Self {
        Self { verdict: Verdict::Skipped, ..Self::ok(subject, message) }
    }

    pub fn warning(subject: impl Into<String>, message: impl Display) -> Self {
        Self { verdict: Verdict::Warning, ..Self::ok(subject, message) }
    }

    pub fn problem(subject: impl Into<String>, message: impl Display) -> Self {
        Self { verdict: Verdict::Problem, ..Self::ok(subject, message) }
    }

    /// A read that the check needs has failed.
    pub fn unchecked(subject: impl Into<String>, why: impl Display) -> Self {
        Self::warning(subject, format!("could not be checked: {why}"))
    }

    pub fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Findings {
    /// Of the default cloud, and of cloud.conf as a whole.
    pub cloud: Vec<Finding>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub named_clouds: BTreeMap<CloudName, Vec<Finding>>,
    pub cluster: Vec<Finding>,
}

impl Findings {
    /// The checks name the unnamed sections of cloud.conf, so those of a named cloud are put in their place.
    pub fn add_of_cloud(&mut self, cloud: &CloudName, mut findings: Vec<Finding>) {
        if cloud.is_default() {
            return self.cloud.extend(findings);
        }
        for section in ["Global", "LoadBalancer", "Route", "Networking"] {
            let rename = |text: &str| text.replace(&CloudName::default().header(section), &cloud.header(section));
            for finding in &mut findings {
                finding.subject = rename(&finding.subject);
                finding.fix = finding.fix.as_deref().map(rename);
            }
        }
        self.named_clouds.entry(cloud.clone()).or_default().extend(findings);
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        let of_clouds = self.cloud.iter().chain(self.named_clouds.values().flatten());
        of_clouds.chain(&self.cluster).filter(|finding| finding.verdict == verdict).count()
    }
}

impl Report for Findings {
    fn write(&self, page: &mut Page) {
        let mut parts = vec![("Cloud".to_owned(), &self.cloud)];
        parts.extend(self.named_clouds.iter().map(|(name, findings)| (format!("Cloud {name}"), findings)));
        parts.push(("Cluster".to_owned(), &self.cluster));
        for (heading, findings) in parts.into_iter().filter(|(_, findings)| !findings.is_empty()) {
            page.heading(heading);
            page.table("  ", findings.iter().map(row));
        }
        let problems = count(self.count(Verdict::Problem), "problem");
        let warnings = count(self.count(Verdict::Warning), "warning");
        page.heading(format!("{problems}, {warnings}."));
    }
}

fn row(finding: &Finding) -> Vec<output::Cell> {
    let (style, word) = match finding.verdict {
        Verdict::Ok => (output::GOOD, "ok"),
        Verdict::Skipped => (output::FAINT, "skipped"),
        Verdict::Warning => (output::DOUBTFUL, "warning"),
        Verdict::Problem => (output::BAD, "PROBLEM"),
    };
    let text = match &finding.fix {
        Some(fix) => format!("{}. Fix: {fix}", finding.message.trim_end_matches('.')),
        None => finding.message.clone(),
    };
    vec![(style, word.to_owned()), (output::PLAIN, finding.subject.clone()), (output::PLAIN, text)]
}
