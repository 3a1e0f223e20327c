"""Health and metrics over HTTPS."""

import re
import signal
import socket
import ssl
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import requests
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from prometheus_client.parser import text_string_to_metric_families

from harness import Daemon, World, rbac

REFERENCE = Path(__file__).parents[2] / "docs/reference/metrics.md"
OPEN_METRICS = "--authorization-always-allow-paths=/metrics,/healthz,/livez,/readyz"


def serving(world: World, daemon: Daemon) -> Daemon:
    world.until("the port is open", lambda: "serving health and metrics" in daemon.log)
    return daemon


def status(daemon: Daemon, path: str, token: str = "", **options: object) -> int:
    return daemon.https(token).request("GET", path, **options).status_code


def value(daemon: Daemon, name: str, **labels: str) -> float:
    families = text_string_to_metric_families(daemon.https().request("GET", "/metrics").text)
    samples = [sample for family in families for sample in family.samples]
    return sum(sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items())


def self_signed(stem: Path, name: str, group: str = "none") -> tuple[str, str]:
    """Writes a certificate and its key, and returns their paths."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name.from_rfc4514_string(f"CN={name},O={group}")
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(hours=1))
        .not_valid_after(now + timedelta(hours=1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    Path(f"{stem}.crt").write_bytes(certificate.public_bytes(pem))
    Path(f"{stem}.key").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    return f"{stem}.crt", f"{stem}.key"


def handshake(daemon: Daemon, server_name: str | None = None, tls12_cipher: str = "") -> x509.Certificate:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    if tls12_cipher:
        context.maximum_version = ssl.TLSVersion.TLSv1_2
        context.set_ciphers(tls12_cipher)
    with context.wrap_socket(socket.create_connection(("127.0.0.1", daemon.port)), server_hostname=server_name) as tls:
        return x509.load_der_x509_certificate(tls.getpeercert(binary_form=True) or b"")


def served_name(daemon: Daemon, server_name: str | None = None) -> str:
    return str(handshake(daemon, server_name).subject.get_attributes_for_oid(x509.NameOID.COMMON_NAME)[0].value)


def test_metrics_are_for_those_whom_the_api_server_allows(world: World):
    cluster = world.cluster
    cluster.api.post("/api/v1/namespaces/kube-system/serviceaccounts", {"metadata": {"name": "prometheus"}})
    role, binding = rbac.granted("scrape", [{"nonResourceURLs": ["/metrics"], "verbs": ["get"]}])
    cluster.create(role)
    cluster.create(
        binding | {"subjects": [{"kind": "ServiceAccount", "name": "prometheus", "namespace": "kube-system"}]}
    )
    daemon = world.daemon(secure_port=True, start=False)
    daemon.flags += [f"--{kind}-kubeconfig={daemon.kubeconfig}" for kind in ("authentication", "authorization")]
    daemon.start()
    serving(world, daemon)

    # The Go controller's own role allows no reviews: then only open paths and system:masters get through.
    assert status(daemon, "/healthz") == status(daemon, "/livez", "nonsense") == 200
    assert status(daemon, "/metrics", cluster.new_token("prometheus")) == 401
    assert "system:auth-delegator" in daemon.log
    admin = cluster.api.session.cert
    world.until("the cluster's client CA is known", lambda: status(daemon, "/metrics", cert=admin) == 200)
    assert status(daemon, "/configz", cert=admin) == 404
    with pytest.raises(requests.ConnectionError):
        status(daemon, "/metrics", cert=self_signed(world.dir / "stranger", "admin", "system:masters"))

    cluster.grant(rbac.rule("tokenreviews", "create", "authentication.k8s.io"))
    cluster.grant(rbac.rule("subjectaccessreviews", "create", "authorization.k8s.io"))
    scraper = cluster.new_token("prometheus")
    assert [status(daemon, "/metrics", scraper) for _ in range(2)] == [200, 200]
    assert daemon.https(scraper).request("POST", "/metrics").status_code == 403
    assert status(daemon, "/metrics", cluster.new_token()) == 403
    assert status(daemon, "/metrics", "nonsense") == 401
    assert status(daemon, "/metrics") == 403
    assert scraper not in daemon.log
    world.assert_settled()


@pytest.mark.real
def test_prometheus_parses_the_metrics_and_they_match_what_happened(world: World):
    world.join("worker-1")
    world.cluster.add_node("stranger")
    world.cluster.add_service("web")
    leader = serving(world, world.daemon(OPEN_METRICS, secure_port=True, leader_elect=True))
    world.address("web")
    standby = serving(world, world.daemon(OPEN_METRICS, secure_port=True, leader_elect=True))
    world.until_equal("every Node is routed", lambda: len(world.project.routes()), 1)
    world.until("the standby is ready", lambda: status(standby, "/readyz") == 200)
    world.assert_settled()

    assert [value(daemon, "cloudprovider_openstack_leader") for daemon in (leader, standby)] == [1, 0]
    assert [value(daemon, "running_managed_controllers") for daemon in (leader, standby)] == [4, 0]
    for name, labels in [
        ("cloudprovider_openstack_login_ok", {}),
        ("cloudprovider_openstack_unmatched_nodes", {}),
        ("cloudprovider_openstack_load_balancers", {"state": "ACTIVE"}),
        ("openstack_api_requests_total", {"request": "loadbalancer_create"}),
        ("openstack_api_request_duration_seconds_bucket", {"request": "floating_ip_create", "le": "+Inf"}),
        ("node_controller_initial_node_sync_delay_seconds_count", {}),
    ]:
        assert value(leader, name, **labels) == 1, name
    assert value(leader, "cloudprovider_openstack_reconcile_total", operation="loadbalancer_ensure") >= 1
    assert value(leader, "rest_client_requests_total", method="PATCH", code="200") >= 1
    assert value(leader, "cloudprovider_openstack_inventory_age_seconds") > 0

    documented = set(re.findall(r"^\| `(\w+)`", REFERENCE.read_text(), re.MULTILINE))
    assert set(re.findall(r"^# TYPE (\w+)", leader.https().request("GET", "/metrics").text, re.MULTILINE)) <= documented


def test_an_openstack_outage_fails_readiness_and_never_liveness(world: World):
    relay = world.relay(world.cloud.auth_url)
    relay.cut()
    conf = {"Global": {"auth-url": relay.url}}
    daemon = serving(world, world.daemon(OPEN_METRICS, conf=conf, secure_port=True, leader_elect=True))
    keystone = relay.url.split("/")[2]
    world.until("/readyz names Keystone", lambda: keystone in daemon.https().request("GET", "/readyz").text)
    assert [status(daemon, path) for path in ("/readyz", "/healthz", "/livez")] == [503, 200, 200]
    assert keystone in daemon.log and value(daemon, "cloudprovider_openstack_login_ok") == 0
    assert world.cluster.lease() == {}, "a process that cannot log in must leave the Lease to one that can"

    relay.restore()
    world.until("it is ready", lambda: status(daemon, "/readyz") == 200)
    world.assert_settled()


def test_silent_clients_cannot_keep_a_probe_out(world: World):
    daemon = serving(world, world.daemon(secure_port=True))
    with ExitStack() as cleanup:
        # Frozen meanwhile, so that it meets them all in one burst.
        daemon.signal(signal.SIGSTOP)
        silent = [cleanup.enter_context(socket.create_connection(("127.0.0.1", daemon.port), 60)) for _ in range(400)]
        daemon.signal(signal.SIGCONT)
        assert status(daemon, "/healthz") == 200
        # The kernel hands out the lowest free number, so the highest tells how many were open at once.
        assert max(int(file.name) for file in Path(f"/proc/{daemon.process.pid}/fd").iterdir()) < 330
        assert silent[0].recv(1) == b"", "the oldest made room"
        assert silent[-1].recv(1) == b"", "the newest ran out of time"
    assert daemon.https().request("GET", "/healthz", headers={"X-Long": "x" * 40_000}).status_code == 431


def test_serving_certificates_are_chosen_by_name_and_rotate(world: World):
    certificate, key = self_signed(world.dir / "main", "first.test")
    listed, own = (",".join(self_signed(world.dir / name, f"{name}.test")) for name in ("listed", "own"))
    flags = [f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}", "--tls-min-version=VersionTLS13"]
    flags += [f"--tls-sni-cert-key={listed}:*.wild.test", f"--tls-sni-cert-key={own}"]
    daemon = serving(world, world.daemon(*flags, secure_port=True))
    asked = (None, "a.wild.test", "own.test", "listed.test")
    assert [served_name(daemon, name) for name in asked] == ["first.test", "listed.test", "own.test", "first.test"]
    with pytest.raises(ssl.SSLError):
        handshake(daemon, tls12_cipher="ALL")

    Path(key).write_text("broken")
    world.until("the broken key is reported", lambda: "keeps its previous certificates" in daemon.log)
    assert served_name(daemon) == "first.test"
    self_signed(world.dir / "main", "second.test")
    world.until_equal("the new certificate is served", lambda: served_name(daemon), "second.test")


def test_a_generated_certificate_is_kept_and_suits_the_allowed_ciphers(world: World):
    suites = "--tls-cipher-suites=TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305,TLS_RSA_WITH_AES_128_CBC_SHA"
    daemon = serving(world, world.daemon("--cert-dir=pki", suites, "--tls-curve-preferences=23", secure_port=True))
    generated = handshake(daemon, tls12_cipher="ECDHE-RSA-CHACHA20-POLY1305")
    with pytest.raises(ssl.SSLError):
        handshake(daemon, tls12_cipher="ECDHE-RSA-AES128-GCM-SHA256")
    assert (daemon.dir / "pki/cloud-controller-manager.key").stat().st_mode & 0o777 == 0o600

    daemon.restart()
    world.until("it serves again", lambda: daemon.log.count("serving health and metrics") == 2)
    assert handshake(daemon) == generated
