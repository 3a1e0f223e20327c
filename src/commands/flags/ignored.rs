//! The Go controller's flags that are safe to ignore. Their values are still checked, as Go checks them.

use clap::builder::ValueParser;
use clap::{Arg, ArgAction};

use super::values;

#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Duration,
    Gates,
    Integer,
    Text,
}

/// Under the reason that they have no effect.
const IGNORED: &[(&str, &[(&str, Kind)])] = &[
    (
        "No effect in the Go controller either",
        &[
            ("allocate-node-cidrs", Kind::Boolean),
            ("allow-untagged-cloud", Kind::Boolean),
            ("cidr-allocator-type", Kind::Text),
            ("external-cloud-volume-plugin", Kind::Text),
            ("node-sync-period", Kind::Duration),
        ],
    ),
    (
        "There are no webhooks",
        &[
            ("webhooks", Kind::Text),
            ("webhook-bind-address", Kind::Text),
            ("webhook-cert-dir", Kind::Text),
            ("webhook-disable-http2-serving", Kind::Boolean),
            ("webhook-secure-port", Kind::Integer),
            ("webhook-tls-cert-file", Kind::Text),
            ("webhook-tls-cipher-suites", Kind::Text),
            ("webhook-tls-curve-preferences", Kind::Text),
            ("webhook-tls-min-version", Kind::Text),
            ("webhook-tls-private-key-file", Kind::Text),
            ("webhook-tls-sni-cert-key", Kind::Text),
        ],
    ),
    (
        "Tuning of the Go runtime and its libraries",
        &[
            ("contention-profiling", Kind::Boolean),
            ("controller-start-interval", Kind::Duration),
            ("kube-api-content-type", Kind::Text),
            ("min-resync-period", Kind::Duration),
            ("profiling", Kind::Boolean),
        ],
    ),
    (
        "Routes always follow changes to Nodes, and no other gate changes a controller",
        &[("feature-gates", Kind::Gates)],
    ),
    (
        "The endpoint speaks HTTP/1.1 and always sets SO_REUSEADDR",
        &[
            ("disable-http2-serving", Kind::Boolean),
            ("http2-max-streams-per-connection", Kind::Integer),
            ("permit-address-sharing", Kind::Boolean),
        ],
    ),
    (
        "Logs go to stderr, unbuffered, at one verbosity",
        &[
            ("log-flush-frequency", Kind::Duration),
            ("log-text-info-buffer-size", Kind::Text),
            ("log-text-split-stream", Kind::Boolean),
            ("vmodule", Kind::Text),
        ],
    ),
    (
        "Reviews are remembered for 10 s",
        &[
            ("authentication-token-webhook-cache-ttl", Kind::Duration),
            ("authorization-webhook-cache-authorized-ttl", Kind::Duration),
            ("authorization-webhook-cache-unauthorized-ttl", Kind::Duration),
        ],
    ),
    (
        "A front proxy's headers are never trusted, which can only deny access",
        &[
            ("requestheader-allowed-names", Kind::Text),
            ("requestheader-client-ca-file", Kind::Text),
            ("requestheader-extra-headers-prefix", Kind::Text),
            ("requestheader-group-headers", Kind::Text),
            ("requestheader-uid-headers", Kind::Text),
            ("requestheader-username-headers", Kind::Text),
        ],
    ),
    (
        "A failed lookup of the client CA is always retried",
        &[("authentication-tolerate-lookup-failure", Kind::Boolean)],
    ),
    ("Read only with --enable-leader-migration, which is refused", &[("leader-migration-config", Kind::Text)]),
];

pub fn flags() -> impl Iterator<Item = Arg> {
    IGNORED.iter().flat_map(|(reason, flags)| {
        flags.iter().map(move |(name, kind)| {
            let parser: ValueParser = match kind {
                Kind::Boolean => values::boolean.into(),
                Kind::Duration => values::duration.into(),
                Kind::Gates => values::feature_gates.into(),
                Kind::Integer => values::integer.into(),
                Kind::Text => ValueParser::string(),
            };
            Arg::new(name)
                .long(name)
                .action(ArgAction::Set)
                .value_parser(parser)
                .help(reason)
                .help_heading("Ignored")
                .hide(true)
        })
    })
}
