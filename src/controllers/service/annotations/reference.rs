//! Holds `docs/reference/annotations.md` to the declarations. Run the test with `UPDATE_DOCS=1` to rewrite the page.

use super::annotation::{Level, PREFIX};
use super::table::ALL;

fn table(level: Level) -> String {
    let mut table = match level {
        Level::Written => "| Annotation | Form | Meaning |\n| --- | --- | --- |\n".to_owned(),
        _ => "| Annotation | Takes | Default | Effect |\n| --- | --- | --- | --- |\n".to_owned(),
    };
    for annotation in ALL.iter().filter(|annotation| annotation.level == level) {
        let key = annotation.key.strip_prefix(PREFIX).unwrap_or(annotation.key);
        table += &match level {
            Level::Written => format!("| `{key}` | {} | {} |\n", annotation.forms, annotation.effect),
            _ => format!("| `{key}` | {} | {} | {} |\n", annotation.forms, annotation.default, annotation.effect),
        };
    }
    table
}

fn page() -> String {
    format!(
        "# Service annotations\n\n\
         <!-- Generated from src/controllers/service/annotations/table.rs: UPDATE_DOCS=1 cargo test annotations -->\n\n\
         Put `{PREFIX}` before each name, unless it is given in full. An empty value\n\
         counts as no value, unless the table says otherwise. [The guide](../guides/load-balancers.md) has\n\
         examples, and [Services](services.md#invalid-settings) says what a malformed value does.\n\n\
         Where there are several defaults, the first that is set applies. \"cloud.conf\" means the matching key\n\
         under `[LoadBalancer]`, and \"class\" means the section that the `class` annotation names. \"At creation\n\
         only\" means that an edit does not change an existing load balancer.\n\n\
         ## For the whole Service\n\n{}\n\
         ## For the whole Service or one port\n\n\
         `{PREFIX}port.<name or number>.<annotation>` sets one of these for one port.\n\
         A port's name overrides its number, and both override the value for the whole Service. \"Left alone\" means\n\
         that a value set by hand in Octavia stays. Removing such an annotation restores Octavia's default.\n\n{}\n\
         ## Written by the controller\n\n{}",
        table(Level::Service),
        table(Level::Port),
        table(Level::Written)
    )
}

#[test]
fn the_reference_page_matches_the_declarations() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/annotations.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), page(), "run with UPDATE_DOCS=1");
}

#[test]
fn every_per_port_key_fits_the_63_characters_that_kubernetes_allows() {
    for annotation in ALL.iter().filter(|annotation| annotation.level == Level::Port) {
        assert!(format!("port.{}.{}", "n".repeat(15), annotation.name()).len() <= 63, "{}", annotation.key);
    }
}
