//! Whether the Nodes show that a scope is the one in which this cluster lives. All of it is pure.
//!
//! There are two questions, with the burden of proof on opposite sides:
//!
//! - [`is_right_scope`]: may "not found" be believed? Any doubt says no.
//! - [`is_cluster_elsewhere`]: is it unsafe to match Nodes by name here? Only evidence says yes, so that a new
//!   cluster can start.
//!
//! In both, `is_here` tells whether the scope's project holds the server with this id.

use std::sync::Arc;

use jiff::Timestamp;

use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::kubernetes::provider_id::ProviderIdError;
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;

/// Where a Node's server is, seen from one scope.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Location {
    /// Its server is here, or it was matched here.
    Here,
    /// It was matched somewhere else.
    Elsewhere,
    /// It names a server that is not here, which may be gone or elsewhere.
    NotFound,
    /// It is another provider's, or has no server yet.
    NoServer,
}

/// The Nodes whose word counts for one cloud: its `own`, and those of the `others` that no cloud was found for and that
/// may be missing from it. With the wrong credentials, that is where all of its Nodes are.
pub fn witnesses<'a>(
    cloud: &CloudName,
    own: &'a [Arc<NodeInfo>],
    others: &'a [Arc<NodeInfo>],
    region: &str,
) -> impl Iterator<Item = &'a NodeInfo> {
    let has_a_server = own.iter().any(|node| node.server_id(region).is_some());
    let may_be_missing = move |node: &&Arc<NodeInfo>| match node.recorded_cloud() {
        Some(stored) => stored == *cloud,
        // It may as well be in a cloud that is down, which must not hold up one that has Nodes.
        None => !has_a_server && node.ready && !node.is_uninitialised() && node.server_id(region).is_some(),
    };
    let not_found = others.iter().filter(|node| node.cloud.is_none());
    own.iter().chain(not_found.filter(may_be_missing)).map(Arc::as_ref)
}

pub fn is_right_scope<'a>(
    nodes: impl Iterator<Item = &'a NodeInfo>,
    scope: &ServerScope,
    is_here: impl Fn(&ServerId) -> bool,
) -> bool {
    let scope_text = scope.to_string();
    let mut created_here: Vec<Timestamp> = Vec::new();
    let mut created_elsewhere: Vec<Timestamp> = Vec::new();
    let mut misses_a_server = false;
    for node in nodes {
        match locate(node, scope, &scope_text, &is_here) {
            Location::Here => created_here.push(node.created),
            Location::Elsewhere => created_elsewhere.push(node.created),
            Location::NotFound => misses_a_server = true,
            Location::NoServer => {}
        }
    }
    let Some(oldest_here) = created_here.iter().min() else {
        return created_elsewhere.is_empty() && !misses_a_server;
    };
    // An autoscaler that was given the same wrong credentials adds Nodes in the wrong project. So Nodes that came
    // later must outnumber those that were there before them.
    let older_elsewhere = created_elsewhere.iter().filter(|created| *created < oldest_here).count();
    created_here.len() > older_elsewhere
}

fn locate(node: &NodeInfo, scope: &ServerScope, scope_text: &str, is_here: impl Fn(&ServerId) -> bool) -> Location {
    let Some(server_id) = node.server_id(&scope.region) else {
        // Under another region's name, regional providerIDs all look foreign.
        let is_of_another_region = node.provider_id.server_id(&scope.region) == Err(ProviderIdError::OtherRegion);
        let records_another = node.stored_scope().is_some_and(|stored| stored != scope_text);
        return if is_of_another_region || records_another { Location::NotFound } else { Location::NoServer };
    };
    if is_here(server_id) {
        return Location::Here;
    }
    // The server of a Ready Node runs, and so it must be somewhere else.
    let not_here = if node.ready { Location::Elsewhere } else { Location::NotFound };
    if node.stored_scope().is_none() {
        return not_here;
    }
    if matched_elsewhere(node, scope, scope_text).is_some() {
        return Location::Elsewhere;
    }
    let was_matched_here = match node.stored_endpoint() {
        Some(endpoint) => endpoint == scope.compute_endpoint,
        // Regions share project ids, so a record of the project alone does not say.
        None => !scope.region.is_empty(),
    };
    if was_matched_here { Location::Here } else { not_here }
}

/// The other place in which a Node records that it was matched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MatchedElsewhere<'a> {
    ServerScope(&'a str),
    Region(&'a str),
}

/// `scope_text` is `scope` as a Node stores it, which a caller with many Nodes makes only once.
pub fn matched_elsewhere<'a>(
    node: &'a NodeInfo,
    scope: &ServerScope,
    scope_text: &str,
) -> Option<MatchedElsewhere<'a>> {
    if let Some(stored) = node.stored_scope()
        && stored != scope_text
    {
        return Some(MatchedElsewhere::ServerScope(stored));
    }
    if let Some(region) = node.stored_region()
        && region != scope.catalog_region
    {
        return Some(MatchedElsewhere::Region(region));
    }
    None
}

/// What the Nodes record of where they were matched, together with what else each case needs.
pub enum ScopeEvidence {
    OnlyOtherScopes,
    /// Regions share project ids, so Nodes that record this project may still have been matched elsewhere.
    IncludesThisScope {
        is_right_scope: bool,
    },
    /// Nodes taken over from the Go controller record no project, so their servers must tell.
    NoRecords {
        nodes: Vec<Arc<NodeInfo>>,
    },
}

/// Whether the cluster's Nodes have servers, but not in this scope.
pub fn is_cluster_elsewhere(
    evidence: &ScopeEvidence,
    scope: &ServerScope,
    is_here: impl Fn(&ServerId) -> bool,
) -> bool {
    match evidence {
        ScopeEvidence::OnlyOtherScopes => true,
        ScopeEvidence::IncludesThisScope { is_right_scope } => !is_right_scope,
        ScopeEvidence::NoRecords { nodes } => {
            let initialised = nodes.iter().filter(|node| !node.is_uninitialised());
            let mut server_ids = initialised.filter_map(|node| node.server_id(&scope.region)).peekable();
            let has_servers = server_ids.peek().is_some();
            has_servers && !server_ids.any(is_here)
        }
    }
}

#[cfg(test)]
mod tests {
    use k8s_openapi::api::core::v1::Taint;

    use super::*;
    use crate::kubernetes::node::{STORED_CLOUD, STORED_ENDPOINT, STORED_REGION, STORED_SCOPE, UNINITIALIZED};

    const NOVA: &str = "https://nova.test";

    /// `record` is the stored scope, region and endpoint, as far as given. Only the server `here` is in the project.
    fn node(server: &str, record: &[&str]) -> NodeInfo {
        let keys = [STORED_SCOPE, STORED_REGION, STORED_ENDPOINT];
        NodeInfo {
            provider_id: format!("openstack:///{server}").into(),
            annotations: keys.iter().zip(record).map(|(key, value)| (key.to_string(), value.to_string())).collect(),
            ..NodeInfo::default()
        }
    }

    fn with_provider_id(provider_id: &str) -> NodeInfo {
        NodeInfo { provider_id: provider_id.into(), ..NodeInfo::default() }
    }

    fn later(node: NodeInfo) -> NodeInfo {
        NodeInfo { created: Timestamp::MAX, ..node }
    }

    fn is_right(configured_region: &str, nodes: &[NodeInfo]) -> bool {
        is_right_scope(nodes.iter(), &scope(configured_region), is_here)
    }

    fn scope(configured_region: &str) -> ServerScope {
        ServerScope {
            region: configured_region.into(),
            project: "p".into(),
            catalog_region: "One".into(),
            compute_endpoint: NOVA.into(),
        }
    }

    fn is_here(id: &ServerId) -> bool {
        id.as_str() == "here"
    }

    #[test]
    fn a_node_vouches_by_its_server_or_by_a_record_of_this_very_place() {
        for (case, region, node, expected) in [
            ("its server is here", "", node("here", &[]), true),
            ("its server is here after Nova moved", "", node("here", &["p", "One", "https://old.test"]), true),
            ("no record", "One", node("gone", &[]), false),
            ("a whole record", "", node("gone", &["p", "One", NOVA]), true),
            ("region and project", "One", node("gone", &["One/p"]), true),
            ("the project alone", "", node("gone", &["p"]), false),
            ("another project", "One", node("gone", &["One/q", "One", NOVA]), false),
            ("another region", "", node("gone", &["p", "Two", NOVA]), false),
            ("another endpoint", "One", node("gone", &["One/p", "One", "https://old.test"]), false),
            ("another region's providerID", "One", with_provider_id("openstack://Two/here"), false),
            ("another provider's Node leaves no doubt", "One", with_provider_id("aws:///a/b"), true),
            ("nor does a new one", "One", with_provider_id(""), true),
        ] {
            assert_eq!(is_right(region, &[node]), expected, "{case}");
        }
    }

    #[test]
    fn nodes_that_joined_later_must_outnumber_those_that_were_matched_elsewhere() {
        let here = node("here", &[]);
        let elsewhere = node("gone", &["q"]);
        let running_elsewhere = NodeInfo { ready: true, ..node("gone", &["p"]) };
        for (nodes, expected) in [
            (vec![elsewhere.clone(), later(here.clone())], false),
            (vec![running_elsewhere, later(here.clone())], false),
            (vec![NodeInfo { ready: true, ..node("gone", &[]) }, later(here.clone())], false),
            (vec![elsewhere.clone(), later(here.clone()), later(here.clone())], true),
            (vec![here.clone(), later(elsewhere.clone()), later(elsewhere)], true),
            (vec![node("gone", &["p"]), node("gone", &[]), later(here.clone())], true),
            (vec![with_provider_id("openstack://Two/far"), later(here)], true),
        ] {
            assert_eq!(is_right("", &nodes), expected, "{nodes:#?}");
        }
    }

    #[test]
    fn of_other_nodes_only_those_count_that_may_be_missing_from_this_cloud() {
        let running = NodeInfo { ready: true, ..node("gone", &[]) };
        let recorded_in = |cloud: &str| {
            let mut node = node("gone", &["q"]);
            node.annotate(STORED_CLOUD, cloud.into());
            node
        };
        let own = [Arc::new(node("here", &[]))];
        for (case, own, other, counts) in [
            ("matched here, and now in no cloud", &own[..], recorded_in("west"), true),
            ("matched in another", &[], recorded_in("east"), false),
            ("matched before there was another", &[], NodeInfo { ready: true, ..node("gone", &["q"]) }, false),
            ("found in another", &[], NodeInfo { cloud: Some("east".into()), ..recorded_in("west") }, false),
            ("no record, and this cloud has no Node", &[], running.clone(), true),
            ("no record, and this cloud has one", &own, running, false),
        ] {
            let others = [Arc::new(other)];
            let count = witnesses(&"west".into(), own, &others, "One").count();
            assert_eq!(count, own.len() + usize::from(counts), "{case}");
        }
    }

    #[test]
    fn the_cluster_is_elsewhere_if_its_records_or_else_its_servers_say_so() {
        let unrecorded =
            |nodes: Vec<NodeInfo>| ScopeEvidence::NoRecords { nodes: nodes.into_iter().map(Arc::new).collect() };
        let uninitialised = |server| NodeInfo {
            taints: vec![Taint { key: UNINITIALIZED.into(), ..Taint::default() }],
            ..node(server, &[])
        };
        for (case, evidence, expected) in [
            ("all records name other scopes", ScopeEvidence::OnlyOtherScopes, true),
            ("this project, here", ScopeEvidence::IncludesThisScope { is_right_scope: true }, false),
            ("this project, in another region", ScopeEvidence::IncludesThisScope { is_right_scope: false }, true),
            ("no Nodes", unrecorded(vec![]), false),
            ("no Node has a server", unrecorded(vec![with_provider_id("")]), false),
            ("only another region's", unrecorded(vec![with_provider_id("openstack://Two/far")]), false),
            ("no server is here", unrecorded(vec![node("gone", &[])]), true),
            ("one server is here", unrecorded(vec![node("gone", &[]), node("here", &[])]), false),
            ("a new Node raises no doubt", unrecorded(vec![uninitialised("gone")]), false),
            ("nor does it end one", unrecorded(vec![node("gone", &[]), uninitialised("here")]), true),
        ] {
            assert_eq!(is_cluster_elsewhere(&evidence, &scope("One"), is_here), expected, "{case}");
        }
    }
}
