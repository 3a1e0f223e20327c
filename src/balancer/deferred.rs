//! Edits that the Go controller never applied. Applying them at a swap would move traffic, so each waits until its
//! setting is edited again.
//!
//! They are stored as a JSON object. A key or a value that is no longer recognised would apply its edit, in this
//! release or after a rollback. So the stored spellings never change, and no message is a source of them.
//! Three of them read like phrases. A new one is the name of its field or annotation.

use std::collections::BTreeMap;
use std::fmt;

use super::spec::PortKey;

/// A setting whose edit can be deferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SettingKey {
    SessionAffinity,
    Method,
    ExternalTrafficPolicy,
    HealthCheckNodePort,
    LoadBalancerIp,
    FloatingNetwork,
    Internal,
    SecurityGroupNodes,
    MemberSubnet,
    /// A UDP or SCTP port, for which the Go controller made an HTTP listener.
    Port(PortKey),
    ListenerProtocol(PortKey),
    IpMode(PortKey),
}

impl SettingKey {
    const OF_THE_WHOLE_OWNER: [Self; 9] = [
        Self::SessionAffinity,
        Self::Method,
        Self::ExternalTrafficPolicy,
        Self::HealthCheckNodePort,
        Self::LoadBalancerIp,
        Self::FloatingNetwork,
        Self::Internal,
        Self::SecurityGroupNodes,
        Self::MemberSubnet,
    ];

    fn stored_spelling(self) -> String {
        match self {
            Self::SessionAffinity => "sessionAffinity".to_owned(),
            Self::Method => "lb-method".to_owned(),
            Self::ExternalTrafficPolicy => "externalTrafficPolicy".to_owned(),
            Self::HealthCheckNodePort => "healthCheckNodePort".to_owned(),
            Self::LoadBalancerIp => "spec.loadBalancerIP".to_owned(),
            Self::FloatingNetwork => "floating-network-id".to_owned(),
            Self::Internal => "openstack-internal-load-balancer".to_owned(),
            Self::SecurityGroupNodes => "the set of Nodes in the security group".to_owned(),
            Self::MemberSubnet => "member-subnet-id".to_owned(),
            Self::Port(port) => format!("port {port}"),
            Self::ListenerProtocol(port) => format!("the protocol of port {port}"),
            Self::IpMode(port) => format!("the ipMode for the certificate of port {port}"),
        }
    }

    fn from_stored(text: &str) -> Option<Self> {
        let last_word = text.rsplit(' ').next()?;
        let candidates = match PortKey::parse(last_word) {
            Some(port) => vec![Self::Port(port), Self::ListenerProtocol(port), Self::IpMode(port)],
            None => Self::OF_THE_WHOLE_OWNER.to_vec(),
        };
        candidates.into_iter().find(|key| key.stored_spelling() == text)
    }
}

/// Messages name a setting by the key that the user finds in the annotation.
impl fmt::Display for SettingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.stored_spelling())
    }
}

/// Each deferred setting, with the value that it had when it was deferred.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeferredSettings(BTreeMap<SettingKey, String>);

impl DeferredSettings {
    pub fn iter(&self) -> impl Iterator<Item = (SettingKey, &str)> {
        self.0.iter().map(|(key, value)| (*key, value.as_str()))
    }

    /// `None` unless it is a JSON object of strings. Unknown keys defer nothing.
    pub fn parse(text: &str) -> Option<Self> {
        let stored: BTreeMap<String, String> = serde_json::from_str(text).ok()?;
        let mut settings = Self::default();
        for (spelling, value) in stored {
            if let Some(key) = SettingKey::from_stored(&spelling) {
                settings.insert(key, value);
            }
        }
        Some(settings)
    }

    pub fn to_json(&self) -> String {
        let stored: BTreeMap<String, &String> =
            self.0.iter().map(|(key, value)| (key.stored_spelling(), value)).collect();
        serde_json::to_string(&stored).unwrap_or_default()
    }

    pub fn get(&self, key: SettingKey) -> Option<&str> {
        self.0.get(&key).map(String::as_str)
    }

    pub fn insert(&mut self, key: SettingKey, value: String) {
        self.0.insert(key, value);
    }

    pub fn add_missing(&mut self, other: Self) {
        for (key, value) in other.0 {
            self.0.entry(key).or_insert(value);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn port(text: &str) -> PortKey {
        PortKey::parse(text).unwrap()
    }

    #[test]
    fn every_stored_form_is_read_and_written_back_unchanged() {
        for (stored, key, value) in [
            (r#"{"sessionAffinity":"true"}"#, SettingKey::SessionAffinity, "true"),
            (r#"{"healthCheckNodePort":"31000"}"#, SettingKey::HealthCheckNodePort, "31000"),
            (r#"{"spec.loadBalancerIP":"192.0.2.7"}"#, SettingKey::LoadBalancerIp, "192.0.2.7"),
            (r#"{"floating-network-id":""}"#, SettingKey::FloatingNetwork, ""),
            (r#"{"port UDP/53":"30053"}"#, SettingKey::Port(port("UDP/53")), "30053"),
            (r#"{"the protocol of port TCP/80":"HTTP"}"#, SettingKey::ListenerProtocol(port("TCP/80")), "HTTP"),
            (r#"{"the set of Nodes in the security group":"3 Nodes"}"#, SettingKey::SecurityGroupNodes, "3 Nodes"),
            (r#"{"lb-method":"SOURCE_IP"}"#, SettingKey::Method, "SOURCE_IP"),
            (r#"{"externalTrafficPolicy":"Local"}"#, SettingKey::ExternalTrafficPolicy, "Local"),
            (r#"{"openstack-internal-load-balancer":"true"}"#, SettingKey::Internal, "true"),
            (r#"{"the ipMode for the certificate of port TCP/443":"ref"}"#, SettingKey::IpMode(port("TCP/443")), "ref"),
            (r#"{"member-subnet-id":"backend"}"#, SettingKey::MemberSubnet, "backend"),
        ] {
            let settings = DeferredSettings::parse(stored).unwrap();
            assert_eq!(settings.get(key), Some(value), "{stored}");
            assert_eq!(settings.to_json(), stored);
        }
    }

    #[test]
    fn several_settings_keep_their_stored_order() {
        let stored = r#"{"healthCheckNodePort":"31000","port SCTP/9":"30009","sessionAffinity":"true"}"#;
        assert_eq!(DeferredSettings::parse(stored).unwrap().to_json(), stored);
    }

    #[test]
    fn an_empty_object_defers_nothing_and_other_text_is_no_record() {
        assert_eq!(DeferredSettings::parse("{}").unwrap().to_json(), "{}");
        assert!(DeferredSettings::parse(r#"{"port QUIC/1":"1","colour":"red"}"#).unwrap().is_empty());
        for text in ["", "[]", "none", r#"{"sessionAffinity":true}"#] {
            assert_eq!(DeferredSettings::parse(text), None, "{text}");
        }
    }
}
