//! The Go controller's flags that are safe to ignore. Their values are still checked, as Go checks them.

use clap::builder::ValueParser;
use clap::{Arg, ArgAction};

use super::values;

/// What a flag's value must look like.
#[derive(Clone, Copy)]
enum Kind {
    Boolean,
    Duration,
    Gates,
    Integer,
    Text,
}

impl Kind {
    fn parser(self) -> ValueParser {
        match self {
            Self::Boolean => values::boolean.into(),
            Self::Duration => values::duration.into(),
            Self::Gates => values::feature_gates.into(),
            Self::Integer => values::integer.into(),
            Self::Text => ValueParser::string(),
        }
    }
}

struct Group {
    /// Why these flags have no effect.
    reason: &'static str,
    flags: &'static [(&'static str, Kind)],
}

const IGNORED: &[Group] = &[
    Group {
        reason: "No effect in the Go controller either",
        flags: &[
            ("allocate-node-cidrs", Kind::Boolean),
            ("allow-untagged-cloud", Kind::Boolean),
            ("cidr-allocator-type", Kind::Text),
            ("external-cloud-volume-plugin", Kind::Text),
            ("node-sync-period", Kind::Duration),
        ],
    },
    Group {
        reason: "There are no webhooks",
        flags: &[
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
    },
    Group {
        reason: "Tunes Go's runtime or libraries",
        flags: &[
            ("contention-profiling", Kind::Boolean),
            ("controller-start-interval", Kind::Duration),
            ("kube-api-content-type", Kind::Text),
            ("min-resync-period", Kind::Duration),
            ("profiling", Kind::Boolean),
        ],
    },
    Group {
        reason: "Routes always follow changes to Nodes, and no other gate changes a controller",
        flags: &[("feature-gates", Kind::Gates)],
    },
    Group {
        reason: "The endpoint speaks HTTP/1.1 and always sets SO_REUSEADDR",
        flags: &[
            ("disable-http2-serving", Kind::Boolean),
            ("http2-max-streams-per-connection", Kind::Integer),
            ("permit-address-sharing", Kind::Boolean),
        ],
    },
    Group {
        reason: "Logs go to stderr, unbuffered, at one verbosity",
        flags: &[
            ("log-flush-frequency", Kind::Duration),
            ("log-text-info-buffer-size", Kind::Text),
            ("log-text-split-stream", Kind::Boolean),
            ("vmodule", Kind::Text),
        ],
    },
    Group {
        reason: "Reviews are remembered for 10 s",
        flags: &[
            ("authentication-token-webhook-cache-ttl", Kind::Duration),
            ("authorization-webhook-cache-authorized-ttl", Kind::Duration),
            ("authorization-webhook-cache-unauthorized-ttl", Kind::Duration),
        ],
    },
    Group {
        reason: "A front proxy's headers are never trusted",
        flags: &[
            ("requestheader-allowed-names", Kind::Text),
            ("requestheader-client-ca-file", Kind::Text),
            ("requestheader-extra-headers-prefix", Kind::Text),
            ("requestheader-group-headers", Kind::Text),
            ("requestheader-uid-headers", Kind::Text),
            ("requestheader-username-headers", Kind::Text),
        ],
    },
    Group {
        reason: "A failed lookup of the client CA is always retried",
        flags: &[("authentication-tolerate-lookup-failure", Kind::Boolean)],
    },
    Group {
        reason: "Read only with --enable-leader-migration, which is refused",
        flags: &[("leader-migration-config", Kind::Text)],
    },
];

pub fn flags() -> Vec<Arg> {
    let mut flags = Vec::new();
    for group in IGNORED {
        for (name, kind) in group.flags {
            let flag = Arg::new(name).long(name).action(ArgAction::Set).value_parser(kind.parser());
            flags.push(flag.help(group.reason).help_heading("Ignored").hide(true));
        }
    }
    flags
}
