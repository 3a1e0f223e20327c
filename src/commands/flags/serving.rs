//! The flags of the HTTPS endpoint.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use clap::{ArgAction, Args};

use super::values::{self, List, ValueError};
use crate::server::{self, KeyFiles, NamedKeyFiles, TlsSettings};

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Health and metrics endpoint")]
pub struct ServingFlags {
    /// Address to listen on
    #[arg(long, value_name = "IP", value_parser = address, default_value = "0.0.0.0")]
    bind_address: IpAddr,
    /// HTTPS port; 0 serves nothing
    #[arg(long, value_name = "PORT", value_parser = values::port, default_value = "10258")]
    secure_port: u16,
    /// Let another process listen on the same port
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false", hide = true)]
    permit_port_sharing: bool,
    /// Serving certificate, followed by its chain; without it, one is self-signed
    #[arg(long, value_name = "FILE")]
    tls_cert_file: Option<PathBuf>,
    /// Private key of the serving certificate
    #[arg(long, value_name = "FILE")]
    tls_private_key_file: Option<PathBuf>,
    /// Directory of cloud-controller-manager.crt and .key, which are generated if absent
    #[arg(long, value_name = "DIR", hide = true)]
    cert_dir: Option<PathBuf>,
    /// VersionTLS12 or VersionTLS13; the older names mean 1.2
    #[arg(long, value_name = "VERSION", hide = true)]
    #[arg(value_parser = ["VersionTLS10", "VersionTLS11", "VersionTLS12", "VersionTLS13"])]
    tls_min_version: Option<String>,
    /// TLS 1.2 cipher suites to allow, by Go's names; only those with ECDHE and GCM or ChaCha20 are ever offered
    #[arg(long, value_name = "LIST", value_parser = values::list, hide = true)]
    tls_cipher_suites: Vec<List>,
    /// Key exchange groups to allow, by number
    #[arg(long, value_name = "LIST", value_parser = curves, hide = true)]
    tls_curve_preferences: Vec<Curves>,
    /// CERT,KEY or CERT,KEY:NAME,NAME: a certificate for clients that ask for those names; repeatable
    #[arg(long, value_name = "FILES", value_parser = named_key_files, hide = true)]
    tls_sni_cert_key: Vec<NamedKeyFiles>,
    /// Paths open to anyone; a trailing * is a wildcard
    #[arg(long, value_name = "LIST", value_parser = values::list, default_value = "/healthz,/readyz,/livez")]
    authorization_always_allow_paths: Vec<List>,
    /// Kubeconfig for token reviews; not needed in a pod
    #[arg(long, value_name = "FILE")]
    authentication_kubeconfig: Option<PathBuf>,
    /// Kubeconfig for access reviews; not needed in a pod
    #[arg(long, value_name = "FILE")]
    authorization_kubeconfig: Option<PathBuf>,
    /// CA for client certificates, instead of the one in ConfigMap kube-system/extension-apiserver-authentication
    #[arg(long, value_name = "FILE", hide = true)]
    client_ca_file: Option<PathBuf>,
    /// Do not read the client CA from the cluster
    #[arg(long, action = ArgAction::Set, value_parser = values::boolean, default_value = "false", hide = true)]
    authentication_skip_lookup: bool,
}

impl ServingFlags {
    /// `None` if serving is off.
    pub fn settings(&self) -> Option<server::Settings> {
        if self.secure_port == 0 {
            return None;
        }
        Some(server::Settings {
            address: SocketAddr::new(self.bind_address, self.secure_port),
            share_port: self.permit_port_sharing,
            tls: self.tls_settings(),
            look_up_client_ca: self.client_ca_file.is_none() && !self.authentication_skip_lookup,
            open_paths: values::items(&self.authorization_always_allow_paths).map(str::to_owned).collect(),
            authentication_kubeconfig: self.authentication_kubeconfig.clone(),
            authorization_kubeconfig: self.authorization_kubeconfig.clone(),
        })
    }

    fn tls_settings(&self) -> TlsSettings {
        let files = match (&self.tls_cert_file, &self.tls_private_key_file) {
            (Some(certificate), Some(key)) => Some(KeyFiles { certificate: certificate.clone(), key: key.clone() }),
            _ => None,
        };
        TlsSettings {
            files,
            directory: self.cert_dir.clone(),
            by_name: self.tls_sni_cert_key.clone(),
            only_tls13: self.tls_min_version.as_deref() == Some("VersionTLS13"),
            cipher_suites: values::items(&self.tls_cipher_suites).map(str::to_owned).collect(),
            curves: self.tls_curve_preferences.iter().flat_map(|curves| curves.0.clone()).collect(),
            client_ca_file: self.client_ca_file.clone(),
        }
    }

    pub(super) fn problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        if self.secure_port == 0 {
            return problems;
        }
        if self.tls_cert_file.is_some() != self.tls_private_key_file.is_some() {
            problems.push("--tls-cert-file and --tls-private-key-file must be given together".to_owned());
        }
        for suite in values::items(&self.tls_cipher_suites).filter(|suite| !server::is_go_cipher_suite(suite)) {
            problems.push(format!("--tls-cipher-suites: {suite:?} is not a known cipher suite"));
        }
        for path in values::items(&self.authorization_always_allow_paths) {
            let before_last_star = path.strip_suffix('*').unwrap_or(path);
            if before_last_star.contains('*') {
                problems.push(format!("--authorization-always-allow-paths: {path:?} may have a * only at its end"));
            }
        }
        problems
    }
}

/// An empty value means every address.
fn address(text: &str) -> Result<IpAddr, ValueError> {
    match text.trim() {
        "" => Ok(Ipv4Addr::UNSPECIFIED.into()),
        address => address.parse().map_err(ValueError::IpAddress),
    }
}

/// The groups given in one use of `--tls-curve-preferences`.
#[derive(Clone, Debug)]
struct Curves(Vec<u16>);

fn curves(text: &str) -> Result<Curves, ValueError> {
    let mut numbers = Vec::new();
    if text.is_empty() {
        return Ok(Curves(numbers));
    }
    for item in text.split(',') {
        let number = values::integer(item)?;
        numbers.push(u16::try_from(number).map_err(|_| ValueError::TlsGroup(item.to_owned()))?);
    }
    Ok(Curves(numbers))
}

/// `CERT,KEY` or `CERT,KEY:NAME,NAME`.
fn named_key_files(text: &str) -> Result<NamedKeyFiles, ValueError> {
    let (paths, names) = match text.split_once(':') {
        Some((paths, names)) => (paths, names.split(',').map(|name| name.trim().to_lowercase()).collect()),
        None => (text, Vec::new()),
    };
    let paths: Vec<&str> = paths.split(',').map(str::trim).collect();
    let [certificate, key] = paths[..] else { return Err(ValueError::NamedKeyFiles) };
    if names.iter().any(String::is_empty) {
        return Err(ValueError::NamedKeyFiles);
    }
    Ok(NamedKeyFiles { files: KeyFiles { certificate: certificate.into(), key: key.into() }, names })
}
