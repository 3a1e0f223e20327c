//! The labels that describe a Node's server.

use std::collections::BTreeMap;

/// It is written and never read, as a kubelet can set it to anything.
pub const CLOUD: &str = "topology.openstack.org/cloud";
pub const HOST_ID: &str = "topology.openstack.org/host-id";

const LONGEST_VALUE: usize = 63;
/// Nova's host id is a SHA-224 in hexadecimal.
const HOST_ID_DIGITS: usize = 56;

/// Each label is set under two keys.
struct Keys {
    stable: &'static str,
    beta: &'static str,
}

const INSTANCE_TYPE: Keys =
    Keys { stable: "node.kubernetes.io/instance-type", beta: "beta.kubernetes.io/instance-type" };
const ZONE: Keys = Keys { stable: "topology.kubernetes.io/zone", beta: "failure-domain.beta.kubernetes.io/zone" };
const REGION: Keys = Keys { stable: "topology.kubernetes.io/region", beta: "failure-domain.beta.kubernetes.io/region" };

pub type Labels = BTreeMap<&'static str, String>;

/// A label whose value is unknown is left out.
pub fn initial(flavor_name: &str, flavor_id: &str, zone: &str, region: &str) -> Labels {
    let values =
        [(INSTANCE_TYPE, instance_type(flavor_name, flavor_id)), (ZONE, sanitised(zone)), (REGION, sanitised(region))];
    let mut labels = Labels::new();
    for (keys, value) in values {
        if !value.is_empty() {
            labels.insert(keys.stable, value.clone());
            labels.insert(keys.beta, value);
        }
    }
    labels
}

/// A flavor's name is never sanitised, as that could make two flavors look alike: its id stands in for it.
fn instance_type(flavor_name: &str, flavor_id: &str) -> String {
    for text in [flavor_name, flavor_id] {
        if !text.is_empty() && sanitised(text) == text {
            return text.to_owned();
        }
    }
    String::new()
}

/// A Node gets the label when it is initialised, and the label then follows the server from host to host. An older Node
/// does not gain it, as that would change where pods may run. A value that is not Nova's is somebody's choice, and stays.
pub fn host_id(present: &BTreeMap<String, String>, host_id: &str, is_being_initialised: bool) -> Labels {
    let is_from_nova =
        |value: &str| value.len() == HOST_ID_DIGITS && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_ours_to_set = match present.get(HOST_ID) {
        Some(value) => value.is_empty() || is_from_nova(value),
        None => is_being_initialised,
    };
    let value = sanitised(host_id);
    if is_ours_to_set && !value.is_empty() { Labels::from([(HOST_ID, value)]) } else { Labels::new() }
}

/// On an initialised Node, each stable label follows its beta one.
pub fn stable_from_beta(present: &BTreeMap<String, String>) -> Labels {
    let mut labels = Labels::new();
    for keys in [INSTANCE_TYPE, ZONE, REGION] {
        if let Some(value) = present.get(keys.beta) {
            labels.insert(keys.stable, value.clone());
        }
    }
    labels
}

/// A valid label value: each run of other characters becomes a hyphen, and the ends are letters or digits.
fn sanitised(text: &str) -> String {
    const PUNCTUATION: [char; 3] = ['-', '_', '.'];
    let is_invalid = |character: char| !character.is_ascii_alphanumeric() && !PUNCTUATION.contains(&character);
    let words: Vec<&str> = text.split(is_invalid).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    let cut: String = joined.trim_start_matches(PUNCTUATION).chars().take(LONGEST_VALUE).collect();
    cut.trim_end_matches(PUNCTUATION).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_a_valid_label_value() {
        let cut_at_a_hyphen = format!("{} b", "a".repeat(62));
        for (text, expected) in [
            ("Zone A (eu)", "Zone-A-eu"),
            ("nova", "nova"),
            ("a - b", "a---b"),
            ("_Zürich.", "Z-rich"),
            ("区", ""),
            (&cut_at_a_hyphen, &cut_at_a_hyphen[..62]),
        ] {
            assert_eq!(sanitised(text), expected);
        }
    }

    #[test]
    fn the_host_id_is_set_on_a_new_node_and_then_follows_the_server() {
        let (old, new) = (&*"a".repeat(HOST_ID_DIGITS), &*"b".repeat(HOST_ID_DIGITS));
        for (case, present, novas, is_new, expected) in [
            ("a new Node", None, new, true, Some(new)),
            ("a cloud that does not say", None, "", true, None),
            ("a Node from before the label", None, new, false, None),
            ("one that asks for it", Some(""), new, false, Some(new)),
            ("a migration", Some(old), new, false, Some(new)),
            ("a shelved server", Some(old), "", false, None),
            ("somebody's own value", Some("rack-7"), new, true, None),
        ] {
            let present = present.map(|value| (HOST_ID.to_owned(), value.to_owned())).into_iter().collect();
            assert_eq!(host_id(&present, novas, is_new).get(HOST_ID).map(String::as_str), expected, "{case}");
        }
    }

    #[test]
    fn the_flavor_id_stands_in_for_a_name_that_is_unknown_or_no_label_value() {
        for (name, id, expected) in
            [("m1.small", "2", Some("m1.small")), ("2 CPU", "2", Some("2")), ("", "2", Some("2")), ("", "a b", None)]
        {
            let labels = initial(name, id, "", "");
            for key in [INSTANCE_TYPE.stable, INSTANCE_TYPE.beta] {
                assert_eq!(labels.get(key).map(String::as_str), expected);
            }
            assert!(!labels.contains_key(ZONE.stable) && !labels.contains_key(REGION.beta));
        }
    }
}
