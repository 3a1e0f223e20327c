"""`make demo`: each controller at work. What it prints after `<` is read back from Kubernetes or OpenStack."""

import argparse
import json
import shlex
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from harness import ApiError, Cluster, Worker, World, control_plane, rbac
from harness.cloud import RealCloud
from harness.cluster import SHUTDOWN
from lab import LabError, cache
from lab.dataplane import sandbox
from lab.openstack import lifecycle
from lab.openstack.layout import environment
from traffic.endpoints import place_pods
from traffic.hosts import ExternalClient, Node

BEGAN = time.monotonic()
INTERRUPTED = 130
# Server name and Node name. `worker-10` is there to be mistaken for `worker-1`.
NAMES = {"worker-1": "worker-1.novalocal", "worker-10": "worker-10.novalocal", "worker-2.cloud.example.org": "worker-2"}
# An amphora would need root.
WITH_PACKETS = {"LoadBalancer": {"lb-provider": "ovn", "manage-security-groups": True}}


def step(text: str) -> None:
    print(f"\n[{time.monotonic() - BEGAN:3.0f} s] {text}", flush=True)


def show(*rows: list[str]) -> None:
    widths = [max(len(cell) for cell in column) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = [cell.ljust(width) for cell, width in zip(row, widths, strict=True)]
        print("  < " + "  ".join(padded).rstrip(), flush=True)


def show_nodes(world: World) -> None:
    rows = [["NODE", "SERVER", "ZONE", "ADDRESSES", "TAINTS"]]
    servers = {server["id"]: server["name"] for server in world.project.nova.list("/servers")}
    for name, node in world.cluster.nodes().items():
        _, _, server_id = node["spec"].get("providerID", "").rpartition("/")
        server = servers.get(server_id, "-")
        zone = node["metadata"].get("labels", {}).get("topology.kubernetes.io/zone", "-")
        addresses = ",".join(address for kind, address in world.cluster.addresses(name) if kind != "Hostname")
        taints = ",".join(key.rpartition("/")[2] for key in world.cluster.taints(name))
        rows.append([name, server, zone, addresses or "-", taints or "-"])
    show(*rows)


def await_routes(world: World, workers: list[Worker]) -> None:
    wanted = {(worker.pod_cidr, worker.server.ipv4) for worker in workers}
    world.until_equal("each Node has its route", world.project.routes, wanted)
    rows = [[cidr, next_hop] for cidr, next_hop in sorted(world.project.routes())]
    show(["POD CIDR", "NEXT HOP"], *rows)


def await_members(world: World, workers: list[Worker]) -> None:
    def members() -> list[set[str]]:
        tree = world.load_balancer("web")
        assert tree["provisioning_status"] == "ACTIVE", tree["provisioning_status"]
        return [{member["address"] for member in pool["members"]} for pool in tree["pools"]]

    world.until_equal("both pools hold each Node", members, [{worker.server.ipv4 for worker in workers}] * 2)
    tree = world.load_balancer("web")
    floating = tree["floating_ip"]["floating_ip_address"]
    show([f"{tree['name']} is {tree['provisioning_status']} at {tree['vip_address']}, floating IP {floating}"])
    rows = [["LISTENER", "MEMBERS"]]
    for listener in tree["listeners"]:
        targets = (f"{member['address']}:{member['protocol_port']}" for member in listener["pool"]["members"])
        rows.append([f"{listener['protocol']} {listener['protocol_port']}", " ".join(targets)])
    show(*rows)


def tour(world: World) -> list[Worker]:
    """Returns the Nodes that are left."""
    workers = register_nodes(world)
    start_controller(world, workers)
    create_service(world, workers)
    *staying, leaving = workers
    stop_server(world, leaving)
    delete_server(world, leaving, staying)
    leave_alone(world)
    return staying


def register_nodes(world: World) -> list[Worker]:
    cluster = world.cluster
    project = world.project
    step("Three servers boot, and register as Nodes under names that differ by a domain suffix")
    servers = project.boot_all(list(NAMES))
    workers = [Worker(NAMES[server.name], server, f"10.128.{number}.0/24") for number, server in enumerate(servers)]
    for worker in workers:
        cluster.add_node(worker.name, pod_cidrs=[worker.pod_cidr])
    show_nodes(world)
    return workers


def start_controller(world: World, workers: list[Worker]) -> None:
    cluster = world.cluster

    step("The controller starts, and initialises each Node from its server")
    world.daemon("--cloud-resync-period=5s", conf=WITH_PACKETS if sandbox.is_entered() else None, leader_elect=True)
    world.until("the Nodes are initialised", lambda: cluster.initialised(*NAMES.values()))
    show_nodes(world)
    for worker in workers:
        assert cluster.node(worker.name)["spec"]["providerID"] == worker.server.provider_id, worker.name

    step("The router gets a route to each Node's pods")
    await_routes(world, workers)


def create_service(world: World, workers: list[Worker]) -> None:
    step("A Service of type LoadBalancer is created, with ports 80 and 443")
    world.cluster.add_service("web", [80, 443])
    show([f"Service default/web has the address {world.address('web')}"])
    await_members(world, workers)


def stop_server(world: World, leaving: Worker) -> None:
    step(f"Server {leaving.server.name} is stopped. No kubelet runs here, so the demo marks its Node not Ready")
    world.project.stop(leaving.server)
    world.cluster.set_ready(leaving.name, False)
    world.until("the Node has the shutdown taint", lambda: SHUTDOWN in world.cluster.taints(leaving.name))
    show_nodes(world)


def delete_server(world: World, leaving: Worker, staying: list[Worker]) -> None:
    step("That server is deleted: its Node, its route and its members go")
    world.project.delete(leaving.server)
    world.until("the Node is deleted", lambda: leaving.name not in world.cluster.nodes())
    show_nodes(world)
    await_routes(world, staying)
    await_members(world, staying)


def leave_alone(world: World) -> None:
    step("Left alone, the controller writes nothing")
    world.assert_settled()
    daemon = world.daemons[0]
    counts = f"{len(daemon.cloud_writes())} writes to OpenStack and {len(daemon.kubernetes_writes())} to Kubernetes"
    show([f"none in two refreshes of the inventory; {counts} before that"])


def delete_service(world: World) -> None:
    step("The Service is deleted")
    show(*([f"before: {resource}"] for resource in world.project.leftovers()))
    world.cluster.delete_service("web")
    world.until("the Service is gone", lambda: not world.cluster.has_service("web"))
    world.until_equal("nothing is left", world.project.leftovers, [])
    show([f"after: {len(world.project.leftovers())} of them"])


def send_requests(world: World, workers: list[Worker], cleanup: ExitStack) -> None:
    step("The Nodes get kube-proxy and a pod each, and the Service is created again")
    nodes = [Node(world, worker.server, worker.name, [worker.pod_cidr], cleanup) for worker in workers]
    for node in nodes:
        node.start_kube_proxy()
    world.cluster.add_service("web")
    place_pods(world.cluster, "web", nodes)
    address = world.address("web")

    client = ExternalClient(world.project, cleanup)
    step(f"A client outside the cloud, at {client.ipv4}, requests http://{address}/ through OVN's load balancer")
    with client.connecting(address) as traffic:
        answers = Counter(connection.pod for connection in traffic.await_run("the Service answers"))
    show(*([f"the pod on {node} answered {count} requests with 200 OK"] for node, count in sorted(answers.items())))


def keep_running(world: World) -> None:
    credential = world.project.credential
    auth = {
        "auth_url": world.cloud.auth_url,
        "application_credential_id": credential["id"],
        "application_credential_secret": credential["secret"],
    }
    clouds = world.dir / "clouds.yaml"
    clouds.write_text(json.dumps({"clouds": {"demo": {"auth_type": "v3applicationcredential", "auth": auth}}}))
    programs = world.dir / "bin"
    programs.mkdir()
    daemon = world.daemons[0]
    clients = (cache.programs() / "kubectl", cache.programs() / "helm", environment() / "bin/openstack")
    for program in (*clients, daemon.binary):
        (programs / program.name).symlink_to(program)

    def quoted(path: Path) -> str:
        return shlex.quote(str(path))

    step("Everything keeps running until Ctrl-C. In another terminal:")
    print(f"""
  export PATH={quoted(programs)}:$PATH KUBECONFIG={quoted(world.cluster.plane.admin_kubeconfig)}
  export OS_CLIENT_CONFIG_FILE={quoted(clouds)} OS_CLOUD=demo
  kubectl get nodes,services
  openstack loadbalancer list
  tail -f {quoted(daemon.dir / "log")}

  The controller's cloud.conf is {daemon.cloud_conf}
  No amphora boots here, so Octavia shows each load balancer as OFFLINE, and `status` calls it Unhealthy.""")
    sys.stdout.flush()
    try:
        while True:
            world.check_daemons()
            time.sleep(1)
    except KeyboardInterrupt:
        return


def run(directory: Path, keep: bool) -> None:
    with ExitStack() as cleanup:
        print("Lines that begin with < are read back from Kubernetes and OpenStack.")
        step("Starting Keystone, Nova, Neutron and Octavia on loopback")
        cloud = RealCloud(cleanup.enter_context(lifecycle.running(directory / "openstack")))
        show(*([kind, url] for kind, url in sorted(cloud.admin.endpoints.items())))
        step("Starting etcd and kube-apiserver")
        plane = cleanup.enter_context(control_plane.running(directory / "kubernetes"))
        show([f"Kubernetes {plane.api.get('/version')['gitVersion']}", plane.url])
        world = World(cloud, lambda: Cluster(plane, rbac.GO), directory, cleanup)
        try:
            workers = tour(world)
            if keep:
                keep_running(world)
            else:
                delete_service(world)
            if sandbox.is_entered():
                send_requests(world, workers, cleanup)
        finally:
            step("Stopping everything")


def interrupt(*_: object) -> None:
    """Raises once, so that a second Ctrl-C cannot cut the stopping short."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def why_no_packets(keep: bool) -> str | None:
    if keep:
        return "another terminal could not reach into the namespaces that they need"
    missing = sandbox.what_is_missing(amphorae=False)
    return f"this machine lacks {missing}" if missing else None


def run_and_report(directory: Path, keep: bool) -> int:
    try:
        if not sandbox.is_entered():
            why = why_no_packets(keep)
            if not why:
                return sandbox.run([sys.executable, "-m", "demo", "--directory", directory])
            print(f"Real packets are left out, as {why}.")
        run(directory, keep)
    except KeyboardInterrupt:
        return INTERRUPTED
    except (ApiError, AssertionError, LabError, RuntimeError, TimeoutError) as error:
        print(f"\nThe demo failed: {error}\nThe logs are in {directory}", file=sys.stderr)
        return 1
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", action="store_true", help="keep running until Ctrl-C")
    parser.add_argument("--directory", type=Path, help="an empty directory for its files, which then stay")
    arguments = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, interrupt)
    directory = arguments.directory or Path(tempfile.mkdtemp(prefix="openstack-ccm-demo-"))
    code = run_and_report(directory, arguments.keep)
    if code in (0, INTERRUPTED) and not arguments.directory:
        shutil.rmtree(directory, ignore_errors=True)
    return code


if __name__ == "__main__":
    sys.exit(main())
