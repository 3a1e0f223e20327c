use super::*;

pub fn reference_row(name: &str, kind: &str, labels: &[&str], help: &str) -> String {
    let suffix = if kind == "counter" { "_total" } else { "" };
    let labels: Vec<_> = labels.iter().map(|label| format!(" `{label}`")).collect();
    format!("| `{name}{suffix}` | {kind} |{} | {help} |", labels.join(","))
}

#[test]
fn the_reference_lists_every_metric_with_its_type_and_labels() {
    let page = include_str!("../../../docs/metrics.md");
    let is_metric = |line: &&str| ["| counter |", "| gauge |", "| histogram |"].iter().any(|kind| line.contains(kind));
    let listed: Vec<_> = page.lines().filter(is_metric).collect();
    let missing: Vec<_> = SERIES.reference.iter().filter(|row| !listed.contains(&row.as_str())).cloned().collect();
    assert!(missing.is_empty(), "docs/metrics.md lacks:\n{}", missing.join("\n"));
    assert_eq!(listed.len(), SERIES.reference.len());
}

#[test]
fn a_series_appears_at_its_first_observation_under_the_go_controllers_name() {
    let errors = "openstack_api_request_errors_total{request=\"unit_test\"}";
    openstack_request("unit_test", Duration::from_millis(20), false);
    assert!(!render().unwrap().contains(errors));

    openstack_request("unit_test", Duration::from_secs(3), true);
    let page = render().unwrap();
    for line in [
        &format!("{errors} 1"),
        "openstack_api_requests_total{request=\"unit_test\"} 2",
        "openstack_api_request_duration_seconds_bucket{request=\"unit_test\",le=\"0.025\"} 1",
    ] {
        assert!(page.lines().any(|found| found == line), "{line} is not in:\n{page}");
    }
}
