//! Which of the running controller's flags a command takes over. Those that the operator gives win.

use std::ffi::OsString;

use super::command_line::definition;
use super::{syntax, values};

/// Only these, so that no pod's arguments can make a command delete, or use another cluster.
const INHERITED: [&str; 15] = [
    "cloud-name",
    "cluster-name",
    "cluster-cidr",
    "cluster-id",
    "take-over-until",
    "adopt-after",
    "adopt-until",
    "load-balancer-class-only",
    "configure-cloud-routes",
    "controllers",
    "openstack-api-qps",
    "openstack-api-concurrency",
    "leader-elect",
    "leader-elect-resource-name",
    "leader-elect-resource-namespace",
];

/// A controller's flags, each as `--name` or `--name=value`.
#[derive(Debug, Default)]
pub struct ControllerArguments(Vec<String>);

impl ControllerArguments {
    /// Flags that this program does not know, and words that are no flags, do no harm.
    pub fn read(words: &[String]) -> Self {
        let from_the_first_flag = words.iter().skip_while(|word| !word.starts_with("--"));
        Self(syntax::canonical(&definition(), from_the_first_flag.map(OsString::from)).unwrap_or_default())
    }

    /// The last one. That of a bare flag is empty.
    pub fn value(&self, name: &str) -> Option<&str> {
        let argument = self.0.iter().rev().find(|argument| name_of(argument) == Some(name))?;
        Some(argument.split_once('=').map_or("", |(_name, value)| value))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| value.is_empty() || values::boolean(value).is_ok_and(|is_on| is_on))
    }

    /// Those to put before the operator's own. `given` starts with the command's name.
    pub fn inherited_by(&self, given: &[String]) -> Vec<String> {
        let definition = definition();
        let Some(command) = given.iter().find_map(|word| definition.find_subcommand(word)) else { return Vec::new() };
        let is_inherited = |name: &str| {
            let must_be_asked_for = match command.get_name() {
                // It lets the command delete what serves running servers.
                "orphans" => name == "take-over-until",
                // There `--cluster-cidr` turns routes on.
                "init" => name != "cluster-name",
                _ => false,
            };
            INHERITED.contains(&name)
                && !must_be_asked_for
                && command.get_arguments().any(|flag| flag.get_long() == Some(name))
                && !given.iter().any(|word| name_of(&word.replace('_', "-")) == Some(name))
        };
        self.0.iter().filter(|argument| name_of(argument).is_some_and(is_inherited)).cloned().collect()
    }
}

fn name_of(argument: &str) -> Option<&str> {
    argument.strip_prefix("--")?.split('=').next()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn a_command_takes_the_flags_that_describe_the_cluster_unless_they_are_given() {
        let take_over = "--take-over-until=2020-01-01T00:00:00Z";
        for (controller, given, expected) in [
            ("/bin/ccm --v=2 --cluster-name prod --cluster_cidr=a", "plan", "--cluster-name=prod --cluster-cidr=a"),
            ("--cluster-name=prod --cluster-cidr=a", "plan --cluster-name test", "--cluster-cidr=a"),
            ("--cluster-cidr=a", "plan --cluster_cidr=", ""),
            ("--cloud-name=a --cloud-name=b", "plan", "--cloud-name=a --cloud-name=b"),
            ("--cloud-name=a --cloud-name=b", "plan --cloud-name=b", ""),
            ("--kubeconfig=/k --cloud-config=/c --user-agent=u --of-a-later-release", "plan", ""),
            ("--delete --yes --teardown --include=x", "orphans", ""),
            ("--leader-elect=false", "plan", ""),
            ("--leader-elect=false", "status", "--leader-elect=false"),
            (take_over, "plan", take_over),
            (take_over, "orphans", ""),
            ("--cluster-name=prod --cluster-cidr=a --cloud-name=b", "init", "--cluster-name=prod"),
        ] {
            let inherited = ControllerArguments::read(&words(controller)).inherited_by(&words(given));
            assert_eq!(inherited.join(" "), expected, "{controller} and {given}");
        }
    }

    #[test]
    fn the_last_value_counts_and_a_bare_boolean_is_on() {
        let arguments =
            ControllerArguments::read(&words("--dry-run --cloud-config a --cloud-config=b --leader-elect=f"));
        assert_eq!(arguments.value("cloud-config"), Some("b"));
        assert_eq!(["dry-run", "leader-elect", "profiling"].map(|name| arguments.is_on(name)), [true, false, false]);
    }
}
