//! The annotation in which the kubelet passes on its `--node-ip`.

use std::collections::BTreeSet;
use std::net::{IpAddr, Ipv4Addr};

use crate::kubernetes::node::{NodeInfo, PROVIDED_IP};
use crate::model::words::short_list;

#[derive(Debug, thiserror::Error)]
pub enum InvalidNodeIp {
    #[error(
        "annotation {PROVIDED_IP} is {text:?}, but must be one IP address, or an IPv4 and an IPv6 address joined by a \
         comma; correct the kubelet's --node-ip"
    )]
    Malformed { text: String },
    #[error(
        "the kubelet's --node-ip {ip} is not among the server's addresses [{}]; correct it, or the [Networking] \
         section of cloud.conf",
        short_list(.server_ips)
    )]
    NotOnServer { ip: IpAddr, server_ips: BTreeSet<IpAddr> },
    #[error("the kubelet's --node-ip {ip} is the server's, but {why}")]
    Hidden { ip: IpAddr, why: String },
}

/// Empty if the Node has no such annotation.
pub fn provided(node: &NodeInfo) -> Result<Vec<IpAddr>, InvalidNodeIp> {
    let Some(text) = node.annotations.get(PROVIDED_IP) else { return Ok(Vec::new()) };
    parse(text).ok_or_else(|| InvalidNodeIp::Malformed { text: text.clone() })
}

fn parse(text: &str) -> Option<Vec<IpAddr>> {
    let ips: Vec<IpAddr> = text.split(',').map(parse_ip).collect::<Option<_>>()?;
    match ips[..] {
        [_] => Some(ips),
        [first, second] if is_dual_stack_pair(first, second) => Some(ips),
        _ => None,
    }
}

fn is_dual_stack_pair(first: IpAddr, second: IpAddr) -> bool {
    first.is_ipv4() != second.is_ipv4() && !first.is_unspecified() && !second.is_unspecified()
}

/// Kubernetes reads an octet with leading zeros as decimal, where Rust refuses it.
fn parse_ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        let ip: IpAddr = text.parse().ok()?;
        return Some(ip.to_canonical());
    }
    let octets: Vec<u8> = text.split('.').map(parse_octet).collect::<Option<_>>()?;
    let octets: [u8; 4] = octets.try_into().ok()?;
    Some(Ipv4Addr::from(octets).into())
}

fn parse_octet(digits: &str) -> Option<u8> {
    // `parse` alone would accept a plus sign.
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn normalised(text: &str) -> Option<String> {
        parse(text).map(|ips| ips.iter().map(IpAddr::to_string).collect::<Vec<_>>().join(","))
    }

    #[test]
    fn one_address_or_one_of_each_family_is_read() {
        for (text, expected) in [
            ("10.0.0.5", "10.0.0.5"),
            ("010.000.0.05", "10.0.0.5"),
            ("2001:DB8:0::5,10.0.0.5", "2001:db8::5,10.0.0.5"),
            ("::ffff:10.0.0.5", "10.0.0.5"),
            ("0.0.0.0", "0.0.0.0"),
        ] {
            assert_eq!(normalised(text).as_deref(), Some(expected));
        }
        let refused = "|,|10.0.0.5,|10.0.0.5, ::1|10.0.0.5,10.0.0.6|::1,::2|10.0.0.5,::1,::2|0.0.0.0,::1|10.0.0.5,::|\
            +10.0.0.5|10.0.5|10.0.0.256|10.0.0.5/32|fe80::1%eth0|10.0.0.5,::ffff:10.0.0.6";
        for text in refused.split('|') {
            assert_eq!(parse(text), None, "{text:?}");
        }
    }

    #[test]
    fn random_text_agrees_with_the_standard_parser_and_survives_a_round_trip() {
        let pieces =
            ["10.0.0.", "1", "0", "07", "256", ".", ",", ",", "::", "2001:db8::", "ffff:", " ", "+", "é", "\0"];
        let rounds = std::env::var("FUZZ_ROUNDS").map_or(30_000, |rounds| rounds.parse().unwrap());
        let mut random = fastrand::Rng::with_seed(33);
        let mut pairs = 0;
        for _ in 0..rounds {
            let text: String = (0..random.usize(..7)).map(|_| random.choice(pieces).unwrap()).collect();
            if let Ok(ip) = text.parse::<IpAddr>() {
                assert_eq!(parse(&text), Some(vec![ip.to_canonical()]), "{text:?}");
            }
            if let Some(normal) = normalised(&text) {
                assert!(!text.contains([' ', '+', 'é', '\0']), "{text:?}");
                assert_eq!(parse(&normal), parse(&text), "{text:?}");
                pairs += usize::from(normal.contains(','));
            }
        }
        assert!(pairs > 0, "the generator never made a valid pair");
    }
}
