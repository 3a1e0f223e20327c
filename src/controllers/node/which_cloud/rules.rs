//! The order in which a Node's cloud is found: the server that it names, the project that it records, its systemUUID,
//! and last its name.
//!
//! The label with the cloud's name counts for nothing. A server's id is unique across clouds, so one cloud's word
//! settles it. A name is not, so it takes the word of all.

use std::time::Duration;

use crate::controllers::node::matching::{Identity, NoMatch, has_the_nodes_ip, likeness, match_by_name};
use crate::controllers::node::observed_server::ObservedServer;
use crate::controllers::node::problems::{
    self, CLOUD_NOT_ENABLED, CLOUD_UNAVAILABLE, CLOUD_UNKNOWN, SERVER_NOT_IDENTIFIED, WRONG_PROJECT,
};
use crate::controllers::right_project::matched_elsewhere;
use crate::kubernetes::node::{NodeInfo, ServerScope};
use crate::kubernetes::provider_id::ProviderIdError;
use crate::model::cloud_name::CloudName;
use crate::model::ids::ServerId;
use crate::model::problem::Problem;
use crate::model::words::short_list;

/// How long a match by name waits for a cloud that is slow to answer.
pub const NAME_PATIENCE: Duration = Duration::from_millis(800);
/// How long a cloud is waited for before a Node is told so. Most starts are over by then.
pub const REPORT_PATIENCE: Duration = Duration::from_secs(10);

/// What one cloud says of one Node.
#[derive(Clone, Debug)]
pub struct CloudEvidence<'a> {
    pub name: &'a CloudName,
    /// `None` without a login.
    pub scope: Option<&'a ServerScope>,
    /// Those that the Node's ids or name could mean, as last listed.
    pub servers: Vec<ObservedServer>,
    pub answer: Answer,
    /// Its servers have been listed at some time, and nothing suggests that it is the wrong project.
    pub has_a_list: bool,
}

/// Whether the cloud's servers have been listed since the Node appeared.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Given,
    Awaited,
    /// In the words of [`crate::cloud::failure`].
    Failed(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    In(CloudName),
    /// It is in no cloud, and there is nothing to tell yet.
    Undecided,
    NotFound(Problem),
}

/// `waited` is the time since the clouds were asked about this Node.
pub fn find(node: &NodeInfo, clouds: &[CloudEvidence], waited: Duration) -> Finding {
    let names_no_server_of_openstack =
        matches!(node.provider_id.server_id(""), Err(ProviderIdError::OtherProvider | ProviderIdError::Malformed));
    if names_no_server_of_openstack && !node.provider_id.is_empty() {
        // It is then treated as it is with one cloud.
        let default = clouds.iter().find(|cloud| cloud.name.is_default());
        return default.map_or_else(|| without_a_default_cloud(node), CloudEvidence::has_it);
    }

    let by_id = clouds.iter().find(|cloud| cloud.named_server(node).is_some_and(|id| cloud.has_server(id)));
    let by_record = || clouds.iter().find(|cloud| cloud.is_recorded_by(node));
    let by_system_uuid = || {
        let id = node.system_server_id()?;
        clouds.iter().find(|cloud| cloud.has_server(&id) && cloud.may_have(node))
    };
    if let Some(cloud) = by_id.or_else(by_record).or_else(by_system_uuid) {
        return cloud.has_it();
    }

    let has_been_matched = node.stored_scope().is_some() || node.stored_server.is_some();
    let finding = if node.provider_id.is_empty() && !has_been_matched {
        by_name(node, clouds, waited)
    } else {
        Finding::NotFound(why_its_server_is_in_no_cloud(node, clouds))
    };
    let may_yet_be_found = waited < REPORT_PATIENCE && clouds.iter().any(|cloud| cloud.answer == Answer::Awaited);
    match finding {
        Finding::NotFound(_) if may_yet_be_found => Finding::Undecided,
        finding => finding,
    }
}

impl CloudEvidence<'_> {
    fn has_it(&self) -> Finding {
        Finding::In(self.name.clone())
    }

    fn named_server<'n>(&self, node: &'n NodeInfo) -> Option<&'n ServerId> {
        node.server_id(&self.scope?.region)
    }

    fn has_server(&self, id: &ServerId) -> bool {
        self.servers.iter().any(|server| server.nova.id.eq_ignore_ascii_case(id))
    }

    /// False if the providerID names another region.
    fn may_have(&self, node: &NodeInfo) -> bool {
        self.scope.is_none_or(|scope| !node.is_foreign(&scope.region))
    }

    fn is_recorded_by(&self, node: &NodeInfo) -> bool {
        let Some(scope) = self.scope else { return false };
        node.stored_scope().is_some() && matched_elsewhere(node, scope, &scope.to_string()).is_none()
    }

    /// Such as "cloud west refuses the login". `None` if it has answered.
    fn silence(&self) -> Option<String> {
        Some(format!("cloud {} {}", self.name, self.why_silent()?))
    }

    fn why_silent(&self) -> Option<&str> {
        match &self.answer {
            Answer::Given => None,
            Answer::Awaited => Some(crate::cloud::failure::NO_ANSWER),
            Answer::Failed(why) => Some(why),
        }
    }
}

/// Another provider's Node is told nothing.
fn without_a_default_cloud(node: &NodeInfo) -> Finding {
    if node.provider_id.server_id("") == Err(ProviderIdError::OtherProvider) {
        return Finding::Undecided;
    }
    let message = "its providerID is neither openstack:///<server id> nor openstack://<region>/<server id>";
    Finding::NotFound(Problem::warning(SERVER_NOT_IDENTIFIED, message))
}

fn why_its_server_is_in_no_cloud(node: &NodeInfo, clouds: &[CloudEvidence]) -> Problem {
    let by_hand = "if its server is gone, delete the Node by hand";
    if let (Some(name), Some(stored)) = (node.stored_cloud(), node.stored_scope()) {
        let Some(cloud) = clouds.iter().find(|cloud| *cloud.name == name) else {
            let fix = if name.is_default() { "Add [Global]".to_owned() } else { format!("Pass --cloud-name={name}") };
            let message = format!(
                "the Node was matched in cloud {name} ({stored}), which is not enabled, so it stays as it is. {fix}; \
                 {by_hand}"
            );
            return Problem::warning(CLOUD_NOT_ENABLED, message);
        };
        let Some(scope) = cloud.scope else {
            return problems::cloud_unavailable(&name, cloud.why_silent().unwrap_or_default());
        };
        let message = format!(
            "the Node was matched in {stored}, but cloud {name} is now {scope}, so it stays as it is. Check the \
             credentials and the region in {}; {by_hand}",
            name.header("Global")
        );
        return Problem::warning(WRONG_PROJECT, message);
    }

    let silent: Vec<String> =
        clouds.iter().filter(|cloud| cloud.may_have(node)).filter_map(CloudEvidence::silence).collect();
    if !silent.is_empty() {
        let message =
            format!("no cloud that answers has the Node's server, and {}, so it stays as it is", short_list(silent));
        return Problem::warning(CLOUD_UNAVAILABLE, message);
    }
    let record = node.stored_scope().map(|stored| format!(", which was last seen in {stored}")).unwrap_or_default();
    let message = format!(
        "none of the clouds {} has the Node's server{record}, so the Node stays as it is. Enable its cloud with \
         --cloud-name, or check the kubelet's --provider-id and any region in it; {by_hand}",
        short_list(clouds.iter().map(|cloud| cloud.name))
    );
    Problem::warning(CLOUD_UNKNOWN, message)
}

/// The servers of all clouds compete as those of one cloud do.
fn by_name(node: &NodeInfo, clouds: &[CloudEvidence], waited: Duration) -> Finding {
    if waited < NAME_PATIENCE && clouds.iter().any(|cloud| cloud.answer == Answer::Awaited) {
        return Finding::Undecided;
    }
    let all_servers = || clouds.iter().flat_map(|cloud| &cloud.servers).filter(|server| !server.nova.is_deleted());
    let silent: Vec<&CloudEvidence> = clouds.iter().filter(|cloud| cloud.answer != Answer::Given).collect();

    let why_not = match match_by_name(node, all_servers()) {
        Ok(Identity::Server { id, .. }) => {
            let winner = clouds.iter().find(|cloud| cloud.has_server(&id) && cloud.answer == Answer::Given);
            let has_its_ip = all_servers().any(|server| server.nova.id == id && has_the_nodes_ip(node, server));
            // A systemUUID that no list has is most likely that of a new server in the cloud that is silent.
            let last_lists_will_do = node.system_server_id().is_none() && silent.iter().all(|cloud| cloud.has_a_list);
            match winner {
                Some(cloud) if silent.is_empty() || has_its_ip || last_lists_will_do => return cloud.has_it(),
                _ => None,
            }
        }
        Ok(Identity::Foreign(_) | Identity::Unmatched(_)) => None,
        Err(why_not) => Some(why_not),
    };
    match why_not {
        Some(why_not) if silent.is_empty() || matches!(why_not, NoMatch::Ambiguous { .. }) => {
            Finding::NotFound(not_identified(node, clouds, &why_not))
        }
        _ => {
            let message = format!(
                "only its name says which server the Node is, and {}, which may have a server of that name. The Node \
                 waits for it, unless the kubelet is given --node-ip or --provider-id",
                short_list(silent.iter().filter_map(|cloud| cloud.silence()))
            );
            Finding::NotFound(Problem::warning(CLOUD_UNAVAILABLE, message))
        }
    }
}

fn not_identified(node: &NodeInfo, clouds: &[CloudEvidence], why_not: &NoMatch) -> Problem {
    let has_the_name = |server: &ObservedServer| likeness(&node.id.name, &server.nova).is_some();
    let with_the_name: Vec<_> = clouds.iter().filter(|cloud| cloud.servers.iter().any(has_the_name)).collect();
    let names = match with_the_name[..] {
        [] => format!("the clouds {}", short_list(clouds.iter().map(|cloud| cloud.name))),
        [only] => format!("cloud {}", only.name),
        _ => format!("the clouds {}", short_list(with_the_name.iter().map(|cloud| cloud.name))),
    };
    let message =
        format!("no server could be identified: no providerID; its systemUUID is no server; in {names}, {why_not}");
    Problem::warning(SERVER_NOT_IDENTIFIED, message)
}
