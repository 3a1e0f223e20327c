//! Lines of cloud.conf that are ignored, and were probably meant to keep load balancers from being public.
//!
//! An unknown key cannot be an error, as the Go controller starts with it. But where it was meant as a restriction,
//! going on without it would expose what its writer wanted hidden.

use strsim::damerau_levenshtein;

use super::gcfg::{Entry, Value};
use super::keys::Section;
use super::problems::Place;
use super::values::parse_boolean;
use crate::model::cloud_name::CloudName;

const INTERNAL: &str = "internal-lb";
const CERTIFICATE: &str = "default-tls-container-ref";
const SECURITY_GROUPS: &str = "manage-security-groups";
const ENABLED: &str = "enabled";

/// The keys for floating IPs count because, without them, any external network may be taken: the internet, say, where
/// the office's was meant.
const RESTRICTIONS: [&str; 8] = [
    INTERNAL,
    CERTIFICATE,
    SECURITY_GROUPS,
    ENABLED,
    "floating-network-id",
    "floating-subnet-id",
    "floating-subnet",
    "floating-subnet-tags",
];

/// No typo of a known key is longer, and comparing takes time.
const LONGEST_KEY: usize = 100;
/// In letters added, dropped, changed or swapped.
const MOST_TYPOS: usize = 2;

/// Collects the lines of cloud.conf and of the Secret, as either may give the right key.
#[derive(Clone, Debug, Default)]
pub(super) struct NearMisses {
    ignored_lines: Vec<IgnoredLine>,
    /// Those that are written correctly somewhere.
    given: Vec<Restriction>,
    certificate_line: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
struct Restriction {
    section: Section,
    key: &'static str,
}

#[derive(Clone, Debug)]
struct IgnoredLine {
    /// With the section and the key as they were written.
    place: Place,
    meant: Restriction,
    why: String,
}

impl NearMisses {
    pub fn note_read(&mut self, line: &Place, section: &Section, key: &'static str) {
        if key == CERTIFICATE {
            self.certificate_line = Some(line.clone());
        }
        if RESTRICTIONS.contains(&key) {
            self.given.push(Restriction { section: section.clone(), key });
        }
    }

    /// Call between the unnamed sections and those of a named cloud, which inherits no id. Without a certificate of its
    /// own, it would serve in the clear what the default cloud encrypts.
    pub fn begin_named_cloud(&mut self, cloud: &CloudName, default_has_a_certificate: bool) {
        let given = std::mem::take(&mut self.given);
        self.ignored_lines.retain(|line| !given.contains(&line.meant));
        if default_has_a_certificate && let Some(place) = self.certificate_line.take() {
            let header = cloud.header("LoadBalancer");
            let why = format!("not inherited; set it in {header} too, to nothing if that cloud is to have no TLS");
            let meant = Restriction { section: Section::LoadBalancer, key: CERTIFICATE };
            self.ignored_lines.push(IgnoredLine { place, meant, why });
        }
    }

    /// `header` is the section's name as written, and `read_as` is the section that it was taken for, if any.
    pub fn note_ignored(&mut self, line: &Place, header: &str, read_as: Option<&Section>, entry: &Entry) {
        let Some(key) = restriction_meant(header, &entry.key) else { return };
        if !restricts(key, &entry.value) {
            return;
        }
        let section = match read_as {
            Some(class @ Section::Class(_)) if class.keys().contains(&key) => class.clone(),
            _ => Section::LoadBalancer,
        };
        let place = line.at_key(format!("[{header}] {}", entry.key));
        let why = format!("ignored, but probably meant as {key} in [{}]", section.name());
        self.ignored_lines.push(IgnoredLine { place, meant: Restriction { section, key }, why });
    }

    /// The first one whose restriction is not also given correctly.
    pub fn first(&self) -> Option<String> {
        let line = self.ignored_lines.iter().find(|line| !self.given.contains(&line.meant))?;
        Some(line.place.problem(&line.why).to_string())
    }
}

fn restriction_meant(header: &str, written_key: &str) -> Option<&'static str> {
    if written_key.len() > LONGEST_KEY {
        return None;
    }
    let letters = letters_of(written_key);
    // All keys compete, so that a typo of a harmless one is not taken for a restriction.
    let known_keys = Section::ALL.into_iter().flat_map(|section| section.keys());
    let (typos, nearest) = known_keys.map(|key| (damerau_levenshtein(&letters, &letters_of(key)), key)).min()?;
    let meant = if typos <= MOST_TYPOS { nearest } else { paraphrased(&letters)? };
    if !RESTRICTIONS.contains(&meant) {
        return None;
    }
    // Any section might have a key of this name.
    if meant == ENABLED && !is_about_load_balancers(header) {
        return None;
    }
    Some(meant)
}

/// For a key that has the telling words of a restriction, such as `internal` or `tls-container`.
fn paraphrased(letters: &str) -> Option<&'static str> {
    let has = |word: &str| letters.contains(word);
    let is_about_something_else = ["net", "endpoint", "url", "ip"].into_iter().any(has);
    let says_internal = has("internal") || damerau_levenshtein(letters, "internal") <= 1;
    if says_internal && !is_about_something_else {
        Some(INTERNAL)
    } else if has("tlscontainer") || has("containerref") || has("defaulttls") {
        Some(CERTIFICATE)
    } else if has("manage") && has("sec") && has("group") {
        Some(SECURITY_GROUPS)
    } else if has("floating") && has("subnet") {
        Some("floating-subnet-id")
    } else if has("floating") && has("net") {
        Some("floating-network-id")
    } else {
        None
    }
}

/// In lower case, and without hyphens or other punctuation.
fn letters_of(name: &str) -> String {
    name.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

fn is_about_load_balancers(header: &str) -> bool {
    Section::nearest_name(header).is_some_and(|name| name.starts_with(Section::LoadBalancer.name()))
}

/// False only where the value plainly restricts nothing.
fn restricts(key: &str, value: &Value) -> bool {
    match value {
        Value::Bare => key == INTERNAL || key == SECURITY_GROUPS,
        Value::Text(text) if text.is_empty() => false,
        Value::Text(text) if key == ENABLED => parse_boolean(text) != Some(true),
        Value::Text(text) => parse_boolean(text) != Some(false),
        Value::Broken(_) => true,
    }
}
