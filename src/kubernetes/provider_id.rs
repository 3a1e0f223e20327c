//! `spec.providerID`. It is never rewritten, so every form that was ever written must stay readable.

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("is another cloud provider's")]
    OtherProvider,
    #[error("names another region than cloud.conf does")]
    OtherRegion,
    #[error("is neither openstack:///<server id> nor openstack://<region>/<server id>")]
    Malformed,
}

/// The server's id. The scheme may be left off, and the region may be empty.
pub fn parse<'a>(text: &'a str, region: &str) -> Result<&'a str, Refusal> {
    let path = match text.split_once("://") {
        Some(("openstack", path)) => path,
        Some(_) => return Err(Refusal::OtherProvider),
        None => text,
    };
    match path.split_once('/').filter(|(_, id)| !id.is_empty() && !id.contains('/')) {
        Some((its_region, id)) if its_region.is_empty() || its_region == region => Ok(id),
        Some(_) => Err(Refusal::OtherRegion),
        None => Err(Refusal::Malformed),
    }
}

/// A region with a slash is left out, as it could not be read back.
pub fn format(server_id: &str, region: &str) -> String {
    format!("openstack://{}/{server_id}", if region.contains('/') { "" } else { region })
}

#[cfg(test)]
mod tests {
    use super::Refusal::*;
    use super::*;

    #[test]
    fn four_forms_are_read_and_the_rest_refused() {
        for (text, expected) in [
            ("openstack:///s1", Ok("s1")),
            ("openstack://One/s1", Ok("s1")),
            ("/s1", Ok("s1")),
            ("One/s1", Ok("s1")),
            ("openstack://one/s1", Err(OtherRegion)),
            ("Two/s1", Err(OtherRegion)),
            ("aws:///eu-west-1a/i-1", Err(OtherProvider)),
            ("k3s://worker", Err(OtherProvider)),
            ("s1", Err(Malformed)),
            ("openstack://s1", Err(Malformed)),
            ("openstack:///", Err(Malformed)),
            ("openstack:////s1", Err(Malformed)),
            ("openstack://One/zone/s1", Err(Malformed)),
        ] {
            assert_eq!(parse(text, "One"), expected, "{text}");
        }
        assert_eq!(parse("openstack://One/s1", ""), Err(OtherRegion));
    }

    #[test]
    fn random_text_is_accepted_exactly_when_it_has_one_of_the_forms() {
        let pieces = ["openstack://", "openstack", "aws", ":", "/", "/", "One", "s1", "é", " ", "..", "\n"];
        let forms = regex::Regex::new("^(?:openstack://)?(?:One)?/([^/]+)$").unwrap();
        let rounds = std::env::var("FUZZ_ROUNDS").map_or(30_000, |rounds| rounds.parse().unwrap());
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(8), 0);
        for _ in 0..rounds {
            let text: String = (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
            let expected = forms.captures(&text).map(|found| found.get(1).unwrap().as_str());
            assert_eq!(parse(&text, "One").ok(), expected, "{text:?}");
            assert_eq!(parse(&format("s1", &text), &text), Ok("s1"), "region {text:?}");
            accepted += usize::from(expected.is_some());
        }
        assert!(accepted > 0, "the generator never made a valid providerID");
    }
}
