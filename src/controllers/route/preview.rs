//! What the commands and a dry run show of the routes.

use std::collections::BTreeMap;

use super::error::Error;
use super::managed_router::{ManagedRouter, UNSUPPORTED};
use super::plan::status::RoutePlan;
use super::reconcile::confirmed_plan;
use super::settings::Settings;
use crate::cloud::CloudScope;
use crate::controllers::context::Context;
use crate::model::change::{Object, Preview};
use crate::model::plan::Step;
use crate::model::problem::Problem;
use crate::openstack::neutron::Route;

pub struct Inspection {
    /// The router, then each Node that has a change or a warning.
    pub previews: Vec<Preview>,
    /// Those on the router that serve a Node. `None` if it cannot be read, or takes no routes.
    pub routes: Option<Vec<Route>>,
}

/// For the router of `owner`.
pub async fn inspect(context: &Context, owner: &CloudScope, settings: &Settings) -> Inspection {
    let router = Object::Router { id: settings.router_id.clone() };
    let only = |preview| Inspection { previews: vec![preview], routes: None };
    match plan_routes(context, owner, settings).await {
        Ok(Some(plan)) => Inspection {
            previews: by_object(&plan, Preview::empty(router)),
            routes: Some(plan.status.serving_routes.iter().map(|serving| serving.route).collect()),
        },
        Ok(None) => only(Preview::of_problem(router, Problem::warning("NotSupportedByCloud", UNSUPPORTED))),
        Err(error) => only(Preview::failed(router, error)),
    }
}

/// `None` if the cloud has no extra routes.
async fn plan_routes(context: &Context, owner: &CloudScope, settings: &Settings) -> Result<Option<RoutePlan>, Error> {
    let Some(mut router) = ManagedRouter::of_cluster(context, owner, settings).await? else { return Ok(None) };
    Ok(Some(confirmed_plan(&mut router).await?))
}

fn by_object(plan: &RoutePlan, mut router: Preview) -> Vec<Preview> {
    let mut nodes: BTreeMap<String, Preview> = BTreeMap::new();
    for step in &plan.steps {
        let preview = match step.node() {
            Some(node) => preview_of(&mut nodes, &node.id.name),
            None => &mut router,
        };
        preview.changes.extend(step.changes());
    }
    router.warnings.clone_from(&plan.problems);
    for (name, problem) in &plan.status.node_problems {
        preview_of(&mut nodes, name).warnings.push(problem.clone());
    }

    let mut previews = vec![router];
    previews.extend(nodes.into_values());
    previews
}

fn preview_of<'a>(nodes: &'a mut BTreeMap<String, Preview>, name: &str) -> &'a mut Preview {
    nodes.entry(name.to_owned()).or_insert_with(|| Preview::empty(Object::Node { name: name.to_owned() }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::route::plan::tests::model::Model;

    #[test]
    fn removals_are_the_routers_and_additions_are_their_nodes() {
        let mut model = Model::with_a_routed_node();
        model.leave("a");
        model.join("b", "10.0.1.6", "10.244.2.0/24");
        let previews = by_object(&model.plan(), Preview::empty(Object::Router { id: "r".into() }));

        let mut lines = Vec::new();
        for preview in &previews {
            lines.extend(preview.changes.iter().map(|change| format!("{}: {}", preview.object, change.summary)));
        }
        let expected = [
            "Router r: tag port a",
            "Router r: remove address pair 10.244.1.0/24 from port a",
            "Router r: remove route 10.244.1.0/24 via 10.0.0.5, which no Node needs (the port has this cluster's tag \
             for it)",
            "Router r: untag port a",
            "Router r: untag port a",
            "Router r: tag the router",
            "Node b: tag port b",
            "Node b: add address pair 10.244.2.0/24 to port b",
            "Node b: add route 10.244.2.0/24 via 10.0.1.6",
            "Node b: set condition",
        ];
        assert_eq!(lines, expected);
    }
}
