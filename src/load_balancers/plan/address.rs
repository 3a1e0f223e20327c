//! Whether a load balancer is public, and under which address.

use std::net::IpAddr;

use super::inherited::Inherited;
use super::layout::Layout;
use super::step::{Stage, Step};
use super::{Case, Plan, floating_ip};
use crate::load_balancers::annotations::Setting;
use crate::load_balancers::notice::{self, Notice};
use crate::load_balancers::observed::Found;
use crate::load_balancers::ownership::{self as tag, Holder};
use crate::load_balancers::wanted::Family;
use crate::openstack::neutron::FloatingIp;

struct Exposure<'a> {
    case: Case<'a>,
    found: &'a Found,
    vip: IpAddr,
    /// The address stays as the Go controller left it.
    held: bool,
    inherited: &'a mut Inherited,
    plan: &'a mut Plan,
}

/// Returns the addresses to publish, one for each family, unless one of them is not settled yet.
///
/// No floating IP is attached before the listeners are `closed_as_asked`.
pub(super) fn plan(
    case: Case,
    found: &Found,
    layout: &Layout,
    closed_as_asked: bool,
    inherited: &mut Inherited,
    plan: &mut Plan,
) -> Option<Vec<IpAddr>> {
    let vip_of = |family| found.balancer.vips().map(|(vip, _)| vip).find(|vip| Family::of(*vip) == family);
    let mut vips: Vec<IpAddr> = layout.families().filter_map(vip_of).collect();
    if vips.is_empty() {
        vips.push(found.balancer.vip_address?);
    }
    if vips.iter().all(IpAddr::is_ipv6) && case.wanted.internal == Setting::Is(false) {
        plan.note(Notice::advice(notice::FLOATING_IP_SKIPPED, "an IPv6 load balancer has no floating IP"));
    }
    let mut settle = |vip: IpAddr| match vip {
        IpAddr::V4(_) => Exposure { case, found, vip, held: false, inherited, plan }.settle(closed_as_asked),
        IpAddr::V6(_) => Some(vip),
    };
    vips.into_iter().map(&mut settle).collect()
}

impl<'a> Exposure<'a> {
    fn settle(&mut self, closed_as_asked: bool) -> Option<IpAddr> {
        let attached = self.case.seen.floating_ip_on(&self.found.balancer);
        self.held = self.case.wanted.internal == Setting::Is(false) && self.is_held(attached);
        match (&self.case.wanted.internal, attached) {
            (Setting::Is(true), Some(ip)) => self.close(ip),
            (Setting::Is(true) | Setting::Frozen(_), None) => Some(self.vip),
            (Setting::Frozen(_), Some(ip)) => Some(ip.address),
            (Setting::Is(false), Some(ip)) if !closed_as_asked => Some(ip.address),
            (Setting::Is(false), Some(ip)) => self.keep_or_exchange(ip),
            (Setting::Is(false), None) if closed_as_asked => self.open(),
            (Setting::Is(false), None) => None,
        }
    }

    /// Asked on every pass, whatever else is under way: a hold that is not asked for is taken to have ended.
    fn is_held(&mut self, attached: Option<&FloatingIp>) -> bool {
        let (setting, value) = match (attached, self.pinned()) {
            (Some(ip), Some(pinned)) if pinned != ip.address => ("spec.loadBalancerIP", pinned.to_string()),
            // After a failed search, the Go controller published the VIP and never looked again.
            (None, _) if self.case.subject.publishes(self.vip) => {
                ("floating-network-id", self.case.wanted.networks.floating_network.clone().unwrap_or_default())
            }
            _ => return false,
        };
        self.inherited.holds(setting, value, self.plan)
    }

    fn close(&mut self, ip: &FloatingIp) -> Option<IpAddr> {
        let peers = self.found.peers.iter();
        let external = peers.filter(|peer| peer.service.as_ref().is_none_or(|service| service.external));
        let external: Vec<&str> = external.map(|peer| peer.tag.as_str()).collect();
        let why = match () {
            () if !self.found.owned => "the load balancer is not ours; detach its floating IP by hand".to_owned(),
            () if !external.is_empty() => format!("it shares the load balancer with {}", external.join(", ")),
            () => {
                self.plan.steps.extend(floating_ip::let_go(self.case, Some(self.found), ip, Stage::Address, true));
                return None;
            }
        };
        self.tag(ip);
        let message = format!("the Service asks to be internal, but is still public at {}: {why}", ip.address);
        self.plan.note(Notice::problem(notice::STILL_PUBLIC, message));
        Some(ip.address)
    }

    fn keep_or_exchange(&mut self, ip: &FloatingIp) -> Option<IpAddr> {
        self.tag(ip);
        let Some(pinned) = self.pinned() else { return Some(ip.address) };
        if pinned == ip.address {
            self.plan.steps.extend(floating_ip::release_detached(self.case, Stage::Address));
            return Some(ip.address);
        }
        if !self.found.owned || !self.found.peers.is_empty() {
            let message = format!("spec.loadBalancerIP {pinned} is not applied: the load balancer's address is shared");
            self.plan.note(Notice::problem(notice::NOT_APPLIED, message));
            return Some(ip.address);
        }
        if self.held {
            return Some(ip.address);
        }
        // The old address is only detached here, so it can come back if the new one will not attach.
        match self.find_pinned(pinned) {
            Ok(Some(new)) => {
                self.plan.steps.push(floating_ip::detach(ip, Stage::Address));
                self.plan.steps.push(Step { action: None, ..self.attach(new) });
                return None;
            }
            Ok(None) => self.allocate(floating_ip::network(self.case).unwrap_or(&ip.floating_network_id), false),
            Err(notice) => self.plan.note(notice),
        }
        Some(ip.address)
    }

    fn tag(&mut self, ip: &FloatingIp) {
        let (subject, wanted) = (self.case.subject, self.case.wanted);
        let alone = tag::SERVICE.has(&ip.tags, subject.uid()) && self.found.peers.is_empty() && self.pinned().is_none();
        let keep = if wanted.keep_floating_ip { Some(true) } else { alone.then_some(false) };
        if floating_ip::is_ours(self.case, Some(self.found), ip) {
            let step = floating_ip::tag_step(self.case, ip, keep, Stage::Address);
            // Only its tags find an address again once it is detached.
            let exchanging = self.pinned().is_some_and(|pinned| pinned != ip.address);
            self.plan.steps.extend(step.map(|step| if exchanging { step.lane(floating_ip::lane()) } else { step }));
        }
    }

    fn open(&mut self) -> Option<IpAddr> {
        let Case { subject, wanted, .. } = self.case;
        let was_public = subject.published_addresses().any(|address| address.is_ipv4() && address != self.vip);
        let unclear = wanted.ranges.is_frozen() || wanted.ports.iter().any(|port| port.tls.is_frozen());
        let hindrance = match () {
            () if !self.found.owned => Some("the load balancer is not ours; attach one by hand"),
            () if self.found.peers.iter().flat_map(|peer| &peer.service).any(|service| service.internal) => {
                Some("it would expose the internal Services that share the load balancer")
            }
            () if unclear && !was_public => Some("the source ranges or TLS settings are not in effect"),
            () if wanted.networks.unknown_class && !was_public => Some("the class is unknown"),
            () => None,
        };
        if let Some(why) = hindrance {
            self.plan.note(Notice::problem(notice::NO_FLOATING_IP, format!("no floating IP is attached: {why}")));
            return subject.publishes(self.vip).then_some(self.vip);
        }
        let at_hand = match self.pinned() {
            Some(pinned) => self.find_pinned(pinned).inspect_err(|notice| self.plan.note(notice.clone())).ok()?,
            None => self.former(),
        };
        let network = floating_ip::network(self.case);
        if at_hand.is_none() && network.is_none() {
            let message = "no external network was found; set floating-network-id, or make the Service internal";
            self.plan.note(Notice::problem(notice::NO_EXTERNAL_NETWORK, message));
            self.plan.note(Notice::problem(notice::FORCED_INTERNAL, "the Service is served on a private address"));
            return (!was_public).then_some(self.vip);
        }
        if self.held {
            return Some(self.vip);
        }
        match (at_hand, network) {
            (Some(ip), _) => {
                let ours = floating_ip::is_ours(self.case, Some(self.found), ip) && !floating_ip::is_kept(ip);
                self.plan.steps.extend(floating_ip::tag_step(self.case, ip, None, Stage::Address).filter(|_| ours));
                self.plan.steps.push(self.attach(ip));
            }
            (None, Some(network)) => self.allocate(network, true),
            (None, None) => {}
        }
        None
    }

    fn pinned(&self) -> Option<IpAddr> {
        self.case.wanted.pinned_ip.filter(IpAddr::is_ipv4)
    }

    fn find_pinned(&self, address: IpAddr) -> Result<Option<&'a FloatingIp>, Notice> {
        let Some(ip) = self.case.seen.floating_ips.iter().find(|ip| ip.address == address) else { return Ok(None) };
        let why = match self.case.subject.holder(&ip.tags) {
            _ if !floating_ip::is_loose(ip) => {
                format!("is attached to port {}", ip.port_id.clone().unwrap_or_default())
            }
            Holder::Another(owner) if !floating_ip::is_kept(ip) => format!("belongs to the cluster {owner}"),
            _ => return Ok(Some(ip)),
        };
        Err(Notice::problem(notice::NO_FLOATING_IP, format!("spec.loadBalancerIP {address} {why}")))
    }

    /// The one that came off this load balancer, or off the one that it replaces.
    fn former(&self) -> Option<&'a FloatingIp> {
        let subject = self.case.subject;
        let loose = self
            .case
            .seen
            .floating_ips
            .iter()
            .map(std::sync::Arc::as_ref)
            .filter(|ip| floating_ip::is_loose(ip) && !matches!(subject.holder(&ip.tags), Holder::Another(_)));
        // A kept one waits for `spec.loadBalancerIP`, unless the Service was never told to do without it.
        let allocated_for_us = |ip: &FloatingIp| {
            tag::SERVICE.has(&ip.tags, subject.uid()) && !(floating_ip::is_kept(ip) && subject.is_published())
        };
        let candidates = loose.filter(|ip| subject.publishes(ip.address) || allocated_for_us(ip));
        candidates.min_by_key(|ip| !subject.publishes(ip.address))
    }

    fn attach(&self, ip: &FloatingIp) -> Step {
        floating_ip::attach(ip, &self.found.balancer.vip_port_id, self.vip)
    }

    fn allocate(&mut self, network: &str, attached: bool) {
        let to = attached.then_some((self.found.balancer.vip_port_id.as_str(), self.vip));
        match floating_ip::create(self.case, network, to, self.pinned()) {
            Ok(step) => self.plan.steps.push(step),
            Err(notice) => self.plan.note(notice),
        }
    }
}
