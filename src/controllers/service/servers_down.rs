//! Notices that the server of a Node has gone down, which no change to the Node has to show.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedReceiver;

use super::node_signs;
use super::shared::Shared;
use crate::controllers::debounce;
use crate::kubernetes::node::NodeInfo;
use crate::kubernetes::store::Changed;

/// How often the inventory is looked at while a Node is not Ready. The Node controller reads those servers once
/// in each of its periods. Where it is switched off, they are as fresh as the rest of the inventory.
const LOOK_PERIOD: Duration = Duration::from_secs(1);

/// Calls `on_change` whenever other servers are down than before. Never returns.
pub async fn follow(shared: &Shared, on_change: impl Fn()) {
    tokio::join!(read_servers_of_unready_nodes(shared), compare_for_ever(shared, on_change));
}

/// The Node controller would read them only at its next period.
async fn read_servers_of_unready_nodes(shared: &Shared) {
    let mut changes = shared.context.cluster.nodes.subscribe();
    let has_turned_unready = |Changed { old, new }: &Changed<NodeInfo>| {
        let (old, new) = (old.as_ref()?, new.as_ref()?);
        (old.ready && !new.ready && shared.context.has_node(new)).then_some(())
    };
    loop {
        debounce::next(&mut changes, has_turned_unready).await;
        // One read serves all that have turned unready together.
        discard(&mut changes);
        if !shared.handled_services().is_empty()
            && let Err(error) = shared.context.cloud.compute.catch_up(Instant::now()).await
        {
            tracing::warn!("cannot read whether the server of an unready Node runs: {error}");
        }
    }
}

async fn compare_for_ever(shared: &Shared, on_change: impl Fn()) {
    let nodes = &shared.context.cluster.nodes;
    let mut changes = nodes.subscribe();
    let mut before = BTreeSet::new();
    loop {
        discard(&mut changes);
        let index = shared.node_index();
        let compute = &shared.context.cloud.compute;
        let down = index.all().iter().filter(|node| node.server_is_down(&compute.servers, &compute.deleted_servers));
        let now: BTreeSet<_> = down.map(|node| node.uid.clone()).collect();
        if now != before {
            on_change();
            before = now;
        }

        if !index.all().iter().any(|node| node.is_unready) {
            let is_unready =
                |it: &Changed<NodeInfo>| it.new.as_deref().is_some_and(node_signs::is_unready).then_some(());
            debounce::next(&mut changes, is_unready).await;
        }
        tokio::time::sleep(LOOK_PERIOD).await;
    }
}

fn discard(changes: &mut UnboundedReceiver<Changed<NodeInfo>>) {
    while changes.try_recv().is_ok() {}
}
