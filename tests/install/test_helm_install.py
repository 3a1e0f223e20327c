"""The commands of docs/guides/install.md, on a real kubelet and the real OpenStack."""

import socket
import struct
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress

import pytest

from harness import World
from harness.chart import CHART, NAME
from harness.cluster import UNINITIALIZED
from harness.kubelet import Kubelet
from harness.world import CLUSTER_CIDR, daemon_binary
from release.project import VERSION

NODE = "master-0.novalocal"
KEYSTONE = "keystone.lab.example"


def dns_reply(query: bytes) -> bytes:
    """In the format of RFC 1035, section 4.1."""
    header_size = 12
    type_a_class_in = struct.pack("!HH", 1, 1)
    keystone = b"".join(bytes([len(label)]) + label.encode() for label in KEYSTONE.split(".")) + b"\0"

    end_of_name = query.index(b"\0", header_size) + 1
    question = query[header_size : end_of_name + len(type_a_class_in)]
    answers = []
    if question == keystone + type_a_class_in:
        pointer_to_name = b"\xc0\x0c"
        ttl_and_length = struct.pack("!IH", 60, 4)
        answers.append(pointer_to_name + type_a_class_in + ttl_and_length + socket.inet_aton("127.0.0.1"))
    no_error = 0x8180
    no_such_name = 0x8183
    flags = no_error if question.startswith(keystone) else no_such_name
    query_id = query[:2]
    return query_id + struct.pack("!5H", flags, 1, len(answers), 0, 0) + question + b"".join(answers)


@pytest.fixture
def resolver() -> Iterator[None]:
    """The name server in the Node's resolv.conf. It knows Keystone's name alone, as 127.0.0.1."""

    def serve() -> None:
        with suppress(OSError):
            while True:
                query, client = server.recvfrom(512)
                server.sendto(dns_reply(query), client)

    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 53))
        threading.Thread(target=serve, daemon=True).start()
        yield


def test_the_pod_initialises_its_own_node_and_outlives_its_credential(world: World, kubelet: Kubelet, resolver: None):
    cluster = world.cluster
    project = world.project
    run = world.cluster.plane.run
    server = project.boot("master-0")
    # As on a real server, so that `kubectl logs` can reach the kubelet.
    subprocess.run(["ip", "address", "replace", f"{server.ipv4}/32", "dev", "lab0"], check=True)
    kubelet.start(NODE, "--register-with-taints=CriticalAddonsOnly=true:NoExecute")
    kubelet.build_controller_image(f"localhost/{NAME}:{VERSION}", daemon_binary())
    world.until("the Node registers", lambda: UNINITIALIZED in cluster.taints(NODE))
    run("kubectl", "label", "node", NODE, "node-role.kubernetes.io/control-plane=true")
    assert not [address for kind, address in cluster.addresses(NODE) if kind != "Hostname"]

    def store(credential):
        login = project.login_section(credential) | {"auth-url": world.cloud.auth_url.replace("127.0.0.1", KEYSTONE)}
        file = world.dir / "cloud.conf"
        file.write_text(project.cloud_conf({"Global": login}))
        create = ("create", "secret", "generic", "cloud-config", f"--from-file=cloud.conf={file}")
        secret = run("kubectl", "-n", "kube-system", *create, "--dry-run=client", "-o", "yaml")
        run("kubectl", "apply", "--server-side", "-f", "-", stdin=secret)

    store(project.credential)
    values = ("--set=secret.create=false", f"--set-literal=clusterCIDR={CLUSTER_CIDR}")
    notes = run("helm", "install", "occm", CHART, "--namespace=kube-system", *values)
    assert "rollout status" in notes
    run("kubectl", "-n", "kube-system", "rollout", "status", f"daemonset/{NAME}", "--timeout=120s")

    world.until("the Node is initialised", lambda: cluster.initialised(NODE))
    assert cluster.node(NODE)["spec"]["providerID"] == server.provider_id
    assert ("InternalIP", server.ipv4) in cluster.addresses(NODE)
    holder = cluster.lease()["holderIdentity"]
    assert holder.startswith(f"{NODE}_")
    assert NODE in run("kubectl", "-n", "kube-system", "logs", f"--selector=app={NAME}", "--tail=-1")

    def status_in_the_pod():
        try:
            return run("kubectl", "-n", "kube-system", "exec", f"daemonset/{NAME}", "--", NAME, "status")
        except RuntimeError as error:
            raise AssertionError(error) from error

    assert holder in world.until("`status` without flags says that all is well", status_in_the_pod, timeout=90)

    def logins():
        return sum(
            request.is_login and request.status == 201 and NAME in request.user_agent
            for request in world.cloud.requests()
        )

    secret = {key: project.credential[key] for key in ("id", "secret")}
    identity = {"methods": ["application_credential"], "application_credential": secret}
    reply = project.keystone.request("POST", "/auth/tokens", json={"auth": {"identity": identity}})
    old_token = reply.headers["X-Subject-Token"]
    project.nova.call("GET", "/flavors", headers={"X-Auth-Token": old_token})

    before = logins()
    store(project.new_credential())
    world.until("the pod logs in with the new credential", lambda: logins() > before)
    project.revoke(project.credential)

    # Tokens of the old credential are revoked with it, but a service trusts one that it has checked for 10 s.
    def nova_refuses_the_old_token():
        return project.nova.request("GET", "/flavors", headers={"X-Auth-Token": old_token}).status_code == 401

    world.until("Nova refuses tokens of the old credential", nova_refuses_the_old_token)
    project.boot("worker-0")
    cluster.add_node("worker-0")
    world.until("a new Node is initialised", lambda: cluster.initialised("worker-0"))
    assert cluster.lease()["holderIdentity"] == holder
    (pod,) = kubelet.pods().values()
    assert [(status["ready"], status["restartCount"]) for status in pod["status"]["containerStatuses"]] == [(True, 0)]
    refused = [call for call in cluster.calls() if call.status == 403 and "cloud-controller" in call.user]
    # `status` looks for the class-only trial, and does without that Lease.
    assert {(call.verb, call.resource, call.name) for call in refused} == {
        ("get", "leases", "openstack-load-balancer-class")
    }
