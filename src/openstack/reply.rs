//! Decoding a reply straight into the caller's type, so that the fields that we do not use are never built.

use std::fmt;
use std::marker::PhantomData;

use reqwest::Url;
use serde::de::{DeserializeOwned, Error as _, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::catalog::parse_version;

/// `reply[key]` and, for a list, `reply[key_links]`.
pub(super) struct Page<T> {
    pub content: T,
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Link {
    rel: String,
    href: String,
}

impl<T: DeserializeOwned> Page<T> {
    pub fn decode(body: &[u8], key: &str) -> Result<Self, String> {
        let mut json = serde_json::Deserializer::from_slice(body);
        let page = json.deserialize_map(Envelope { key, content: PhantomData });
        page.and_then(|page| json.end().map(|()| page)).map_err(|error| format!("the reply cannot be read: {error}"))
    }

    /// Only the marker is taken from the link: its host may be an inner one, and Octavia's drops our filters.
    pub fn next_marker(&self) -> Result<Option<String>, &'static str> {
        let Some(next) = self.links.iter().find(|link| link.rel == "next") else { return Ok(None) };
        let query = next.href.split_once('?').map_or("", |(_, query)| query);
        let marker = Url::parse(&format!("link:?{query}")).ok().and_then(|link| {
            link.query_pairs().filter(|(name, _)| name == "marker").last().map(|(_, marker)| marker.into_owned())
        });
        marker.map(Some).ok_or("the link to the next page has no marker")
    }
}

struct Envelope<'a, T> {
    key: &'a str,
    content: PhantomData<T>,
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Envelope<'_, T> {
    type Value = Page<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object with {:?}", self.key)
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Page<T>, M::Error> {
        let (mut content, mut links) = (None, None);
        while let Some(name) = map.next_key::<String>()? {
            match name.strip_prefix(self.key) {
                Some("") => content = Some(map.next_value()?),
                Some("_links") => links = map.next_value()?,
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        let content = content.ok_or_else(|| M::Error::custom(format!("it has no {:?}", self.key)))?;
        Ok(Page { content, links: links.unwrap_or_default() })
    }
}

/// The ids in a version document, and Nova's highest microversion, in ascending order.
pub(super) fn versions(document: &Value) -> Vec<(u32, u32)> {
    // Keystone and older Barbicans wrap the list.
    let listed = document.get("values").unwrap_or(document).as_array().into_iter().flatten();
    let mut versions: Vec<_> = listed
        .flat_map(|entry| [&entry["id"], &entry["version"]])
        .filter_map(|id| parse_version(id.as_str()?.trim_start_matches('v')))
        .collect();
    versions.sort_unstable();
    versions.dedup();
    versions
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_reply_without_the_list_is_not_an_empty_list() {
        for body in ["", "{}", "[]", r#"{"ports":null}"#, r#"{"ports":[1"#, r#"{"ports":[]}<html>"#, "<html>"] {
            assert!(Page::<Vec<u8>>::decode(body.as_bytes(), "ports").is_err(), "{body}");
        }
    }

    #[test]
    fn versions_are_read_in_each_services_shape_and_sorted_as_numbers() {
        assert_eq!(versions(&json!([{"id": "v2.10"}, {"id": "v2.9"}, {"id": 7}])), [(2, 9), (2, 10)]);
        assert_eq!(versions(&json!({"values": [{"id": "v1"}]})), [(1, 0)]);
        let nova = json!([{"id": "v2.0", "version": ""}, {"id": "v2.1", "version": "2.96"}]);
        assert_eq!(versions(&nova), [(2, 0), (2, 1), (2, 96)]);
    }
}
