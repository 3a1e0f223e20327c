//! The four controllers, and which of them `--controllers` selects.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    Node,
    NodeLifecycle,
    Service,
    Route,
}

impl Controller {
    pub const ALL: [Self; 4] = [Self::Node, Self::NodeLifecycle, Self::Service, Self::Route];

    /// For the Service's annotations, which the role of `service-controller` may not write.
    pub const PROVIDER_ACCOUNT: &str = "cloud-controller-manager";

    /// The name that charts and the `running_managed_controllers` metric use.
    pub fn alias(self) -> &'static str {
        self.names().0
    }

    /// Whom it acts as with `--use-service-account-credentials`.
    pub fn account(self) -> &'static str {
        match self {
            Self::Node | Self::NodeLifecycle => "node-controller",
            Self::Service => "service-controller",
            Self::Route => "route-controller",
        }
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Node => ("cloud-node", "cloud-node-controller"),
            Self::NodeLifecycle => ("cloud-node-lifecycle", "cloud-node-lifecycle-controller"),
            Self::Service => ("service", "service-lb-controller"),
            Self::Route => ("route", "node-route-controller"),
        }
    }

    /// The controller that an entry of the list enables or disables.
    pub(super) fn mentioned_by(entry: &str) -> Option<Self> {
        let name = entry.strip_prefix('-').unwrap_or(entry);
        Self::ALL.into_iter().find(|controller| <[&str; 2]>::from(controller.names()).contains(&name))
    }

    /// The first mention decides; without one, `*` does.
    pub(super) fn is_selected_by<'a>(self, mut entries: impl Iterator<Item = &'a str> + Clone) -> bool {
        match entries.clone().find(|entry| Self::mentioned_by(entry) == Some(self)) {
            Some(entry) => !entry.starts_with('-'),
            None => entries.any(|entry| entry == "*"),
        }
    }
}
