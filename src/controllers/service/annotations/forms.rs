//! The forms that annotations' values take. Each function gives `None` for any other text.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use ipnet::IpNet;

const LONGEST_DNS_LABEL: usize = 63;
const LONGEST_DNS_NAME: usize = 253;
const LONGEST_URL_PATH: usize = 2048;

pub fn boolean(text: &str) -> Option<bool> {
    text.parse().ok()
}

pub fn integer(range: RangeInclusive<i64>) -> impl Fn(&str) -> Option<i64> {
    move |text| text.parse().ok().filter(|number| range.contains(number))
}

pub fn one_of(choices: &'static [&'static str]) -> impl Fn(&str) -> Option<String> {
    move |text| if choices.contains(&text) { Some(text.to_owned()) } else { None }
}

/// The items of a list, which commas or spaces separate.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty())
}

/// Sorted, without repeats, and with at least one item.
pub fn list<T: Ord>(item: impl Fn(&str) -> Option<T>) -> impl Fn(&str) -> Option<Vec<T>> {
    move |text| {
        let mut items = words(text).map(&item).collect::<Option<Vec<T>>>()?;
        items.sort();
        items.dedup();
        if items.is_empty() { None } else { Some(items) }
    }
}

/// CIDRs, without their host bits. Blank text is no range at all, as for the API server.
pub fn ranges(text: &str) -> Option<Vec<IpNet>> {
    if text.trim().is_empty() {
        return Some(Vec::new());
    }
    let cidr = |word: &str| Some(word.parse::<IpNet>().ok()?.trunc());
    list(cidr)(text)
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= LONGEST_DNS_LABEL && is_in_the_form_of_a_label(text)
}

fn is_in_the_form_of_a_label(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    !text.is_empty() && text.chars().all(is_allowed) && !text.starts_with('-') && !text.ends_with('-')
}

/// Unlike in DNS, a part between dots may be of any length.
pub fn is_object_name(text: &str) -> bool {
    text.len() <= LONGEST_DNS_NAME && text.split('.').all(is_in_the_form_of_a_label)
}

pub fn dns_name(text: &str) -> Option<String> {
    let is_a_name = text.len() <= LONGEST_DNS_NAME && text.split('.').all(is_dns_label);
    let is_an_address = text.parse::<IpAddr>().is_ok();
    if is_a_name && !is_an_address { Some(text.to_owned()) } else { None }
}

/// Without the characters that would mean something in HAProxy's configuration.
pub fn url_path(text: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_ascii_graphic() && !"\"'\\#".contains(c);
    let is_a_path = text.starts_with('/') && text.len() <= LONGEST_URL_PATH && text.chars().all(is_allowed);
    if is_a_path { Some(text.to_owned()) } else { None }
}

/// `200`, `200,202` or `200-204`.
pub fn status_codes(text: &str) -> Option<String> {
    let is_a_code = |code: &str| code.len() == 3 && code.chars().all(|c| c.is_ascii_digit());
    let compact = text.replace(' ', "");
    let is_valid = match compact.split_once('-') {
        Some((low, high)) => is_a_code(low) && is_a_code(high) && low <= high,
        None => compact.split(',').all(is_a_code),
    };
    if is_valid { Some(compact) } else { None }
}

pub fn ciphers(text: &str) -> Option<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-_:+!@=.".contains(c);
    if text.chars().all(is_allowed) { Some(text.to_owned()) } else { None }
}
