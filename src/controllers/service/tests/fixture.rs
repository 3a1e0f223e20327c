//! A Service with two Nodes in a small cloud, before or after its load balancer was made.

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::balancer::host::Host;
use crate::balancer::node::Node;
use crate::balancer::observed::Observed;
use crate::balancer::observed_load_balancer::{ObservedLoadBalancer, OtherUser};
use crate::balancer::owner::Owner;
use crate::balancer::plan::{Action, Plan, Step, Write, plan};
use crate::balancer::tags::ClusterIdentity;
use crate::cloud::inventory::balancers::{Children, Members};
use crate::cloud::inventory::compute::ServerPorts;
use crate::config::{LoadBalancerConfig, Placement};
use crate::controllers::service::annotations::PREFIX;
use crate::controllers::service::class::ClassFilter;
use crate::controllers::service::status::{Report, StatusInput};
use crate::controllers::service::{self, translate};
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::service::ServiceInfo;
use crate::kubernetes::store::Trimmed;
use crate::model::ids::ServerId;
use crate::openstack::neutron::{FloatingIp, Port};
use crate::openstack::octavia::{Listener, LoadBalancer, Member, Pool, Status};

pub const ID: &str = "00000000-0000-4000-8000-00000000001b";
pub const NAME: &str = "kube_service_kubernetes_shop_web";
pub const INTERNAL: &str = "service.beta.kubernetes.io/openstack-internal-load-balancer";
pub const CERTIFICATE: &str = "https://barbican.example/v1/secrets/abc";

const IPV4_VIP: &str = "10.0.0.99";
const IPV6_VIP: &str = "2001:db8::99";

pub const NOTHING: &[&str] = &[];
/// The steps when port 80 becomes port 81.
pub const MOVE_TO_PORT_81: &[&str] = &[
    "delete the monitor of pool pool_0_N",
    "delete pool pool_0_N",
    "delete listener TCP/80",
    "create a pool for TCP/81",
    "update the members of TCP/81",
    "create a monitor for TCP/81",
    "create listener TCP/81",
];

pub fn from<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

fn merged(mut base: Value, more: Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// A key without a slash gets our prefix.
fn full_key(key: &str) -> String {
    if key.contains('/') { key.to_owned() } else { format!("{PREFIX}{key}") }
}

pub fn service(annotations: Value, spec: Value) -> ServiceInfo {
    let annotations: Value =
        annotations.as_object().unwrap().iter().map(|(key, value)| (full_key(key), value.clone())).collect();
    let finalizers = ["service.kubernetes.io/load-balancer-cleanup"];
    let defaults = json!({"type": "LoadBalancer", "ports": [{"name": "http", "port": 80, "nodePort": 30080}]});
    let metadata =
        json!({"namespace": "shop", "name": "web", "uid": "uid", "annotations": annotations, "finalizers": finalizers});
    ServiceInfo::trim(from(json!({"metadata": metadata, "spec": merged(defaults, spec)}))).unwrap()
}

pub fn host(number: u8) -> Host {
    let ipv4 = format!("10.0.0.{number}");
    let ipv6 = format!("2001:db8::{number}");
    let addresses = [&ipv4, &ipv6].map(|ip| json!({"type": "InternalIP", "address": ip}));
    let status = json!({"addresses": addresses, "conditions": [{"type": "Ready", "status": "True"}]});
    let node = json!({"metadata": {"name": format!("node-{number}")}, "status": status});
    let fixed_ips = json!([{"subnet_id": "v4", "ip_address": ipv4}, {"subnet_id": "v6", "ip_address": ipv6}]);
    let port = from(json!({"id": format!("port-{number}"), "fixed_ips": fixed_ips, "port_security_enabled": true}));
    let ports = Some(Arc::new(ServerPorts { server_id: ServerId::default(), ports: vec![port] }));
    Host { node: Arc::new(translate::to_node(&NodeInfo::trim(from(node)).unwrap(), "", &[])), ports, ..Host::default() }
}

/// Another Service of the cluster, whose name is also its UID.
pub fn another(namespace: &str, name: &str, annotations: Value, spec: Value) -> ServiceInfo {
    let mut other = service(annotations, spec);
    other.id.namespace = namespace.into();
    other.id.name = name.into();
    other.id.uid = name.into();
    other
}

pub fn publishing(address: &str, service: ServiceInfo) -> ServiceInfo {
    ServiceInfo { ingress: vec![from(json!({"ip": address}))], ..service }
}

pub fn owner_of(service: &ServiceInfo, config: &LoadBalancerConfig) -> Owner {
    let cluster = ClusterIdentity { id: "us".into(), name: "kubernetes".into(), id_is_given: false };
    translate::to_owner(service, &cluster, ClassFilter::default(), config)
}

pub fn peer_of(service: ServiceInfo) -> OtherUser {
    let owner = owner_of(&service, &LoadBalancerConfig::default());
    OtherUser { tag: owner.names.service.clone(), owner: Some(Arc::new(owner)) }
}

pub fn public_peer(namespace: &str) -> OtherUser {
    peer_of(another(namespace, "peer", json!({INTERNAL: "false"}), json!({})))
}

pub fn internal_peer(namespace: &str) -> OtherUser {
    peer_of(another(namespace, "peer", json!({INTERNAL: "true"}), json!({})))
}

/// What the step sends, if it creates or updates one child.
pub fn body_of(step: &Step) -> Option<Value> {
    let Some(Action::Octavia { write, .. }) = &step.action else { return None };
    match write {
        Write::CreateListener(new) => Some(json!(new)),
        Write::CreatePool { new, .. } => Some(json!(new)),
        Write::CreateMonitor(new) => Some(json!(new)),
        Write::CreateMember(_, new) => Some(json!(new)),
        Write::UpdateListener(_, update) => Some(json!(update)),
        Write::UpdatePool(_, update) => Some(json!(update)),
        Write::UpdateMonitor(_, update) => Some(json!(update)),
        Write::UpdateMember(_, _, update) => Some(json!(update)),
        _ => None,
    }
}

/// What Octavia makes of the body of a create. The children's ids are `listener-0`, `pool-0`, `monitor-0` and so on.
pub fn made_from(body: Value, vip: &str) -> ObservedLoadBalancer {
    let mut children = Children::default();
    let mut members = HashMap::new();
    for (index, listener_body) in body["listeners"].as_array().unwrap().iter().enumerate() {
        let listener_id = format!("listener-{index}");
        let pool_id = format!("pool-{index}");
        let monitor_id = format!("monitor-{index}");
        let links = json!({"id": listener_id, "default_pool_id": pool_id});
        children.listeners.push(from(merged(listener_body.clone(), links)));

        let pool_body = &listener_body["default_pool"];
        let links =
            json!({"id": pool_id, "members": [], "listeners": [{"id": listener_id}], "healthmonitor_id": monitor_id});
        let pool: Pool = from(merged(pool_body.clone(), links));
        members.insert(pool.id.clone(), Arc::new(Members::of(&pool, from(pool_body["members"].clone()))));
        children.pools.push(pool);

        if let Some(monitor_body) = pool_body.get("healthmonitor") {
            children.monitors.push(from(merged(monitor_body.clone(), json!({"id": monitor_id}))));
        }
    }
    let assigned = json!({"id": ID, "vip_address": vip, "vip_port_id": "vip", "created_at": "1970-01-02T00:00:00"});
    let mut balancer: LoadBalancer = from(merged(body, assigned));
    for additional in &mut balancer.additional_vips {
        additional.ip_address = IPV6_VIP.parse().ok();
    }
    ObservedLoadBalancer {
        balancer: Arc::new(balancer),
        owned: true,
        children: Some(Arc::new(children)),
        members,
        other_users: Vec::new(),
    }
}

pub fn switch_off_port_security(host: &mut Host) {
    port_of(host).port_security_enabled = Some(false);
}

pub fn port_of(host: &mut Host) -> &mut Port {
    &mut Arc::make_mut(host.ports.as_mut().unwrap()).ports[0]
}

pub struct Fixture {
    pub service: ServiceInfo,
    pub config: LoadBalancerConfig,
    pub observed: Observed,
}

impl Fixture {
    pub fn new(annotations: Value, spec: Value) -> Self {
        let placement = Placement {
            subnet_id: Some("v4".into()),
            floating_network_id: Some("public".into()),
            ..Placement::default()
        };
        let subnet = |id: &str, cidr: &str| Arc::new(from(json!({"id": id, "network_id": "net", "cidr": cidr})));
        let observed = Observed {
            now: Timestamp::from_second(1_000_000).unwrap(),
            octavia_version: (2, 30),
            neutron_has_tags: true,
            right_project: true,
            hosts: vec![host(1), host(2)],
            subnets: vec![subnet("v4", "10.0.0.0/24"), subnet("v6", "2001:db8::/64")],
            ..Observed::default()
        };
        Self {
            service: service(annotations, spec),
            config: LoadBalancerConfig { placement, ..Default::default() },
            observed,
        }
    }

    pub fn plain() -> Self {
        Self::new(json!({}), json!({}))
    }

    /// Carries out the planned create, as Octavia would, and publishes the address.
    pub fn built(self) -> Self {
        let mut built = self.without_late_monitors();
        built.make_the_planned_monitors();
        built
    }

    fn without_late_monitors(mut self) -> Self {
        let body = self.create_body();
        let vip = if body["vip_subnet_id"] == "v6" { IPV6_VIP } else { IPV4_VIP };
        self.observed.usable = vec![made_from(body, vip)];
        self.annotate("load-balancer-id", ID);

        let mut address = vip;
        if vip == IPV4_VIP && !self.service.annotations.contains_key(INTERNAL) {
            address = "192.0.2.1";
            let floating_ip = json!({
                "id": "ip",
                "floating_ip_address": address,
                "port_id": "vip",
                "created_at": "1970-01-02T00:01:00Z",
                "description": self.owner().names.floating_ip_description(),
                "tags": ["occm.owner=us", "occm.service=uid"],
            });
            self.observed.floating_ips.push(Arc::new(from(floating_ip)));
        }
        self.service.ingress = vec![from(json!({"ip": address}))];
        self
    }

    pub fn make_the_planned_monitors(&mut self) {
        for step in self.plan().steps {
            if let Some(Write::CreateMonitor(new)) = step.octavia_write() {
                let id = new.pool_id.as_str().replace("pool", "monitor");
                self.children().monitors.push(from(merged(json!(new), json!({"id": id}))));
            }
        }
    }

    /// The same, as the Go controller would have left it.
    pub fn built_by_go(self) -> Self {
        let mut built = self.without_late_monitors();
        built.balancer().tags.retain(|tag| tag != "occm.monitors");
        built.make_the_planned_monitors();
        let untag = |tags: &mut Vec<String>| tags.retain(|tag| !tag.starts_with("occm."));
        untag(&mut built.balancer().tags);
        for listener in &mut built.children().listeners {
            untag(&mut listener.settings.tags);
        }
        for pool in &mut built.children().pools {
            untag(&mut pool.settings.tags);
        }
        for monitor in &mut built.children().monitors {
            untag(&mut monitor.settings.tags);
        }
        for floating_ip in built.observed.floating_ips.iter_mut() {
            untag(&mut Arc::make_mut(floating_ip).tags);
        }
        built
    }

    pub fn create_body(&self) -> Value {
        let plan = self.plan();
        let body = plan.steps.iter().find_map(|step| match &step.action {
            Some(Action::CreateLoadBalancer(new)) => serde_json::to_value(new).ok(),
            _ => None,
        });
        body.unwrap_or_else(|| panic!("nothing is created: {plan:#?}"))
    }

    pub fn owner(&self) -> Owner {
        owner_of(&self.service, &self.config)
    }

    /// The balancer's plan.
    pub fn plan(&self) -> Plan {
        plan(&self.owner(), &self.config, &self.observed)
    }

    /// The same, with the writes to the Service.
    pub fn service_plan(&self) -> service::plan::Plan {
        service::plan::plan(&self.service, &self.owner(), ClassFilter::default(), &self.config, &self.observed)
    }

    /// Whether it would now let the Service go.
    pub fn removes_the_finalizer(&self) -> bool {
        self.plan().status.finalizer_removal.is_some_and(|removal| removal.is_due)
    }

    pub fn report(&self) -> Report {
        let input = StatusInput {
            service: &self.service,
            owner: &self.owner(),
            config: &self.config,
            plan: &self.service_plan(),
            failures: &[],
            now: self.observed.now,
        };
        input.report()
    }

    /// The summaries of the cloud steps, with the long names left out.
    pub fn steps(&self) -> Vec<String> {
        let steps = self.plan().steps.into_iter();
        steps.map(|step| step.change.summary.replace(ID, "ID").replace(NAME, "N")).collect()
    }

    /// Applies the planned batch, if any, and returns each member's name and weight.
    pub fn after_batch(&mut self) -> String {
        for step in self.plan().steps {
            match step.octavia_write() {
                Some(Write::AllMembers(_, all)) => self.members().clone_from(all),
                Some(Write::NewMembers(_, added)) => self.members().extend_from_slice(added),
                _ => {}
            }
        }
        let mut members: Vec<_> =
            self.members().iter().map(|member| format!("{}={}", member.name, member.weight.unwrap_or(1))).collect();
        members.sort();
        members.join(" ")
    }

    pub fn has_step(&self, summary: &str) -> bool {
        self.steps().iter().any(|step| step == summary)
    }

    /// Whether a problem, or the reason for not being ready, has this text.
    #[track_caller]
    pub fn assert_says(&self, text: &str) {
        let plan = self.plan();
        let all = format!("{:?} {:?}", plan.problems, plan.status.readiness);
        assert!(all.contains(text), "{all}");
    }

    pub fn annotate(&mut self, key: &str, value: &str) {
        self.service.annotations.insert(full_key(key), value.into());
    }

    pub fn node(&mut self, index: usize) -> &mut Node {
        Arc::make_mut(&mut self.observed.hosts[index].node)
    }

    pub fn target(&mut self) -> &mut ObservedLoadBalancer {
        &mut self.observed.usable[0]
    }

    pub fn balancer(&mut self) -> &mut LoadBalancer {
        Arc::make_mut(&mut self.target().balancer)
    }

    pub fn children(&mut self) -> &mut Children {
        Arc::make_mut(self.target().children.as_mut().unwrap())
    }

    pub fn listener(&mut self) -> &mut Listener {
        &mut self.children().listeners[0]
    }

    pub fn members(&mut self) -> &mut Vec<Member> {
        &mut Arc::make_mut(self.target().members.get_mut(&"pool-0".into()).unwrap()).list
    }

    pub fn floating_ip(&mut self) -> &mut FloatingIp {
        Arc::make_mut(&mut self.observed.floating_ips[0])
    }

    /// Adds a floating IP that is attached to nothing.
    pub fn add_floating_ip(&mut self, address: &str, tags: &[&str]) -> &mut FloatingIp {
        let ip = json!({"id": address, "floating_ip_address": address, "tags": tags});
        self.observed.floating_ips.push(Arc::new(from(ip)));
        Arc::make_mut(self.observed.floating_ips.last_mut().unwrap())
    }

    pub fn add_service(&mut self, other: ServiceInfo) {
        self.observed.other_owners.push(Arc::new(owner_of(&other, &self.config)));
    }

    pub fn ask_for(&mut self, address: &str) {
        self.service.spec.load_balancer_ip = Some(address.into());
    }

    pub fn restrict_to(&mut self, ranges: &[&str]) {
        self.service.spec.load_balancer_source_ranges = Some(ranges.iter().map(ToString::to_string).collect());
    }

    pub fn set_ports(&mut self, ports: Value) {
        self.service.spec.ports = from(ports);
    }

    pub fn move_to_port_81(&mut self) {
        self.set_ports(json!([{"port": 81, "nodePort": 30081}]));
    }

    pub fn add_port_22(&mut self) {
        self.set_ports(json!([{"port": 80, "nodePort": 30080}, {"port": 22, "nodePort": 30022}]));
    }

    /// Octavia is at work on the load balancer, so its children cannot be seen.
    pub fn lock(&mut self) {
        self.balancer().status = Status::PendingUpdate;
        self.target().children = None;
    }

    /// As we do while an internal Service's load balancer has to stay public.
    pub fn switch_off_the_listener(&mut self) {
        let settings = &mut self.listener().settings;
        settings.admin_state_up = Some(false);
        settings.tags.push("occm.set=switched-off".into());
    }

    pub fn share_with(&mut self, peer: OtherUser) {
        self.balancer().tags.extend([peer.tag.clone(), "occm.service=peer".into()]);
        self.observed.other_owners.extend(peer.owner.clone());
        self.target().other_users.push(peer);
    }
}

pub type Edit = fn(&mut Fixture);
/// A name, a change to the fixture, and the cloud steps that it should cause.
pub type Row<'a> = (&'a str, Edit, &'a [&'a str]);

#[track_caller]
pub fn check(start: fn() -> Fixture, rows: &[Row]) {
    let mut wrong = Vec::new();
    for (name, edit, expected) in rows {
        let mut fixture = start();
        edit(&mut fixture);
        let steps = fixture.steps();
        if steps != *expected {
            wrong.push(format!("{name}: {steps:?}"));
        }
    }
    assert_eq!(wrong, NOTHING);
}
