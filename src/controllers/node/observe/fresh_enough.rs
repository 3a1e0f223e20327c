//! Chooses how fresh the reads for a Node must be.
//!
//! A draft plan is made on the inventory first. If it would delete or initialise the Node, or take an address away,
//! the cloud is read directly and the draft is thrown away.

use std::time::{Duration, Instant};

use super::freshness::Freshness;
use super::observer::Observer;
use crate::controllers::node::matching::Identity;
use crate::controllers::node::observed::ObservedNode;
use crate::controllers::node::plan::{CONFIRMATION_DELAY, NodePlan, Step, plan};
use crate::controllers::node::settings::Settings;
use crate::controllers::node::state::{NodeState, NodeStates};
use crate::kubernetes::node::{NodeInfo, SHUTDOWN};
use crate::openstack::Error;

pub async fn fresh_enough_to_write(
    observer: &Observer,
    states: &NodeStates,
    settings: &Settings,
    node: &NodeInfo,
) -> Result<ObservedNode, Error> {
    let name = &node.id.name;
    let cloud = &observer.context.cloud;
    let began = Instant::now();
    if let Some(since) = states.get(name).needs_read_since {
        return read_for_initialisation(observer, states, node, since).await;
    }

    let cached = observer.observe(node, Freshness::Cached).await?;
    let draft = Draft {
        node,
        settings,
        identity: &cached.identity,
        plan: plan(node, Some(&cached), settings, &cloud.networking_config),
        state: states.get(name),
        missing_for: observer.absences.missing_for(name),
    };
    let recently = began.checked_sub(settings.monitor_period).unwrap_or(began);
    match draft.reread() {
        Reread::Nothing => Ok(cached),
        Reread::ItsServer => {
            let was_listed_recently = cloud.compute.servers_as_of().is_some_and(|as_of| as_of >= recently);
            if !was_listed_recently && let Some(server) = &cached.server {
                cloud.compute.read_server(&server.nova.id).await?;
            }
            observer.observe(node, Freshness::Cached).await
        }
        Reread::ChangedServers => {
            cloud.compute.catch_up(recently).await?;
            observer.observe(node, Freshness::Cached).await
        }
        Reread::Directly => observer.observe(node, Freshness::Direct(began)).await,
    }
}

/// A burst of new Nodes shares two lists.
async fn read_for_initialisation(
    observer: &Observer,
    states: &NodeStates,
    node: &NodeInfo,
    since: Instant,
) -> Result<ObservedNode, Error> {
    let compute = &observer.context.cloud.compute;
    // Matching by name needs this list in any case, and while it is read the rest of a burst arrives.
    if node.provider_id.is_empty() && node.system_server_id().is_none() {
        compute.catch_up(since).await?;
    }
    let is_burst = compute.is_cheaper_to_list(states.count_needing_a_read());
    let freshness = if is_burst { Freshness::Listed(since) } else { Freshness::Direct(since) };
    let observed = observer.observe(node, freshness).await?;
    states.update(&node.id.name, |state| {
        // A change during the read has asked for a newer one.
        if state.needs_read_since == Some(since) {
            state.needs_read_since = None;
        }
    });
    Ok(observed)
}

/// What must be read before a draft is acted on.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reread {
    Nothing,
    /// Unless it was listed within the last monitor period. It needs no list, as that waits for all of Nova's cells.
    ItsServer,
    /// The servers that have changed, unless they were listed within the last monitor period.
    ChangedServers,
    Directly,
}

/// A plan that was made on the inventory.
struct Draft<'a> {
    node: &'a NodeInfo,
    settings: &'a Settings,
    identity: &'a Identity,
    plan: NodePlan,
    state: NodeState,
    /// How long ago a direct read first found the server missing.
    missing_for: Option<Duration>,
}

impl Draft<'_> {
    fn reread(&self) -> Reread {
        if self.may_delete() || self.initialises() || self.removes_an_address() {
            return Reread::Directly;
        }
        if self.acts_on_a_name() {
            return Reread::ChangedServers;
        }
        if self.may_add_shutdown_taint() {
            return Reread::ItsServer;
        }
        Reread::Nothing
    }

    fn may_delete(&self) -> bool {
        let second_read_is_due = self.missing_for.is_some_and(|time| time >= CONFIRMATION_DELAY);
        self.plan.status.awaits_confirmation() && second_read_is_due
    }

    fn initialises(&self) -> bool {
        let initialises = |step: &Step| matches!(step, Step::Edit(edit) if edit.initialisation.is_some());
        self.settings.should_initialise(self.node) && self.plan.steps.iter().any(initialises)
    }

    fn removes_an_address(&self) -> bool {
        self.state.may_set_addresses(self.node, self.settings) && self.plan.steps.iter().any(Step::removes_an_address)
    }

    /// Another server may have taken the name since the last list.
    fn acts_on_a_name(&self) -> bool {
        let matched_by_name = matches!(self.identity, Identity::Server { evidence, .. } if evidence.is_a_name());
        matched_by_name && !self.plan.steps.is_empty()
    }

    /// The server may have been started since the last list.
    fn may_add_shutdown_taint(&self) -> bool {
        let changes_taints = |step: &Step| matches!(step, Step::Edit(edit) if edit.taints.is_some());
        !self.node.ready && !self.node.has_taint(SHUTDOWN) && self.plan.steps.iter().any(changes_taints)
    }
}

#[cfg(test)]
mod tests {
    use super::Reread::*;
    use super::*;
    use crate::config::NetworkingConfig;
    use crate::controllers::node::matching::Evidence;
    use crate::controllers::node::testing::{missing, observed, settings, settled, silent};
    use crate::kubernetes::node::UNINITIALIZED;

    fn reread(node: &NodeInfo, cached: &ObservedNode, state: NodeState, missing_for: Option<Duration>) -> Reread {
        let settings = settings();
        let plan = plan(node, Some(cached), &settings, &NetworkingConfig::default());
        Draft { node, settings: &settings, identity: &cached.identity, plan, state, missing_for }.reread()
    }

    #[test]
    fn what_is_hard_to_undo_needs_a_direct_read() {
        let by_name = observed("ACTIVE");
        let identity = Identity::Server { id: "s1".into(), evidence: Evidence::ProviderId };
        let running = ObservedNode { identity: identity.clone(), ..observed("ACTIVE") };
        let stopped = ObservedNode { identity, ..observed("SHUTOFF") };
        for (case, node, cached, addresses_written, expected) in [
            ("settled", settled(), &running, false, Nothing),
            ("initialisation", settled().tainted(UNINITIALIZED), &running, false, Directly),
            ("a new address", settled().at(""), &running, false, Nothing),
            ("a lost address", settled().at("I:10.0.0.9"), &running, false, Directly),
            ("a lost address that waits for the refresh", settled().at("I:10.0.0.9"), &running, true, Nothing),
            ("settled, by name", settled(), &by_name, false, Nothing),
            ("a write, by name", settled().at(""), &by_name, false, ChangedServers),
            ("the shutdown taint comes", silent(settled()), &stopped, false, ItsServer),
            ("the shutdown taint stays", silent(settled()).tainted(SHUTDOWN), &stopped, false, Nothing),
            ("the shutdown taint goes", settled().tainted(SHUTDOWN), &running, false, Nothing),
        ] {
            let state = NodeState { addresses_written, ..NodeState::default() };
            assert_eq!(reread(&node, cached, state, None), expected, "{case}");
        }
    }

    #[test]
    fn a_missing_server_is_read_again_only_when_that_could_delete_its_node() {
        let cached = ObservedNode { right_project: true, missing_for: Duration::ZERO, ..missing() };
        for (node, missing_for, expected) in [
            (silent(settled()), None, Nothing),
            (silent(settled()), Some(CONFIRMATION_DELAY / 2), Nothing),
            (silent(settled()), Some(CONFIRMATION_DELAY), Directly),
            (settled(), Some(CONFIRMATION_DELAY), Nothing),
        ] {
            assert_eq!(reread(&node, &cached, NodeState::default(), missing_for), expected, "{missing_for:?}");
        }
    }
}
