//! Every key of cloud.conf, and what it sets. A test holds `docs/reference/configuration.md` to these tables.

use std::time::Duration;

use super::global;
use super::sections::{LoadBalancerConfig, NetworkingConfig, Placement, RouteConfig};
use super::values::{Input, ValueError};

/// All but `[Global]`.
#[derive(Clone, Debug, Default)]
pub(super) struct Sections {
    pub load_balancer: LoadBalancerConfig,
    pub networking: NetworkingConfig,
    pub route: RouteConfig,
    pub request_timeout: Duration,
}

/// A key of the section that `Config` holds.
struct Key<Config> {
    name: &'static str,
    set: Setter<Config>,
}

type Setter<Config> = fn(&mut Config, &mut Input) -> Result<(), ValueError>;

const fn key<Config>(name: &'static str, set: Setter<Config>) -> Key<Config> {
    Key { name, set }
}

/// A value that cannot be read leaves the field as it was.
fn assign<T>(field: &mut T, value: Result<T, ValueError>) -> Result<(), ValueError> {
    *field = value?;
    Ok(())
}

const LOAD_BALANCER: &[Key<LoadBalancerConfig>] = &[
    key("enabled", |config, input| assign(&mut config.enabled, input.boolean())),
    key("lb-version", |_, input| match input.text()? {
        "" | "v2" => Ok(()),
        other => Err(ValueError::UnsupportedOctaviaVersion(other.to_owned())),
    }),
    key("lb-provider", |config, input| {
        config.provider = input.usually_one_of(&["amphora", "amphorav2", "octavia", "ovn", "f5"])?;
        Ok(())
    }),
    key("lb-method", |config, input| assign(&mut config.method, input.optional())),
    key("internal-lb", |config, input| assign(&mut config.internal, input.boolean())),
    key("node-selector", |config, input| assign(&mut config.node_selector, input.optional())),
    key("create-monitor", |config, input| assign(&mut config.create_monitor, input.boolean().map(Some))),
    key("monitor-delay", |config, input| assign(&mut config.monitor_delay, input.whole_seconds())),
    key("monitor-timeout", |config, input| assign(&mut config.monitor_timeout, input.whole_seconds())),
    key("monitor-max-retries", |config, input| assign(&mut config.monitor_max_retries, input.count())),
    key("monitor-max-retries-down", |config, input| assign(&mut config.monitor_max_retries_down, input.count())),
    key("manage-security-groups", |config, input| assign(&mut config.manage_security_groups, input.boolean())),
    key("cascade-delete", |config, input| assign(&mut config.cascade_delete, input.boolean())),
    key("flavor-id", |config, input| assign(&mut config.flavor_id, input.optional())),
    key("availability-zone", |config, input| assign(&mut config.availability_zone, input.optional())),
    key("enable-ingress-hostname", |config, input| assign(&mut config.enable_ingress_hostname, input.boolean())),
    key("ingress-hostname-suffix", |config, input| {
        assign(&mut config.ingress_hostname_suffix, input.text().map(String::from))
    }),
    key("default-tls-container-ref", |config, input| assign(&mut config.default_tls_container_ref, input.optional())),
    key("container-store", |config, input| {
        let store = input.usually_one_of(&["barbican", "external"])?;
        config.certificates_in_barbican = store.as_deref() == Some("barbican");
        Ok(())
    }),
    key("max-shared-lb", |config, input| assign(&mut config.max_shared, input.clamped_count())),
    key("provider-requires-serial-api-calls", |config, input| assign(&mut config.serial_api_calls, input.boolean())),
    key("drain-period", |config, input| assign(&mut config.drain_period, input.duration())),
    key("drain-taint", |config, input| input.append_taints_to(&mut config.drain_taints)),
];

/// In `[LoadBalancer]` and in each `[LoadBalancerClass "name"]`.
const PLACEMENT: &[Key<Placement>] = &[
    key("subnet-id", |config, input| assign(&mut config.subnet_id, input.optional())),
    key("network-id", |config, input| assign(&mut config.network_id, input.optional())),
    key("member-subnet-id", |config, input| assign(&mut config.member_subnet_id, input.optional())),
    key("floating-network-id", |config, input| assign(&mut config.floating_network_id, input.optional())),
    key("floating-subnet-id", |config, input| assign(&mut config.floating_subnet_id, input.optional())),
    key("floating-subnet", |config, input| assign(&mut config.floating_subnet, input.optional())),
    key("floating-subnet-tags", |config, input| assign(&mut config.floating_subnet_tags, input.optional())),
];

const NETWORKING: &[Key<NetworkingConfig>] = &[
    key("ipv6-support-disabled", |config, input| assign(&mut config.ipv6_disabled, input.boolean())),
    key("public-network-name", |config, input| {
        input.append_to(&mut config.public_networks);
        Ok(())
    }),
    key("internal-network-name", |config, input| {
        input.append_to(&mut config.internal_networks);
        Ok(())
    }),
    key("address-sort-order", |config, input| assign(&mut config.address_sort_order, input.cidrs())),
];

const ROUTE: &[Key<RouteConfig>] = &[key("router-id", |config, input| assign(&mut config.router_id, input.optional()))];

const METADATA: &[Key<Duration>] = &[
    key("request-timeout", |timeout, input| assign(timeout, input.duration())),
    key("search-order", |_, input| {
        let is_known = |source: &str| matches!(source.trim(), "configDrive" | "metadataService");
        if !input.text()?.split(',').all(is_known) {
            input.warnings.push("expected configDrive or metadataService; the key has no effect".into());
        }
        Ok(())
    }),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Section {
    Global,
    LoadBalancer,
    /// `[LoadBalancerClass "name"]`.
    Class(String),
    Networking,
    Route,
    Metadata,
}

impl Section {
    pub const ALL: [Self; 6] =
        [Self::Global, Self::LoadBalancer, Self::Class(String::new()), Self::Networking, Self::Route, Self::Metadata];

    pub fn name(&self) -> &'static str {
        match self {
            Self::Global => "Global",
            Self::LoadBalancer => "LoadBalancer",
            Self::Class(_) => "LoadBalancerClass",
            Self::Networking => "Networking",
            Self::Route => "Route",
            Self::Metadata => "Metadata",
        }
    }

    /// Whatever the case of its letters. A class comes without its own name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.name().eq_ignore_ascii_case(name))
    }

    /// The section that the writer of an unknown header probably meant.
    pub fn nearest_name(unknown: &str) -> Option<&'static str> {
        nearest(unknown, &Self::ALL.map(|section| section.name()))
    }

    pub fn keys(&self) -> Vec<&'static str> {
        match self {
            Self::Global => global::keys(),
            Self::LoadBalancer => [names(LOAD_BALANCER), names(PLACEMENT)].concat(),
            Self::Class(_) => names(PLACEMENT),
            Self::Networking => names(NETWORKING),
            Self::Route => names(ROUTE),
            Self::Metadata => names(METADATA),
        }
    }

    /// Keys that earlier controllers read, and that files still carry.
    pub fn is_retired(&self, key: &str) -> bool {
        *self == Self::LoadBalancer && matches!(key, "use-octavia" | "node-security-group")
    }

    /// The key that the writer of an unknown one probably meant.
    pub fn suggest(&self, unknown: &str) -> Option<String> {
        if let Some(section) = Self::ALL.iter().find(|section| section.keys().contains(&unknown)) {
            return Some(format!("it belongs in [{}]", section.name()));
        }
        // From the words of clouds.yaml into those of cloud.conf.
        let translated = unknown.replace("project-", "tenant-").replace("region-name", "region");
        let key = nearest(&translated, &self.keys())?;
        Some(format!("the nearest known key is {key}"))
    }
}

fn names<Config>(table: &[Key<Config>]) -> Vec<&'static str> {
    table.iter().map(|key| key.name).collect()
}

/// `None` when nothing is alike enough.
fn nearest(unknown: &str, known: &[&'static str]) -> Option<&'static str> {
    const LEAST_SIMILARITY: f64 = 0.4;
    // Comparing takes time, and a line may be as long as the file.
    const MOST_COMPARED: usize = 64;

    let unknown: String = unknown.to_lowercase().chars().take(MOST_COMPARED).collect();
    let mut nearest = None;
    let mut best_similarity = LEAST_SIMILARITY;
    for name in known {
        let similarity = strsim::normalized_damerau_levenshtein(&unknown, &name.to_lowercase());
        if similarity >= best_similarity {
            nearest = Some(*name);
            best_similarity = similarity;
        }
    }
    nearest
}

impl Sections {
    /// Drops each id and name of a resource, as it would mean nothing, or something else, in another cloud.
    pub fn keep_only_behaviour(&mut self) {
        self.load_balancer.placement = Placement::default();
        self.load_balancer.flavor_id = None;
        self.load_balancer.availability_zone = None;
        self.load_balancer.default_tls_container_ref = None;
        self.networking.public_networks.clear();
        self.networking.internal_networks.clear();
    }

    /// Does nothing for a key that the section does not have.
    pub fn set(&mut self, section: &Section, key: &'static str, input: &mut Input) -> Result<(), ValueError> {
        match section {
            Section::Global => Ok(()),
            Section::LoadBalancer => {
                self.load_balancer.keys_in_the_file.insert(key);
                set_by_table(LOAD_BALANCER, &mut self.load_balancer, key, input)?;
                set_by_table(PLACEMENT, &mut self.load_balancer.placement, key, input)
            }
            Section::Class(name) => {
                let class = self.load_balancer.classes.entry(name.clone()).or_default();
                set_by_table(PLACEMENT, class, key, input)
            }
            Section::Networking => set_by_table(NETWORKING, &mut self.networking, key, input),
            Section::Route => set_by_table(ROUTE, &mut self.route, key, input),
            Section::Metadata => set_by_table(METADATA, &mut self.request_timeout, key, input),
        }
    }
}

fn set_by_table<Config>(
    table: &[Key<Config>],
    config: &mut Config,
    name: &str,
    input: &mut Input,
) -> Result<(), ValueError> {
    match table.iter().find(|key| key.name == name) {
        Some(key) => (key.set)(config, input),
        None => Ok(()),
    }
}
