//! The steps of `orphans`: connect, search, list, ask and delete.

use std::process::ExitCode;

use jiff::Timestamp;

use super::connect::{self, Connected, in_cloud};
use super::error::Error;
use super::item::Item;
use super::listing::{Listing, Results};
use super::read_topology::read_topology;
use super::routes::RouteSearch;
use super::scope::SearchScope;
use super::search::Search;
use super::selection::Selection;
use super::{clone_check, removal, teardown};
use crate::commands::exit::exit_code;
use crate::commands::flags::OrphansFlags;
use crate::commands::output::{self, Format, progress};
use crate::model::cloud_name::CloudName;
use crate::model::words::count;
use crate::model::write_gate::WriteGate;

/// What was found in one cloud.
struct Found<'a> {
    search: Search<'a>,
    routes: Vec<RouteSearch<'a>>,
    items: Vec<Item>,
}

pub async fn run(flags: &OrphansFlags) -> Result<ExitCode, Error> {
    let format = flags.common.output;
    let gate = WriteGate::default();
    let Connected { cluster_id, scopes, failures } = if flags.teardown {
        connect::for_teardown(flags, &gate).await?
    } else {
        connect::to_running_cluster(flags, &gate).await?
    };

    let mut listing = Listing::new(cluster_id, Timestamp::now());
    listing.errors.extend(failures.iter().map(ToString::to_string));
    let mut all_found = Vec::new();
    for scope in &scopes {
        match prepare_search(scope).await {
            Ok(search) => all_found.push(find(search, &mut listing.errors).await),
            Err(error @ Error::InCloud { .. }) if !scope.is_teardown() => listing.errors.push(error.to_string()),
            Err(error) => return Err(error),
        }
    }
    listing.items = all_items(&all_found);
    // JSON is one document, so with --delete it waits for the outcomes.
    if !flags.delete || format == Format::Text {
        output::print(&listing, format)?;
    }
    if !flags.delete {
        return Ok(exit_code(listing.is_success()));
    }

    let selection = Selection { included_ids: &flags.include };
    selection.validate(&listing.items)?;
    if !flags.yes {
        ask_operator(&listing, selection)?;
        // The question may have stood for hours.
        for found in &mut all_found {
            found.search = prepare_search(found.search.scope).await?;
        }
    }

    gate.open();
    for Found { search, routes, items } in &mut all_found {
        removal::remove_balancer_items(search, selection, items).await;
        for on_one_router in routes {
            removal::remove_route_items(on_one_router, selection, items).await;
        }
    }
    listing.items = all_items(&all_found);
    output::print(&Results(&listing), format)?;
    Ok(exit_code(listing.is_success()))
}

fn all_items(all_found: &[Found]) -> Vec<Item> {
    all_found.iter().flat_map(|found| &found.items).cloned().collect()
}

/// `None` without `--cloud-name`.
fn name_to_show(scope: &SearchScope) -> Option<CloudName> {
    scope.cloud.label().name().map(CloudName::from)
}

/// Learns whose the servers are. Fails for a teardown of a cluster that is not gone.
async fn prepare_search(scope: &SearchScope) -> Result<Search<'_>, Error> {
    let prepare = async {
        let topology = read_topology(scope).await.map_err(Error::ReadTopology)?;
        let mut search = Search { scope, topology, clone_evidence: None };
        if scope.is_teardown() {
            teardown::refuse_if_alive(&search).await?;
        } else {
            search.clone_evidence = clone_check::find_evidence(&search).await;
        }
        Ok(search)
    };
    prepare.await.map_err(|error| match name_to_show(scope) {
        Some(name) => in_cloud(name, error),
        None => error,
    })
}

/// Adds to `errors` what could not be searched.
async fn find<'a>(search: Search<'a>, errors: &mut Vec<String>) -> Found<'a> {
    let scope = search.scope;
    let cloud = name_to_show(scope);
    let prefix = cloud.as_ref().map(|name| format!("cloud {name}: ")).unwrap_or_default();

    let mut items = search.items().await.unwrap_or_else(|error| {
        errors.push(format!("{prefix}load balancers, floating IPs and security groups: {error}"));
        Vec::new()
    });

    let mut routers = Vec::new();
    match &scope.route_settings {
        Ok(settings) => routers.extend(settings.as_ref().map(|settings| (&scope.cloud, settings))),
        Err(error) => errors.push(format!("{prefix}routes: {error}")),
    }
    routers.extend(scope.other_routers.iter().map(|(owner, settings)| (owner, settings)));
    let mut routes = Vec::new();
    for (owner, settings) in routers {
        match RouteSearch::run(scope, owner, settings).await {
            Ok(on_one_router) => {
                items.extend(on_one_router.items());
                routes.push(on_one_router);
            }
            Err(error) => errors.push(format!("{prefix}routes: {error}")),
        }
    }

    for item in &mut items {
        item.cloud.clone_from(&cloud);
    }
    Found { search, routes, items }
}

/// Fails unless the answer is yes, or there is nothing to ask about.
fn ask_operator(listing: &Listing, selection: Selection) -> Result<(), Error> {
    let selected: Vec<&Item> = listing.items.iter().filter(|item| selection.selects(item)).collect();
    if selected.is_empty() {
        return Ok(());
    }
    for item in &selected {
        let cloud = item.cloud.as_ref().map(|name| format!(" in cloud {name}")).unwrap_or_default();
        progress(&format!("  {} ({}){cloud}", item.resource, item.name));
    }
    progress(&format!("Delete {} of cluster {}? Type yes:", count(selected.len(), "resource"), listing.cluster_id));
    let mut answer = String::new();
    match std::io::stdin().read_line(&mut answer) {
        Ok(_) if answer.trim().eq_ignore_ascii_case("yes") => Ok(()),
        _ => Err(Error::Declined),
    }
}
