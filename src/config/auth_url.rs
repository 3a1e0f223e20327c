//! `auth-url`, in any of the forms that people write, as the root of Keystone's v3 API.
//!
//! Keystone's version document is not consulted, as the link in it often names an inner host.

use reqwest::Url;

use super::global::{Global, Setting};
use super::problems::Problems;

const EXAMPLE: &str = "such as https://keystone.example:5000/v3";

/// `None` after an error.
pub(super) fn read(global: &Global, problems: &mut Problems) -> Option<Url> {
    let Some(setting) = global.get("auth-url") else {
        let place = global.place_for("auth-url");
        problems.error(&place, format!("missing; set it to Keystone's URL, {EXAMPLE}"));
        return None;
    };
    let Some(mut url) = parse_http_url(setting.text()) else {
        problems.error(&setting.place, format!("expected a URL {EXAMPLE}"));
        return None;
    };
    if holds_credentials(setting, &url) {
        problems.error(&setting.place, "the URL must not hold a user or a password");
        return None;
    }

    let path = url.path().trim_end_matches('/').trim_end_matches("/auth/tokens");
    let (parent, last_segment) = path.rsplit_once('/').unwrap_or_default();
    if last_segment == "v2.0" {
        problems.warn(&setting.place, "Keystone v2.0 is not supported; using /v3 on the same server");
    }
    let ends_in_version = matches!(last_segment, "v2.0" | "v3") || last_segment.starts_with("v3.");
    let unversioned_path = if ends_in_version { parent } else { path };
    url.set_path(&format!("{unversioned_path}/v3"));
    url.set_query(None);
    url.set_fragment(None);
    Some(url)
}

fn parse_http_url(text: &str) -> Option<Url> {
    // The parser would accept a space, and what follows one may be the next key with its secret.
    if text.trim().contains(char::is_whitespace) {
        return None;
    }
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// Judged by the text: after a / or a # in a password, the parser takes the user for the host.
fn holds_credentials(setting: &Setting, url: &Url) -> bool {
    let first_word_cut_off = setting.cut_off_text().split(' ').next().unwrap_or_default();
    let is_cut_in_password = url.path() == "/" && first_word_cut_off.contains('@');
    setting.text().contains('@') || is_cut_in_password
}
