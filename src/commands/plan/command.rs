//! The steps of `plan`: survey the cluster and its clouds, and print the changes.

use std::process::ExitCode;

use super::report::PlanReport;
use crate::commands::flags::PlanFlags;
use crate::commands::operator::Kubernetes;
use crate::commands::output;
use crate::commands::survey::{self, Error, Survey};

pub async fn run(flags: &PlanFlags) -> Result<ExitCode, Error> {
    let cluster_flags = &flags.common.cluster;
    let kubernetes = Kubernetes::find(cluster_flags)?;
    let survey = Survey::take(cluster_flags, &kubernetes, |_| true).await?;
    let report = PlanReport {
        left_out: survey::left_out(cluster_flags),
        error: survey::only_a_trial(cluster_flags).map(|problem| problem.message),
        ..PlanReport::new(survey.into_previews())
    };
    output::print(&report, flags.common.output)?;
    Ok(report.exit_code(flags.ignore_bookkeeping))
}
