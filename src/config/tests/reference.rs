//! Holds docs/reference/configuration.md to the code.

use std::collections::BTreeSet;

use super::support::*;
use crate::config::Environment;
use crate::config::keys::Section;

const MANUAL: &str = include_str!("../../../docs/reference/configuration.md");

fn part(heading: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("\n## {heading}")).unwrap_or_else(|| panic!("no heading {heading}"));
    rest.split("\n## ").next().unwrap()
}

fn in_backticks(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

/// Each name in a table's first column, with the second column.
fn rows(text: &str) -> Vec<(&str, &str)> {
    let rows = text.lines().filter(|line| line.starts_with("| `")).map(|line| line.split('|').collect::<Vec<_>>());
    rows.flat_map(|cells| in_backticks(cells[1]).map(move |name| (name, cells[2].trim()))).collect()
}

fn documented(section: &Section) -> Vec<(&'static str, &'static str)> {
    let own = |section: &Section| {
        rows(part(&format!("`[{}{}", section.name(), if matches!(section, Section::Class(_)) { " " } else { "]" })))
    };
    match section {
        Section::LoadBalancer => [own(section), own(&Section::Class(String::new()))].concat(),
        _ => own(section),
    }
}

#[test]
fn the_manual_lists_exactly_the_keys_and_variables_that_are_read() {
    for section in Section::ALL {
        let listed: BTreeSet<_> = documented(&section).into_iter().map(|(key, _)| key).collect();
        assert_eq!(listed, section.keys().into_iter().collect(), "[{}]", section.name());
    }
    let variables: Vec<_> = rows(part("Environment")).into_iter().map(|(name, _)| name).collect();
    assert!(Environment::VARIABLES.iter().all(|name| variables.contains(name)), "{variables:?}");
}

#[test]
fn writing_out_the_manuals_defaults_changes_nothing() {
    let unset = load(MINIMAL).unwrap().config;
    let mut checked = 0;
    for section in Section::ALL {
        for (key, default) in documented(&section).into_iter().filter(|(_, default)| default.starts_with('`')) {
            let loaded = minimal_and(&format!("[{}]\n{key}={}\n", section.name(), default.trim_matches('`')));
            assert_eq!(in_effect(loaded.unwrap()), unset, "{key}");
            checked += 1;
        }
    }
    assert!(checked >= 20, "only {checked} defaults were found");
}

#[test]
fn the_manuals_first_example_loads_without_a_warning() {
    let example = MANUAL.split("```ini\n").nth(1).unwrap().split("```").next().unwrap();
    assert_problems(&load(example).unwrap().warnings, &[]);
}

#[test]
fn every_key_of_the_controllers_has_an_effect_of_its_own_that_is_named_as_needing_a_restart() {
    let unset = load(MINIMAL).unwrap().config;
    for section in [Section::LoadBalancer, Section::Networking, Section::Route] {
        for key in section.keys().into_iter().filter(|key| *key != "lb-version") {
            let with = |value| minimal_and(&format!("[{}]\n{key}={value}\n", section.name())).ok();
            let mut configs = ["10.0.0.0/8", "true", "false", "7"].into_iter().filter_map(with).map(in_effect);
            let changed = configs.find(|config| *config != unset).unwrap_or_else(|| panic!("{key} has no effect"));
            assert_eq!(unset.changes_needing_restart(&changed), [format!("[{}] {key}", section.name())]);
        }
    }
    let rotated = minimal_and("application-credential-id=new\nauth-url=http://new.test\ntls-insecure=true").unwrap();
    assert_eq!(unset.changes_needing_restart(&rotated.config), [""; 0]);
}
