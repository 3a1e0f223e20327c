//! A container's environment variables, and the references to them in its arguments.

use std::collections::HashMap;

use k8s_openapi::api::core::v1::{Container, EnvVar};
use regex::{Captures, Regex};

use super::volumes::{KeySource, Reader};

#[derive(Default)]
pub struct Variables(HashMap<String, String>);

impl Variables {
    /// Without those that come from a Secret or a ConfigMap.
    pub fn in_the_manifest(container: &Container) -> Self {
        let mut variables = Self::default();
        for variable in container.env.iter().flatten() {
            variables.add_literal(variable);
        }
        variables
    }

    /// One that cannot be read stays unset, so a reference to it shows in what the command says it found.
    pub async fn read(container: &Container, reader: &Reader<'_>) -> Self {
        let mut variables = Self::default();
        for source in container.env_from.iter().flatten() {
            let secret = source.secret_ref.as_ref().map(|secret| KeySource::Secret(&secret.name));
            let config_map = source.config_map_ref.as_ref().map(|map| KeySource::ConfigMap(&map.name));
            let Some(key_source) = secret.or(config_map) else { continue };
            for (key, bytes) in reader.keys(key_source).await.unwrap_or_default() {
                variables.add_bytes(format!("{}{key}", source.prefix.as_deref().unwrap_or_default()), &bytes);
            }
        }
        for variable in container.env.iter().flatten() {
            variables.add_literal(variable);
            if let Some((key_source, key)) = reference_of(variable)
                && let Some(bytes) = reader.keys(key_source).await.unwrap_or_default().get(key)
            {
                variables.add_bytes(variable.name.clone(), bytes);
            }
        }
        variables
    }

    pub fn get(&self, name: &str) -> Option<String> {
        self.0.get(name).cloned()
    }

    /// Replaces `$(NAME)` as the kubelet does: `$$` is one `$`, and an unknown name stays.
    pub fn expand(&self, text: &str) -> String {
        self.replace(text, r"\$\$|\$\(([^)]*)\)")
    }

    /// The same for `$NAME` and `${NAME}`.
    pub fn expand_as_a_shell(&self, text: &str) -> String {
        self.replace(text, r"\$\{(\w+)\}|\$(\w+)")
    }

    /// Whichever group of `pattern` matches is the name.
    fn replace(&self, text: &str, pattern: &str) -> String {
        if !text.contains('$') {
            return text.to_owned();
        }
        let Ok(references) = Regex::new(pattern) else { return text.to_owned() };
        let value = |found: &Captures| match found.iter().skip(1).flatten().next() {
            Some(name) => self.get(name.as_str()).unwrap_or_else(|| found[0].to_owned()),
            None => "$".to_owned(),
        };
        references.replace_all(text, value).into_owned()
    }

    fn add_literal(&mut self, variable: &EnvVar) {
        if variable.value_from.is_none() {
            let mut value = self.expand(variable.value.as_deref().unwrap_or_default());
            // Variables that each repeat the one before would otherwise grow without bound.
            value.truncate(value.floor_char_boundary(LONGEST_VALUE));
            self.0.insert(variable.name.clone(), value);
        }
    }

    fn add_bytes(&mut self, name: String, bytes: &[u8]) {
        self.0.insert(name, String::from_utf8_lossy(bytes).into_owned());
    }
}

/// In bytes. It is the longest path that Linux takes.
const LONGEST_VALUE: usize = 4096;

/// The object and the key that the variable's value comes from.
fn reference_of(variable: &EnvVar) -> Option<(KeySource<'_>, &str)> {
    let source = variable.value_from.as_ref()?;
    match (&source.secret_key_ref, &source.config_map_key_ref) {
        (Some(secret), _) => Some((KeySource::Secret(&secret.name), &secret.key)),
        (None, Some(map)) => Some((KeySource::ConfigMap(&map.name), &map.key)),
        (None, None) => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn references_are_expanded_as_the_kubelet_and_a_shell_expand_them() {
        let env =
            json!([{"name": "A", "value": "x"}, {"name": "B", "value": "$(A)/$(C)"}, {"name": "C", "value": "z"}]);
        let variables = Variables::in_the_manifest(&from_value(json!({"env": env})).unwrap());
        for (text, expected) in
            [("$(A)$(A)", "xx"), ("$(B)", "x/$(C)"), ("$$(A)", "$(A)"), ("$(D) $A $(", "$(D) $A $(")]
        {
            assert_eq!(variables.expand(text), expected);
        }
        assert_eq!(variables.expand_as_a_shell("$A/${C}d/$Cd"), "x/zd/$Cd");
    }
}
