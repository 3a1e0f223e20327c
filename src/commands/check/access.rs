//! Can we get in? TLS, the login, the credential's expiry, the catalog and the API versions.

use jiff::Timestamp;

use super::findings::Finding;
use crate::cloud::credentials::{expiry_warning, project_warning};
use crate::config::{Access, LoadBalancerConfig};
use crate::openstack::{Error, Identity, OpenStackClient, Service};

/// Major and minor.
type ApiVersion = (u32, u32);

/// The version that brought tags.
const OCTAVIA_WITH_TAGS: ApiVersion = (2, 5);

pub async fn check_login(client: &OpenStackClient, access: &Access, identity: &Identity) -> Vec<Finding> {
    let mut findings = vec![of_tls(access), Finding::ok("login", &identity.login), of_project(access, identity)];
    if identity.application_credential.is_some() {
        findings.push(of_expiry(identity, client.credential_expiry().await, Timestamp::now()));
    }
    findings
}

pub fn of_failed_login(access: &Access, error: &Error) -> Vec<Finding> {
    if is_about_tls(error) {
        let fix = "set [Global] ca-file to the CA of Keystone's certificate, and use a host name that it lists";
        return vec![Finding::problem("TLS", error).fix(fix)];
    }
    if error.is_refused_login() {
        return vec![of_tls(access), Finding::problem("login", error).fix("correct the credentials under [Global]")];
    }
    vec![Finding::problem("login", error).fix("check [Global] auth-url, and that this machine can reach it")]
}

/// The error keeps its cause only as text. A wrong guess costs no more than a less helpful fix.
fn is_about_tls(error: &Error) -> bool {
    error.status().is_none() && ["certificate", "TLS"].iter().any(|word| error.detail().contains(word))
}

/// For a Keystone that has answered.
fn of_tls(access: &Access) -> Finding {
    if access.auth_url.scheme() != "https" {
        let message = "auth-url is plain HTTP, so the credentials travel unencrypted";
        return Finding::warning("TLS", message).fix("use https://");
    }
    if access.tls.insecure {
        return Finding::warning("TLS", "certificates are not verified").fix("replace tls-insecure with ca-file");
    }
    let roots = if access.tls.authorities.is_some() { "ca-file" } else { "this machine's CAs" };
    Finding::ok("TLS", format!("Keystone's certificate is verified by {roots}"))
}

fn of_project(access: &Access, identity: &Identity) -> Finding {
    match project_warning(access, identity) {
        Some(warning) => Finding::warning("project", warning).fix("use credentials of the project that is meant"),
        None => Finding::ok("project", format!("{}, as {}", identity.project, identity.roles.join(", "))),
    }
}

fn of_expiry(identity: &Identity, expiry: Result<Option<Timestamp>, Error>, now: Timestamp) -> Finding {
    let expiry = match expiry {
        Ok(Some(expiry)) => expiry,
        Ok(None) => return Finding::ok("credential", "never expires"),
        Err(error) => return Finding::skipped("credential", format!("its expiry cannot be read: {error}")),
    };
    match expiry_warning(&identity.login, expiry, now) {
        Some(warning) => Finding::warning("credential", warning),
        None => Finding::ok("credential", format!("expires at {expiry:.0}")),
    }
}

/// Keystone has been checked by the login.
pub fn is_needed(service: Service, config: &LoadBalancerConfig) -> bool {
    match service {
        Service::Identity => false,
        Service::Compute | Service::Network => true,
        Service::LoadBalancer => config.enabled,
        Service::KeyManager => config.enabled && config.default_tls_container_ref.is_some(),
    }
}

pub struct ServiceCheck {
    pub service: Service,
    pub answers: bool,
    pub finding: Finding,
}

pub async fn check_service(client: &OpenStackClient, service: Service) -> ServiceCheck {
    let url = match client.endpoint(service).await {
        Ok(url) => url.to_string(),
        Err(error) => return ServiceCheck { service, answers: false, finding: of_missing_endpoint(service, &error) },
    };
    match probe(client, service).await {
        Ok(version) => ServiceCheck { service, answers: true, finding: of_version(service, &url, version) },
        Err(error) => ServiceCheck { service, answers: false, finding: of_failed_probe(service, &url, &error) },
    }
}

/// A version document is public, so a read that needs a role goes with it.
pub async fn probe(client: &OpenStackClient, service: Service) -> Result<Option<ApiVersion>, Error> {
    let by_name = [("name", "kubernetes")];
    match service {
        Service::Compute => {
            client.servers(&by_name).await?;
        }
        Service::Network => {
            client.networks(&by_name).await?;
        }
        Service::LoadBalancer => {
            client.load_balancers(&by_name).await?;
        }
        Service::Identity | Service::KeyManager => return Ok(None),
    }
    match client.versions(service).await {
        Ok(versions) => Ok(versions.last().copied()),
        Err(error) if service == Service::LoadBalancer => Err(error),
        // Only Octavia's is needed, and some proxies hide the others.
        Err(_) => Ok(None),
    }
}

fn of_missing_endpoint(service: Service, error: &Error) -> Finding {
    let name = service.to_string();
    if service == Service::LoadBalancer {
        let message = format!("{}, so Services get no load balancer", error.detail());
        return Finding::warning(name, message).fix("set [LoadBalancer] enabled=false if that is meant");
    }
    Finding::problem(name, error.detail()).fix("correct [Global] region")
}

fn of_version(service: Service, url: &str, version: Option<ApiVersion>) -> Finding {
    let name = service.to_string();
    let Some((major, minor)) = version else { return Finding::ok(name, url) };
    if service == Service::LoadBalancer && (major, minor) < OCTAVIA_WITH_TAGS {
        let message = format!("API {major}.{minor} at {url} has no tags, so load balancers cannot be shared");
        return Finding::warning(name, message).fix("upgrade Octavia to API 2.5 or later");
    }
    Finding::ok(name, format!("API {major}.{minor} at {url}"))
}

fn of_failed_probe(service: Service, url: &str, error: &Error) -> Finding {
    let fix = if error.status() == Some(403) {
        let role = if service == Service::LoadBalancer { "load-balancer_member" } else { "member" };
        format!("give the user, and the credential, the role {role}")
    } else {
        format!("make {url} reachable, or choose another interface with [Global] os-endpoint-type")
    };
    Finding::problem(service.to_string(), error).fix(fix)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::check::findings::Verdict;

    #[test]
    fn only_an_octavia_without_tags_is_too_old() {
        for (service, version, verdict, message) in [
            (Service::Network, None, Verdict::Ok, "URL"),
            (Service::Network, Some((2, 0)), Verdict::Ok, "API 2.0 at URL"),
            (Service::LoadBalancer, Some((2, 5)), Verdict::Ok, "API 2.5 at URL"),
            (
                Service::LoadBalancer,
                Some((2, 4)),
                Verdict::Warning,
                "API 2.4 at URL has no tags, so load balancers cannot be shared",
            ),
        ] {
            let finding = of_version(service, "URL", version);
            assert_eq!((finding.verdict, finding.message.as_str()), (verdict, message));
        }
    }

    #[test]
    fn octavia_and_barbican_are_checked_only_if_the_configuration_uses_them() {
        for (enabled, certificate, expected) in [
            (false, Some("ref"), "Nova Neutron"),
            (true, None, "Nova Neutron Octavia"),
            (true, Some("ref"), "Nova Neutron Octavia Barbican"),
        ] {
            let default_tls_container_ref = certificate.map(Into::into);
            let config = LoadBalancerConfig { enabled, default_tls_container_ref, ..LoadBalancerConfig::default() };
            let needed = Service::ALL.into_iter().filter(|service| is_needed(*service, &config));
            assert_eq!(needed.map(|service| service.to_string()).collect::<Vec<_>>().join(" "), expected);
        }
    }
}
