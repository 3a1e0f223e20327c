"""Certificates for scenarios about TLS. Each is valid for a day, and has a new P-256 key unless it is given one."""

import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

_DAY = timedelta(days=1)

Key = ec.EllipticCurvePrivateKey | rsa.RSAPrivateKey


def self_signed(host: str, key: Key | None = None, age: timedelta = timedelta()) -> tuple[Key, x509.Certificate]:
    key = key or _new_key()
    issued = datetime.now(UTC) - age
    builder = x509.CertificateBuilder(
        issuer_name=_common_name(host),
        subject_name=_common_name(host),
        public_key=key.public_key(),
        serial_number=1,
        not_valid_before=issued,
        not_valid_after=issued + _DAY,
    )
    return key, builder.sign(key, hashes.SHA256())


class Authority:
    """A private CA, whose files are in `directory`."""

    def __init__(self, directory: Path) -> None:
        directory.mkdir()
        self._directory = directory
        self._key = _new_key()
        self.certificate = directory / "ca.pem"
        self.certificate.write_bytes(self._sign(directory.name, self._key, is_ca=True))

    def issue(self, name: str) -> tuple[Path, Path]:
        """The paths of a certificate for this host name, and of its key."""
        key = _new_key()
        certificate_path = self._directory / f"{name}.pem"
        certificate_path.write_bytes(self._sign(name, key, is_ca=False))
        key_path = self._directory / f"{name}.key"
        key_path.write_bytes(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        return certificate_path, key_path

    def server_context(self, name: str = "localhost", *, wants_client_certificate: bool = False) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(*self.issue(name))
        if wants_client_certificate:
            context.load_verify_locations(self.certificate)
            context.verify_mode = ssl.CERT_REQUIRED
        return context

    def context_as_its_own_server(self) -> ssl.SSLContext:
        """It shows the authority's certificate itself, as a server does that was set up with `openssl req -x509`."""
        key_path = self._directory / "ca.key"
        key_path.write_bytes(self._key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, key_path)
        return context

    def _sign(self, name: str, key: ec.EllipticCurvePrivateKey, *, is_ca: bool) -> bytes:
        now = datetime.now(UTC)
        builder = x509.CertificateBuilder(
            issuer_name=_common_name(self._directory.name),
            subject_name=_common_name(name),
            public_key=key.public_key(),
            serial_number=x509.random_serial_number(),
            not_valid_before=now - _DAY,
            not_valid_after=now + _DAY,
        )
        builder = builder.add_extension(x509.BasicConstraints(ca=is_ca, path_length=None), critical=True)
        builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), critical=False)
        return builder.sign(self._key, hashes.SHA256()).public_bytes(Encoding.PEM)


def _new_key() -> ec.EllipticCurvePrivateKey:
    return ec.generate_private_key(ec.SECP256R1())


def _common_name(name: str) -> x509.Name:
    return x509.Name.from_rfc4514_string(f"CN={name}")
