//! Which cluster a load balancer serves, by the servers behind it.
//!
//! Tags and UIDs are copied with a backup, but a kubelet reports to one cluster only. So what serves running servers,
//! none of which reports to this cluster, is somebody else's.

use super::owner::Owner;
use super::ownership;
use super::tags;
use crate::model::ids::Uid;
use crate::model::kubelet::Reporting;
use crate::openstack::octavia::LoadBalancer;

const GUIDE: &str = "docs/explanation/ownership.md says when this happens";

/// A running server behind a member.
#[derive(Clone, Debug, PartialEq)]
pub enum RunningServer {
    Node { name: String, reporting: Reporting },
    NotANode { name: String },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Serves {
    /// A Node that reports to this cluster is among its servers.
    ThisCluster,
    NoRunningServer,
    MaybeAnotherCluster(Doubt),
}

/// Why nothing may be written for now.
#[derive(Clone, Debug, PartialEq)]
pub enum Doubt {
    /// This Node's kubelet may still be heard.
    KubeletNotHeardYet(String),
    /// This Node's server runs, and its kubelet does not report here.
    KubeletSilent(String),
    /// This server runs, and is no Node of this cluster.
    NotANode(String),
    /// It was made for an owner that this cluster does not have, and its members show nothing.
    UnknownOwner,
}

impl Doubt {
    /// It names no remedy: in a restore drill, any remedy would reach the original cluster.
    pub fn explanation(&self) -> String {
        match self {
            Self::KubeletNotHeardYet(node) => {
                format!("waiting for a heartbeat that shows that Node {node}, or another member, is this cluster's")
            }
            Self::KubeletSilent(node) => format!(
                "no kubelet of its running servers, such as Node {node}, reports to this cluster, so they may be \
                 another cluster's; {GUIDE}"
            ),
            Self::NotANode(server) => {
                format!("it serves running servers, such as {server}, and none is a Node of this cluster; {GUIDE}")
            }
            Self::UnknownOwner => format!(
                "it was made for a Service that is not in this cluster, and no member shows that its cluster is \
                 gone; {GUIDE}"
            ),
        }
    }
}

pub fn by_running_servers(servers: &[RunningServer]) -> Serves {
    if first_node(servers, Reporting::Yes).is_some() {
        return Serves::ThisCluster;
    }
    if let Some(name) = first_node(servers, Reporting::NotYetKnown) {
        return Serves::MaybeAnotherCluster(Doubt::KubeletNotHeardYet(name));
    }
    if let Some(name) = first_node(servers, Reporting::No) {
        return Serves::MaybeAnotherCluster(Doubt::KubeletSilent(name));
    }
    match servers.first() {
        Some(RunningServer::NotANode { name }) => Serves::MaybeAnotherCluster(Doubt::NotANode(name.clone())),
        _ => Serves::NoRunningServer,
    }
}

fn first_node(servers: &[RunningServer], wanted: Reporting) -> Option<String> {
    servers.iter().find_map(|server| match server {
        RunningServer::Node { name, reporting } if *reporting == wanted => Some(name.clone()),
        _ => None,
    })
}

/// All that was found out about the servers of one load balancer.
pub struct Signs {
    /// What the servers behind its members say.
    pub by_members: Serves,
    /// What the servers on its users' records say.
    pub by_record: Serves,
    /// The owner's own pools have members.
    pub has_own_members: bool,
    /// A member is on a subnet that we can see, so that having no server means that its server is gone.
    pub has_visible_members: bool,
    /// It is tagged for an owner that exists in this cluster.
    pub has_a_user_here: bool,
}

/// `predecessors` are the UIDs of owners of the same name that this process let go a short while ago.
pub fn conclude(owner: &Owner, balancer: &LoadBalancer, signs: Signs, predecessors: &[Uid]) -> Serves {
    // Pods come and go, and move off a Node that falls silent. So for them the record outweighs all but a server in
    // the owner's own pools that is no Node.
    let serves = match (&signs.by_members, &signs.by_record) {
        (Serves::NoRunningServer, _) => signs.by_record,
        (Serves::MaybeAnotherCluster(Doubt::NotANode(_)), _) if signs.has_own_members => signs.by_members,
        (Serves::MaybeAnotherCluster(_), Serves::ThisCluster) if owner.spec.wants_pods() => Serves::ThisCluster,
        _ => signs.by_members,
    };
    let shows_nothing = serves == Serves::NoRunningServer && !signs.has_visible_members && !signs.has_a_user_here;
    if shows_nothing && may_share_its_tags_with_another_cluster(owner, balancer, predecessors) {
        return Serves::MaybeAnotherCluster(Doubt::UnknownOwner);
    }
    serves
}

/// A load balancer that this process has seen serve this cluster stays ours until a running server says otherwise.
pub fn after_serving_this_cluster(found: Serves) -> Serves {
    match found {
        Serves::NoRunningServer | Serves::MaybeAnotherCluster(Doubt::UnknownOwner) => Serves::ThisCluster,
        Serves::ThisCluster | Serves::MaybeAnotherCluster(_) => found,
    }
}

fn may_share_its_tags_with_another_cluster(owner: &Owner, balancer: &LoadBalancer, predecessors: &[Uid]) -> bool {
    if tags::OWNER.first(&tags::of_load_balancer(balancer)).is_none() {
        return false;
    }
    // Only with `--cluster-id` can a restored cluster have the original's identity, and Services with other UIDs.
    if owner.cluster.id_is_given {
        return true;
    }
    // The original cannot know of such a copy, but needs no namesake's load balancer beside the one that it records.
    let records_another = owner.spec.balancer_id.is_some() && !ownership::is_asked_for_by_id(owner, balancer);
    let is_a_predecessors = predecessors.iter().any(|uid| tags::SERVICE.is_on(balancer, uid));
    owner.is_first_user_of(balancer) && records_another && !is_a_predecessors
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::spec::{MemberType, Setting};
    use crate::balancer::testing::{load_balancer, owner};

    fn silent() -> Serves {
        Serves::MaybeAnotherCluster(Doubt::KubeletSilent("worker".into()))
    }

    fn not_a_node() -> Serves {
        Serves::MaybeAnotherCluster(Doubt::NotANode("theirs".into()))
    }

    #[test]
    fn one_reporting_node_makes_it_ours_and_any_other_running_server_a_doubt() {
        let node = |reporting| RunningServer::Node { name: "worker".into(), reporting };
        let other = || RunningServer::NotANode { name: "theirs".into() };
        let not_heard_yet = Serves::MaybeAnotherCluster(Doubt::KubeletNotHeardYet("worker".into()));
        for (servers, expected) in [
            (vec![], Serves::NoRunningServer),
            (vec![other(), node(Reporting::No), node(Reporting::Yes)], Serves::ThisCluster),
            (vec![node(Reporting::No), node(Reporting::NotYetKnown)], not_heard_yet),
            (vec![other(), node(Reporting::No)], silent()),
            (vec![other()], not_a_node()),
        ] {
            assert_eq!(by_running_servers(&servers), expected, "{servers:?}");
        }
    }

    #[test]
    fn the_record_decides_where_members_show_nothing_and_for_pods() {
        use MemberType::{Node, Pod};
        use Serves::{NoRunningServer, ThisCluster};
        for (case, by_members, by_record, member_type, has_own_members, expected) in [
            ("a clone's copy of an empty pool", NoRunningServer, not_a_node(), Pod, false, not_a_node()),
            ("a pod on a Node that hangs", silent(), ThisCluster, Pod, true, ThisCluster),
            ("Nodes that may have moved to another cluster", silent(), ThisCluster, Node, true, silent()),
            ("no pod yet, and a listener made by hand", not_a_node(), ThisCluster, Pod, false, ThisCluster),
            ("taken over by another cluster", not_a_node(), ThisCluster, Pod, true, not_a_node()),
            ("a member reports", ThisCluster, not_a_node(), Node, true, ThisCluster),
        ] {
            let mut web = owner("web");
            web.spec.member_type = Setting::Is(member_type);
            let signs =
                Signs { by_members, by_record, has_own_members, has_visible_members: true, has_a_user_here: true };
            assert_eq!(conclude(&web, &load_balancer("a", &[]), signs, &[]), expected, "{case}");
        }
    }

    #[test]
    fn what_has_served_this_cluster_is_doubted_only_for_a_running_server() {
        for (found, expected) in [
            (Serves::NoRunningServer, Serves::ThisCluster),
            (Serves::MaybeAnotherCluster(Doubt::UnknownOwner), Serves::ThisCluster),
            (silent(), silent()),
            (not_a_node(), not_a_node()),
        ] {
            assert_eq!(after_serving_this_cluster(found.clone()), expected, "{found:?}");
        }
    }

    struct Namesake {
        owner: Owner,
        balancer: LoadBalancer,
        signs: Signs,
        predecessors: Vec<Uid>,
    }

    #[test]
    fn an_empty_load_balancer_of_an_unknown_namesake_may_be_another_clusters() {
        let unknown = || Serves::MaybeAnotherCluster(Doubt::UnknownOwner);
        type Row = (&'static str, fn(&mut Namesake), Serves);
        let rows: [Row; 8] = [
            ("the owner records another", |_| {}, unknown()),
            ("the owner records none", |case| case.owner.spec.balancer_id = None, Serves::NoRunningServer),
            ("the owner records it", |case| case.owner.spec.balancer_id = Some("a".into()), Serves::NoRunningServer),
            (
                "the identity was given",
                |case| {
                    case.owner.spec.balancer_id = None;
                    case.owner.cluster.id_is_given = true;
                },
                unknown(),
            ),
            ("we let its owner go", |case| case.predecessors.push("namesake".into()), Serves::NoRunningServer),
            ("its servers are gone", |case| case.signs.has_visible_members = true, Serves::NoRunningServer),
            ("a sharer is here", |case| case.signs.has_a_user_here = true, Serves::NoRunningServer),
            ("it has no owner tag", |case| case.balancer.tags.clear(), Serves::NoRunningServer),
        ];
        for (name, edit, expected) in rows {
            let mut case = Namesake {
                owner: owner("web"),
                balancer: load_balancer("a", &["occm.owner=us", "occm.service=namesake"]),
                signs: Signs {
                    by_members: Serves::NoRunningServer,
                    by_record: Serves::NoRunningServer,
                    has_own_members: false,
                    has_visible_members: false,
                    has_a_user_here: false,
                },
                predecessors: Vec::new(),
            };
            case.owner.spec.balancer_id = Some("another".into());
            case.balancer.name = case.owner.names.service.clone();
            edit(&mut case);
            assert_eq!(conclude(&case.owner, &case.balancer, case.signs, &case.predecessors), expected, "{name}");
        }
    }
}
