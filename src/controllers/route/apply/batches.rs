//! Decides which steps are sent together, and what becomes of a batch of routes that Neutron does not take.

use std::collections::HashSet;

use ipnet::IpNet;

use crate::controllers::route::failed_write::FailedWrite;
use crate::controllers::route::plan::step::{
    AddRoute, AllowCidr, PortTag, RemoveRoute, RevokeCidr, RouterTag, Step, TagPort,
};
use crate::controllers::route::router_client::RouteEdit;

/// As many as one call can read by their ids.
pub const PORTS_IN_A_BATCH: usize = 50;

/// A plan's writes in the cloud, by kind. Each batch ends before the next begins.
#[derive(Default)]
pub struct Batches<'a> {
    pub leaving_tags: Vec<&'a PortTag>,
    pub pair_removals: Vec<&'a RevokeCidr>,
    pub route_removals: Vec<&'a RemoveRoute>,
    pub tag_removals: Vec<&'a PortTag>,
    pub new_router_tags: Vec<&'a RouterTag>,
    pub port_additions: Vec<PortAddition<'a>>,
    pub route_additions: Vec<&'a AddRoute>,
    pub tag_replacements: Vec<Replacement<'a>>,
    pub old_router_tags: Vec<&'a RouterTag>,
}

/// The tag, the pair or both that a port gets for one pod CIDR.
#[derive(Clone, Copy)]
pub struct PortAddition<'a> {
    cidr: IpNet,
    tag: Option<&'a TagPort>,
    pair: Option<&'a AllowCidr>,
}

#[derive(Clone, Copy)]
pub struct Replacement<'a> {
    pub new: Option<&'a PortTag>,
    pub old: &'a PortTag,
}

impl<'a> Batches<'a> {
    pub fn of(steps: &'a [Step]) -> Self {
        let mut batches = Self::default();
        let mut replacement_tag = None;
        for step in steps {
            match step {
                Step::TagPortAsLeaving(tag) => batches.leaving_tags.push(tag),
                Step::RevokeCidr(step) => batches.pair_removals.push(step),
                Step::RemoveRoute(step) => batches.route_removals.push(step),
                Step::UntagPort(tag) => batches.tag_removals.push(tag),
                Step::TagRouter(tag) => batches.new_router_tags.push(tag),
                Step::TagPort(step) => {
                    batches.port_additions.push(PortAddition { cidr: step.tag.cidr, tag: Some(step), pair: None });
                }
                Step::AllowCidr(step) => batches.push_pair(step),
                Step::AddRoute(step) => batches.route_additions.push(step),
                Step::AddReplacementTag(tag) => replacement_tag = Some(tag),
                Step::RemoveReplacedTag(old) => {
                    batches.tag_replacements.push(Replacement { new: replacement_tag.take(), old });
                }
                Step::UntagRouter(tag) => batches.old_router_tags.push(tag),
                Step::SetCondition(_) => {}
            }
        }
        batches
    }

    fn push_pair(&mut self, step: &'a AllowCidr) {
        match self.port_additions.last_mut() {
            Some(addition) if step.follows_tag => addition.pair = Some(step),
            _ => self.port_additions.push(PortAddition { cidr: step.route.destination, tag: None, pair: Some(step) }),
        }
    }
}

/// Additions to ports that are sent together: first all the tags, then all the pairs.
pub struct PortBatch<'a> {
    pub cidrs: Vec<IpNet>,
    pub tags: Vec<&'a TagPort>,
    pub pairs: Vec<&'a AllowCidr>,
}

/// Each has up to `size` additions. Ports that lack only a tag come last, as no Node waits for them.
pub fn port_batches<'a>(additions: &[PortAddition<'a>], blocked: &HashSet<IpNet>, size: usize) -> Vec<PortBatch<'a>> {
    let mut due: Vec<&PortAddition> = additions.iter().filter(|addition| !blocked.contains(&addition.cidr)).collect();
    due.sort_by_key(|addition| addition.pair.is_none());
    let batch_of = |additions: &[&PortAddition<'a>]| PortBatch {
        cidrs: additions.iter().map(|addition| addition.cidr).collect(),
        tags: additions.iter().filter_map(|addition| addition.tag).collect(),
        pairs: additions.iter().filter_map(|addition| addition.pair).collect(),
    };
    due.chunks(size).map(batch_of).collect()
}

/// What to do after a write of routes has failed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AfterFailure {
    /// Send no more. The next plan knows the limit, and picks the Nodes that fit.
    StopAtTheLimit,
    /// Neutron refuses a batch whole, so it is halved until the refused routes are alone.
    Halve,
    /// Every route of the batch has failed.
    GiveUp,
    /// The write may have been made, and only its reply lost.
    ReadTheRouter,
}

pub fn after_failure(edit: RouteEdit, batch_size: usize, routes_held: usize, failure: &FailedWrite) -> AfterFailure {
    let is_over_the_limit = failure.named_route_limit().is_some_and(|limit| limit < routes_held + batch_size);
    if edit == RouteEdit::Add && is_over_the_limit {
        AfterFailure::StopAtTheLimit
    } else if batch_size > 1 && failure.may_concern_one_route() {
        AfterFailure::Halve
    } else if failure.is_refusal() {
        AfterFailure::GiveUp
    } else {
        AfterFailure::ReadTheRouter
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::route::plan::tests::model::Model;

    /// Node `a` lacks its tag, `b` its pair, and `c` and `d` both. Their pod CIDRs end in 1.0/24 to 4.0/24.
    fn steps() -> Vec<Step> {
        let mut model = Model::with_a_routed_node();
        model.join("b", "10.0.0.6", "10.244.2.0/24");
        model.settle();
        model.port("a").tags.clear();
        model.port("b").allowed_address_pairs.clear();
        model.join("c", "10.0.0.7", "10.244.3.0/24");
        model.join("d", "10.0.0.8", "10.244.4.0/24");
        model.plan().steps
    }

    fn cidrs(numbers: &[u8]) -> Vec<IpNet> {
        numbers.iter().map(|number| format!("10.244.{number}.0/24").parse().unwrap()).collect()
    }

    #[test]
    fn ports_that_lack_a_pair_come_first() {
        let steps = steps();
        let additions = Batches::of(&steps).port_additions;
        // Each batch is the tagged Nodes, and then the paired ones.
        for (size, blocked, expected) in [
            (4, cidrs(&[]), vec!["cda/bcd"]),
            (3, cidrs(&[]), vec!["cd/bcd", "a/"]),
            (2, cidrs(&[]), vec!["c/bc", "da/d"]),
            (3, cidrs(&[3]), vec!["da/bd"]),
        ] {
            let describe = |batch: &PortBatch| {
                let tags: String = batch.tags.iter().map(|step| step.node.id.name.as_str()).collect();
                let pairs: String = batch.pairs.iter().map(|step| step.node.id.name.as_str()).collect();
                format!("{tags}/{pairs}")
            };
            let batches = port_batches(&additions, &blocked.iter().copied().collect(), size);
            assert_eq!(batches.iter().map(describe).collect::<Vec<_>>(), expected, "{size}, without {blocked:?}");
            let held_up: usize = batches.iter().map(|batch| batch.cidrs.len()).sum();
            assert_eq!(held_up, 4 - blocked.len(), "a route waits for a tag alone too");
        }
    }

    #[test]
    fn a_failed_batch_of_routes_is_halved_only_if_one_route_may_be_the_cause() {
        use AfterFailure::{GiveUp, Halve, ReadTheRouter, StopAtTheLimit};
        use RouteEdit::{Add, Remove};
        let limit = || FailedWrite::answered(400, "RoutesExhausted", "The number of routes exceeds the maximum 30.");
        let status = |status| FailedWrite::answered(status, "", "");
        // The router holds 28 routes.
        for (edit, batch_size, failure, expected) in [
            (Add, 3, limit(), StopAtTheLimit),
            (Add, 2, limit(), Halve),
            (Remove, 3, limit(), Halve),
            (Add, 3, FailedWrite::answered(409, "OverQuota", "maximum 30"), Halve),
            (Add, 2, status(400), Halve),
            (Add, 1, status(400), GiveUp),
            (Remove, 1, status(409), GiveUp),
            (Add, 2, status(403), GiveUp),
            (Remove, 2, status(404), GiveUp),
            (Add, 2, status(412), ReadTheRouter),
            (Remove, 1, status(503), ReadTheRouter),
        ] {
            assert_eq!(after_failure(edit, batch_size, 28, &failure), expected, "{edit:?} {batch_size}: {failure}");
        }
    }
}
