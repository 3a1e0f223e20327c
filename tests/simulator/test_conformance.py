"""The same calls and expectations for the simulator and the real services. A difference is the simulator's bug."""

import re
import uuid

import pytest

from harness import World

pytestmark = pytest.mark.real


def refusal(service, method, path, body=None, **options):
    """The status, and Neutron's type or Octavia's text."""
    response = service.request(method, path, json=body, **options)
    assert not response.ok, response.text
    error = response.json()
    return response.status_code, error["NeutronError"]["type"] if "NeutronError" in error else error.get("faultstring")


def test_keystone_nova_and_barbican_answer_as_the_real_ones_do(world: World):
    project = world.project
    nobody = uuid.uuid4()
    credential = {"id": project.credential["id"], "secret": project.credential["secret"]}

    def log_in(credential, **auth):
        identity = {"methods": ["application_credential"], "application_credential": credential}
        return project.keystone.request("POST", "/auth/tokens", json={"auth": {"identity": identity, **auth}})

    assert log_in(credential).json()["token"]["project"]["id"] == project.id
    assert log_in(credential, scope={"project": {"id": project.id}}).status_code == 401
    assert log_in(credential | {"secret": "wrong"}).status_code == 401
    assert log_in(credential | {"id": nobody.hex}).status_code == 404

    first = project.boot("Worker_1.example")
    second = project.boot("worker-2")
    nova = project.nova
    assert [server["id"] for server in nova.list("/servers", name="ORKER.1")] == [first.id]
    page = nova.get("/servers/detail", limit=1, name="worker")
    assert [server["id"] for server in page["servers"]] == [second.id]
    assert "name=worker" in page["servers_links"][0]["href"]
    assert page["servers"][0]["flavor"].keys() == {"id", "links"}
    newer = nova.call("GET", f"/servers/{first.id}", headers={"OpenStack-API-Version": "compute 2.90"})["server"]
    assert (newer["flavor"]["original_name"], "id" in newer["flavor"]) == ("m1.small", False)
    assert newer["OS-EXT-SRV-ATTR:hostname"] == "worker-1-example"
    assert nova.request("GET", "/servers", headers={"OpenStack-API-Version": "compute 2.999"}).status_code == 406
    assert nova.request("GET", f"/servers/{nobody}").json()["itemNotFound"]["code"] == 404
    assert re.fullmatch("[0-9a-f]{56}", page["servers"][0]["hostId"])
    assert nova.request("GET", f"/servers?marker={nobody}").json()["badRequest"]["code"] == 400
    assert nova.request("GET", "/servers", headers={"X-Auth-Token": "stale"}).json()["error"]["code"] == 401
    assert world.new_project().nova.request("GET", f"/servers/{first.id}").status_code == 404

    assert project.barbican.request("GET", f"/secrets/{nobody}").json().keys() == {"code", "title", "description"}


def test_neutron_answers_as_the_real_one_does(world: World):
    project = world.project
    neutron = project.neutron
    network = project.network
    port = neutron.create("/ports", "port", network_id=network.id)
    path = f"/ports/{port['id']}"
    address = port["fixed_ips"][0]["ip_address"]
    assert neutron.list("/ports", fixed_ips=f"ip_address={address}", fields="id") == [{"id": port["id"]}]
    assert refusal(neutron, "GET", "/ports?colour=red") == (400, "HTTPBadRequest")
    assert refusal(neutron, "GET", f"/ports/{uuid.uuid4()}") == (404, "PortNotFound")
    assert [subnet["name"] for subnet in neutron.list("/subnets", id=world.cloud.external_subnet_id)] == ["public-v4"]

    pairs = [{"ip_address": f"10.244.{n}.0/24"} for n in range(11)]
    assert refusal(neutron, "PUT", path, {"port": {"allowed_address_pairs": pairs}})[0] == 400
    change = {"port": {"allowed_address_pairs": pairs[:1]}}
    revision = f"revision_number={port['revision_number']}"
    updated = neutron.call("PUT", path, change, headers={"If-Match": revision})["port"]
    assert updated["allowed_address_pairs"] == [pairs[0] | {"mac_address": port["mac_address"]}]
    assert refusal(neutron, "PUT", path, change, headers={"If-Match": revision})[0] == 412

    router = f"/routers/{project.router_id}"
    good, astray = ({"destination": "10.244.0.0/24", "nexthop": hop} for hop in (address, "192.0.2.1"))
    batch = {"router": {"routes": [good, astray]}}
    assert refusal(neutron, "PUT", f"{router}/add_extraroutes", batch) == (400, "InvalidRoutes")
    assert project.routes() == set()
    for verb, left in (("add", [good]), ("add", [good]), ("remove", []), ("remove", [])):
        assert neutron.put(f"{router}/{verb}_extraroutes", {"router": {"routes": [good]}})["router"]["routes"] == left

    floating = {"floating_network_id": world.cloud.external_network_id}
    chosen = {"floatingip": floating | {"floating_ip_address": "172.24.3.250"}}
    assert refusal(neutron, "POST", "/floatingips", chosen) == (403, "PolicyNotAuthorized")
    assert refusal(neutron, "POST", "/floatingips", {"floatingip": floating | {"tags": ["a"]}})[0] == 400
    floating_ip = project.add_floating_ip(port_id=port["id"])
    neutron.put(f"/floatingips/{floating_ip['id']}/tags", {"tags": ["a"]})
    neutron.put(f"/floatingips/{floating_ip['id']}/tags/b")
    second = {"floatingip": floating | {"port_id": port["id"]}}
    assert refusal(neutron, "POST", "/floatingips", second) == (409, "FloatingIPPortAlreadyAssociated")
    assert [len(project.floating_ips(**{key: "a,c"})) for key in ("tags", "tags-any", "not-tags")] == [0, 1, 1]

    group = neutron.create("/security-groups", "security_group", name="web")
    assert [rule["direction"] for rule in group["security_group_rules"]] == ["egress", "egress"]
    for tag in "ab":
        neutron.post(f"/security-groups/{group['id']}/tags", {"tags": [tag]})
    assert sorted(neutron.get(f"/security-groups/{group['id']}")["security_group"]["tags"]) == ["a", "b"]
    rule = {"security_group_id": group["id"], "direction": "ingress", "protocol": "tcp"}
    rules = {"security_group_rules": [rule | {"port_range_min": n, "port_range_max": n} for n in (80, 443)]}
    assert len(neutron.post("/security-group-rules", rules)["security_group_rules"]) == 2
    assert refusal(neutron, "POST", "/security-group-rules", rules) == (409, "SecurityGroupRuleExists")
    neutron.put(path, {"port": {"security_groups": [group["id"]]}})
    assert [found["id"] for found in neutron.list("/ports", security_groups=group["id"])] == [port["id"]]
    assert refusal(neutron, "DELETE", f"/security-groups/{group['id']}") == (409, "SecurityGroupInUse")

    world.admin.neutron.put(f"/quotas/{project.id}", {"quota": {"floatingip": 1}})
    assert refusal(neutron, "POST", "/floatingips", {"floatingip": floating}) == (409, "OverQuota")
    assert neutron.get(f"/quotas/{project.id}/details")["quota"]["floatingip"] == {"limit": 1, "used": 1, "reserved": 0}
    neutron.delete(path)
    assert neutron.get(f"/floatingips/{floating_ip['id']}")["floatingip"]["port_id"] is None


def test_a_network_that_is_shared_with_one_project_is_as_in_the_real_neutron(world: World):
    owner, guest, stranger = world.project, world.new_project(), world.new_project()
    network = owner.network
    owner.share(network, guest)
    own, theirs = owner.boot("own"), guest.boot("theirs", networks=[network])

    def devices(project):
        return {port["device_id"] for port in project.neutron.list("/ports", network_id=network.id)}

    assert (devices(owner), devices(guest)) == ({own.id, theirs.id, owner.router_id}, {theirs.id})
    assert refusal(guest.neutron, "GET", f"/routers/{owner.router_id}")[0] == 404
    assert refusal(stranger.neutron, "GET", f"/subnets/{network.subnet_id}")[0] == 404
    for project, is_shared in ((owner, False), (guest, True)):
        assert project.neutron.get(f"/networks/{network.id}")["network"]["shared"] == is_shared
        assert bool(project.neutron.list("/networks", id=network.id, shared=True)) == is_shared
        assert bool(project.neutron.list("/subnets", id=network.subnet_id, shared=True)) == is_shared

    # One needs to own both the port and the network.
    path = f"/ports/{guest.port(theirs)['id']}"
    for project in (owner, guest):
        for pairs in ([{"ip_address": "10.244.0.0/24"}], []):
            change = {"port": {"allowed_address_pairs": pairs}}
            assert refusal(project.neutron, "PUT", path, change) == (403, "PolicyNotAuthorized")
    assert refusal(owner.neutron, "PUT", f"{path}/tags/a")[0] == 403
    guest.neutron.put(f"{path}/tags/a")
    assert owner.neutron.get(path)["port"]["tags"] == ["a"]
    group = guest.neutron.create("/security-groups", "security_group", name="web")
    guest.neutron.put(path, {"port": {"security_groups": [group["id"]]}})

    route = {"destination": "10.244.0.0/24", "nexthop": theirs.ipv4}
    owner.neutron.put(f"/routers/{owner.router_id}/add_extraroutes", {"router": {"routes": [route]}})
    assert owner.routes() == {("10.244.0.0/24", theirs.ipv4)}


def populated(project, provider, pool, **listener):
    pool = {"name": "pool", "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN"} | pool
    listeners = [{"protocol": "TCP", "protocol_port": 80, "default_pool": pool} | listener]
    fields = {"name": "web", "provider": provider, "vip_subnet_id": project.network.subnet_id, "listeners": listeners}
    return {"loadbalancer": fields}


def test_octavia_with_amphorae_answers_as_the_real_one_does(world: World):
    project = world.project
    octavia = project.octavia
    member = {"address": "10.0.0.9", "protocol_port": 30080}
    assert refusal(octavia, "POST", "/loadbalancers", populated(project, "amphora", {"name": ""}))[0] == 400
    [leaked] = project.neutron.list("/ports", device_owner="Octavia")
    project.neutron.delete(f"/ports/{leaked['id']}")

    project.behave(create_delay=2)
    full = member | {"name": "node", "tags": ["a"], "weight": 0, "monitor_port": 31000}
    created = octavia.post("/loadbalancers", populated(project, "amphora", {"members": [full]}))["loadbalancer"]
    identity = created["id"]
    pool_id = created["pools"][0]["id"]
    listener_id = created["listeners"][0]["id"]
    path = f"/loadbalancers/{identity}"
    members = f"/pools/{pool_id}/members"
    assert (created["provisioning_status"], created["updated_at"]) == ("PENDING_CREATE", None)
    assert created["pools"][0]["members"][0]["name"] == "node"
    assert created["listeners"][0]["default_pool_id"] == pool_id
    assert "loadbalancers" not in created["listeners"][0] | created["pools"][0]
    pending = f"Invalid state PENDING_CREATE of loadbalancer resource {identity}"
    assert refusal(octavia, "PUT", path, {"loadbalancer": {"tags": ["a"]}}) == (409, pending)
    immutable = f"Load Balancer {identity} is immutable and cannot be updated."
    assert refusal(octavia, "DELETE", f"/listeners/{listener_id}") == (409, immutable)
    floating_ip = project.add_floating_ip(port_id=created["vip_port_id"])
    project.await_active(identity)

    vip_port = project.neutron.get(f"/ports/{created['vip_port_id']}")["port"]
    assert vip_port["status"] == "DOWN"
    assert project.neutron.find(f"/security-groups/{vip_port['security_groups'][0]}") is None
    assert refusal(world.new_project().octavia, "GET", path)[0] == 403
    link = octavia.get("/loadbalancers", name="web", limit=1)["loadbalancers_links"][0]
    assert re.search(r"\?limit=1&marker=[^&]+$", link["href"]), "the link leaves out the filter"
    clash = {"listener": {"loadbalancer_id": identity, "protocol": "HTTP", "protocol_port": 80}}
    assert refusal(octavia, "POST", "/listeners", clash)[0] == 409
    assert refusal(octavia, "PUT", f"/listeners/{listener_id}", {"listener": {"allowed_cidrs": ["::/0"]}})[0] == 400
    assert refusal(octavia, "PUT", f"/pools/{pool_id}", {"pool": {"protocol": "PROXY"}})[0] == 400
    missing = {"code": 404, "title": "Bad Request", "description": f"Pool {identity} not found."}
    assert octavia.request("GET", f"/pools/{identity}/members").json() == missing
    assert refusal(octavia, "PUT", f"/pools/{pool_id}", {"pool": {"lb_algorithm": "SOURCE_IP_PORT"}})[0] == 501

    before = octavia.get(path)["loadbalancer"]["updated_at"]
    project.behave(update_delay=1.5)
    octavia.put(members, {"members": [member]})
    assert octavia.get(path)["loadbalancer"]["provisioning_status"] == "PENDING_UPDATE"
    project.await_active(identity)
    assert octavia.get(path)["loadbalancer"]["updated_at"] > before
    [kept] = octavia.list(members)
    assert [kept[key] for key in ("name", "tags", "weight", "monitor_port")] == ["node", ["a"], 1, None]

    project.behave(update_delay=0.1, fail_names=["web"])
    failed = octavia.create("/listeners", "listener", loadbalancer_id=identity, protocol="UDP", protocol_port=80)
    project.await_active(identity)
    assert octavia.get(f"/listeners/{failed['id']}")["listener"]["provisioning_status"] == "ERROR"

    project.reset_behaviour()
    assert refusal(octavia, "DELETE", path)[0] == 400
    octavia.delete(path, cascade="true")
    world.until_equal(
        "only the address is left", project.leftovers, [f"floating IP {floating_ip['floating_ip_address']}"]
    )
    assert refusal(octavia, "GET", path) == (404, f"Load Balancer {identity} not found.")


def test_octavia_with_ovn_answers_as_the_real_one_does(world: World):
    project = world.project
    octavia = project.octavia
    algorithm = {"lb_algorithm": "SOURCE_IP_PORT"}
    restricted = populated(project, "ovn", algorithm, allowed_cidrs=["192.0.2.0/24"])
    assert refusal(octavia, "POST", "/loadbalancers", restricted)[0] == 501
    assert [leftover.split("-")[0] for leftover in project.leftovers()] == ["port ovn"]

    wanted = populated(project, "ovn", algorithm, tags=["a"])
    wanted["loadbalancer"]["additional_vips"] = [{"subnet_id": project.network.subnet_v6_id}]
    created = octavia.post("/loadbalancers", wanted)["loadbalancer"]
    project.await_active(created["id"])
    tree = project.load_balancer(created["id"])
    assert tree["additional_vips"][0]["ip_address"].startswith("2001:db8:1:")
    assert tree["listeners"][0]["tags"] == ["a"]
    pool_id = tree["pools"][0]["id"]
    probed = {"address": "10.0.0.9", "protocol_port": 30080, "monitor_port": 31000}
    assert refusal(octavia, "PUT", f"/pools/{pool_id}/members", {"members": [probed]})[0] == 501
    monitor = {"pool_id": pool_id, "type": "HTTP", "delay": 5, "timeout": 3, "max_retries": 1}
    assert refusal(octavia, "POST", "/healthmonitors", {"healthmonitor": monitor})[0] == 501
    world.admin.octavia.put(f"/quotas/{project.id}", {"quota": {"load_balancer": 1}})
    assert refusal(octavia, "POST", "/loadbalancers", wanted)[0] == 403
