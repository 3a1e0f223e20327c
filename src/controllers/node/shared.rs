//! What all reconciles of Nodes share.

use k8s_openapi::api::core::v1::Node;
use kube::{Api, Client};

use super::observe::Observer;
use super::settings::Settings;
use super::state::{CloudFailures, NodeStates};
use crate::controllers::context::Context;
use crate::kubernetes::events::Events;
use crate::kubernetes::lenient::Lenient;

pub struct Shared {
    pub context: Context,
    pub settings: Settings,
    pub api: Api<Lenient<Node>>,
    pub events: Events,
    /// The Events about a deletion, which name another component as their source.
    pub lifecycle_events: Events,
    pub observer: Observer,
    pub states: NodeStates,
    pub cloud_failures: CloudFailures,
}

impl Shared {
    /// Makes no call. All writes go through `client`.
    pub fn new(context: Context, client: Client, settings: Settings) -> Self {
        Self {
            api: Api::all(client.clone()),
            events: Events::new(client.clone(), "cloud-node-controller"),
            lifecycle_events: Events::new(client, "cloud-node-lifecycle-controller"),
            observer: Observer::new(context.clone()),
            states: NodeStates::default(),
            cloud_failures: CloudFailures::default(),
            context,
            settings,
        }
    }
}
