//! The text that `init` writes: the same settings as a cloud.conf, or as the chart's values.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use super::error::Error;
use super::placement::Placement;
use crate::commands::flags::ClusterFlags;
use crate::config::{Access, Credential, InDomain, Interface, Scope, Secret};
use crate::openstack::Identity;

const PEM_LINE_LENGTH: usize = 64;

pub type Keys = Vec<(&'static str, String)>;

pub struct Settings {
    global: Keys,
    load_balancer: Keys,
    route: Keys,
    /// In PEM form.
    authorities: Option<String>,
}

impl Settings {
    /// `login` has the keys of the credentials.
    pub fn new(access: &Access, login: Keys, placement: &Placement, has_routes: bool) -> Result<Self, Error> {
        let mut global = vec![("auth-url", access.auth_url.to_string()), ("region", access.region.clone())];
        global.extend(login);
        if access.interface != Interface::Public {
            global.push(("os-endpoint-type", access.interface.as_str().to_owned()));
        }
        if access.tls.insecure {
            global.push(("tls-insecure", "true".to_owned()));
        }
        global.retain(|(_key, value)| !value.is_empty());

        let router = placement.router.iter().filter(|_| has_routes);
        let settings = Self {
            global,
            load_balancer: load_balancer_keys(placement),
            route: router.map(|router| ("router-id", router.id.clone())).collect(),
            authorities: access.tls.authorities.as_ref().map(|all| all.iter().map(|der| as_pem(der)).collect()),
        };
        let mut keys = settings.global.iter().chain(&settings.load_balancer).chain(&settings.route);
        match keys.find(|(_key, value)| value.contains(|it: char| it.is_control() && it != '\n' && it != '\t')) {
            Some((key, _value)) => Err(Error::ControlCharacter(key)),
            None => Ok(settings),
        }
    }

    pub fn as_cloud_conf(&self) -> String {
        let mut global = self.global.clone();
        global.extend(self.authorities.iter().map(|pem| ("cafilecontents", pem.clone())));
        let mut sections = Vec::new();
        for (header, keys) in [("Global", &global), ("LoadBalancer", &self.load_balancer), ("Route", &self.route)] {
            let lines: String = keys.iter().map(|(key, value)| format!("{key} = {}\n", quoted(value))).collect();
            sections.extend((!lines.is_empty()).then(|| format!("[{header}]\n{lines}")));
        }
        sections.join("\n")
    }

    pub fn as_helm_values(&self, flags: &ClusterFlags) -> Result<String, Error> {
        let section = |keys: &Keys| Map::from_iter(keys.iter().map(|(key, value)| ((*key).to_owned(), json!(value))));
        let mut values = json!({
            "cluster": {"name": flags.cluster_name},
            "cloudConfig": {"global": section(&self.global), "loadBalancer": section(&self.load_balancer)},
        });
        if !self.route.is_empty() {
            values["cloudConfig"]["route"] = Value::Object(section(&self.route));
            values["clusterCIDR"] = json!(flags.cluster_cidr.as_ref().map(|ranges| ranges.replace(' ', "")));
        }
        if let Some(pem) = &self.authorities {
            values["caBundle"] = json!(pem);
        }
        // Helm reads an older YAML, in which more words are numbers or booleans.
        Ok(serde_saphyr::to_string_with_options(&values, serde_saphyr::ser_options! { quote_all: true })?)
    }
}

pub fn keys_of_application_credential(id: &str, secret: &Secret) -> Keys {
    vec![("application-credential-id", id.to_owned()), ("application-credential-secret", secret.expose().to_owned())]
}

/// By ids, which need no domain and survive a rename.
pub fn keys_of_own_login(identity: &Identity) -> Result<Keys, Error> {
    let (user, password) = match (&identity.login.credential, &identity.application_credential) {
        (Credential::Password { user, password }, _) => (user, password),
        (Credential::Token(_), _) | (_, None) => return Err(Error::TokenLogin),
        (credential, Some(named)) => return Ok(keys_of_application_credential(&named.id, credential.secret())),
    };
    // Through a trust, the token may name the trustor as its user.
    let user_id = if let InDomain::Id(id) = user { id } else { &identity.user.id };
    let scope = match &identity.login.scope {
        Scope::Trust(trust) => ("trust-id", trust.clone()),
        Scope::Implied | Scope::Project(_) => ("tenant-id", identity.project.id.clone()),
    };
    Ok(vec![("user-id", user_id.clone()), ("password", password.expose().to_owned()), scope])
}

fn load_balancer_keys(placement: &Placement) -> Keys {
    if !placement.has_octavia {
        return vec![("enabled", "false".to_owned())];
    }
    let mut keys = Vec::from_iter(placement.provider.iter().map(|provider| ("lb-provider", provider.clone())));
    keys.push(("subnet-id", placement.subnet.id.clone()));
    keys.push(match &placement.external_network {
        Some(network) => ("floating-network-id", network.id.clone()),
        None => ("internal-lb", "true".to_owned()),
    });
    // Without it, a load balancer serves only if somebody has opened the node ports by hand.
    keys.push(("manage-security-groups", "true".to_owned()));
    keys
}

/// With the four escapes that the format has.
fn quoted(value: &str) -> String {
    format!("\"{}\"", value.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n").replace('\t', r"\t"))
}

fn as_pem(der: &[u8]) -> String {
    let lines: Vec<String> = der.chunks(PEM_LINE_LENGTH / 4 * 3).map(|line| BASE64_STANDARD.encode(line)).collect();
    format!("-----BEGIN CERTIFICATE-----\n{}\n-----END CERTIFICATE-----\n", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::commands::init::question::Choice;
    use crate::config::{CloudConfig, ConfigSource};
    use crate::model::cloud_name::CloudName;

    fn read(text: &str) -> CloudConfig {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        ConfigSource::file(file.path()).read_draft(&CloudName::default()).unwrap().finish(None).unwrap().config
    }

    #[test]
    fn what_is_written_reads_back_the_same() {
        let mut access =
            read("[Global]\nauth-url=https://k.example/v3\nregion=R\nos-endpoint-type=internal\nuser-id=u\npassword=p")
                .access;
        let authority = rcgen::generate_simple_self_signed(["k.example".to_owned()]).unwrap();
        access.tls.authorities = Some(vec![authority.cert.der().clone()]);
        let placement = Placement {
            subnet: Choice::new("subnet", ""),
            router: Some(Choice::new("router", "")),
            external_network: None,
            provider: Some("ovn".into()),
            has_octavia: true,
            nodes_are_elsewhere: false,
        };
        let settings = |secret: &str| {
            Settings::new(&access, keys_of_application_credential("id", &secret.into()), &placement, true)
        };

        for secret in ["plain", r#"a#b;c "d" \e\"#, " spaces ", "two\nlines\t[Route]", "pässwörd"] {
            let config = read(&settings(secret).unwrap().as_cloud_conf());
            assert_eq!(config.access.logins[0].credential.secret().expose(), secret);
            assert_eq!((&config.access.tls, config.access.interface), (&access.tls, access.interface));
            assert_eq!(config.route.router_id, Some("router".into()));
            assert!(config.load_balancer.internal);
        }
        assert!(matches!(settings("\x1b[2J"), Err(Error::ControlCharacter("application-credential-secret"))));
    }
}
