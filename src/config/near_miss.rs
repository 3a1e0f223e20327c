//! Lines of cloud.conf that are ignored, and were probably meant to keep load balancers from being public.
//!
//! An unknown key cannot be an error, as the Go controller starts with it. But where it was meant as a restriction,
//! going on without it would expose what its writer wanted hidden.

use strsim::damerau_levenshtein;

use super::gcfg::Value;
use super::keys::{self, Section};
use super::problems::Place;
use super::values::parse_flag;

const INTERNAL: &str = "internal-lb";
const CERTIFICATE: &str = "default-tls-container-ref";
const SECURITY_GROUPS: &str = "manage-security-groups";
const ENABLED: &str = "enabled";

/// Without the keys for floating IPs, any external network may be taken, such as the internet for the office's.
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

/// Collects the lines of cloud.conf and of the Secret, as either may give the right key.
#[derive(Clone, Debug, Default)]
pub(super) struct NearMisses {
    suspects: Vec<Suspect>,
    given: Vec<(Section, &'static str)>,
}

#[derive(Clone, Debug)]
struct Suspect {
    /// With the section and the key as they were written.
    place: Place,
    meant: (Section, &'static str),
}

impl NearMisses {
    pub fn note_read(&mut self, section: &Section, key: &'static str) {
        if RESTRICTIONS.contains(&key) {
            self.given.push((section.clone(), key));
        }
    }

    /// `header` is the section's name as written, and `section` is what it was read as, if anything.
    pub fn note_ignored(&mut self, line: &Place, header: &str, section: Option<&Section>, key: &str, value: &Value) {
        let Some(restriction) = restriction_meant(header, key).filter(|meant| restricts(meant, value)) else { return };
        let home = match section {
            Some(class @ Section::Class(_)) if class.keys().contains(&restriction) => class.clone(),
            _ => Section::LoadBalancer,
        };
        self.suspects.push(Suspect { place: line.at_key(format!("[{header}] {key}")), meant: (home, restriction) });
    }

    /// The first one whose restriction is not also given rightly.
    pub fn first(&self) -> Option<String> {
        let suspect = self.suspects.iter().find(|suspect| !self.given.contains(&suspect.meant))?;
        let (section, key) = &suspect.meant;
        let message = format!("ignored, but probably meant as {key} in [{}]", section.name());
        Some(suspect.place.problem(message).to_string())
    }
}

fn restriction_meant(header: &str, written: &str) -> Option<&'static str> {
    if written.len() > LONGEST_KEY {
        return None;
    }
    let letters = letters_of(written);
    // All keys compete, so that a typo of a harmless one is not taken for a restriction.
    let known = Section::ALL.into_iter().flat_map(|section| section.keys());
    let (distance, nearest) = known.map(|key| (damerau_levenshtein(&letters, &letters_of(key)), key)).min()?;
    let meant = if distance <= 2 { nearest } else { paraphrased(&letters)? };
    // Any section might have a key of this name.
    if meant == ENABLED && !is_about_load_balancers(header) {
        return None;
    }
    RESTRICTIONS.contains(&meant).then_some(meant)
}

/// For a key that has the telling words of a restriction, such as `internal` or `tls-container`.
fn paraphrased(letters: &str) -> Option<&'static str> {
    let has = |word: &str| letters.contains(word);
    let is_about_something_else = ["net", "endpoint", "url", "ip"].into_iter().any(has);
    if (has("internal") || damerau_levenshtein(letters, "internal") <= 1) && !is_about_something_else {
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

fn letters_of(name: &str) -> String {
    name.to_lowercase().chars().filter(|character| character.is_alphanumeric()).collect()
}

fn is_about_load_balancers(header: &str) -> bool {
    let nearest = keys::nearest(header, Section::ALL.iter().map(Section::name).collect());
    nearest.is_some_and(|name| name.starts_with(Section::LoadBalancer.name()))
}

/// False only where the value plainly restricts nothing.
fn restricts(key: &str, value: &Value) -> bool {
    match value {
        Value::Bare => key == INTERNAL || key == SECURITY_GROUPS,
        Value::Text(text) if text.is_empty() => false,
        Value::Text(text) if key == ENABLED => parse_flag(text) != Some(true),
        Value::Text(text) => parse_flag(text) != Some(false),
        Value::Broken(_) => true,
    }
}
