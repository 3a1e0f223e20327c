//! When a Node's cloud is looked for: after a change to the Node, and after each answer of a cloud.
//!
//! A Node that the inventories cannot place costs one list of the changed servers in each cloud, which a burst of Nodes
//! shares.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::join_all;
use futures::{StreamExt, stream};
use kube::Client;
use tokio::sync::watch;
use tokio::time::{sleep, sleep_until, timeout};
use tracing::Instrument;

use super::evidence::{Inventories, NameIndexes, ids_of, is_known_by_name_only};
use super::report::Reporter;
use super::rules::{self, Finding, NAME_PATIENCE, REPORT_PATIENCE};
use crate::cloud::{Cloud, CloudScope, Clouds};
use crate::controllers::cluster::Cluster;
use crate::controllers::context::needs_no_search;
use crate::controllers::node::matching::has_same_ids;
use crate::kubernetes::node::NodeInfo;
use crate::model::problem::Problem;

/// Keeps a stream of new Nodes from becoming a stream of lists.
const PAUSE_BETWEEN_LISTS: Duration = Duration::from_millis(200);
/// A list waits a minute for any of Nova's cells that is silent. After this long, the servers are read by id.
const LIST_PATIENCE: Duration = Duration::from_secs(5);
const READS_AT_ONCE: usize = 8;

/// Never returns. Without a `client`, as when the Node controller is off, it tells the Nodes nothing.
pub async fn find_clouds_for_ever(cluster: Arc<Cluster>, clouds: Arc<Clouds>, client: Option<Client>) {
    let began = Instant::now();
    cluster.nodes.complete().await;
    let reporter = Reporter::new(cluster.clone(), client);
    let last_asked = watch::Sender::new(began);
    let asking = clouds.all().iter().map(|cloud| ask_for_ever(cloud, &cluster, &clouds, last_asked.subscribe()));
    let search = Search {
        cluster: &cluster,
        clouds: &clouds,
        reporter: &reporter,
        last_asked: &last_asked,
        open_questions: HashMap::new(),
        names: NameIndexes::new(),
    };
    tokio::join!(search.run(began), join_all(asking), reporter.run());
}

/// For a command, after it has listed the servers of each cloud since `began`. Returns the Nodes that are in no cloud.
pub fn find_clouds_once(cluster: &Arc<Cluster>, clouds: &Arc<Clouds>, began: Instant) -> Vec<(Arc<NodeInfo>, Problem)> {
    let mut nodes = cluster.nodes.all();
    nodes.retain(|node| !needs_no_search(node, clouds));
    nodes.sort_by_key(|node| is_known_by_name_only(node));

    let inventories = Inventories::of(cluster, clouds);
    let mut names = NameIndexes::new();
    let mut not_found = Vec::new();
    for node in nodes {
        match rules::find(&node, &inventories.evidence(&node, began, &mut names), Duration::MAX) {
            Finding::In(cloud) => cluster.nodes.amend(&node.id, |node| node.cloud = Some(cloud)),
            Finding::NotFound(problem) => not_found.push((node, problem)),
            Finding::Undecided => {}
        }
    }
    not_found
}

struct Search<'a> {
    cluster: &'a Arc<Cluster>,
    clouds: &'a Arc<Clouds>,
    reporter: &'a Reporter,
    /// Each cloud lists what has changed since.
    last_asked: &'a watch::Sender<Instant>,
    /// By the Node's name, until its own cloud has recorded the match.
    open_questions: HashMap<String, Question>,
    names: NameIndexes,
}

struct Question {
    /// The Node as it was when the clouds were asked.
    node: Arc<NodeInfo>,
    asked: Instant,
}

impl Search<'_> {
    async fn run(mut self, began: Instant) {
        let mut node_changes = self.cluster.nodes.subscribe();
        let mut cloud_changes = self.clouds.changes();
        // The first list of each cloud answers for the Nodes that are there from the start.
        self.look_at(self.cluster.nodes.all(), began);
        loop {
            let deadline = self.next_deadline();
            let nodes = tokio::select! {
                Some(change) = node_changes.recv() => {
                    let Some(name) = change.new.or(change.old).map(|node| node.id.name.clone()) else { continue };
                    let current = self.cluster.nodes.get(&name);
                    if current.is_none() {
                        self.open_questions.remove(&name);
                        self.reporter.forget(&name);
                    }
                    current.into_iter().collect()
                }
                Ok(()) = cloud_changes.changed() => self.cluster.nodes.all(),
                () = sleep_until(deadline.unwrap_or(began).into()), if deadline.is_some() => self.nodes_in_question(),
                else => return,
            };
            self.look_at(nodes, Instant::now());
        }
    }

    /// When the rules next give another answer without any news.
    fn next_deadline(&self) -> Option<Instant> {
        let now = Instant::now();
        let asked = self.open_questions.values().map(|question| question.asked);
        let deadlines = asked.flat_map(|asked| [asked + NAME_PATIENCE, asked + REPORT_PATIENCE]);
        deadlines.filter(|deadline| *deadline > now).min()
    }

    fn nodes_in_question(&self) -> Vec<Arc<NodeInfo>> {
        self.open_questions.keys().filter_map(|name| self.cluster.nodes.get(name)).collect()
    }

    /// `now` is when a Node that is new to the search counts as having appeared.
    fn look_at(&mut self, mut nodes: Vec<Arc<NodeInfo>>, now: Instant) {
        nodes.retain(|node| !needs_no_search(node, self.clouds));
        if nodes.is_empty() {
            return;
        }
        nodes.sort_by_key(|node| is_known_by_name_only(node));

        let inventories = Inventories::of(self.cluster, self.clouds);
        for node in nodes {
            let earlier = self.open_questions.get(&node.id.name).filter(|earlier| has_same_ids(&earlier.node, &node));
            let is_new_question = earlier.is_none();
            let asked = earlier.map_or(now, |earlier| earlier.asked);
            let finding = rules::find(&node, &inventories.evidence(&node, asked, &mut self.names), asked.elapsed());

            let is_found = matches!(finding, Finding::In(_));
            if is_found && node.stored_scope().is_some() {
                self.open_questions.remove(&node.id.name);
            } else if is_new_question {
                self.open_questions.insert(node.id.name.clone(), Question { node: node.clone(), asked });
                if !is_found {
                    self.last_asked.send_replace(asked);
                }
            }
            self.record(&node, finding);
        }
    }

    fn record(&self, node: &NodeInfo, finding: Finding) {
        let cloud = match finding {
            Finding::In(cloud) => {
                self.reporter.forget(&node.id.name);
                Some(cloud)
            }
            Finding::NotFound(problem) => {
                self.reporter.tell(&node.id.name, problem);
                None
            }
            Finding::Undecided => None,
        };
        if node.cloud != cloud {
            tracing::debug!("{}: its cloud is {}", node.id, cloud.as_ref().map_or("not known", |name| name.as_str()));
            self.cluster.nodes.amend(&node.id, |node| node.cloud = cloud);
        }
    }
}

/// Brings one cloud's inventory up to the time of the latest question.
async fn ask_for_ever(cloud: &Cloud, cluster: &Cluster, clouds: &Clouds, mut last_asked: watch::Receiver<Instant>) {
    while last_asked.changed().await.is_ok() {
        // A cloud that opens later begins with a whole list.
        let Some(scope) = cloud.scope() else { continue };
        let since = *last_asked.borrow_and_update();
        tokio::select! {
            () = ask(&scope, since, cluster, clouds).instrument(scope.label().span()) => {}
            () = cloud.wait_until_it_leaves(&scope) => {}
        }
        clouds.note_change();
        sleep(PAUSE_BETWEEN_LISTS).await;
    }
}

async fn ask(cloud: &CloudScope, since: Instant, cluster: &Cluster, clouds: &Clouds) {
    let read_meanwhile = async {
        loop {
            sleep(LIST_PATIENCE).await;
            read_by_id(cloud, cluster).await;
            clouds.note_change();
        }
    };
    let listed = tokio::select! {
        listed = cloud.compute.catch_up(since) => listed,
        never = read_meanwhile => never,
    };
    if let Err(error) = listed {
        tracing::debug!("cannot list the servers of new Nodes, so reading each: {error}");
        read_by_id(cloud, cluster).await;
    }
}

/// Puts into the inventory whichever of the servers exist that the Nodes without a cloud could be.
async fn read_by_id(cloud: &CloudScope, cluster: &Cluster) {
    let mut nodes = cluster.nodes.all();
    nodes.retain(|node| node.cloud.is_none() && node.is_uninitialised());
    let ids: Vec<_> = nodes.iter().flat_map(|node| ids_of(node, &cloud.region())).collect();
    let read = |id| async move {
        // A read that fails leaves the Node in question, and that is reported.
        let _ = timeout(LIST_PATIENCE, cloud.compute.read_server_urgently(&id)).await;
    };
    stream::iter(ids).for_each_concurrent(READS_AT_ONCE, read).await;
}
