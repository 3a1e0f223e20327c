//! The TLS keys of `[Global]`, read into certificates. Nothing here falls back to unverified TLS.

use rustls::RootCertStore;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use super::files::Surroundings;
use super::global::{Global, Setting};
use super::problems::Problems;
use super::values::parse_flag;
use super::{Secret, Tls};

pub(super) fn read(global: &Global, files: &Surroundings, problems: &mut Problems) -> Tls {
    Tls {
        authorities: authorities(global, files, problems),
        client_identity: client_identity(global, files, problems),
        insecure: global.get("tls-insecure").is_some_and(|setting| is_insecure(setting, problems)),
    }
}

/// Only the exact word counts, as in the Go controller: reading `yes` as true would end a verification that is on.
fn is_insecure(setting: &Setting, problems: &mut Problems) -> bool {
    if setting.text() == "true" {
        problems.warn(&setting.place, "OpenStack's certificates are not verified; prefer ca-file");
        return true;
    }
    if parse_flag(setting.text()) != Some(false) {
        problems.warn(&setting.place, "only the exact text true turns verification off, so it stays on");
    }
    false
}

fn authorities(global: &Global, files: &Surroundings, problems: &mut Problems) -> Option<Vec<CertificateDer<'static>>> {
    let (setting, pem) = match global.get("ca-file") {
        Some(setting) => (setting, read_pem(setting, files, problems)?),
        None => global.get("cafilecontents").map(|setting| (setting, without_indentation(setting.text())))?,
    };
    // System bundles carry a few certificates that no current library accepts.
    let is_usable = |certificate: &CertificateDer| RootCertStore::empty().add(certificate.clone()).is_ok();
    let usable: Vec<_> = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten().filter(is_usable).collect();
    if usable.is_empty() {
        problems.error(&setting.place, "it holds no whole certificate in PEM form");
    }
    Some(usable)
}

fn client_identity(global: &Global, files: &Surroundings, problems: &mut Problems) -> Option<Secret> {
    let (certificate, key) = match (global.get("cert-file"), global.get("key-file")) {
        (Some(certificate), Some(key)) => (certificate, key),
        (Some(alone), None) | (None, Some(alone)) => {
            problems.warn(&alone.place, "ignored, because a client certificate needs both cert-file and key-file");
            return None;
        }
        (None, None) => return None,
    };
    let (chain, key_pem) = (read_pem(certificate, files, problems), read_pem(key, files, problems));
    let (chain, key_pem) = (chain?, key_pem?);
    if CertificateDer::from_pem_slice(chain.as_bytes()).is_err() {
        problems.error(&certificate.place, "it holds no whole certificate in PEM form");
    }
    if PrivateKeyDer::from_pem_slice(key_pem.as_bytes()).is_err() {
        problems.error(&key.place, "it holds no unencrypted private key in PEM form");
    }
    // One file may hold both.
    Some(if chain == key_pem { chain } else { chain + &key_pem }.as_str().into())
}

fn read_pem(setting: &Setting, files: &Surroundings, problems: &mut Problems) -> Option<String> {
    if setting.text().contains("-----BEGIN") {
        problems.error(&setting.place, "expected the path of a file, not its contents");
        return None;
    }
    Some(without_indentation(&files.read(setting.text(), &setting.place, problems)?.content))
}

fn without_indentation(pem: &str) -> String {
    pem.lines().flat_map(|line| [line.trim(), "\n"]).collect()
}
