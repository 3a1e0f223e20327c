//! The metrics as users see them: in the reference page, and in a scrape.

use std::time::Duration;

use super::family::Declaration;
use super::record::{Outcome, cloud_stopped, load_balancers, openstack_call_finished, render};
use super::series::SERIES;
use crate::telemetry::CloudLabel;

fn reference_row(declaration: &Declaration) -> String {
    let Declaration { name, kind, label_names, help } = declaration;
    let suffix = if kind == "counter" { "_total" } else { "" };
    let labels: Vec<_> = label_names.iter().map(|label| format!(" `{label}`")).collect();
    format!("| `{name}{suffix}` | {kind} |{} | {help} |", labels.join(","))
}

#[test]
fn the_reference_lists_every_metric_with_its_type_and_labels() {
    let page = include_str!("../../../docs/reference/metrics.md");
    let is_metric = |line: &&str| ["| counter |", "| gauge |", "| histogram |"].iter().any(|kind| line.contains(kind));
    let listed: Vec<_> = page.lines().filter(is_metric).collect();
    let declared: Vec<_> = SERIES.declarations.iter().map(reference_row).collect();
    let missing: Vec<_> = declared.iter().filter(|row| !listed.contains(&row.as_str())).cloned().collect();
    assert!(missing.is_empty(), "docs/reference/metrics.md lacks:\n{}", missing.join("\n"));
    assert_eq!(listed.len(), declared.len());
}

#[test]
fn a_series_appears_at_its_first_observation_under_the_go_controllers_name() {
    let errors = "openstack_api_request_errors_total{request=\"unit_test\"}";
    openstack_call_finished(&CloudLabel::NONE, "unit_test", Duration::from_millis(20), Outcome::Succeeded);
    assert!(!render().unwrap().contains(errors));

    openstack_call_finished(&CloudLabel::NONE, "unit_test", Duration::from_secs(3), Outcome::Failed);
    let page = render().unwrap();
    for line in [
        &format!("{errors} 1"),
        "openstack_api_requests_total{request=\"unit_test\"} 2",
        "openstack_api_request_duration_seconds_bucket{request=\"unit_test\",le=\"0.025\"} 1",
    ] {
        assert!(page.lines().any(|found| found == line), "{line} is not in:\n{page}");
    }
}

#[test]
fn one_clouds_figures_are_replaced_and_dropped_without_touching_anothers() {
    let (east, west) = (CloudLabel::named("east"), CloudLabel::named("west"));
    let series = || {
        let page = render().unwrap();
        let of_balancers = page.lines().filter_map(|line| line.strip_prefix("cloudprovider_openstack_load_balancers"));
        let mut lines: Vec<String> = of_balancers.map(str::to_owned).collect();
        lines.sort();
        lines
    };
    load_balancers(&east, &[("ACTIVE".into(), 2)], Duration::ZERO);
    load_balancers(&west, &[("ERROR".into(), 1)], Duration::ZERO);
    load_balancers(&west, &[("ACTIVE".into(), 1)], Duration::ZERO);
    assert_eq!(series(), [r#"{state="ACTIVE",cloud="east"} 2.0"#, r#"{state="ACTIVE",cloud="west"} 1.0"#]);

    cloud_stopped(&west);
    assert_eq!(series(), [r#"{state="ACTIVE",cloud="east"} 2.0"#]);
}
