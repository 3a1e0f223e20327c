//! The TLS keys of `[Global]`, read into certificates. Nothing here falls back to unverified TLS.

use std::path::Path;

use rustls::RootCertStore;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::access::{Secret, Tls};
use super::environment::Environment;
use super::files::FileSources;
use super::global::{Global, Setting};
use super::problems::{Problem, Problems};
use super::values::parse_boolean;

const NO_CERTIFICATE: &str = "it holds no whole certificate in PEM form";

pub(super) fn read(global: &Global, sources: &FileSources, problems: &mut Problems) -> Tls {
    Tls {
        authorities: authorities(global, sources, problems),
        client_identity: client_identity(global, sources, problems),
        insecure: is_insecure(global, problems),
    }
}

/// Only the exact word counts, as in the Go controller: reading `yes` as true would end a verification that is on.
fn is_insecure(global: &Global, problems: &mut Problems) -> bool {
    let Some(setting) = global.get("tls-insecure") else { return false };
    if setting.text() == "true" {
        problems.warn(&setting.place, "OpenStack's certificates are not verified; prefer ca-file");
        return true;
    }
    if parse_boolean(setting.text()) != Some(false) {
        problems.warn(&setting.place, "only the exact text true turns verification off, so it stays on");
    }
    false
}

/// `ca-file` wins over `cafilecontents`.
fn authorities(
    global: &Global,
    sources: &FileSources,
    problems: &mut Problems,
) -> Option<Vec<CertificateDer<'static>>> {
    if let Some(ca_file) = global.get("ca-file") {
        // Pods often mount the Node's authorities. Nothing in that file is sent anywhere, so this machine's will do.
        let path = Path::new(ca_file.text());
        let pem = if !sources.environment.files.is_file(path) && path.is_file() {
            read_pem(ca_file, &FileSources { environment: &Environment::default(), ..*sources }, problems)?
        } else {
            read_pem(ca_file, sources, problems)?
        };
        return Some(usable_authorities(&pem, ca_file, problems));
    }
    let contents = global.get("cafilecontents")?;
    Some(usable_authorities(&without_indentation(contents.text()), contents, problems))
}

fn usable_authorities(pem: &str, setting: &Setting, problems: &mut Problems) -> Vec<CertificateDer<'static>> {
    // System bundles carry a few certificates that no current library accepts.
    let is_usable = |certificate: &CertificateDer| RootCertStore::empty().add(certificate.clone()).is_ok();
    let usable: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().filter(is_usable).collect();
    if usable.is_empty() {
        problems.error(&setting.place, NO_CERTIFICATE);
    }
    usable
}

fn client_identity(global: &Global, sources: &FileSources, problems: &mut Problems) -> Option<Secret> {
    let (certificate, key) = match (global.get("cert-file"), global.get("key-file")) {
        (Some(certificate), Some(key)) => (certificate, key),
        (Some(lone_key), None) | (None, Some(lone_key)) => {
            problems.warn(&lone_key.place, "ignored, because a client certificate needs both cert-file and key-file");
            return None;
        }
        (None, None) => return None,
    };
    // Both are read before giving up, so that both errors are reported.
    let chain_pem = read_pem(certificate, sources, problems);
    let key_pem = read_pem(key, sources, problems);
    let (Some(chain_pem), Some(key_pem)) = (chain_pem, key_pem) else { return None };

    if CertificateDer::from_pem_slice(chain_pem.as_bytes()).is_err() {
        problems.error(&certificate.place, NO_CERTIFICATE);
    }
    if PrivateKeyDer::from_pem_slice(key_pem.as_bytes()).is_err() {
        problems.error(&key.place, "it holds no unencrypted private key in PEM form");
    }
    // One file may hold both.
    let identity = if chain_pem == key_pem { chain_pem } else { chain_pem + &key_pem };
    Some(identity.as_str().into())
}

/// The file that the key names. `None` after an error.
fn read_pem(setting: &Setting, sources: &FileSources, problems: &mut Problems) -> Option<String> {
    match try_read_pem(setting, sources, problems) {
        Ok(pem) => Some(pem),
        Err(error) => {
            problems.add_error(error);
            None
        }
    }
}

fn try_read_pem(setting: &Setting, sources: &FileSources, problems: &mut Problems) -> Result<String, Problem> {
    if setting.text().contains("-----BEGIN") {
        return Err(setting.place.problem("expected the path of a file, not its contents"));
    }
    let file = sources.read(setting.text(), &setting.place, problems)?;
    // A file that is not text is often a certificate in DER, so the message asks for PEM first.
    let text = file.decode().map_err(|error| setting.place.problem(format!("expected text in PEM form; {error}")))?;
    Ok(without_indentation(&text.content))
}

fn without_indentation(pem: &str) -> String {
    pem.lines().map(|line| format!("{}\n", line.trim())).collect()
}
