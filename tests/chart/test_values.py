"""What the chart makes of its values."""

import base64
import json
import re
import subprocess
from functools import reduce
from itertools import groupby, product

import pytest
import yaml

import generated
from harness import World, chart, rbac
from harness.chart import CHART, NAME, HelmError, one, render
from lab.cache import programs

MONITORED = {"serviceMonitor": {"enabled": True}, "prometheusRule": {"enabled": True}}
OPTIONAL_PARTS = {
    "mode": "load-balancer-class-only",
    "dashboard": {"enabled": True},
    "admissionPolicy": {"enabled": True},
}


def pod(values=None):
    return one(render(values), "DaemonSet")["spec"]["template"]


def container(values=None):
    return pod(values)["spec"]["containers"][0]


def secret(values):
    return {key: base64.b64decode(data).decode() for key, data in one(render(values), "Secret")["data"].items()}


def granted(objects):
    """Each permission as `verb resource`, with `:name` where it is for one object."""
    permissions = set()
    for role in objects:
        for rule in role.get("rules", []):
            for verb, resource, name in product(rule["verbs"], rule["resources"], rule.get("resourceNames", [""])):
                permissions.add(f"{verb} {resource}:{name}" if name else f"{verb} {resource}")
    return permissions


@pytest.mark.parametrize("values", [{}, MONITORED, OPTIONAL_PARTS])
def test_helm_lint_passes(values):
    command = [programs() / "helm", "lint", "--strict", CHART, "--values=-"]
    result = subprocess.run(command, input=json.dumps(values), capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize("generate", generated.IN_ORDER)
def test_generated_files_are_up_to_date(generate):
    for path, text in generate().items():
        assert path.read_text() == text, "run `make generate`"


def test_the_kustomization_names_every_manifest():
    resources = yaml.safe_load((generated.MANIFESTS / "kustomization.yaml").read_text())["resources"]
    assert {*resources, "kustomization.yaml"} == {path.name for path in generated.MANIFESTS.iterdir()}


def values_in_the_readme():
    table = (CHART / "README.md").read_text().partition("## Values")[2].partition("\n## ")[0]
    return dict(re.findall(r"^\| `([\w.]+)` \| .* \| (.*) \|$", table, re.MULTILINE))


def test_the_readme_explains_every_value():
    meanings = values_in_the_readme()
    assert {path.partition(".")[0] for path in meanings} == set(yaml.safe_load((CHART / "values.yaml").read_text()))
    assert [path for path, meaning in meanings.items() if not meaning] == []


def test_a_misspelling_of_any_value_is_refused_by_name():
    def misspelt(paths):
        values = {}
        for *parents, key in (path.split(".") for path in paths):
            reduce(lambda parent, name: parent.setdefault(name, {}), parents, values)[f"{key}x"] = "set"
        return values

    # One map at a time, as Helm stops before the templates if the schema refuses a key.
    for _, paths in groupby(sorted(values_in_the_readme(), key=parent_of), parent_of):
        paths = list(paths)
        with pytest.raises(HelmError) as refusal:
            render(misspelt(paths))
        assert [path for path in paths if f"{path.rpartition('.')[2]}x" not in str(refusal.value)] == []


def parent_of(path):
    return path.rpartition(".")[0]


def test_what_kubectl_apply_cannot_change_equals_the_go_manifests():
    objects = [manifest for text in generated.manifests().values() for manifest in yaml.safe_load_all(text)]
    daemon_set = one(objects, "DaemonSet")
    binding = one(objects, "ClusterRoleBinding")
    assert (daemon_set["metadata"]["namespace"], daemon_set["metadata"]["name"]) == ("kube-system", NAME)
    assert daemon_set["spec"]["selector"] == {"matchLabels": {"k8s-app": NAME}}
    assert binding["metadata"]["name"] == binding["roleRef"]["name"] == "system:cloud-controller-manager"
    assert "Secret" not in {manifest["kind"] for manifest in objects}


def test_the_schema_covers_every_value():
    schema = json.loads((CHART / "values.schema.json").read_text())
    assert set(schema["properties"]) == set(yaml.safe_load((CHART / "values.yaml").read_text()))


def test_the_default_pod_is_confined_and_needs_no_address():
    spec = pod()["spec"]
    main = container()
    assert (spec["hostNetwork"], spec["dnsPolicy"]) == (True, "Default")
    assert spec["priorityClassName"] == "system-node-critical"
    assert spec["securityContext"]["runAsUser"] == 1001
    assert main["securityContext"] == {
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
        "readOnlyRootFilesystem": True,
    }
    assert spec["volumes"] == [{"name": "cloud-config-volume", "secret": {"secretName": "cloud-config"}}]
    assert {main[probe]["httpGet"]["host"] for probe in ("livenessProbe", "readinessProbe")} == {"127.0.0.1"}
    assert set(main["resources"]["requests"]) == {"cpu", "memory"}
    assert "fieldRef" not in json.dumps(spec)


def test_what_an_upgrade_cannot_change_equals_the_go_charts():
    objects = render({"nameOverride": "ccm", "clusterRoleName": "role", "serviceAccountName": "account"}, namespace="x")
    daemon_set = one(objects, "DaemonSet")
    binding = one(objects, "ClusterRoleBinding")
    assert (daemon_set["metadata"]["name"], daemon_set["metadata"]["namespace"]) == ("ccm", "x")
    selector = daemon_set["spec"]["selector"]
    assert selector == {"matchLabels": {"app": "ccm", "component": "controllermanager", "release": "occm"}}
    assert (binding["metadata"]["name"], binding["roleRef"]["name"]) == ("role", "role")
    assert binding["subjects"] == [{"kind": "ServiceAccount", "name": "account", "namespace": "x"}]
    assert daemon_set["spec"]["template"]["spec"]["serviceAccountName"] == "account"
    assert one(objects, "ServiceAccount")["metadata"]["name"] == "account"
    roles = [manifest for manifest in objects if manifest["kind"] == "Role"]
    assert [role["metadata"]["namespace"] for role in roles] == ["kube-system", "kube-node-lease"]


def test_the_go_charts_values_keep_their_meaning():
    on_pod = {
        "imagePullSecrets": [{"name": "pull"}],
        "dnsPolicy": "ClusterFirst",
        "hostAliases": [{"ip": "192.0.2.1", "hostnames": ["keystone"]}],
        "priorityClassName": "high",
        "tolerations": [{"key": "only", "operator": "Exists"}],
    }
    on_container = {
        "resources": {"limits": {"memory": "16Mi"}},
        "livenessProbe": {"exec": {"command": ["true"]}},
        "readinessProbe": {"tcpSocket": {"port": 1}},
    }
    values = {
        **on_pod,
        **on_container,
        "image": {"repository": "example/ccm", "tag": "v1"},
        "commonAnnotations": {"common": "1"},
        "podAnnotations": {"own": "2"},
        "podLabels": {"label": "3"},
        "extraEnv": [{"name": "HTTPS_PROXY", "value": "proxy"}],
        "extraInitContainers": [{"name": "first", "image": "first"}],
        "extraVolumes": [{"name": "more", "emptyDir": {}}],
        "extraVolumeMounts": [{"name": "more", "mountPath": "/more"}],
        "nodeSelector": {"node-role.kubernetes.io/control-plane": "true"},
        "podSecurityContext": {"runAsUser": 0},
        "securityContext": {"readOnlyRootFilesystem": False},
        "enabledControllers": ["*", "-route"],
        "controllerExtraArgs": "- --cluster-name={{ .Release.Name }}",
        "logVerbosityLevel": 0,
        "cluster": {"name": "true"},
        "secret": {"enabled": False},
    }
    template = pod(values)
    main = container(values)
    spec = template["spec"]
    assert {key: spec[key] for key in on_pod} == on_pod
    assert {key: main[key] for key in on_container} == on_container
    assert main["image"] == "example/ccm:v1"
    assert all(manifest["metadata"]["annotations"] == {"common": "1"} for manifest in render(values))
    assert template["metadata"]["annotations"].items() >= {"common": "1", "own": "2"}.items()
    assert template["metadata"]["labels"]["label"] == "3"
    assert main["env"] == [
        {"name": "CLOUD_CONFIG", "value": "/etc/config/cloud.conf"},
        {"name": "CLUSTER_NAME", "value": "true"},
        *values["extraEnv"],
    ]
    assert spec["initContainers"] == values["extraInitContainers"]
    assert (spec["volumes"], main["volumeMounts"]) == (values["extraVolumes"], values["extraVolumeMounts"])
    assert spec["nodeSelector"] == values["nodeSelector"] and "affinity" not in spec
    assert (spec["securityContext"]["runAsUser"], main["securityContext"]["readOnlyRootFilesystem"]) == (0, False)
    assert main["args"] == [
        f"/bin/{NAME}",
        "--v=0",
        "--cloud-config=$(CLOUD_CONFIG)",
        "--cluster-name=$(CLUSTER_NAME)",
        "--cloud-provider=openstack",
        "--use-service-account-credentials=false",
        "--controllers=*,-route",
        "--bind-address=127.0.0.1",
        "--cluster-name=occm",
    ]
    assert "Secret" not in {manifest["kind"] for manifest in render(values)}


def test_the_go_charts_empty_defaults_are_accepted():
    sections = dict.fromkeys(["global", "networking", "loadBalancer", "blockStorage", "metadata", "route"])
    values = {"controllerExtraArgs": {}, "serviceMonitor": {}, "priorityClassName": None, "cloudConfig": sections}
    assert container(values) == container()


def test_an_existing_secret_may_use_any_key():
    values = {"secret": {"create": False, "name": "mine", "key": "openstack.ini"}}
    assert "Secret" not in {manifest["kind"] for manifest in render(values)}
    assert pod(values)["spec"]["volumes"][0]["secret"] == {"secretName": "mine"}
    assert container(values)["env"][0]["value"] == "/etc/config/openstack.ini"


def test_the_digest_the_pull_policy_and_the_cluster_cidr_reach_the_container():
    digest = "sha256:" + "ab" * 32
    image = {"repository": "example/ccm", "tag": "v1", "digest": digest, "pullPolicy": "Always"}
    main = container({"image": image, "clusterCIDR": "10.244.0.0/16,fd00::/56"})
    assert (main["image"], main["imagePullPolicy"]) == (f"example/ccm@{digest}", "Always")
    assert main["args"][-1] == "--cluster-cidr=10.244.0.0/16,fd00::/56"


def test_cloud_conf_is_written_from_the_values():
    config = {
        "global": {"region": "One", "tls-insecure": False, "unset": None},
        "networking": {"internal-network-name": ["a", "b"]},
        "loadBalancer": {"max-shared-lb": 1000000},
        "loadBalancerClasses": {'of"fice': {"floating-subnet-id": "ID"}},
    }
    files = secret({"cloudConfig": config, "applicationCredential": {"id": "I", "secret": "S"}, "caBundle": "PEM"})
    assert files["ca.crt"] == "PEM"
    assert [line for line in files["cloud.conf"].splitlines() if line] == [
        "[Global]",
        'application-credential-id = "I"',
        'application-credential-secret = "S"',
        'ca-file = "/etc/config/ca.crt"',
        'region = "One"',
        'tls-insecure = "false"',
        "[Networking]",
        'internal-network-name = "a"',
        'internal-network-name = "b"',
        "[LoadBalancer]",
        'max-shared-lb = "1000000"',
        '[LoadBalancerClass "of\\"fice"]',
        'floating-subnet-id = "ID"',
        "[BlockStorage]",
        "[Metadata]",
        "[Route]",
    ]


def test_whole_contents_win_and_changing_them_restarts_the_pods():
    values = {"cloudConfigContents": "[Global]\nregion={{ x }}", "cloudConfig": {"global": {"region": "Two"}}}
    assert secret(values) == {"cloud.conf": values["cloudConfigContents"]}
    variants = (values, values | {"cloudConfigContents": "[Global]"}, values | {"caBundle": "PEM"})
    assert len({pod(variant)["metadata"]["annotations"]["checksum/config"] for variant in variants}) == 3


@pytest.mark.real
@pytest.mark.parametrize("kind", ["password", "application credential"])
def test_an_awkward_secret_reaches_keystone_intact(world: World, kind):
    awkward = ' "dou\'ble" \\n\\\\ #hash ;semi $HOME $(X) {{ .Values }} %s\té\\'
    project = world.project
    if kind == "password":
        user = world.admin.keystone.create(
            "/users", "user", name=f"{project.name}-2", domain_id="default", password=awkward
        )
        role = world.admin.keystone.list("/roles", name="member")[0]
        world.admin.keystone.put(f"/projects/{project.id}/users/{user['id']}/roles/{role['id']}")
        login = {"auth-url": world.cloud.auth_url, "user-id": user["id"], "password": awkward, "tenant-id": project.id}
        values = {"cloudConfig": {"global": login}}
    else:
        credential = {"id": project.new_credential(secret=awkward)["id"], "secret": awkward}
        values = {
            "cloudConfigContents": f"[Global]\nauth-url={world.cloud.auth_url}",
            "applicationCredential": credential,
        }
    daemon = world.daemon(conf=secret(values)["cloud.conf"])

    def answered_logins():
        return [request for request in daemon.requests() if request.is_login and request.status]

    login = world.until("it tries to log in", answered_logins)[0]
    assert login.status == 201


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"secret": {"create": "false"}}, "/secret/create"),
        ({"tolerations": {"key": "x"}}, "/tolerations"),
        ({"nodeSelector": {"role": True}}, "/nodeSelector/role"),
        ({"controllerExtraArgs": ["--v=4"]}, "/controllerExtraArgs"),
        ({"enabledControllers": "service"}, "/enabledControllers"),
        ({"enabledControllers": ["*", "route,-servcie"]}, 'has "-servcie", which is none of *, cloud-node, '),
        ({"image": {"digest": "abc"}}, "/image/digest"),
        ({"image": {"repository": "registry.example:5000/ccm:1.0"}}, "move that to image.tag"),
        ({"cloudConfig": {"global": {"password": 12345678901234567890}}}, "password is a number that Helm"),
        ({"cluster": {"name": 12345678901234567890}}, "cluster.name is a number that Helm"),
        ({"image": {"tag": 1.10}}, "image.tag is a number that Helm"),
        ({"clusterCIDR": "10.244.0.0"}, "/clusterCIDR"),
        ({"cloudConfig": {"global": {"region": {"name": "One"}}}}, "/cloudConfig/global/region"),
        ({"cloudConfig": {"global": {"a\n[Route]": "x"}}}, "invalid propertyName"),
        ({"rbac": {"podMember": True}}, "podMember"),
        ({"applicationCredential": {"id": "I"}}, "applicationCredential.secret is missing"),
        ({"caBundle": "PEM", "secret": {"create": False}}, "secret.create=true"),
        ({"prometheusRule": {"enabled": True}}, "needs serviceMonitor.enabled"),
        ({"mode": "dryrun"}, "/mode"),
        ({"mode": "dry-run", **MONITORED}, "nothing to alert on"),
        ({"mode": "dry-run", "controllerExtraArgs": "- --secure-port=10258"}, "--secure-port, which may"),
        ({"mode": "load-balancer-class-only", "controllerExtraArgs": "- --leader-elect-resource-name=a"}, "which may"),
        ({"mode": "dry-run", "livenessProbe": {"tcpSocket": {"port": 10258}}}, "remove the probe"),
        ({"mode": "dry-run", "rbac": {"extraRules": [rbac.rule("nodes", "delete")]}}, "changes nothing"),
        ({"admissionPolicy": {"trustedNamespaces": ["a'] || ['b"]}}, "/admissionPolicy/trustedNamespaces"),
    ],
)
def test_a_wrong_value_is_refused_by_name(values, complaint):
    with pytest.raises(HelmError, match=re.escape(complaint)):
        render(values)


@pytest.mark.parametrize(
    ("flag", "probed"),
    [
        ("--bind-address=0.0.0.0", True),
        ("--bind-address=192.0.2.1", False),
        ("--secure-port=0", False),
        ('"--authorization-always-allow-paths=/metrics"', False),
        ("--v=4 # --secure-port=0", True),
    ],
)
def test_default_probes_cannot_kill_a_pod_whose_endpoint_was_changed(flag, probed):
    main = container({"controllerExtraArgs": f"- {flag}"})
    assert ("livenessProbe" in main, "readinessProbe" in main) == (probed, probed)


def test_the_service_monitor_matches_its_service_and_that_its_pods():
    values = {"serviceMonitor": {"enabled": True, "additionalLabels": {"team": "a"}}}
    objects = render(values)
    monitor = one(objects, "ServiceMonitor")
    service = one(objects, "Service")
    assert monitor["metadata"]["labels"]["team"] == "a"
    assert service["metadata"]["labels"].items() >= monitor["spec"]["selector"]["matchLabels"].items()
    assert monitor["spec"]["jobLabel"] in service["metadata"]["labels"]
    # A Service's operating status has a `namespace` label of its own.
    assert monitor["spec"]["endpoints"][0]["honorLabels"]
    assert pod(values)["metadata"]["labels"].items() >= service["spec"]["selector"].items()
    (port,) = service["spec"]["ports"]
    assert port["name"] == monitor["spec"]["endpoints"][0]["port"]
    assert port["port"] == container(values)["ports"][0]["containerPort"]
    assert "--bind-address=0.0.0.0" in container(values)["args"]
    assert "system:auth-delegator" in {manifest.get("roleRef", {}).get("name") for manifest in objects}


def test_the_default_permissions_are_within_the_go_controllers():
    go = granted(rbac.GO)
    for permission in granted(chart.permissions()):
        verb, resource = permission.partition(":")[0].split()
        assert {f"{verb} {resource}", f"* {resource}"} & go, permission


@pytest.mark.parametrize(
    ("values", "added", "removed"),
    [
        ({"enabledControllers": ["*"]}, [], []),
        ({"enabledControllers": ["*", "-cloud-node-lifecycle"]}, [], ["delete nodes"]),
        ({"enabledControllers": ["service"]}, [], ["get nodes", "patch nodes", "delete nodes", "patch nodes/status"]),
        ({"enabledControllers": ["cloud-node"]}, [], ["delete nodes", "patch services", "patch services/status"]),
        (
            {"enabledControllers": ["cloud-node"], "controllerExtraArgs": "- --controllers=service-lb-controller"},
            [],
            ["delete nodes"],
        ),
        (
            {"rbac": {"podMembers": True}},
            ["list endpointslices", "watch endpointslices", "list pods", "watch pods", "patch pods/status"],
            [],
        ),
        ({"rbac": {"tlsSecrets": True}}, ["get secrets", "list secrets", "watch secrets"], []),
        (
            {"cloudConfig": {"loadBalancer": {"lb-provider": "ovn"}}},
            ["list endpointslices", "watch endpointslices"],
            [],
        ),
        ({"rbac": {"extraRules": [rbac.rule("pods", "get")]}}, ["get pods"], []),
        ({"cloudConfig": {"global": {"secret-name": "a"}}}, ["get secrets:a", "list secrets:a", "watch secrets:a"], []),
        ({"rbac": {"credentialsSecret": {"name": "b"}}}, ["get secrets:b", "list secrets:b", "watch secrets:b"], []),
    ],
)
def test_permissions_follow_the_features(values, added, removed):
    default = granted(chart.permissions())
    now = granted(chart.permissions(values))
    assert (now - default, default - now) == (set(added), set(removed))
