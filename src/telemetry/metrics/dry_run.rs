//! What a dry run would do.

use super::series::SERIES;
use crate::telemetry::CloudLabel;

/// Of the changes of one kind in a plan.
pub struct DryRunCount {
    pub place: &'static str,
    pub destructive: bool,
    pub pending: usize,
    /// Those that the plan before did not have.
    pub new: usize,
}

/// `counts` has every kind, also those with no change.
pub fn dry_run_planned(cloud: &CloudLabel, counts: &[DryRunCount], errors: usize) {
    for count in counts {
        let labels = [count.place, if count.destructive { "true" } else { "false" }];
        SERIES.dry_run_pending.in_cloud(cloud, &labels).set(count.pending as f64);
        SERIES.dry_run_changes.in_cloud(cloud, &labels).inc_by(count.new as u64);
    }
    SERIES.dry_run_unplanned.in_cloud(cloud, &[]).set(errors as f64);
    SERIES.dry_run_plans.in_cloud(cloud, &[]).inc();
}
