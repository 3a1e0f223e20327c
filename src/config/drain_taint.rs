//! The value of `drain-taint`, in the form that `kubectl taint` takes: `KEY[=VALUE][:EFFECT]`.

const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// A value or an effect that is left out matches any.
#[derive(Clone, Debug, PartialEq)]
pub struct DrainTaint {
    key: String,
    value: Option<String>,
    effect: Option<String>,
}

impl DrainTaint {
    pub fn parse(text: &str) -> Option<Self> {
        let (key_and_value, effect) = split(text, ':');
        let (key, value) = split(key_and_value, '=');
        let is_key = !key.is_empty() && key.split('/').count() <= 2 && key.split('/').all(is_name);
        let is_value = value.is_none_or(|value| value.is_empty() || is_name(value));
        let is_effect = effect.is_none_or(|effect| EFFECTS.contains(&effect));
        if !(is_key && is_value && is_effect) {
            return None;
        }
        Some(Self { key: key.to_owned(), value: value.map(str::to_owned), effect: effect.map(str::to_owned) })
    }

    pub fn matches(&self, key: &str, value: &str, effect: &str) -> bool {
        self.key == key
            && self.value.as_deref().is_none_or(|wanted| wanted == value)
            && self.effect.as_deref().is_none_or(|wanted| wanted == effect)
    }
}

fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    match text.split_once(separator) {
        Some((first, second)) => (first, Some(second)),
        None => (text, None),
    }
}

fn is_name(text: &str) -> bool {
    let is_alphanumeric = |character: char| character.is_ascii_alphanumeric();
    text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|character| is_alphanumeric(character) || "-_.".contains(character))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_and_an_effect_narrow_the_match_and_anything_else_is_refused() {
        for (text, expected) in [
            ("example.com/retiring", Some(true)),
            ("example.com/retiring=soon", Some(true)),
            ("example.com/retiring:NoSchedule", Some(true)),
            ("example.com/retiring=soon:NoSchedule", Some(true)),
            ("example.com/retiring=later", Some(false)),
            ("example.com/retiring=", Some(false)),
            ("example.com/retiring:NoExecute", Some(false)),
            ("retiring", Some(false)),
            ("example.com/retiring:noschedule", None),
            ("example.com/retiring-", None),
            ("example.com/*", None),
            ("a/b/c", None),
            ("=soon", None),
        ] {
            let matches = DrainTaint::parse(text).map(|it| it.matches("example.com/retiring", "soon", "NoSchedule"));
            assert_eq!(matches, expected, "{text}");
        }
    }
}
