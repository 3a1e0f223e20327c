//! Every Service annotation, declared once. `docs/reference/annotations.md` is generated from this table.
//!
//! The keys are permanent: manifests in the field use them.

use super::annotation::{Annotation, Level};
use crate::balancer::keys;

/// Each entry reads `NAME = key, level, accepted forms, default, effect;`. A key in brackets is given in full, and
/// any other gets our prefix. It declares `NAME`, and lists it in `ALL`.
macro_rules! annotations {
    (@key [$full:expr]) => { $full };
    (@key $name:literal) => { concat!("loadbalancer.openstack.org/", $name) };
    ($($id:ident = $key:tt, $level:ident, $forms:expr, $default:literal, $effect:literal;)*) => {
        $(pub static $id: Annotation = Annotation {
            key: annotations!(@key $key), forms: $forms, default: $default, effect: $effect, level: Level::$level,
        };)*
        pub static ALL: &[&Annotation] = &[$(&$id),*];
    };
}

const BOOLEAN: &str = "`true` or `false`";
const ID: &str = "an id";
const MILLISECONDS: &str = "whole milliseconds, 0 or more";
const SECONDS: &str = "whole seconds, 0 or more";
const RETRIES: &str = "1 to 10";
const REFERENCE: &str = "a reference ending in `containers/<id>` or `secrets/<id>`";
const TAGS: &str = "up to 100 tags of up to 255 characters, separated by commas or spaces; none may start with `occm.` or `kube_service_`";

annotations! {
    INTERNAL = [keys::INTERNAL], Service, BOOLEAN, "`false`",
        "Gives the Service no floating IP. `internal-lb=true` in cloud.conf makes every Service internal.";
    SOURCE_RANGES = ["service.beta.kubernetes.io/load-balancer-source-ranges"], Service,
        "CIDRs separated by commas or spaces", "everyone",
        "Who may connect. `spec.loadBalancerSourceRanges` overrides it. Ranges of only one IP family close the other.";
    BALANCER_ID = [keys::BALANCER_ID], Service, ID, "none",
        "Uses another Service's load balancer, or one made by hand. The controller also records the id here.";
    SHARE_GROUP = "share-group", Service, "`<group>` or `<namespace>/<group>`, each a DNS label", "none",
        "[Shares one load balancer](services.md#shared-load-balancers) with the other Services of this group.";
    SHARE_WITH = [keys::SHARE_WITH], Service, "namespaces separated by commas, or `*`", "none",
        "Lets Services of these namespaces join this Service's load balancer.";
    CLOUD = "cloud", Service, "a name that `--cloud-name` enables, or `default`", "`default`",
        "The [cloud](../guides/several-clouds.md) of the load balancer. Fixed once the Service has an address.";
    HOSTNAME = "hostname", Service, "a DNS name in lower case", "none", "Published instead of the address.";
    CLASS = "class", Service, "the name of a `[LoadBalancerClass]` in cloud.conf", "none",
        "Uses the networks and subnets of that section. Unrelated to `spec.loadBalancerClass`.";
    PORT_ID = "port-id", Service, ID, "none", "An existing Neutron port to use as the VIP. At creation only.";
    SUBNET_ID = "subnet-id", Service, ID, "class, cloud.conf, the Nodes' subnet",
        "The VIP's subnet. A change needs `replace-on-change`. The class overrides it, unless the Service is internal.";
    NETWORK_ID = "network-id", Service, ID, "class, cloud.conf",
        "The VIP's network. A change needs `replace-on-change`. The class overrides it, unless the Service is internal.";
    MEMBER_SUBNET_ID = "member-subnet-id", Service, ID, "class, cloud.conf, `subnet-id`, the Nodes' subnet",
        "The [subnet on which Nodes are members](services.md#the-member-subnet).";
    FLOATING_NETWORK_ID = "floating-network-id", Service, ID, "cloud.conf, the gateway network of the VIP's router",
        "The network of a new floating IP. The class overrides it. Empty cancels the value in cloud.conf.";
    FLOATING_SUBNET_ID = "floating-subnet-id", Service, ID, "cloud.conf",
        "The subnet of a new floating IP. Overrides the next two. A class that sets any of the three overrides all.";
    FLOATING_SUBNET = "floating-subnet", Service,
        "a glob, or `~` and a regular expression, of up to 256 bytes and 8 levels of brackets; `!` in front negates",
        "cloud.conf", "Chooses that subnet by its whole name.";
    FLOATING_SUBNET_TAGS = "floating-subnet-tags", Service,
        "`a,b` (any), `&a,b` (all), `!a,b` (none) or `!&a,b` (not all)", "cloud.conf",
        "Chooses that subnet by its tags.";
    KEEP_FLOATING_IP = "keep-floatingip", Service, BOOLEAN, "`false`", "Never releases the floating IP.";
    DELETION_PROTECTION = [keys::DELETION_PROTECTION], Service, BOOLEAN, "`false`",
        "Keeps the load balancer and its address when the Service is deleted or changes type.";
    REPLACE_ON_ERROR = [keys::REPLACE_ON_ERROR], Service, BOOLEAN, "`false`",
        "Replaces the load balancer when it is in `ERROR`, and keeps its floating IP.";
    REPLACE_ON_CHANGE = [keys::REPLACE_ON_CHANGE], Service, BOOLEAN, "`false`",
        "Allows a [replacement](services.md#replacements) to apply a new provider, flavor, zone, subnet or network.";
    PROVIDER = "provider", Service, "a name, such as `amphora` or `ovn`", "cloud.conf `lb-provider`",
        "A change needs `replace-on-change`. If it is not `lb-provider`, the flavor, zone and method in cloud.conf \
         do not apply.";
    FLAVOR_ID = "flavor-id", Service, ID, "cloud.conf",
        "Octavia flavor. A change needs `replace-on-change`. Empty cancels the default.";
    ZONE = "availability-zone", Service, "a name", "cloud.conf",
        "Octavia availability zone. A change needs `replace-on-change`. Empty cancels the default.";
    BALANCER_TAGS = "load-balancer-tags", Service, TAGS, "none",
        "Adds [tags](services.md#tags) to the load balancer.";
    NODE_SELECTOR = [keys::NODE_SELECTOR], Service, "`key=value` or `key` terms separated by commas", "cloud.conf",
        "Only Nodes that match every term are members. Empty cancels the default.";
    MEMBER_TYPE = [keys::MEMBER_TYPE], Service, "`node` or `pod`", "`node`",
        "Sends traffic to node ports, or straight to pods.";
    MEMBER_READY_TIMEOUT = "member-ready-timeout", Service, SECONDS, "300",
        "The longest time that the [readiness gate](services.md#the-readiness-gate) keeps a pod unready.";
    DRAIN_PERIOD = "drain-period", Service, SECONDS, "cloud.conf (60)",
        "How long a member is [drained](services.md#draining) before it is removed. `0` removes it at once.";
    METHOD = "lb-method", Port, "`ROUND_ROBIN`, `LEAST_CONNECTIONS`, `SOURCE_IP` or `SOURCE_IP_PORT`",
        "cloud.conf, by provider", "The pool's algorithm.";
    PROXY_PROTOCOL = "proxy-protocol", Port, "`true`, `v1`, `v2` or `false`", "`false`",
        "Speaks the PROXY protocol to the members. TCP ports only.";
    FORWARDED_FOR = "x-forwarded-for", Port, BOOLEAN, "`false`",
        "Speaks HTTP and adds `X-Forwarded-For`. TCP ports only. Cannot be combined with `proxy-protocol`.";
    CERTIFICATE = "default-tls-container-ref", Port, REFERENCE, "cloud.conf",
        "Terminates TLS with this certificate. TCP ports only. Empty turns TLS off.";
    TLS_SECRET = "tls-secret", Port, "up to 50 names of Secrets, separated by commas", "none",
        "Terminates TLS with [these Secrets](services.md#tls-secrets). TCP ports only. Empty cancels it for a port.";
    SNI_CERTIFICATES = "sni-container-refs", Port, "such references, separated by commas or spaces", "left alone",
        "More certificates, chosen by SNI.";
    TLS_VERSIONS = "tls-versions", Port, "`TLSv1`, `TLSv1.1`, `TLSv1.2` or `TLSv1.3`, separated by commas",
        "left alone", "The versions that clients may use.";
    TLS_CIPHERS = "tls-ciphers", Port, "OpenSSL cipher names separated by colons", "left alone",
        "The ciphers that clients may use.";
    BACKEND_TLS = "backend-tls", Port, BOOLEAN, "left alone",
        "Encrypts again towards the members, on ports that terminate TLS.";
    BACKEND_CA = "backend-ca-container-ref", Port, REFERENCE, "left alone",
        "The CA that verifies the members' certificates. Without it, `backend-tls` verifies nothing.";
    CONNECTION_LIMIT = "connection-limit", Port, "a whole number, or -1 for no limit", "-1", "Connections per listener.";
    LISTENER_TAGS = "listener-tags", Port, TAGS, "none", "The same as `load-balancer-tags`, for the listeners.";
    POOL_TAGS = "pool-tags", Port, TAGS, "none", "The same as `load-balancer-tags`, for the pools.";
    TIMEOUT_CLIENT_DATA = "timeout-client-data", Port, MILLISECONDS, "50000", "How long a client may be silent.";
    TIMEOUT_MEMBER_CONNECT = "timeout-member-connect", Port, MILLISECONDS, "5000", "How long a member may take to accept.";
    TIMEOUT_MEMBER_DATA = "timeout-member-data", Port, MILLISECONDS, "50000", "How long a member may be silent.";
    TIMEOUT_TCP_INSPECT = "timeout-tcp-inspect", Port, MILLISECONDS, "0", "How long to wait for content to inspect.";
    MONITOR = [keys::MONITOR], Port, BOOLEAN, "cloud.conf `create-monitor`",
        "Probes the members. If neither is set, [these rules](services.md#health-monitors) decide.";
    MONITOR_DELAY = "health-monitor-delay", Port, SECONDS, "cloud.conf (5)", "Time between probes.";
    MONITOR_TIMEOUT = "health-monitor-timeout", Port, SECONDS, "cloud.conf (3)", "How long a probe may take.";
    MONITOR_RETRIES = "health-monitor-max-retries", Port, RETRIES, "cloud.conf (1)", "Successes until a member is up.";
    MONITOR_RETRIES_DOWN = "health-monitor-max-retries-down", Port, RETRIES, "cloud.conf (3)",
        "Failures until a member is down.";
    MONITOR_PATH = "health-monitor-path", Port, "a URL path that starts with `/`", "none",
        "Probes the application itself with an HTTP `GET`. TCP ports only.";
    MONITOR_CODES = "health-monitor-expected-codes", Port, "`200`, `200,202` or `200-204`", "`200`",
        "The answers that count as healthy.";
    ADDRESS = "load-balancer-address", Written, "an IP address", "", "The floating IP, or else the VIP.";
    PROVISIONING = "provisioning", Written, ID, "",
        "Marks `load-balancer-id` as written by the controller, until the Service has an address.";
    INHERITED = [keys::INHERITED], Written, "a JSON object", "",
        "Edits that the Go controller \
         [never applied](../explanation/ownership.md#edits-that-the-go-controller-never-applied).";
    REPLACEMENTS = "replacements", Written, "`<count>,<id>,<time>`", "",
        "How often a load balancer in `ERROR` was replaced, with the id and time of the last one.";
    STORED_CERTIFICATES = "stored-certificates", Written, "`true`", "",
        "Barbican may hold copies of the Service's TLS Secrets, which have to be deleted with it.";
}

impl Annotation {
    /// A mistake in one of these could expose what was meant to be closed.
    pub fn is_restriction(&self) -> bool {
        [&INTERNAL, &SOURCE_RANGES].contains(&self) || self.is_tls()
    }

    /// A mistake in one of these could release an address that was meant to stay.
    pub fn keeps_address(&self) -> bool {
        [&KEEP_FLOATING_IP, &DELETION_PROTECTION].contains(&self)
    }

    pub fn is_tls(&self) -> bool {
        [&CERTIFICATE, &TLS_SECRET, &SNI_CERTIFICATES, &TLS_VERSIONS, &TLS_CIPHERS, &BACKEND_TLS, &BACKEND_CA]
            .contains(&self)
    }
}
