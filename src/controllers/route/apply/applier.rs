//! Sends a plan's writes to the cloud. A failure holds up the later steps for that pod CIDR, and nothing else.

use std::collections::{HashMap, HashSet};
use std::time::Instant;

use ipnet::IpNet;

use super::batches::{self, AfterFailure, Batches, PORTS_IN_A_BATCH, PortAddition, Replacement};
use super::many_ports::for_each_port;
use super::ports::{self, FailedPair, log_change, remove_pair, replace_tag, tag_port, untag_port_in_order};
use crate::controllers::route::failed_write::FailedWrite;
use crate::controllers::route::managed_router::ManagedRouter;
use crate::controllers::route::plan::step::{AddRoute, PortTag, RemoveRoute, RevokeCidr, RouterTag, Step};
use crate::controllers::route::router_client::{RouteEdit, RouterClient, Written};
use crate::controllers::route::schedule::Outcome;
use crate::controllers::route::state::{Addition, ReconcileState, TagTarget};
use crate::openstack::Error;
use crate::openstack::neutron::Route;

/// No Node waits for these, so they must not hold up a reconcile for long.
const MOST_TAG_REPLACEMENTS: usize = 200;

pub async fn apply(router: &mut ManagedRouter<'_>, steps: &[Step]) -> Outcome {
    let batches = Batches::of(steps);
    router.state.note_routes_to_add(steps);
    let mut applier = Applier {
        router_name: router.settings.router_name(),
        client: &mut router.client,
        state: &mut router.state,
        blocked: HashSet::new(),
        pairs_left: HashSet::new(),
        outcome: Outcome::Done,
    };
    applier.tag_as_leaving(&batches.leaving_tags).await;
    applier.remove_pairs(&batches.pair_removals).await;
    applier.remove_routes(&batches.route_removals).await;
    applier.untag_ports(&batches.tag_removals).await;
    applier.tag_router(&batches.new_router_tags).await;
    applier.add_to_ports(&batches.port_additions).await;
    applier.add_routes(&batches.route_additions).await;
    applier.replace_port_tags(&batches.tag_replacements).await;
    applier.untag_router(&batches.old_router_tags).await;
    applier.outcome
}

/// Takes one removal step alone, and leaves its failure to the caller. A step that removes nothing is not taken.
pub async fn apply_removal(client: &mut RouterClient<'_>, step: &Step) -> Result<Written, Error> {
    match step {
        Step::RevokeCidr(step) => return client.remove_pair(&step.port, step.cidr).await,
        Step::RemoveRoute(step) => client.edit_routes(RouteEdit::Remove, &[step.route]).await?,
        Step::UntagPort(tag) => client.untag_port(&tag.port, &tag.tag).await?,
        Step::UntagRouter(RouterTag(tag)) => client.untag_router(tag).await?,
        _ => return Ok(Written::NotNeeded),
    }
    Ok(Written::Yes)
}

struct Applier<'a, 'cloud> {
    router_name: String,
    client: &'a mut RouterClient<'cloud>,
    state: &'a mut ReconcileState,
    /// The pod CIDRs whose later steps must wait.
    blocked: HashSet<IpNet>,
    /// Pairs that could not be removed, whose tags must stay.
    pairs_left: HashSet<IpNet>,
    outcome: Outcome,
}

impl Applier<'_, '_> {
    async fn tag_as_leaving(&mut self, tags: &[&PortTag]) {
        let failures = for_each_port(tags, |tag| tag_port(self.client, tag, &self.router_name)).await;
        for (tag, error) in failures {
            self.do_without_tag(TagTarget::Port(tag.port.id.clone()), error);
        }
    }

    async fn remove_pairs(&mut self, steps: &[&RevokeCidr]) {
        let failures = for_each_port(steps, |step| remove_pair(self.client, step, &self.router_name)).await;
        for (step, error) in failures {
            let failure = FailedWrite::from(error);
            self.note_failed_removal(step.cidr, &step.change().summary, &failure);
            self.pairs_left.insert(step.cidr);
            // A port that will not be edited must not keep a dead route alive.
            if !failure.is_refusal() {
                self.blocked.insert(step.cidr);
            }
        }
    }

    async fn remove_routes(&mut self, steps: &[&RemoveRoute]) {
        let mut due = steps.to_vec();
        due.retain(|step| !self.blocked.contains(&step.route.destination));
        let routes: Vec<Route> = due.iter().map(|step| step.route).collect();
        let failures = self.write_routes(RouteEdit::Remove, &routes).await;
        for step in due {
            let route = step.route;
            if let Some(failure) = failures.get(&route) {
                self.note_failed_removal(route.destination, &format!("remove route {route}"), failure);
                self.blocked.insert(route.destination);
            } else {
                tracing::info!("{}: {}", self.router_name, step.change());
            }
        }
    }

    async fn untag_ports(&mut self, tags: &[&PortTag]) {
        let mut due = tags.to_vec();
        due.retain(|tag| !self.blocked.contains(&tag.cidr) && !self.pairs_left.contains(&tag.cidr));
        let by_port_and_cidr: Vec<&[&PortTag]> =
            due.chunk_by(|tag, next| tag.port.id == next.port.id && tag.cidr == next.cidr).collect();
        let untag = |tags| untag_port_in_order(self.client, tags, &self.router_name);
        for (_, (tag, error)) in for_each_port(&by_port_and_cidr, untag).await {
            self.note_failed_removal(tag.cidr, &tag.removal().summary, &error.into());
        }
    }

    async fn tag_router(&mut self, tags: &[&RouterTag]) {
        for tag in tags {
            if let Err(error) = self.client.tag_router(&tag.0).await {
                self.do_without_tag(TagTarget::Router(self.client.router().id.clone()), error);
                return;
            }
            tracing::info!("{}: {}", self.router_name, tag.addition());
        }
    }

    async fn add_to_ports(&mut self, additions: &[PortAddition<'_>]) {
        let batches = batches::port_batches(additions, &self.blocked, PORTS_IN_A_BATCH);
        for undone in ports::send_batches(self.client, batches).await {
            for (step, error) in undone.failed_tags {
                self.do_without_tag(TagTarget::Port(step.tag.port.id.clone()), error);
            }
            for (step, FailedPair { failure, pairs_held }) in undone.failed_pairs {
                self.blocked.insert(step.route.destination);
                self.note_failed_addition(step.route, Addition::Pair, pairs_held, &failure);
            }
            self.blocked.extend(undone.postponed);
        }
    }

    async fn add_routes(&mut self, steps: &[&AddRoute]) {
        let mut due = steps.to_vec();
        due.retain(|step| !self.blocked.contains(&step.route.destination));
        let routes: Vec<Route> = due.iter().map(|step| step.route).collect();
        let failures = self.write_routes(RouteEdit::Add, &routes).await;

        let on_router: HashSet<Route> = self.client.router().routes().collect();
        let routes_held = self.client.router().stored_routes.len();
        for step in due {
            if on_router.contains(&step.route) {
                log_change(&step.node, &step.change());
            } else if let Some(failure) = failures.get(&step.route) {
                self.note_failed_addition(step.route, Addition::Route, routes_held, failure);
            }
        }
    }

    async fn replace_port_tags(&mut self, replacements: &[Replacement<'_>]) {
        let target_of = |replacement: &Replacement| TagTarget::Port(replacement.old.port.id.clone());
        let mut due = replacements.to_vec();
        due.retain(|replacement| !self.state.has_refused_a_tag(&target_of(replacement)));
        due.truncate(MOST_TAG_REPLACEMENTS);
        let failures =
            for_each_port(&due, |replacement| replace_tag(self.client, replacement, &self.router_name)).await;
        for (replacement, error) in failures {
            self.do_without_tag(target_of(&replacement), error);
        }
    }

    async fn untag_router(&mut self, tags: &[&RouterTag]) {
        for tag in tags {
            if let Err(error) = self.client.untag_router(&tag.0).await {
                self.do_without_tag(TagTarget::Router(self.client.router().id.clone()), error);
                return;
            }
            tracing::info!("{}: {}", self.router_name, tag.removal());
        }
    }

    /// One write for all, unless Neutron refuses it. Returns the routes that failed.
    async fn write_routes(&mut self, edit: RouteEdit, routes: &[Route]) -> HashMap<Route, FailedWrite> {
        let mut failures = HashMap::new();
        if routes.is_empty() {
            return failures;
        }
        let mut batches_left = vec![routes];
        while let Some(batch) = batches_left.pop() {
            let Err(error) = self.client.edit_routes(edit, batch).await else { continue };
            let failure = FailedWrite::from(error);
            if edit == RouteEdit::Add
                && let Some(limit) = failure.named_route_limit()
            {
                self.state.note_route_limit(limit, Instant::now());
            }
            let routes_held = self.client.router().stored_routes.len();
            let failed_routes = match batches::after_failure(edit, batch.len(), routes_held, &failure) {
                AfterFailure::StopAtTheLimit => break,
                AfterFailure::Halve => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    batches_left.extend([second, first]);
                    continue;
                }
                AfterFailure::GiveUp => batch.to_vec(),
                AfterFailure::ReadTheRouter => self.read_which_were_not_written(edit, batch).await,
            };
            for route in failed_routes {
                failures.insert(route, failure.clone());
            }
        }
        failures
    }

    /// All of them, if the router cannot be read.
    async fn read_which_were_not_written(&mut self, edit: RouteEdit, routes: &[Route]) -> Vec<Route> {
        let mut not_written = routes.to_vec();
        if self.client.read_router().await.is_ok() {
            let on_router: HashSet<Route> = self.client.router().routes().collect();
            not_written.retain(|route| match edit {
                RouteEdit::Add => !on_router.contains(route),
                RouteEdit::Remove => on_router.contains(route),
            });
        }
        not_written
    }

    /// A removal has a pause of its own, which neither a refresh nor a change to a Node cuts short.
    fn note_failed_removal(&mut self, cidr: IpNet, attempted: &str, failure: &FailedWrite) {
        tracing::warn!("{}: cannot {attempted}, will retry: {failure}", self.router_name);
        self.state.note_failed_removal(cidr, attempted, failure, Instant::now());
    }

    /// It is not logged here, as the Node's condition and an Event will tell of it.
    fn note_failed_addition(&mut self, route: Route, addition: Addition, entries_held: usize, failure: &FailedWrite) {
        if !failure.is_refusal() {
            self.outcome = Outcome::MustRetry;
        }
        self.state.note_failed_addition(route, addition, entries_held, failure, Instant::now());
    }

    /// Routing pods matters more than being able to clean up after them.
    fn do_without_tag(&mut self, target: TagTarget, error: Error) {
        let router_name = &self.router_name;
        let failure = FailedWrite::from(error);
        if failure.is_refusal() {
            tracing::warn!("{router_name}: going on without a tag, so a restart may leave routes behind: {failure}");
            self.state.note_refused_tag(target, Instant::now());
        } else {
            tracing::warn!("{router_name}: cannot change the tags of {target}, will retry: {failure}");
            self.outcome = Outcome::MustRetry;
        }
    }
}
