//! The OpenStack services that we call, and how each one's URLs are built.
//!
//! URLs are built from the catalog alone. The links that services put in their replies often name an inner host.

use std::fmt;

use reqwest::Url;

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

    /// The label `api` of the metrics.
    pub fn label(self) -> &'static str {
        match self {
            Self::Identity => "keystone",
            Self::Compute => "nova",
            Self::Network => "neutron",
            Self::LoadBalancer => "octavia",
            Self::KeyManager => "barbican",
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
        let end = match self.version_in(&segments) {
            Some(version) => version.position,
            None => segments.len(),
        };
        let path: String = segments.iter().take(end).map(|segment| format!("{segment}/")).collect();
        let mut root = catalog_url.clone();
        root.set_path(&path);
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

    /// Only Nova's URL is used as the catalog has it. The others always get their version from [`Self::base`].
    pub(super) fn may_lack_its_version(self, catalog_url: &Url) -> bool {
        let segments = path_of(catalog_url);
        self == Self::Compute && !segments.is_empty() && self.version_in(&segments).is_none()
    }

    /// True also for a URL that names no version.
    pub(super) fn has_supported_version(self, catalog_url: &Url) -> bool {
        let version = self.version_in(&path_of(catalog_url));
        version.is_none_or(|version| version.major == self.major_version())
    }

    /// The version that ends a path. In Nova's, a project id may follow it.
    fn version_in(self, segments: &[&str]) -> Option<VersionSegment> {
        let segments_to_search = if self == Self::Compute { 2 } else { 1 };
        for (position, segment) in segments.iter().enumerate().rev().take(segments_to_search) {
            if let Some((major, _minor)) = segment.strip_prefix('v').and_then(parse_version) {
                return Some(VersionSegment { position, major });
            }
        }
        None
    }
}

/// A segment such as `v2.1` in a URL's path.
struct VersionSegment {
    position: usize,
    major: u32,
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
}
