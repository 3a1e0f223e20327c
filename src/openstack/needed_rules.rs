//! The access rules that allow all that the controller and its commands do.
//! A test holds `docs/reference/access-rules.md` to them.

use reqwest::Url;

use super::access_rules::AccessRule;
use super::client::OpenStackClient;
use super::service::Service;

const NEEDED: [(Service, &str, &str); 23] = [
    (Service::Compute, "GET", "/v2.1/**servers/*"),
    (Service::Compute, "GET", "/v2.1/**flavors/*"),
    (Service::Network, "GET", "/v2.0/**"),
    (Service::Network, "PUT", "/v2.0/ports/**"),
    (Service::Network, "DELETE", "/v2.0/ports/*/tags/*"),
    (Service::Network, "PUT", "/v2.0/routers/**"),
    (Service::Network, "DELETE", "/v2.0/routers/*/tags/*"),
    (Service::Network, "POST", "/v2.0/floatingips"),
    (Service::Network, "PUT", "/v2.0/floatingips/**"),
    (Service::Network, "DELETE", "/v2.0/floatingips/*"),
    (Service::Network, "POST", "/v2.0/security-groups"),
    (Service::Network, "PUT", "/v2.0/security-groups/*/tags"),
    (Service::Network, "DELETE", "/v2.0/security-groups/*"),
    (Service::Network, "POST", "/v2.0/security-group-rules"),
    (Service::Network, "DELETE", "/v2.0/security-group-rules/*"),
    (Service::LoadBalancer, "GET", "/v2.0/lbaas/**"),
    (Service::LoadBalancer, "POST", "/v2.0/lbaas/**"),
    (Service::LoadBalancer, "PUT", "/v2.0/lbaas/**"),
    (Service::LoadBalancer, "DELETE", "/v2.0/lbaas/**"),
    (Service::KeyManager, "GET", "/v1/**"),
    (Service::KeyManager, "POST", "/v1/secrets"),
    (Service::KeyManager, "DELETE", "/v1/secrets/*"),
    (Service::Identity, "GET", "/v3/users/*/application_credentials/*"),
];

impl OpenStackClient {
    /// For the services in this catalog.
    pub async fn needed_access_rules(&self) -> Vec<AccessRule> {
        let mut rules = Vec::new();
        for service in Service::ALL {
            if let Some(url) = self.endpoint(service).await.ok().and_then(|url| url.parse().ok()) {
                rules.extend(rules_for(service, &url));
            }
        }
        rules
    }
}

/// A gateway may or may not take a prefix such as `/networking` off the path before the service sees it.
fn rules_for(service: Service, catalog_url: &Url) -> Vec<AccessRule> {
    let root = service.root(catalog_url);
    let mut prefixes = vec!["", root.path().trim_end_matches('/')];
    prefixes.dedup();
    let mut rules = Vec::new();
    for (_, method, path) in NEEDED.iter().filter(|(of, ..)| *of == service) {
        rules.extend(prefixes.iter().map(|prefix| AccessRule::new(service, method, format!("{prefix}{path}"))));
    }
    rules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guide_lists_the_same_rules() {
        let guide = include_str!("../../docs/reference/access-rules.md");
        let listed = guide.split("```json").nth(1).unwrap().split("```").next().unwrap();
        let needed = NEEDED.map(|(service, method, path)| AccessRule::new(service, method, path.into()));
        assert_eq!(serde_json::from_str::<Vec<AccessRule>>(listed).unwrap(), needed);
    }

    #[test]
    fn a_prefix_in_the_catalog_is_allowed_for() {
        let cases = [
            ("https://keystone.example:5000/v3", vec![""]),
            ("https://cloud.example/identity/v3", vec!["", "/identity"]),
            ("https://cloud.example/identity/", vec!["", "/identity"]),
        ];
        for (url, prefixes) in cases {
            let rule = |prefix| {
                AccessRule::new(Service::Identity, "GET", format!("{prefix}/v3/users/*/application_credentials/*"))
            };
            assert_eq!(
                rules_for(Service::Identity, &url.parse().unwrap()),
                Vec::from_iter(prefixes.into_iter().map(rule))
            );
        }
    }
}
