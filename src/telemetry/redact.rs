//! Takes passwords out of text that libraries and other programs wrote.

/// Masks the user and the password of each URL, with or without a scheme, and however malformed.
pub fn url_credentials(text: &str) -> String {
    text.split_inclusive(char::is_whitespace).map(in_word).collect()
}

fn in_word(word: &str) -> String {
    // A password may hold any character, so it reaches to the last @.
    let Some((before, host)) = word.rsplit_once('@') else { return word.to_owned() };
    let Some((first, rest)) = before.split_once(':') else { return word.to_owned() };
    if rest.starts_with("//") { format!("{first}://***@{host}") } else { format!("***@{host}") }
}

/// The password in a proxy's URL, as it is written there.
pub fn password_in(url: &str) -> Option<&str> {
    let (before, _) = url.rsplit_once('@')?;
    let (first, rest) = before.split_once(':')?;
    let credentials = rest.strip_prefix("//").filter(|_| !first.is_empty()).unwrap_or(before);
    credentials.split_once(':').map(|(_, password)| password)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked_and_other_text_is_kept() {
        for (text, expected) in [
            ("via http://ann:hunter2@proxy:3128/ failed", "via http://***@proxy:3128/ failed"),
            ("ann:hunter2@proxy:3128", "***@proxy:3128"),
            ("socks5://ann:hun/t@er#2@proxy", "socks5://***@proxy"),
            ("http:/ann:hunter2@proxy", "***@proxy"),
            ("HTTPS_PROXY=\"http://token@proxy\"\nnext", "HTTPS_PROXY=\"http://***@proxy\"\nnext"),
            ("user ann@example.org at https://keystone:5000", "user ann@example.org at https://keystone:5000"),
        ] {
            assert_eq!(url_credentials(text), expected);
        }
    }

    #[test]
    fn the_password_is_found_with_or_without_a_scheme() {
        for (url, expected) in [
            ("http://ann:hun:t@er2@proxy:3128", Some("hun:t@er2")),
            ("ann:hunter2@proxy", Some("hunter2")),
            ("http://ann@proxy:3128", None),
            ("http://proxy:3128", None),
        ] {
            assert_eq!(password_in(url), expected, "{url}");
        }
    }
}
