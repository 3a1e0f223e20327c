//! The access rules of an application credential.
//!
//! A service answers a call outside them with the same 401 as for an expired token, so only the rules tell the two
//! apart. They are never used to hold a call back, as a gateway may change its path on the way.

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::service::Service;

#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default)]
pub struct AccessRule {
    service: String,
    method: String,
    path: String,
}

/// No rules allow everything.
pub fn allow(rules: &[AccessRule], service_type: &str, method: &str, path: &str) -> bool {
    let applies = |rule: &AccessRule| rule.service == service_type && rule.method == method && rule.matches(path);
    rules.is_empty() || rules.iter().any(applies)
}

impl AccessRule {
    pub(super) fn new(service: Service, method: &str, path: String) -> Self {
        Self { service: service.catalog_type().to_owned(), method: method.to_owned(), path }
    }

    /// `*` and `{name}` stand for text within one segment, and `**` for any text. A gateway may take a prefix off the
    /// path before the service sees it, so only its end has to match.
    fn matches(&self, path: &str) -> bool {
        let Ok(wildcards) = Regex::new(r"\\\*\\\*|\\\*|\\\{[^/]*?\\\}") else { return true };
        let literal = regex::escape(&self.path);
        let pattern = wildcards.replace_all(&literal, |found: &regex::Captures| match &found[0] {
            r"\*\*" => ".*",
            _ => "[^/]+",
        });
        Regex::new(&format!("{pattern}$")).map_or(true, |pattern| pattern.is_match(path))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_allows_its_service_its_method_and_the_paths_that_its_wildcards_cover() {
        for (pattern, service, method, path, expected) in [
            ("/v2.0/ports", "network", "GET", "/v2.0/ports", true),
            ("/v2.0/ports", "network", "GET", "/networking/v2.0/ports", true),
            ("/v2.0/ports", "network", "PUT", "/v2.0/ports", false),
            ("/v2.0/ports", "compute", "GET", "/v2.0/ports", false),
            ("/v2.0/ports", "network", "GET", "/v2x0/ports", false),
            ("/v2.0/ports", "network", "GET", "/v2.0/ports/a", false),
            ("/v2.0/ports/*", "network", "GET", "/v2.0/ports/a", true),
            ("/v2.0/ports/*", "network", "GET", "/v2.0/ports/a/tags", false),
            ("/v2.0/ports/{port_id}/tags/{tag}", "network", "GET", "/v2.0/ports/a/tags/b", true),
            ("/v2.0/ports**", "network", "GET", "/v2.0/ports", true),
            ("/**", "network", "GET", "/v2.0/ports/a/tags", true),
        ] {
            let rule = AccessRule { service: "network".into(), method: "GET".into(), path: pattern.into() };
            assert_eq!(allow(&[rule], service, method, path), expected, "{pattern} for {service} {method} {path}");
        }
        assert!(allow(&[], "network", "DELETE", "/v2.0/ports/a"));
    }
}
