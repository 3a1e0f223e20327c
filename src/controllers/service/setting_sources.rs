//! Where each of a Service's settings comes from.
//!
//! Annotations, the class and cloud.conf rank differently for each setting. So that those rules stand only in the
//! parser, the Service is parsed again without each source, and the one that changes the value is where it came from.

use serde::Serialize;

use super::annotations::{self, Annotation, Reader};
use super::setting_values::{AS_WRITTEN, OF_A_PORT, OF_THE_SERVICE, Row, Value};
use super::spec::{parse_spec, port_names};
use crate::balancer::deferred::DeferredSettings;
use crate::balancer::spec::LoadBalancerSpec;
use crate::config::LoadBalancerConfig;
use crate::kubernetes::service::ServiceInfo;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A field of the Service.
    Spec,
    Annotation,
    Class,
    CloudConf,
    Default,
    /// The Go controller never applied it, so it waits for an edit.
    HeldBack,
    /// What exists keeps its value.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SettingInEffect {
    pub name: String,
    /// Such as `TCP/80`, if the ports differ in it.
    pub port: Option<String>,
    pub value: Option<String>,
    pub source: Source,
}

impl SettingInEffect {
    fn new(name: &str, value: Option<String>, source: Source) -> Self {
        Self { name: name.to_owned(), port: None, value, source }
    }
}

/// The same thing, as it is with all sources and without some.
struct Variants<T> {
    in_effect: T,
    only_annotations: T,
    only_class: T,
    without_class: T,
    without_cloud_conf: T,
    without_annotations: T,
}

impl<T> Variants<T> {
    fn map<U>(&self, part: impl Fn(&T) -> U) -> Variants<U> {
        Variants {
            in_effect: part(&self.in_effect),
            only_annotations: part(&self.only_annotations),
            only_class: part(&self.only_class),
            without_class: part(&self.without_class),
            without_cloud_conf: part(&self.without_cloud_conf),
            without_annotations: part(&self.without_annotations),
        }
    }
}

pub fn settings_in_effect(
    service: &ServiceInfo,
    config: &LoadBalancerConfig,
    deferred: Option<&DeferredSettings>,
) -> Vec<SettingInEffect> {
    let specs = parse_variants(service, config);
    let mut read = Reader::new(&service.annotations);

    let mut settings = of_fields(service);
    settings.extend(AS_WRITTEN.iter().map(|annotation| as_written(annotation, &read)));
    for row in OF_THE_SERVICE {
        let mut setting = of_row(row, &specs.map(row.value), &read, config);
        let has_ranges = service.spec.load_balancer_source_ranges.as_ref().is_some_and(|ranges| !ranges.is_empty());
        if *row.annotation == annotations::SOURCE_RANGES && has_ranges && setting.source != Source::Invalid {
            setting.source = Source::Spec;
        }
        settings.push(setting);
    }
    for row in OF_A_PORT {
        let mut by_port = Vec::new();
        for (index, port) in specs.in_effect.ports.iter().enumerate() {
            read.enter_port(port_names(&port.name, port.key.number));
            let values = specs.map(|spec| spec.ports.get(index).map(row.value).unwrap_or_default());
            by_port.push((port.key, of_row(row, &values, &read, config)));
        }
        if by_port.iter().all(|(_, setting)| by_port.first().is_some_and(|(_, first)| first == setting)) {
            settings.extend(by_port.pop().map(|(_, setting)| setting));
        } else {
            settings.extend(by_port.into_iter().map(|(key, it)| SettingInEffect { port: Some(key.to_string()), ..it }));
        }
    }
    settings.extend(only_in_cloud_conf(config));
    mark_held_back(&mut settings, deferred);
    settings
}

fn parse_variants(service: &ServiceInfo, config: &LoadBalancerConfig) -> Variants<LoadBalancerSpec> {
    let mut classless = service.clone();
    classless.annotations.remove(annotations::CLASS.key);
    let mut bare = service.clone();
    bare.annotations.retain(|key, _| key == annotations::CLASS.key);
    // These two say how an annotation is read.
    let defaults = LoadBalancerConfig {
        classes: config.classes.clone(),
        certificates_in_barbican: config.certificates_in_barbican,
        ..LoadBalancerConfig::default()
    };
    Variants {
        in_effect: parse_spec(service, config),
        only_annotations: parse_spec(&classless, &defaults),
        only_class: parse_spec(&bare, &defaults),
        without_class: parse_spec(&classless, config),
        without_cloud_conf: parse_spec(service, &defaults),
        without_annotations: parse_spec(&bare, config),
    }
}

fn of_row<T>(row: &Row<T>, values: &Variants<Value>, read: &Reader, config: &LoadBalancerConfig) -> SettingInEffect {
    let value = &values.in_effect;
    let name = row.annotation.name();
    if value.is_frozen {
        return SettingInEffect::new(name, read.text(row.annotation), Source::Invalid);
    }
    // The class wins also where cloud.conf would give the same.
    let is_the_classes = value.text.is_some() && values.only_class == *value && values.only_annotations.text.is_none();
    let source = if read.text(row.annotation).is_some() && value.text.is_some() && values.only_annotations == *value {
        Source::Annotation
    } else if is_the_classes || values.without_class != *value {
        Source::Class
    } else if values.without_cloud_conf != *value {
        Source::CloudConf
    } else if values.without_annotations != *value {
        // An empty one cancels cloud.conf's value, and some settings follow another's annotation.
        Source::Annotation
    } else if config.keys_in_the_file.contains(row.key) && value.text.is_some() {
        Source::CloudConf
    } else {
        Source::Default
    };
    SettingInEffect::new(name, value.text.clone(), source)
}

fn as_written(annotation: &Annotation, read: &Reader) -> SettingInEffect {
    let text = read.text(annotation);
    let source = if text.is_some() { Source::Annotation } else { Source::Default };
    SettingInEffect::new(annotation.name(), text, source)
}

/// They are named as the deferred settings are.
fn of_fields(service: &ServiceInfo) -> Vec<SettingInEffect> {
    let field = |name, value: &Option<String>, default: Option<&str>| {
        let source = if value.is_none() || value.as_deref() == default { Source::Default } else { Source::Spec };
        SettingInEffect::new(name, value.clone(), source)
    };
    vec![
        field("externalTrafficPolicy", &service.spec.external_traffic_policy, Some("Cluster")),
        field("sessionAffinity", &service.spec.session_affinity, Some("None")),
        field("spec.loadBalancerIP", &service.spec.load_balancer_ip, None),
    ]
}

fn only_in_cloud_conf(config: &LoadBalancerConfig) -> Vec<SettingInEffect> {
    let of_key = |key: &'static str, value: String| {
        let source = if config.keys_in_the_file.contains(key) { Source::CloudConf } else { Source::Default };
        SettingInEffect::new(key, Some(value), source)
    };
    vec![
        of_key("manage-security-groups", config.manage_security_groups.to_string()),
        of_key("max-shared-lb", config.max_shared.to_string()),
        of_key("enable-ingress-hostname", config.enable_ingress_hostname.to_string()),
    ]
}

fn mark_held_back(settings: &mut Vec<SettingInEffect>, deferred: Option<&DeferredSettings>) {
    for (key, value) in deferred.into_iter().flat_map(DeferredSettings::iter) {
        let name = key.to_string();
        if !settings.iter().any(|setting| setting.name == name) {
            settings.push(SettingInEffect::new(&name, Some(value.to_owned()), Source::HeldBack));
        }
        for setting in settings.iter_mut().filter(|setting| setting.name == name) {
            setting.source = Source::HeldBack;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Map, from_value, json};

    use super::*;
    use crate::config::Placement;

    /// Each setting of this name as `port value source`. `annotations` are `key=value`, without the prefix.
    fn explain(name: &str, annotations: &str) -> String {
        let pairs = annotations.split_whitespace().map(|pair| pair.split_once('=').unwrap());
        let annotations: Map<_, _> =
            pairs.map(|(key, value)| (format!("{}{key}", annotations::PREFIX), json!(value))).collect();
        let ports = json!([{"port": 80, "nodePort": 30080}, {"name": "tls", "port": 443, "nodePort": 30443}]);
        let service = ServiceInfo {
            annotations: from_value(annotations.into()).unwrap(),
            spec: from_value(
                json!({"ports": ports, "sessionAffinity": "ClientIP", "loadBalancerSourceRanges": ["10.0.0.0/8"]}),
            )
            .unwrap(),
            ..ServiceInfo::default()
        };
        let office = Placement { subnet_id: Some("of-class".into()), ..Placement::default() };
        let same = Placement { subnet_id: Some("of-conf".into()), ..Placement::default() };
        let config = LoadBalancerConfig {
            placement: Placement { subnet_id: Some("of-conf".into()), ..Placement::default() },
            classes: [("office".to_owned(), office), ("same".to_owned(), same)].into(),
            flavor_id: Some("small".into()),
            keys_in_the_file: ["subnet-id", "flavor-id", "lb-provider"].into(),
            ..LoadBalancerConfig::default()
        };
        let deferred = DeferredSettings::parse(r#"{"sessionAffinity": "ClientIP", "healthCheckNodePort": "1"}"#);

        let settings = settings_in_effect(&service, &config, deferred.as_ref());
        let in_words = |it: &SettingInEffect| {
            format!("{} {} {:?}", it.port.as_deref().unwrap_or("*"), it.value.as_deref().unwrap_or("-"), it.source)
        };
        settings.iter().filter(|setting| setting.name == name).map(in_words).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn each_setting_names_the_source_that_decided_it() {
        for (name, annotations, expected) in [
            ("subnet-id", "", "* of-conf CloudConf"),
            ("subnet-id", "subnet-id=own", "* own Annotation"),
            ("subnet-id", "subnet-id=of-conf", "* of-conf Annotation"),
            ("subnet-id", "subnet-id=own class=office", "* of-class Class"),
            ("subnet-id", "class=same", "* of-conf Class"),
            ("provider", "", "* amphora CloudConf"),
            ("flavor-id", "flavor-id=", "* - Annotation"),
            ("flavor-id", "provider=ovn", "* - Annotation"),
            ("drain-period", "", "* 60 Default"),
            ("connection-limit", "connection-limit=5", "* 5 Annotation"),
            ("connection-limit", "port.tls.connection-limit=5", "TCP/80 -1 Default, TCP/443 5 Annotation"),
            ("connection-limit", "connection-limit=many", "* many Invalid"),
            ("load-balancer-source-ranges", "", "* 10.0.0.0/8 Spec"),
            ("floating-subnet", "floating-subnet=pub*", "* pub* Annotation"),
            ("sessionAffinity", "", "* ClientIP HeldBack"),
            ("healthCheckNodePort", "", "* 1 HeldBack"),
        ] {
            assert_eq!(explain(name, annotations), expected, "{name} with {annotations}");
        }
    }
}
