//! What `explain` says of a Service. The names of the fields are those of its JSON output.

use serde::Serialize;

use super::outlook::Outlook;
use super::ownership::{self, Ownership};
use super::tree::BalancerTree;
use crate::commands::diagnosis;
use crate::commands::output::{self, Cell, Limit, Page, Report, plain};
use crate::commands::survey::Survey;
use crate::controllers::service::{Inspection, Membership, SettingInEffect, Source, settings_in_effect};
use crate::model::cloud_name::CloudName;

const ROWS: usize = 10;

#[derive(Serialize)]
pub struct ServiceReport {
    /// `namespace/name`.
    service: String,
    cloud: Option<CloudName>,
    addresses: Vec<String>,
    load_balancer: Option<BalancerTree>,
    ownership: Vec<Ownership>,
    settings: Vec<SettingInEffect>,
    nodes: Vec<NamedMembership>,
    #[serde(flatten)]
    pub outlook: Outlook,
    #[serde(skip)]
    shows_all: bool,
}

/// `name` is that of the Node or of the Service, whichever the report is not about.
#[derive(Serialize)]
pub struct NamedMembership {
    pub name: String,
    #[serde(flatten)]
    pub membership: Membership,
}

impl ServiceReport {
    pub fn new(inspection: &Inspection, survey: &Survey, shows_all: bool) -> Self {
        let Inspection { service, cloud, preview, planned } = inspection;
        let mut problems = Vec::new();
        let mut nodes = Vec::new();
        if let Some(planned) = planned {
            for (name, surveyed) in &survey.nodes {
                let name = name.clone();
                nodes.extend(
                    survey.membership(&surveyed.node, planned).map(|membership| NamedMembership { name, membership }),
                );
            }
        } else {
            // Why there is no plan may have been reported once for all Services.
            problems
                .extend(survey.failures_of(cloud.as_ref().map(|cloud| &cloud.name)).flat_map(diagnosis::of_preview));
        }
        problems.extend(diagnosis::of_service(inspection));

        let deferred = planned.as_ref().and_then(|planned| planned.status.deferred.as_ref());
        let settings = cloud.as_ref().map(|cloud| settings_in_effect(service, &cloud.load_balancer_config, deferred));
        Self {
            service: service.id.key(),
            cloud: cloud.as_ref().map(|cloud| cloud.name.clone()),
            addresses: diagnosis::addresses_of(service),
            load_balancer: planned.as_ref().and_then(BalancerTree::of),
            ownership: planned.as_ref().map(ownership::of_candidates).unwrap_or_default(),
            settings: settings.unwrap_or_default(),
            nodes,
            outlook: Outlook::new(problems, preview),
            shows_all,
        }
    }

    fn write_settings(&self, page: &mut Page) {
        let is_unset = |setting: &&SettingInEffect| setting.source == Source::Default && setting.value.is_none();
        let mut settings: Vec<_> = self.settings.iter().filter(|it| self.shows_all || !is_unset(it)).collect();
        settings.sort_by_key(|setting| setting.source == Source::Default);
        let mut rows: Vec<Vec<Cell>> = settings.iter().map(|setting| setting_row(setting)).collect();
        let unset = self.settings.len() - settings.len();
        if unset > 0 {
            rows.push(vec![(output::FAINT, format!("and {unset} more that are not set, which --all shows"))]);
        }
        page.heading("Settings");
        page.list(&["NAME", "FROM", "VALUE"], rows, Limit::NONE);
    }
}

impl Report for ServiceReport {
    fn write(&self, page: &mut Page) {
        let in_cloud = self.cloud.iter().filter(|cloud| !cloud.is_default()).map(|cloud| format!(" in cloud {cloud}"));
        let at = if self.addresses.is_empty() { String::new() } else { format!(", at {}", self.addresses.join(", ")) };
        page.heading(format!("Service {}{}{at}", self.service, in_cloud.collect::<String>()));
        if let Some(tree) = &self.load_balancer {
            page.table("  ", tree.draw(Limit::new(ROWS, self.shows_all)).lines().map(|line| vec![plain(line)]));
        }
        self.outlook.write_problems(page);
        for Ownership { load_balancer, verdict, evidence } in &self.ownership {
            page.heading(format!("Load balancer {load_balancer} {}", verdict.in_words()));
            page.table("  ", evidence.iter().map(|line| vec![plain(line)]));
        }
        if !self.settings.is_empty() {
            self.write_settings(page);
        }
        write_memberships(page, "Nodes", &self.nodes, self.shows_all);
        self.outlook.write_next(page, self.shows_all);
    }
}

/// Those that are no members come first, as that is what one asks about.
pub fn write_memberships(page: &mut Page, heading: &str, memberships: &[NamedMembership], shows_all: bool) {
    if memberships.is_empty() {
        return;
    }
    let mut sorted: Vec<&NamedMembership> = memberships.iter().collect();
    sorted.sort_by_key(|named| named.membership.member);
    let row = |NamedMembership { name, membership }: &NamedMembership| {
        vec![plain(name), plain(if membership.member { "yes" } else { "no" }), plain(&membership.why)]
    };
    page.heading(heading);
    page.list(&["NAME", "MEMBER", "WHY"], sorted.into_iter().map(row).collect(), Limit::new(ROWS, shows_all));
}

fn setting_row(SettingInEffect { name, port, value, source }: &SettingInEffect) -> Vec<Cell> {
    let (style, source) = match source {
        Source::Spec => (output::PLAIN, "spec"),
        Source::Annotation => (output::PLAIN, "annotation"),
        Source::Class => (output::PLAIN, "class"),
        Source::CloudConf => (output::PLAIN, "cloud.conf"),
        Source::Default => (output::FAINT, "default"),
        Source::HeldBack => (output::DOUBTFUL, "held back"),
        Source::Invalid => (output::BAD, "invalid"),
    };
    let name = port.as_ref().map_or_else(|| name.clone(), |port| format!("{name} ({port})"));
    vec![plain(name), (style, source.to_owned()), plain(value.as_deref().unwrap_or("-"))]
}
