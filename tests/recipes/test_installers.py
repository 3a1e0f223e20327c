"""docs/guides/installers.md. No installer runs here: installers.yaml says what each one gives the controller."""

import base64
from pathlib import Path
from string import Template

import pytest
import yaml

from harness import balancers as lb
from harness import chart, cloud_conf, pods, rbac
from harness.certificates import Authority
from harness.logins import login_only
from harness.workstation import Workstation, code_blocks
from harness.world import CLUSTER_CIDR
from recipes.installation import start_pod, until_it_succeeds

pytestmark = pytest.mark.simulator_only

PAGE = "docs/guides/installers.md"
RENDER_FOR_CLUSTER_API, STATUS_OF_A_SHOOT = code_blocks(PAGE)
RESOURCE_SET, *_, POD_MEMBERS_ROLE = code_blocks(PAGE, "yaml")
INSTALLERS = yaml.safe_load((Path(__file__).parent / "installers.yaml").read_text())
ROLES = {
    "the Go controller's": rbac.GO_RULES,
    "the Go controller's, without services/status": [
        rule | {"resources": [resource for resource in rule["resources"] if resource != "services/status"]}
        for rule in rbac.GO_RULES
    ],
    "everything": [rbac.rule("*", "*", "*")],
}


def under(*installers):
    """Runs the scenario for each of these, with the permissions that it gives."""
    cases = [(name, rbac.granted("installer", ROLES[INSTALLERS[name]["role"]])) for name in installers]
    return pytest.mark.parametrize(("installer", "permissions"), cases, ids=installers)


def logins(world):
    """Every kind that an installer may write into cloud.conf."""
    project = world.project
    trustee = world.admin.keystone.create(
        "/users", "user", name=f"{project.name}-trustee", domain_id="default", password=project.password
    )
    trust = project.keystone.create(
        "/OS-TRUST/trusts",
        "trust",
        trustor_user_id=project.user_id,
        trustee_user_id=trustee["id"],
        project_id=project.id,
        impersonation=True,
        roles=[{"name": "member"}, {"name": "load-balancer_member"}],
    )
    auth = {
        "auth_url": world.cloud.auth_url,
        "application_credential_id": project.credential["id"],
        "application_credential_secret": project.credential["secret"],
    }
    entry = {"auth": auth, "auth_type": "v3applicationcredential", "region_name": project.region}
    clouds_file = world.dir / "clouds.yaml"
    clouds_file.write_text(yaml.safe_dump({"clouds": {"openstack": entry}}))
    return {
        "auth_url": world.cloud.auth_url,
        "region": project.region,
        "user": project.name,
        "password": project.password,
        "project": project.name,
        "project_id": project.id,
        "credential_id": project.credential["id"],
        "credential_secret": project.credential["secret"],
        "trustee_id": trustee["id"],
        "trust_id": trust["id"],
        "clouds_file": clouds_file,
    }


def start_as(world, installer):
    given = INSTALLERS[installer]
    project = world.project
    daemon = world.daemon(f"--cluster-name={given['cluster name']}", leader_elect=True, secure_port=True, start=False)
    authority = Authority(world.dir / "authority")
    certificate, key = authority.issue("localhost")
    values = logins(world) | {
        "network": project.network.name,
        "subnet_id": project.network.subnet_id,
        "router_id": project.router_id,
        "external_network_id": world.cloud.external_network_id,
        "ca_file": authority.certificate,
        "certificate": certificate,
        "key": key,
        "kubeconfig": daemon.kubeconfig,
    }
    daemon.write_cloud_conf(Template(cloud_conf.render(given["cloud.conf"])).substitute(values))
    daemon.flags.remove(f"--cluster-cidr={CLUSTER_CIDR}")
    daemon.flags += [Template(flag).substitute(values) for flag in given["flags"]]
    daemon.start()
    return daemon


def member_addresses(world):
    return [member["address"] for member in lb.pool(world, "web")["members"]]


@under(*INSTALLERS)
def test_the_controller_works_with_what_an_installer_gives_it(world, installer):
    [worker] = world.join("worker")
    daemon = start_as(world, installer)
    address = lb.serving(world)

    assert world.cluster.initialised("worker") and world.cluster.lease()["holderIdentity"]
    assert (lb.attached(world), member_addresses(world)) == (address, [worker.server.ipv4])
    assert daemon.https().request("GET", "/healthz").status_code == 200
    assert "unknown key" not in daemon.log

    # Magnum goes by these descriptions when it deletes a cluster.
    balancer = lb.active(world)
    description = f"Kubernetes external service default/web from cluster {INSTALLERS[installer]['cluster name']}"
    assert balancer["description"].startswith(description)
    assert balancer["floating_ip"]["description"] == f"Floating IP for {description}"

    lb.delete_services(world, "web")
    assert world.project.leftovers() == []
    world.assert_settled()


def test_the_resource_set_installs_a_controller_that_needs_only_a_login(world):
    cluster, project = world.cluster, world.project
    workstation = Workstation(world).add_checkout()
    (workstation.home / "cloud.conf").write_text(login_only(project, project.login_section()))
    workstation.shell(RENDER_FOR_CLUSTER_API)

    # One cluster is both the management cluster and the one to which Cluster API applies the Secret's contents.
    [resource] = yaml.safe_load(RESOURCE_SET)["spec"]["resources"]
    secret = cluster.api.get(f"/api/v1/namespaces/default/secrets/{resource['name']}")
    assert (resource["kind"], secret["type"]) == ("Secret", "addons.cluster.x-k8s.io/resource-set")
    [objects] = secret["data"].values()
    cluster.plane.run("kubectl", "create", "--filename=-", stdin=base64.b64decode(objects).decode())

    # Its kubelets set the providerID themselves.
    server = project.boot("production-control-plane-0")
    world.register(server, provider_id=server.provider_id)
    for_the_api = lb.hand_made(project, "k8s-clusterapi-cluster-default-production-kubeapi")
    daemon = start_pod(world)
    address = lb.serving(world)

    assert cluster.initialised(server.name)
    assert lb.active(world)["name"] == "kube_service_production_default_web"
    assert (lb.attached(world), member_addresses(world)) == (address, [server.ipv4])
    world.assert_settled()
    assert [write for write in daemon.cloud_writes() if for_the_api["id"] in write.path] == []


@under("Gardener")
def test_status_reports_on_a_shoot_whose_controller_runs_elsewhere(world, installer):
    [worker] = world.join("worker")
    daemon = start_as(world, installer)
    address = lb.serving(world)
    workstation = Workstation(world)
    (workstation.home / "cloudprovider.conf").write_text(daemon.cloud_conf.read_text())

    report = until_it_succeeds(world, workstation, STATUS_OF_A_SHOOT)
    assert address in report and f"{worker.pod_cidr} via {worker.server.ipv4}" in report
    world.assert_settled()


@under("Kubespray")
def test_the_pages_role_lets_pods_be_members(world, installer):
    role, _binding = yaml.safe_load_all(POD_MEMBERS_ROLE)
    assert role["rules"] == list(pods.PERMISSIONS)
    world.cluster.plane.run("kubectl", "apply", "--filename=-", stdin=POD_MEMBERS_ROLE)
    world.join("worker")
    start_as(world, installer)

    target = {"kind": "Pod", "name": "web-0"}
    endpoint = {"addresses": ["10.128.0.7"], "nodeName": "worker", "targetRef": target, "conditions": {"ready": True}}
    world.cluster.create(
        {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {"name": "web", "labels": {"kubernetes.io/service-name": "web"}},
            "addressType": "IPv4",
            "ports": [{"name": "tcp-80", "port": 8080}],
            "endpoints": [endpoint],
        }
    )
    lb.serving(world, annotations=lb.notes({"member-type": "pod"}), selector={"app": "web"})
    world.until_equal("the pod is the only member", lambda: member_addresses(world), ["10.128.0.7"])
    world.assert_settled()


@pytest.mark.parametrize(("flag", "value"), [("--port", "0"), ("--address", "127.0.0.1")])
def test_a_flag_of_an_old_template_is_refused_by_name(world, flag, value):
    assert f"`{flag}`" in (chart.REPOSITORY / PAGE).read_text()
    assert f"'{flag}'" in Workstation(world, {}).run(f"{flag}={value}", exits=1).stderr
