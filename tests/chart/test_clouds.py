"""What the chart makes of `clouds`."""

import base64
import json
import re
import subprocess
from contextlib import ExitStack

import pytest
import yaml

from harness import World, chart
from harness.chart import CHART, HelmError, one, render
from harness.rest import Rest
from harness.waiting import until
from lab import ports
from lab.cache import programs

WEST = {"global": {"region": "Two"}}
OWN_SECRET = {"secret": {"create": False}}


def template(values):
    return one(render(values), "DaemonSet")["spec"]["template"]


def cloud_flags(values):
    return [flag for flag in template(values)["spec"]["containers"][0]["args"] if flag.startswith("--cloud-name")]


def files(values):
    return {key: base64.b64decode(data).decode() for key, data in one(render(values), "Secret")["data"].items()}


def lines(values):
    return [line for line in files(values)["cloud.conf"].splitlines() if line]


def readable_secrets(values):
    objects = chart.permissions(values)
    bound = {(item["metadata"].get("namespace"), item["roleRef"]["name"]) for item in objects if "roleRef" in item}
    return sorted(
        f"{role['metadata']['namespace']}/{name}"
        for role in objects
        for rule in role.get("rules", [])
        if rule["resources"] == ["secrets"] and (role["metadata"]["namespace"], role["metadata"]["name"]) in bound
        for name in rule["resourceNames"]
    )


def test_each_cloud_gets_its_sections_its_ca_and_a_flag():
    west = {
        "global": {"region": 'T"wo {{ .Values }}\n[Route]'},
        "applicationCredential": {"id": "I", "secret": "S"},
        "caBundle": "PEM",
        "networking": {"internal-network-name": ["a", "b"]},
        "loadBalancer": {"max-shared-lb": 1000000},
        "loadBalancerClasses": {'of"fice': {"subnet-id": "ID"}},
        "metadata": {"request-timeout": "5s"},
        "route": {"router-id": "R"},
    }
    clouds = {"west": west, "1.East_b": WEST, "off": WEST | {"enabled": False}, "removed": None}
    values = {"cloudConfig": {"global": {"region": "One"}}, "clouds": clouds}
    assert cloud_flags(values) == ["--cloud-name=1.East_b", "--cloud-name=west"]
    assert files(values)["ca-west.crt"] == "PEM"
    assert lines(values) == [
        *lines({"cloudConfig": values["cloudConfig"]}),
        '[Global "1.East_b"]',
        'region = "Two"',
        '[Global "off"]',
        'region = "Two"',
        '[Global "west"]',
        'application-credential-id = "I"',
        'application-credential-secret = "S"',
        'ca-file = "/etc/config/ca-west.crt"',
        'region = "T\\"wo {{ .Values }}\\n[Route]"',
        '[LoadBalancer "west"]',
        'max-shared-lb = "1000000"',
        '[Metadata "west"]',
        'request-timeout = "5s"',
        '[Networking "west"]',
        'internal-network-name = "a"',
        'internal-network-name = "b"',
        '[Route "west"]',
        'router-id = "R"',
        '[LoadBalancerClass "west/of\\"fice"]',
        'subnet-id = "ID"',
    ]


def test_there_need_be_no_default_cloud():
    assert "[Global]" not in lines({"clouds": {"west": WEST}})


def test_sections_from_elsewhere_can_be_enabled_and_added_to():
    assert cloud_flags(OWN_SECRET | {"clouds": {"east": {}, "west": {"enabled": True}}}) == [
        "--cloud-name=east",
        "--cloud-name=west",
    ]
    values = {"cloudConfigContents": '[Global "east"]\nregion={{ x }}', "clouds": {"east": {}, "west": WEST}}
    assert cloud_flags(values) == ["--cloud-name=east", "--cloud-name=west"]
    assert lines(values) == ['[Global "east"]', "region={{ x }}", '[Global "west"]', 'region = "Two"']


def test_no_credential_restarts_the_pods_but_other_settings_do():
    def values(contents="password=old", default="old", **west):
        return {
            "cloudConfigContents": f'[Global]\nregion=One\n[Global "east"]\n{contents}\nregion=Three',
            "applicationCredential": {"id": default, "secret": default},
            "clouds": {"east": {}, "west": WEST | {"applicationCredential": {"id": "old", "secret": "old"}} | west},
        }

    for rotated in (
        values(applicationCredential={"id": "new", "secret": "new\nline"}),
        values(caBundle="PEM"),
        values(default="new"),
        values(contents=" Application_Credential_ID = new\napplication-credential-secret = new"),
    ):
        assert files(rotated) != files(values())
        assert template(rotated) == template(values())
    for changed in (values(route={"router-id": "R"}), values(contents="os-endpoint-type=internal")):
        assert template(changed) != template(values())


def test_the_daemon_serves_the_charts_clouds_and_takes_up_a_new_credential(world: World):
    east, west = world.project, world.new_project()

    def values(credential):
        login = {"global": {"auth-url": world.cloud.auth_url, "region": west.region}}
        return {
            "clouds": {
                "east": login | {"applicationCredential": {key: east.credential[key] for key in ("id", "secret")}},
                "west": login | {"applicationCredential": {key: credential[key] for key in ("id", "secret")}},
            }
        }

    def cloud_of(node):
        return world.cluster.node(node)["metadata"]["labels"]["topology.openstack.org/cloud"]

    daemon = world.daemon(*cloud_flags(values(west.credential)), conf=files(values(west.credential))["cloud.conf"])
    world.join("first", project=east)
    world.until_equal("east has its Node", lambda: cloud_of("first"), "east")

    daemon.write_cloud_conf(files(values(west.new_credential()))["cloud.conf"])
    world.until("it is taken up", lambda: "the changed credentials have logged in" in daemon.log)
    west.revoke(west.credential)
    world.join("second", project=west)
    world.until_equal("west has its Node", lambda: cloud_of("second"), "west")
    world.assert_settled()


NAMING_SECRETS = """
[Global "west"]
secret-name = west\r
secret-namespace = other
[Global] ; the "default" one
secret-name = main
[ global "off" ]
secret-name = off
"""


@pytest.mark.parametrize(
    ("values", "secrets"),
    [
        ({"clouds": {"west": {"global": {"secret-name": "a", "secret-namespace": "b"}}}}, ["b/a"]),
        (OWN_SECRET | {"clouds": {"west": {"credentialsSecret": {"name": "a"}}}}, ["kube-system/a"]),
        ({"cloudConfigContents": NAMING_SECRETS, "clouds": {"west": {}}}, ["kube-system/main", "other/west"]),
        (
            {"cloudConfigContents": NAMING_SECRETS, "controllerExtraArgs": "- --cloud-name=west"},
            ["kube-system/main", "other/west"],
        ),
    ],
    ids=["values", "own_secret", "contents", "extra_argument"],
)
def test_the_controller_may_read_the_secret_of_each_enabled_cloud_and_no_other(values, secrets):
    assert readable_secrets(values) == secrets


@pytest.mark.parametrize("providers", [("ovn", "amphora"), ("amphora", "ovn")], ids="-".join)
def test_ovn_in_any_cloud_brings_the_endpoint_slices(providers):
    default, west = ({"loadBalancer": {"lb-provider": provider}} for provider in providers)
    assert "endpointslices" in json.dumps(chart.permissions({"cloudConfig": default, "clouds": {"west": WEST | west}}))


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"clouds": {"default": WEST}}, "clouds.default: that is the name of the cloud in cloudConfig"),
        ({"clouds": {"west coast": WEST}}, '"west coast" is not a cloud\'s name'),
        ({"clouds": {"west\n": WEST}}, '"west\\n" is not a cloud\'s name'),
        ({"clouds": {"w" * 64: WEST}}, "is not a cloud's name, which has at most 63"),
        ({"clouds": ["west"]}, "/clouds"),
        ({"clouds": {"west": WEST | {"enabled": "false"}}}, "/clouds/west/enabled"),
        ({"clouds": {"west": {}}}, "clouds.west.global is missing"),
        ({"clouds": {"west": WEST | {"loadbalancer": {"a": "b"}}}}, "spell it clouds.west.loadBalancer"),
        ({"clouds": {"west": WEST | {"applicationCredential": {"id": "I"}}}}, "clouds.west.applicationCredential.sec"),
        (OWN_SECRET | {"clouds": {"west": WEST}}, "clouds.west.global goes into the chart's own Secret"),
        ({"clouds": {"west": WEST}, "controllerExtraArgs": "- --cloud-name=west"}, "cloud west is enabled twice"),
    ],
)
def test_a_wrong_cloud_is_refused_by_name(values, complaint):
    with pytest.raises(HelmError, match=re.escape(complaint)):
        render(values)


def test_the_schema_and_the_check_for_unused_values_know_the_same_keys():
    text = (CHART / "templates/_unused_values.tpl").read_text()
    known = yaml.safe_load(text.partition('define "occm.knownValuesOfACloud" -}}')[2].partition("{{")[0])
    schema = json.loads((CHART / "values.schema.json").read_text())
    assert known == list(schema["properties"]["clouds"]["additionalProperties"]["properties"])


def test_the_notes_name_the_clouds():
    command = [programs() / "helm", "install", "occm", CHART, "--dry-run=client", "--set=secret.create=false"]
    result = subprocess.run([*command, "--set=clouds.west.enabled=true"], capture_output=True, text=True)
    assert "These named clouds are enabled: west." in result.stdout, result.stderr


def test_an_alert_names_the_cloud_if_its_series_has_one(tmp_path):
    monitored = {"serviceMonitor": {"enabled": True}, "prometheusRule": {"enabled": True}}
    spec = one(render(monitored), "PrometheusRule")["spec"]
    rules = spec["groups"][0]["rules"]
    of_no_cloud_or_of_one_object = "leader|unmatched_nodes|openstack_(service|node|routes|certificate)_"
    of_a_cloud = {rule["alert"] for rule in rules if not re.search(of_no_cloud_or_of_one_object, rule["expr"])}
    for rule in rules:
        rule["expr"] = 'vector(1) or label_replace(vector(1), "cloud", "west", "", "")'
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump(spec))
    (tmp_path / "prometheus.yml").write_text("{global: {evaluation_interval: 200ms}, rule_files: [rules.yaml]}")
    with ExitStack() as cleanup:
        address = f"127.0.0.1:{cleanup.enter_context(ports.reserved())}"
        command = [programs() / "prometheus", f"--web.listen-address={address}"]
        prometheus = cleanup.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        cleanup.callback(prometheus.kill)
        assert any("Server is ready" in line for line in prometheus.stderr)

        def all_alerts():
            found = Rest(f"http://{address}").get("/api/v1/alerts")["data"]["alerts"]
            return len(found) == 2 * len(rules) and found

        alerts = until("every alert is raised", all_alerts, 30)
    for alert in alerts:
        labels, summary = alert["labels"], alert["annotations"]["summary"]
        is_named = "cloud" in labels and labels["alertname"] in of_a_cloud
        assert re.findall(r" in cloud \w*", summary) == [" in cloud west"] * is_named, summary
