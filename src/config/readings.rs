//! What a value was probably meant to be, where the Go controller reads something else.

const INVISIBLE: [char; 4] = ['\u{AD}', '\u{200B}', '\u{2060}', '\u{FEFF}'];
const NO_BREAK_SPACES: [char; 2] = ['\u{A0}', '\u{202F}'];

/// A secret without the slips of typing and pasting, if it has any. `cut_off` is a comment that touched it.
pub(super) fn secret_as_meant(read: &str, cut_off: &str) -> Option<String> {
    let whole = format!("{read}{}", before_spaced_comment(cut_off));
    let visible = whole.replace(INVISIBLE, "");
    let plain = visible.trim_matches(NO_BREAK_SPACES).replace(NO_BREAK_SPACES, " ");
    let unquoted = plain.strip_prefix(['\'', '‘', '“']).and_then(|rest| rest.strip_suffix(['\'', '’', '”']));
    let meant = unquoted.unwrap_or(&plain);
    (meant != read && !meant.is_empty()).then(|| meant.to_owned())
}

/// A `#` or `;` after a space does start a comment.
fn before_spaced_comment(text: &str) -> &str {
    let starts = [" #", " ;", "\t#", "\t;"].into_iter().filter_map(|start| text.find(start));
    text[..starts.min().unwrap_or(text.len())].trim_end()
}

/// The value without its invisible characters, if it has some and is an id or a URL, where none can be meant.
pub(super) fn identifier_as_meant(key: &str, read: &str) -> Option<String> {
    let is_identifier = key.ends_with("-id") || key.ends_with("-url") || key.ends_with("-ref");
    let visible = read.replace(INVISIBLE, "");
    (is_identifier && visible != read && !visible.is_empty()).then_some(visible)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_has_a_second_reading_only_after_a_slip() {
        for (read, cut_off, expected) in [
            ("tea", "", None),
            ("it's", "", None),
            ("''", "", None),
            ("tea", "#pot;2", Some("tea#pot;2")),
            ("tea", ";pot  # rotated in May", Some("tea;pot")),
            ("'tea", "#pot'", Some("tea#pot")),
            ("“tea”", "", Some("tea")),
            ("tea\u{A0}pot\u{200B}", "", Some("tea pot")),
        ] {
            assert_eq!(secret_as_meant(read, cut_off).as_deref(), expected, "{read}{cut_off}");
        }
    }

    #[test]
    fn invisible_characters_are_dropped_from_ids_but_not_from_names() {
        assert_eq!(identifier_as_meant("router-id", "a\u{200B}b").as_deref(), Some("ab"));
        assert_eq!(identifier_as_meant("router-id", "ab"), None);
        assert_eq!(identifier_as_meant("username", "a\u{200B}b"), None);
    }
}
