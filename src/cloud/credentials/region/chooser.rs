//! Asks the regions for the Nodes' servers, and remembers the choice so that it need not ask again.

use std::sync::Arc;
use std::time::Instant;

use futures::StreamExt;
use futures::stream::FuturesUnordered;

use super::rules::{self, Choice, Offer, RegionAnswer};
use crate::cloud::credentials::cluster::ClusterReader;
use crate::cloud::credentials::error::{ChoiceError, ClusterError};
use crate::cloud::credentials::node_sample::{NodeSample, SAMPLE_SIZE};
use crate::openstack::{Error, OpenStackClient};

pub struct RegionChooser {
    cluster: Option<Arc<dyn ClusterReader>>,
    last: Option<Choice>,
}

/// Whether every region that could have changed the choice has answered.
#[derive(Clone, Copy, PartialEq)]
enum Search {
    Conclusive,
    Incomplete,
}

impl RegionChooser {
    pub fn new(cluster: Arc<dyn ClusterReader>) -> Self {
        Self { cluster: Some(cluster), last: None }
    }

    /// Goes by the catalog alone.
    pub fn without_nodes() -> Self {
        Self { cluster: None, last: None }
    }

    /// A handle that is bound to the scope of `client`'s present login, in the cluster's region. Costs no call as long
    /// as nothing has changed.
    pub async fn bind(&mut self, client: &OpenStackClient) -> Result<OpenStackClient, ChoiceError> {
        let configured = client.region();
        let region = if configured.is_empty() { self.current_region(client).await? } else { configured };
        Ok(client.bound_to(&region).await?)
    }

    async fn current_region(&mut self, client: &OpenStackClient) -> Result<String, ChoiceError> {
        let offer = Offer { project_id: client.project_id().await?, regions: client.regions().await? };
        if let Some(last) = &mut self.last
            && last.offer == offer
        {
            if !last.is_due_for_review(Instant::now()) {
                return Ok(last.region.clone());
            }
            last.reviewed = Instant::now();
        }
        let is_one_of_several = client.label().is_one_of_several();
        let nodes = self.sample_nodes(is_one_of_several).await?;
        if let Some(last) = &self.last
            && last.is_up_to_date(&offer, &nodes)
        {
            return Ok(last.region.clone());
        }

        // The servers that a search would find may be another cloud's Nodes.
        if is_one_of_several && offer.regions.len() > 1 && nodes.recorded_region.is_none() {
            return Err(ChoiceError::SeveralRegions(offer.regions));
        }

        let previous = self.last.as_ref().map(|last| last.region.as_str());
        let choice = choose(client, offer, nodes, previous).await;
        let region = choice.region.clone();
        if previous != Some(&region) && choice.offer.regions != [region.as_str()] {
            let offered = choice.offer.regions.join(", ");
            tracing::info!("cloud.conf sets no region; using {region}, and the catalog has Nova in [{offered}]");
        }
        self.last = Some(choice);
        Ok(region)
    }

    async fn sample_nodes(&self, is_one_of_several: bool) -> Result<NodeSample, ClusterError> {
        let Some(cluster) = &self.cluster else { return Ok(NodeSample::default()) };
        let mut nodes = cluster.sample_nodes(SAMPLE_SIZE).await?;
        // Those without a record may be another cloud's.
        if is_one_of_several && nodes.iter().any(|node| node.recorded_region.is_some()) {
            nodes.retain(|node| node.recorded_region.is_some());
        }
        Ok(NodeSample::of(nodes))
    }
}

/// `previous` is this process's last choice.
async fn choose(client: &OpenStackClient, offer: Offer, nodes: NodeSample, previous: Option<&str>) -> Choice {
    let known = rules::Known {
        recorded: nodes.recorded_region.as_deref(),
        previous,
        has_matched_nodes: nodes.matched_servers() > 0,
    };
    let mut answers: Vec<RegionAnswer> =
        offer.regions.iter().map(|region| RegionAnswer { region, matches: None }).collect();
    let mut search = Search::Conclusive;
    if !nodes.is_empty() && rules::needs_search(&answers, known) {
        search = search_regions(client, &nodes, &mut answers).await;
    }
    let is_informed = search == Search::Conclusive;
    let region = rules::pick(&answers, known).to_owned();
    let is_recorded = known.recorded.is_some_and(|recorded| rules::is_offered(&answers, recorded));
    let is_settled = is_recorded || (is_informed && rules::holds_matched_servers(&answers, &region));
    Choice { region, offer, nodes, is_settled, is_informed, reviewed: Instant::now() }
}

/// Asks all regions at once, and fills in their answers.
async fn search_regions(client: &OpenStackClient, nodes: &NodeSample, answers: &mut [RegionAnswer<'_>]) -> Search {
    let mut pending = FuturesUnordered::new();
    for answer in answers {
        pending.push(async move {
            let matches = nodes.look_in(client, answer.region).await?;
            answer.matches = Some(matches);
            Ok::<_, Error>(matches)
        });
    }
    let mut search = Search::Conclusive;
    while let Some(outcome) = pending.next().await {
        match outcome {
            // No other region can hold more, so one that hangs need not be waited for.
            Ok(matches) if matches.matched * 2 > nodes.matched_servers() => return Search::Conclusive,
            Ok(_) => {}
            Err(error) => {
                tracing::debug!("cannot look for this cluster's servers in every region: {error}");
                search = Search::Incomplete;
            }
        }
    }
    search
}
