//! The Nodes as the balancer takes them, kept until one changes, so that a reconcile does not walk them for each step.

use std::sync::Arc;

use foldhash::{HashMap, HashMapExt};

use super::translate;
use crate::balancer::node::{self, Node, NodeIndex};
use crate::balancer::spec::Selector;
use crate::controllers::context::Context;
use crate::kubernetes::node::NodeInfo;

#[derive(Default)]
pub struct NodeCache {
    /// The counts of changes to Nodes and to clouds that the rest holds for.
    as_of: (u64, u64),
    /// In the order of their names, each with the version that it was made from.
    translated: Vec<(Arc<NodeInfo>, Arc<Node>)>,
    index: Arc<NodeIndex>,
    selected: HashMap<Selector, Arc<[Arc<Node>]>>,
}

impl NodeCache {
    pub fn index(&mut self, context: &Context) -> Arc<NodeIndex> {
        self.bring_up_to_date(context);
        self.index.clone()
    }

    pub fn selected(&mut self, context: &Context, selector: &Selector) -> Arc<[Arc<Node>]> {
        self.bring_up_to_date(context);
        let select = || {
            let matching = self.translated.iter().filter(|(info, _)| selector.matches(&info.labels));
            node::one_for_each_server(matching.map(|(_, node)| node.clone()).collect()).into()
        };
        self.selected.entry(selector.clone()).or_insert_with(select).clone()
    }

    /// Only the Nodes that have changed, and those of other clouds, are translated again.
    fn bring_up_to_date(&mut self, context: &Context) {
        let Context { cluster, clouds, .. } = context;
        // The ports of other clouds' Nodes come from those clouds' lists.
        let as_of = (cluster.nodes.changes(), if clouds.are_named() { clouds.count_changes() } else { 0 });
        if self.as_of == as_of {
            return;
        }
        let reusable = self.translated.iter().filter(|(_, node)| node.is_in_this_cloud());
        let by_version: HashMap<_, _> = reusable.map(|(info, node)| (Arc::as_ptr(info), node)).collect();
        let translate = |info: Arc<NodeInfo>| match by_version.get(&Arc::as_ptr(&info)) {
            Some(&node) => (info, node.clone()),
            None => (info.clone(), translate::to_node_seen_from(context, &info)),
        };
        let translated: Vec<_> = cluster.nodes.all().into_iter().map(translate).collect();
        let index = NodeIndex::new(translated.iter().map(|(_, node)| node.clone()).collect());
        *self = Self { as_of, translated, index: Arc::new(index), selected: HashMap::new() };
    }
}
