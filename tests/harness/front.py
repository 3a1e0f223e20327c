"""What stands before Keystone at a real site: a TLS terminator with a private CA, or a proxy."""

import datetime
import http.client
import select
import socket
import ssl
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class Authority:
    """A private CA, whose files are in `directory`."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir()
        self._directory = directory
        self._key = ec.generate_private_key(ec.SECP256R1())
        self.certificate = directory / "ca.pem"
        self.certificate.write_bytes(self._sign(directory.name, self._key, is_ca=True))

    def issue(self, name: str) -> tuple[Path, Path]:
        """The paths of a certificate for this host name, and of its key."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate_path, key_path = self._directory / f"{name}.pem", self._directory / f"{name}.key"
        certificate_path.write_bytes(self._sign(name, key, is_ca=False))
        key_path.write_bytes(
            key.private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
        )
        return certificate_path, key_path

    def server_context(self, name: str = "localhost", *, wants_client_certificate: bool = False) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.issue(name))
        if wants_client_certificate:
            context.load_verify_locations(self.certificate)
            context.verify_mode = ssl.CERT_REQUIRED
        return context

    def _sign(self, name: str, key: ec.EllipticCurvePrivateKey, *, is_ca: bool) -> bytes:
        now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
        issuer, subject = (x509.Name.from_rfc4514_string(f"CN={one}") for one in (self._directory.name, name))
        builder = x509.CertificateBuilder(
            issuer, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
        ).add_extension(x509.BasicConstraints(is_ca, None), critical=True)
        if not is_ca:
            builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        return builder.sign(self._key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


class Front(ThreadingHTTPServer):
    """Passes every request to one loopback port, whatever host it names. Use it in a `with`.

    `url` is the target's URL on `localhost` and this port. `tls` may be replaced while it runs.
    """

    def __init__(self, target_url: str, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        target = urlsplit(target_url)
        self.tls = tls
        self.target = ("127.0.0.1", target.port or 0)
        self.url = target._replace(scheme="https" if tls else "http", netloc=f"localhost:{self.server_port}").geturl()
        self.request_lines: list[str] = []
        self.tokens: list[str] = []
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def finish_request(self, request: Any, client_address: Any) -> None:
        # A refused handshake is what some scenarios are about.
        with suppress(OSError), self.tls.wrap_socket(request, server_side=True) if self.tls else request as connection:
            _Handler(connection, client_address, self)


class _Handler(BaseHTTPRequestHandler):
    server: Front

    def do_POST(self) -> None:
        self.server.request_lines.append(self.requestline)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with closing(http.client.HTTPConnection(*self.server.target)) as target:
            target.request(self.command, urlsplit(self.path).path, body, dict(self.headers))
            reply = target.getresponse()
            self.server.tokens += reply.headers.get_all("X-Subject-Token", [])
            self.send_response_only(reply.status)
            for name, value in reply.getheaders():
                if name.lower() not in ("connection", "transfer-encoding", "content-length"):
                    self.send_header(name, value)
            content = reply.read()
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def do_GET(self) -> None:
        self.do_POST()

    def do_CONNECT(self) -> None:
        self.server.request_lines.append(self.requestline)
        with socket.create_connection(self.server.target) as target:
            self.send_response_only(200)
            self.end_headers()
            other = {self.connection: target, target: self.connection}
            while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                other[source].sendall(data)
