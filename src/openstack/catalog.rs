//! The services, and where Keystone's catalog says that they are.
//!
//! URLs are built from the catalog alone. The links that services put in their replies often name an inner host.

use std::collections::BTreeSet;
use std::fmt;

use reqwest::Url;

use crate::config::Interface;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Service {
    Identity,
    Compute,
    Network,
    LoadBalancer,
    KeyManager,
}

impl Service {
    pub const ALL: [Self; 5] = [Self::Identity, Self::Compute, Self::Network, Self::LoadBalancer, Self::KeyManager];

    pub fn catalog_type(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::Compute => "compute",
            Self::Network => "network",
            Self::LoadBalancer => "load-balancer",
            Self::KeyManager => "key-manager",
        }
    }

    fn major_version(self) -> u32 {
        match self {
            Self::Identity => 3,
            Self::Compute | Self::Network | Self::LoadBalancer => 2,
            Self::KeyManager => 1,
        }
    }

    /// Where the version document is: the catalog's URL, cut before its version.
    pub(super) fn root(self, catalog_url: &Url) -> Url {
        let segments = path_of(catalog_url);
        let end = self.version_in(&segments).map_or(segments.len(), |(position, _)| position);
        let mut root = catalog_url.clone();
        root.set_path(&segments.iter().take(end).map(|segment| format!("{segment}/")).collect::<String>());
        root
    }

    /// What a call's path segments follow.
    pub(super) fn base(self, catalog_url: &Url) -> Url {
        let suffix = match self {
            Self::Compute if !path_of(catalog_url).is_empty() => return catalog_url.clone(),
            Self::Compute => "v2.1/",
            Self::Identity => "v3/",
            Self::Network => "v2.0/",
            Self::LoadBalancer => "v2.0/lbaas/",
            Self::KeyManager => "v1/",
        };
        let mut base = self.root(catalog_url);
        base.set_path(&format!("{}{suffix}", base.path()));
        base
    }

    /// The position and major number of the version that ends a path. In Nova's, a project id may follow it.
    fn version_in(self, segments: &[&str]) -> Option<(usize, u32)> {
        let reach = if self == Self::Compute { 2 } else { 1 };
        let mut last = segments.iter().enumerate().rev().take(reach);
        last.find_map(|(position, segment)| Some((position, parse_version(segment.strip_prefix('v')?)?.0)))
    }
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Identity => "Keystone",
            Self::Compute => "Nova",
            Self::Network => "Neutron",
            Self::LoadBalancer => "Octavia",
            Self::KeyManager => "Barbican",
        })
    }
}

fn path_of(url: &Url) -> Vec<&str> {
    url.path().split('/').filter(|segment| !segment.is_empty()).collect()
}

/// `2` or `2.25`.
pub(super) fn parse_version(text: &str) -> Option<(u32, u32)> {
    let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// One row of the catalog.
#[derive(Clone, Debug, PartialEq)]
pub struct Endpoint {
    pub service_type: String,
    pub interface: String,
    pub region: String,
    pub region_id: String,
    pub url: String,
}

/// The regions that have a Nova, in the catalog's order.
pub(super) fn regions(catalog: &[Endpoint], interface: Interface) -> Vec<String> {
    let mut regions = Vec::new();
    for endpoint in catalog {
        if usable_url(endpoint, Service::Compute, interface).is_some() && !regions.contains(&endpoint.region) {
            regions.push(endpoint.region.clone());
        }
    }
    regions
}

/// Like [`locate`], for a region that was chosen and not configured. A service that the region lacks may be listed
/// under no region, or under a name such as `global`. It is never taken from a region that has a Nova of its own.
pub(super) fn locate_near(
    catalog: &[Endpoint],
    service: Service,
    region: &str,
    interface: Interface,
) -> Result<Url, String> {
    let url = |endpoint: &Endpoint| usable_url(endpoint, service, interface);
    if let Some(own) = catalog.iter().filter(|endpoint| endpoint.region == region).find_map(url) {
        return Ok(own);
    }
    let regions = regions(catalog, interface);
    let is_listed = regions.is_empty() || regions.iter().any(|listed| listed == region);
    let shared = catalog.iter().filter(|endpoint| is_listed && !regions.contains(&endpoint.region)).find_map(url);
    shared.ok_or_else(|| lack(catalog, service, region, interface))
}

/// The first endpoint that fits, or what the catalog offers instead.
pub(super) fn locate(
    catalog: &[Endpoint],
    service: Service,
    region: &str,
    interface: Interface,
) -> Result<Url, String> {
    let is_in_region =
        |endpoint: &&Endpoint| region.is_empty() || endpoint.region == region || endpoint.region_id == region;
    let found = catalog.iter().filter(is_in_region).find_map(|endpoint| usable_url(endpoint, service, interface));
    found.ok_or_else(|| lack(catalog, service, region, interface))
}

fn usable_url(endpoint: &Endpoint, service: Service, interface: Interface) -> Option<Url> {
    if endpoint.service_type != service.catalog_type() || endpoint.interface != interface.as_str() {
        return None;
    }
    let url = Url::parse(&endpoint.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let has_our_version = service.version_in(&path_of(&url)).is_none_or(|(_, major)| major == service.major_version());
    has_our_version.then_some(url)
}

fn lack(catalog: &[Endpoint], service: Service, region: &str, interface: Interface) -> String {
    let (wanted, interface) = (service.catalog_type(), interface.as_str());
    let offered = catalog.iter().filter(|endpoint| endpoint.service_type == wanted);
    let others: BTreeSet<_> = offered.map(|other| format!("{} in {}", other.interface, other.region)).collect();
    if others.is_empty() {
        return format!("the catalog has no {wanted} service");
    }
    let place = if region.is_empty() { String::new() } else { format!(" in region {region}") };
    format!(
        "the catalog has no usable {interface} {wanted} endpoint{place}; it lists {}. Check region and \
         os-endpoint-type",
        Vec::from_iter(others).join(", ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_keep_the_catalogs_prefix_and_name_the_version_once() {
        for (service, catalog, root, base) in [
            (Service::Compute, "/compute/v2.1/abc", "/compute/", "/compute/v2.1/abc"),
            (Service::Compute, "/v2.1/", "/", "/v2.1/"),
            (Service::Compute, "", "/", "/v2.1/"),
            (Service::Network, "", "/", "/v2.0/"),
            (Service::Network, "/networking/v2.0/", "/networking/", "/networking/v2.0/"),
            (Service::Network, "/v1/vpc", "/v1/vpc/", "/v1/vpc/v2.0/"),
            (Service::LoadBalancer, "/load-balancer/v2", "/load-balancer/", "/load-balancer/v2.0/lbaas/"),
            (Service::KeyManager, "/key-manager", "/key-manager/", "/key-manager/v1/"),
        ] {
            let url = Url::parse(&format!("https://cloud.test{catalog}")).unwrap();
            assert_eq!((service.root(&url).path(), service.base(&url).path()), (root, base), "{catalog}");
        }
    }

    #[test]
    fn a_chosen_region_borrows_a_service_only_from_a_region_without_nova() {
        let catalog = [
            ("compute", "two"),
            ("network", "two"),
            ("load-balancer", "two"),
            ("compute", "one"),
            ("network", "global"),
            ("network", "one"),
            ("key-manager", "global"),
        ]
        .map(|(service_type, region)| Endpoint {
            service_type: service_type.into(),
            interface: "public".into(),
            region: region.into(),
            region_id: region.into(),
            url: format!("https://{region}"),
        });
        assert_eq!(regions(&catalog, Interface::Public), ["two", "one"]);
        for (region, service, expected) in [
            ("one", Service::Compute, Some("one")),
            ("one", Service::Network, Some("one")),
            ("one", Service::LoadBalancer, None),
            ("one", Service::KeyManager, Some("global")),
            ("lost", Service::Compute, None),
            ("lost", Service::Network, None),
        ] {
            let url = locate_near(&catalog, service, region, Interface::Public).ok();
            assert_eq!(url.as_ref().and_then(Url::host_str), expected, "{service} in {region}");
        }
    }

    #[test]
    fn the_first_endpoint_of_the_right_region_interface_and_version_is_taken() {
        let catalog = [
            ("public", "one", "https://old.test/v3"),
            ("public", "one", "not a url"),
            ("internal", "one", "https://inner.test/v2.1"),
            ("public", "one", "https://one.test/v2.1"),
            ("public", "two", "https://two.test/v2.1"),
        ]
        .map(|(interface, region, url)| Endpoint {
            service_type: "compute".into(),
            interface: interface.into(),
            region: region.into(),
            region_id: format!("{region}-id"),
            url: url.into(),
        });
        let host = |region, interface| {
            locate(&catalog, Service::Compute, region, interface).map(|url| url.host_str().unwrap().to_owned())
        };
        assert_eq!(host("", Interface::Public).unwrap(), "one.test");
        assert_eq!(host("two", Interface::Public).unwrap(), "two.test");
        assert_eq!(host("two-id", Interface::Public).unwrap(), "two.test");
        assert_eq!(host("one", Interface::Internal).unwrap(), "inner.test");
        assert!(
            host("two", Interface::Internal).unwrap_err().contains("internal in one, public in one, public in two")
        );
        let absent = locate(&catalog, Service::LoadBalancer, "one", Interface::Public);
        assert_eq!(absent.unwrap_err(), "the catalog has no load-balancer service");
    }
}
