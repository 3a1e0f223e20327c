//! `status` as text. Each list is cut to what fits a screen, after those with a problem have been put first.

use std::collections::BTreeSet;

use super::clouds::CloudStatus;
use super::report::{AdoptionStatus, ControllerStatus, NodeStatus, ObjectProblem, ServiceStatus, StatusReport};
use crate::commands::member_states::MemberCount;
use crate::commands::output::{self, Cell, Limit, Page, Report, plain};
use crate::model::words::count;

const PROBLEM_ROWS: usize = 12;
const NODE_ROWS: usize = 10;
const SERVICE_ROWS: usize = 15;
/// One cause often hits every object, and would then hide all other causes.
const OBJECTS_FOR_ONE_REASON: usize = 3;

const NOTHING: &str = "-";

impl Report for StatusReport {
    fn write(&self, page: &mut Page) {
        let limit = |rows| Limit::new(rows, self.shows_all);
        if !self.problems.is_empty() {
            page.heading("Problems");
            page.list(&[], self.problem_rows(), limit(PROBLEM_ROWS));
        }
        page.heading("Controller");
        page.table("  ", controller_rows(&self.controller));
        page.heading("Clouds");
        let clouds = self.clouds.iter().map(cloud_row).collect();
        page.list(&["NAME", "REGION", "PROJECT", "LOGIN"], clouds, Limit::NONE);

        let mut nodes: Vec<&NodeStatus> = self.nodes.iter().collect();
        nodes.sort_by_key(|node| node.problem.is_none());
        page.heading(heading("Node", nodes.iter().map(|node| node.problem)));
        let columns = ["NAME", "READY", "SERVER", "STATE", "ROUTES", "PROBLEM"];
        page.list(&columns, nodes.into_iter().map(node_row).collect(), limit(NODE_ROWS));

        let mut services: Vec<&ServiceStatus> = self.services.iter().collect();
        services.sort_by_key(|service| service.problem.is_none());
        page.heading(heading("Service", services.iter().map(|service| service.problem)));
        let columns = ["NAME", "ADDRESS", "PROVIDER", "STATE", "MEMBERS", "PROBLEM"];
        page.list(&columns, services.into_iter().map(service_row).collect(), limit(SERVICE_ROWS));

        page.heading(match self.problems.len() {
            0 => "All is well.".to_owned(),
            some => format!(
                "{}. `explain service/NAMESPACE/NAME` and `explain node/NAME` say more.",
                count(some, "problem")
            ),
        });
    }
}

impl StatusReport {
    /// Those of one reason stand together, in the order in which the reasons first appear.
    fn problem_rows(&self) -> Vec<Vec<Cell>> {
        let mut by_reason: Vec<(&str, Vec<&ObjectProblem>)> = Vec::new();
        for found in &self.problems {
            match by_reason.iter_mut().find(|(reason, _)| *reason == found.problem.reason) {
                Some((_, group)) => group.push(found),
                None => by_reason.push((found.problem.reason, vec![found])),
            }
        }
        let mut rows = Vec::new();
        for (reason, group) in by_reason {
            let row = |object: String, found: &ObjectProblem| {
                vec![plain(object), (output::BAD, reason.to_owned()), plain(&found.problem.message)]
            };
            let objects: BTreeSet<&String> = group.iter().map(|found| &found.object).collect();
            match group.first() {
                Some(first) if objects.len() > OBJECTS_FOR_ONE_REASON && !self.shows_all => {
                    rows.push(row(format!("{} and {} more", first.object, objects.len() - 1), first));
                }
                _ => rows.extend(group.iter().map(|found| row(found.object.clone(), found))),
            }
        }
        rows
    }
}

fn heading<'a>(noun: &str, problems: impl ExactSizeIterator<Item = Option<&'a str>>) -> String {
    let all = count(problems.len(), noun);
    match problems.flatten().count() {
        0 => all,
        some => format!("{all}, {some} with a problem"),
    }
}

fn controller_rows(controller: &ControllerStatus) -> Vec<Vec<Cell>> {
    let ControllerStatus { workload, lease, leader, left_out, adoption } = controller;
    let leader = match (lease, leader) {
        (None, _) => plain("not elected, as --leader-elect is false"),
        (Some(_), None) => (output::BAD, "none".to_owned()),
        (Some(_), Some(leader)) => {
            let since = leader.since.map(|since| format!(", since {since:.0}"));
            plain(format!("{}{}", leader.identity, since.unwrap_or_default()))
        }
    };
    let mut rows = Vec::from_iter(workload.iter().map(|workload| vec![plain("Runs as"), plain(&workload.description)]));
    rows.push(vec![plain("Leader"), leader]);
    rows.extend(left_out.iter().map(|what| vec![plain("Left out"), (output::DOUBTFUL, (*what).to_owned())]));
    if let Some(AdoptionStatus { waiting, when }) = adoption {
        let text = format!("{} will get our tags {when}", count(*waiting, "load balancer"));
        rows.push(vec![plain("Adoption"), (output::DOUBTFUL, text)]);
    }
    rows
}

fn cloud_row(cloud: &CloudStatus) -> Vec<Cell> {
    let login = cloud.login.as_ref().map(|login| login.description.as_str());
    let login = match (&cloud.unavailable, login, cloud.credential_expires) {
        (Some(why), ..) => (output::BAD, format!("it {why}")),
        (None, Some(login), Some(expiry)) => plain(format!("{login}, until {expiry:.0}")),
        (None, login, _) => or_nothing(login),
    };
    let project = cloud.project.as_ref().map(|project| format!("{} ({})", project.name, project.id));
    let place = [&cloud.region, &project].map(|text| or_nothing(text.as_deref()));
    [plain(cloud.name.to_string())].into_iter().chain(place).chain([login]).collect()
}

fn node_row(node: &NodeStatus) -> Vec<Cell> {
    let routes: Vec<String> = node.routes.iter().flatten().map(ToString::to_string).collect();
    vec![
        plain(&node.name),
        if node.ready { plain("yes") } else { (output::DOUBTFUL, "no".to_owned()) },
        or_nothing(node.server.as_ref().map(|server| server.name.as_str())),
        or_nothing(node.server.as_ref().map(|server| server.status.as_str())),
        or_nothing(Some(&routes.join(", "))),
        problem_cell(node.problem),
    ]
}

fn service_row(service: &ServiceStatus) -> Vec<Cell> {
    let balancer = service.load_balancer.as_ref();
    let state = balancer.map(|it| format!("{}/{}", it.provisioning_status, it.operating_status));
    vec![
        plain(&service.name),
        or_nothing(Some(&service.addresses.join(", "))),
        or_nothing(balancer.map(|balancer| balancer.provider.as_str())),
        or_nothing(state.as_deref()),
        or_nothing(balancer.map(|balancer| members_in_words(balancer.members)).as_deref()),
        problem_cell(service.problem),
    ]
}

fn members_in_words(MemberCount { up, down, unprobed, drained }: MemberCount) -> String {
    let states = [(up, "up"), (down, "down"), (unprobed, "unprobed"), (drained, "drained")];
    let present = states.iter().filter(|(members, _)| *members > 0);
    present.map(|(members, state)| format!("{members} {state}")).collect::<Vec<_>>().join(", ")
}

fn problem_cell(reason: Option<&str>) -> Cell {
    (output::BAD, reason.unwrap_or_default().to_owned())
}

fn or_nothing(text: Option<&str>) -> Cell {
    plain(text.filter(|text| !text.is_empty()).unwrap_or(NOTHING))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::problem::Problem;

    /// Every tenth Service has no address, and the last has a problem of its own.
    fn large_cluster() -> StatusReport {
        let mut report = StatusReport::default();
        report
            .nodes
            .extend((0..500).map(|index| NodeStatus { name: format!("node-{index}"), ..NodeStatus::default() }));
        for index in 0..1000 {
            let name = format!("shop/web-{index}");
            let problem = match index {
                999 => Some(Problem::warning("InvalidAnnotation", "bad \x1b[2J\r\nvalue")),
                _ => (index % 10 == 5).then(|| Problem::warning("NoAddress", "it has no address")),
            };
            let reason = problem.as_ref().map(|problem| problem.reason);
            report.problems.extend(ObjectProblem::all(format!("Service {name}"), Vec::from_iter(problem)));
            report.services.push(ServiceStatus { name, problem: reason, ..ServiceStatus::default() });
        }
        report
    }

    #[test]
    fn a_large_cluster_fits_a_screen_and_a_rare_problem_is_not_hidden_by_a_common_one() {
        let text = Page::of(&large_cluster());
        let expected = "\
Problems
  Service shop/web-5 and 99 more  NoAddress          it has no address
  Service shop/web-999            InvalidAnnotation  bad  [2J  value
";
        assert!(text.starts_with(expected), "{text}");
        assert!(text.contains("1000 Services, 101 with a problem\n"), "{text}");
        assert!(text.contains("and 985 more, which --all shows"), "{text}");
        assert!(!text.contains("shop/web-0 "), "a healthy Service stands before one with a problem");
        assert!(text.lines().count() <= 50, "{text}");
    }

    #[test]
    fn all_shows_every_row() {
        let text = Page::of(&StatusReport { shows_all: true, ..large_cluster() });
        assert_eq!(text.matches("shop/web-").count(), 1000 + 101);
        assert_eq!(text.matches("node-").count(), 500);
    }
}
