"""The chart's alerts under `promtool`, and its alerts and dashboard in a Prometheus that scrapes the daemon."""

import json
import re
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from harness import World, chart, prometheus, rbac, tls_secrets
from harness import balancers as lb
from harness.daemon import OPEN_METRICS
from lab import promtool

VALUES = {"serviceMonitor": {"enabled": True}, "prometheusRule": {"enabled": True}, "dashboard": {"enabled": True}}
DAY = 86400
WEB = 'namespace="shop",name="web"'

# Samples a minute apart, in promtool's notation, by series without our prefix.
HEALTHY = {
    "leader{}": "1x60",
    "login_ok{}": "1x60",
    'api_calls_total{api="nova",result="served"}': "0+20x60",
    'api_calls_total{api="nova",result="failed"}': "0+2x60",
    "inventory_age_seconds{}": "50x60",
    'load_balancers{state="ERROR"}': "0x60",
    "load_balancer_oldest_pending_seconds{}": "120x60",
    "unmatched_nodes{}": "0x60",
    'routes_held_back{router="r"}': "0x60",
    'quota_used{api="neutron",resource="floatingip"}': "8x60",
    'quota_limit{api="neutron",resource="floatingip"}': "10x60",
    'quota_used{api="neutron",resource="port"}': "1x60",
    'quota_limit{api="neutron",resource="port"}': "0x60",
    "credential_expiry_timestamp_seconds{}": f"{15 * DAY}x60",
    'certificate_expiry_timestamp_seconds{namespace="shop",secret="tls"}': f"{8 * DAY}x60",
    # Every new Service and Node passes through these.
    f"service_without_address{{{WEB}}}": "1x4 stale",
    'node_uninitialised{node="worker"}': "1x1 stale",
}
# For each alert, what differs from that.
TROUBLES = {
    "OpenStackControllerHasNoLeader": {"leader{}": "0x60"},
    "OpenStackControllerCannotLogIn": {"login_ok{}": "0x60"},
    "OpenStackAPIIsFailing": {
        'api_calls_total{api="octavia",result="served"}': "0+20x10 200x50",
        'api_calls_total{api="octavia",result="failed"}': "0x10 0+1x50",
    },
    "OpenStackInventoryIsStale": {"inventory_age_seconds{}": "0+60x60"},
    "OpenStackServiceHasNoAddress": {f"service_without_address{{{WEB}}}": "1x60"},
    "OpenStackServiceIsNotConfigured": {f'service_not_configured{{{WEB},reason="InvalidAnnotation"}}': "1x60"},
    "OpenStackServiceIsHeldBack": {f'service_held_back{{{WEB},reason="WrongProject"}}': "1x60"},
    "OpenStackLoadBalancerInError": {'load_balancers{state="ERROR"}': "1x60"},
    "OpenStackLoadBalancerStuck": {"load_balancer_oldest_pending_seconds{}": "0+60x60"},
    "OpenStackNodeHasNoServer": {"unmatched_nodes{}": "1x60"},
    "OpenStackNodeIsNotInitialised": {'node_uninitialised{node="worker"}': "1x60"},
    "OpenStackNodeIsNotRouted": {'node_not_routed{node="worker"}': "1x60"},
    "OpenStackNodeIsHeldBack": {'node_held_back{node="worker",reason="WrongProject"}': "1x60"},
    "OpenStackRoutesAreHeldBack": {'routes_held_back{router="r"}': "2x60"},
    "OpenStackQuotaIsNearlyUsed": {'quota_used{api="neutron",resource="floatingip"}': "9x60"},
    "OpenStackCredentialExpiresSoon": {"credential_expiry_timestamp_seconds{}": f"{13 * DAY}x60"},
    "OpenStackCertificateExpiresSoon": {
        'certificate_expiry_timestamp_seconds{namespace="shop",secret="tls"}': f"{6 * DAY}x60"
    },
}


def rule_file():
    return chart.one(chart.render(VALUES), "PrometheusRule")["spec"]


def alerts():
    return rule_file()["groups"][0]["rules"]


def dashboard_queries():
    [text] = chart.one(chart.render(VALUES), "ConfigMap")["data"].values()
    return [target["expr"] for panel in json.loads(text)["panels"] for target in panel["targets"]]


def as_scraped(series):
    """A series' own labels win over the target's, as the ServiceMonitor honours them."""
    name, labels = series.rstrip("}").split("{")
    of_target = [f'{key}="{value}"' for key, value in prometheus.TARGET_LABELS.items() if f"{key}=" not in labels]
    return f"cloudprovider_openstack_{name}{{{','.join(filter(None, [labels, *of_target]))}}}"


def promtool_test(name, series, expected):
    fired = 'count by (alertname) (max_over_time(ALERTS{alertstate="firing"}[1h]))'
    samples = [{"labels": f'{{alertname="{alert}"}}', "value": 1} for alert in expected]
    return {
        "name": name,
        "interval": "1m",
        "input_series": [{"series": as_scraped(key), "values": values} for key, values in series.items()],
        "promql_expr_test": [{"expr": fired, "eval_time": "45m", "exp_samples": samples}],
    }


def test_each_alert_fires_for_its_own_trouble_and_for_nothing_else(tmp_path):
    assert set(TROUBLES) == {rule["alert"] for rule in alerts()}
    tests = [promtool_test(alert, HEALTHY | series, [alert]) for alert, series in TROUBLES.items()]
    tests.append(promtool_test("healthy", HEALTHY, []))
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(rule_file()))
    (tmp_path / "tests.yaml").write_text(yaml.safe_dump({"rule_files": ["rules.yaml"], "tests": tests}))

    for arguments in (["check", "rules", "rules.yaml"], ["test", "rules", "tests.yaml"]):
        result = subprocess.run([promtool.path(), *arguments], cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr


def test_each_alert_links_to_its_paragraph_and_each_query_names_metrics_that_exist():
    headings = re.findall(
        r"^### (\w+)$", (chart.REPOSITORY / "docs/guides/troubleshooting.md").read_text(), re.MULTILINE
    )
    for rule, heading in zip(alerts(), headings, strict=True):
        assert f"{heading} in the controller's docs/guides/troubleshooting.md" in rule["annotations"]["description"]
        assert "runbook_url" not in rule["annotations"], "without an address there is no link"
    guide = "https://wiki.example/ccm"
    linked = chart.one(
        chart.render(VALUES | {"prometheusRule": {"enabled": True, "runbookURL": guide}}), "PrometheusRule"
    )
    links = [rule["annotations"]["runbook_url"] for rule in linked["spec"]["groups"][0]["rules"]]
    assert links == [f"{guide}#{heading.lower()}" for heading in headings]

    # A Rust test holds that page to the code.
    documented = re.findall(
        r"^\| `(\w+)` \|", (chart.REPOSITORY / "docs/reference/metrics.md").read_text(), re.MULTILINE
    )
    queries = " ".join([*(rule["expr"] for rule in alerts()), *dashboard_queries()])
    assert {name.removesuffix("_bucket") for name in re.findall(r"(\w+)\{", queries)} <= set(documented)


@pytest.mark.simulator_only
def test_with_octavia_cut_off_the_alerts_fire_and_the_dashboard_has_data(world: World):
    cluster, project = world.cluster, world.project
    cluster.grant(rbac.rule("secrets", "get list watch"))
    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"floatingip": 1}})
    expiring = project.new_credential(expires_at=f"{datetime.now(UTC) + timedelta(days=3):%Y-%m-%dT%H:%M:%S}")
    world.join("worker")
    cluster.add_node("no-such-server")
    tls_secrets.put(cluster, "tls", tls_secrets.issue("shop.example"))
    daemon = world.daemon(OPEN_METRICS, conf={"Global": project.login_section(expiring)}, secure_port=True)
    dry_run = world.daemon("--dry-run", OPEN_METRICS, secure_port=True)

    # The same expressions, with seconds in place of minutes.
    rules = rule_file()
    for rule in rules["groups"][0]["rules"]:
        rule.update({"for": "2s", "expr": rule["expr"].replace("[5m]", "[15s]")})

    with prometheus.scraping(world, daemon, dry_run, rules) as server:

        def summaries():
            return {alert["annotations"]["summary"] for alert in server.firing()}

        lb.serving(world, annotations=lb.notes({"tls-secret": "tls", "connection-limit": "1k"}))
        invalid = "Service default/web has a setting that is not in effect (InvalidAnnotation)."
        world.until("the invalid setting is alerted", lambda: invalid in summaries())
        assert "Most calls to Octavia fail." not in summaries()
        lb.fault(world, service="octavia", action="error", status=503)
        cluster.add_service("shop/late")
        expected = {
            "Most calls to Octavia fail.",
            "Service shop/late has had no address for ten minutes.",
            "Node no-such-server is not initialised, so pods do not start on it.",
            "The quota for floatingip is used to 100%.",
            "The application credential expires within two weeks.",
            "The certificate in Secret default/tls expires within a week.",
        }
        world.until_equal("no alert is missing", lambda: expected - summaries(), set())
        assert not {"Most calls to Nova fail.", "Most calls to Neutron fail."} & summaries()

        def without_data():
            as_sent = {query: query.replace("$controller", ".*").replace("$__rate_interval", "1m") for query in queries}
            return [query for query, sent in as_sent.items() if not server.query(sent)]

        queries = dashboard_queries()
        world.until_equal("every query has data", without_data, [])

        world.simulator.delete("/faults")
        world.until("the alert ends", lambda: "Most calls to Octavia fail." not in summaries())
