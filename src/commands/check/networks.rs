//! Are the networks and subnets that cloud.conf or a Service names of the right kind?

use super::choices::{Choice, check_value};
use super::findings::Finding;
use crate::config::{CloudConfig, Placement};
use crate::model::ids::NetworkId;
use crate::model::words::short_list;
use crate::openstack::neutron::{Network, Subnet, any_of};
use crate::openstack::{Error, OpenStackClient};

/// All that the project sees.
pub struct Networks {
    pub networks: Vec<Network>,
    pub subnets: Vec<Subnet>,
}

impl Networks {
    /// `placements` and `names` are what is to be checked. An administrator may name any project's networks there.
    pub async fn read(client: &OpenStackClient, placements: &[&Placement], names: &[&str]) -> Result<Self, Error> {
        let (networks, subnets) = tokio::try_join!(client.visible_networks(), client.visible_subnets())?;
        let mut seen = Self { networks, subnets };
        if client.sees_all_projects().await? {
            seen.add_named(client, placements, names).await?;
        }
        Ok(seen)
    }

    async fn add_named(
        &mut self,
        client: &OpenStackClient,
        placements: &[&Placement],
        names: &[&str],
    ) -> Result<(), Error> {
        let mut network_ids = Vec::new();
        let mut subnet_ids = Vec::new();
        for placement in placements {
            let networks = [&placement.network_id, &placement.floating_network_id];
            let subnets = [&placement.subnet_id, &placement.member_subnet_id, &placement.floating_subnet_id];
            network_ids.extend(networks.into_iter().flatten().map(|id| id.as_str()));
            subnet_ids.extend(subnets.into_iter().flatten().map(|id| id.as_str()));
        }
        for filters in [any_of("id", &network_ids), any_of("name", names)].concat() {
            for network in client.networks(&filters).await? {
                if !self.networks.contains(&network) {
                    self.networks.push(network);
                }
            }
        }
        for filters in any_of("id", &subnet_ids) {
            for subnet in client.subnets(&filters).await? {
                if !self.subnets.contains(&subnet) {
                    self.subnets.push(subnet);
                }
            }
        }
        Ok(())
    }

    pub fn check(&self, config: &CloudConfig) -> Vec<Finding> {
        let mut findings = Vec::new();
        let balancers = &config.load_balancer;
        if balancers.enabled {
            findings.extend(self.check_placement("[LoadBalancer]", &balancers.placement));
            for (name, placement) in &balancers.classes {
                findings.extend(self.check_placement(&format!("[LoadBalancerClass {name:?}]"), placement));
            }
            if balancers.placement.floating_network_id.is_none() && !balancers.internal {
                findings.push(self.check_default_floating_network());
            }
        }
        let by_name: Vec<Choice> = self.networks.iter().map(|network| Choice::new(&network.name, "")).collect();
        for name in &config.networking.public_networks {
            findings.push(check_value("[Networking] public-network-name", name, "network named", &by_name));
        }
        for name in &config.networking.internal_networks {
            findings.push(check_value("[Networking] internal-network-name", name, "network named", &by_name));
        }
        findings
    }

    /// `section` is where the keys are: a section of cloud.conf, or a Service.
    pub fn check_placement(&self, section: &str, placement: &Placement) -> Vec<Finding> {
        let mut findings = Vec::new();
        let mut check = |key: &str, value: &str, kind: &str, choices: Vec<Choice>| {
            findings.push(check_value(&format!("{section} {key}"), value, kind, &choices));
        };
        if let Some(id) = &placement.network_id {
            check("network-id", id.as_str(), "network", self.vip_networks());
        }
        if let Some(id) = &placement.subnet_id {
            check("subnet-id", id.as_str(), "subnet", self.subnets_on(placement.network_id.as_ref()));
        }
        if let Some(id) = &placement.member_subnet_id {
            check("member-subnet-id", id.as_str(), "subnet", self.subnets_on(None));
        }
        if let Some(id) = &placement.floating_network_id {
            check("floating-network-id", id.as_str(), "network", self.floating_networks());
        }
        if let Some(id) = &placement.floating_subnet_id {
            let choices = self.floating_subnets_on(placement.floating_network_id.as_ref());
            check("floating-subnet-id", id.as_str(), "subnet", choices);
        }
        findings
    }

    fn vip_networks(&self) -> Vec<Choice> {
        let choice = |network: &Network| choice_of(network).flawed_if(network.subnets.is_empty(), "has no subnet");
        self.networks.iter().map(choice).collect()
    }

    fn floating_networks(&self) -> Vec<Choice> {
        self.networks.iter().map(|network| choice_of(network).flawed_if(!network.external, "is not external")).collect()
    }

    /// A network that does not exist is reported under its own key, and not held against the subnets.
    fn subnets_on(&self, network_id: Option<&NetworkId>) -> Vec<Choice> {
        let named = self.networks.iter().find(|network| Some(&network.id) == network_id);
        let mut choices = Vec::new();
        for subnet in &self.subnets {
            let is_elsewhere = named.is_some_and(|named| named.id != subnet.network_id);
            let choice = Choice::new(subnet.id.as_str(), &subnet.name);
            choices.push(choice.flawed_if(is_elsewhere, "is not on the network in network-id"));
        }
        choices
    }

    /// Goes by the networks' lists of ids, since a project often cannot see an external network's subnets.
    fn floating_subnets_on(&self, network_id: Option<&NetworkId>) -> Vec<Choice> {
        let named = self.networks.iter().find(|network| network.external && Some(&network.id) == network_id);
        let mut choices = Vec::new();
        for network in &self.networks {
            let is_elsewhere = named.is_some_and(|named| named.id != network.id);
            for subnet_id in &network.subnets {
                let visible = self.subnets.iter().find(|subnet| subnet.id == *subnet_id);
                let is_ipv6 = visible.is_some_and(|subnet| subnet.cidr.addr().is_ipv6());
                let choice = Choice::new(subnet_id.as_str(), visible.map_or("", |subnet| &subnet.name))
                    .flawed_if(!network.external, "is not on an external network")
                    .flawed_if(is_elsewhere, "is not on the network in floating-network-id")
                    .flawed_if(is_ipv6, "is not IPv4");
                choices.push(choice);
            }
        }
        choices
    }

    fn check_default_floating_network(&self) -> Finding {
        let key = "[LoadBalancer] floating-network-id";
        let usable = self.networks.iter().filter(|network| network.external && !network.subnets.is_empty());
        let usable: Vec<String> = usable.map(|network| choice_of(network).text()).collect();
        match usable.as_slice() {
            [only] => Finding::ok(key, format!("not set; the only external network is {only}")),
            [] => Finding::warning(key, "not set, and there is no external network, so Services get private addresses")
                .fix("set internal-lb=true if that is meant"),
            _ => Finding::ok(
                key,
                format!("not set; the one that the router leads to is used, of {}", short_list(usable)),
            ),
        }
    }
}

fn choice_of(network: &Network) -> Choice {
    Choice::new(network.id.as_str(), &network.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cloud() -> Networks {
        let network = |id: &str, name: &str, external, subnet: &str| Network {
            id: id.into(),
            name: name.into(),
            external,
            subnets: vec![subnet.into()],
        };
        let subnet =
            |id: &str, network: &str| Subnet { id: id.into(), network_id: network.into(), ..Subnet::default() };
        Networks {
            networks: vec![
                network("n1", "nodes", false, "s1"),
                network("n2", "other", false, "s2"),
                network("x", "public", true, "hidden"),
            ],
            subnets: vec![subnet("s1", "n1"), subnet("s2", "n2")],
        }
    }

    #[test]
    fn a_bad_reference_is_named_by_its_key_with_the_candidates_that_would_do() {
        fn some<Id: From<&'static str>>(text: &'static str) -> Option<Id> {
            Some(text.into())
        }
        let unset = Placement::default;
        for (placement, expected) in [
            (Placement { floating_network_id: some("x"), floating_subnet_id: some("hidden"), ..unset() }, ""),
            (
                Placement { floating_network_id: some("n1"), ..unset() },
                "[S] floating-network-id: network n1 (nodes) is not external: use x (public)",
            ),
            (
                Placement { floating_network_id: some("public"), ..unset() },
                "[S] floating-network-id: public is a name, not an id: use x (public)",
            ),
            (
                Placement { subnet_id: some("n1"), ..unset() },
                "[S] subnet-id: this project sees no subnet n1: use one of s1, s2",
            ),
            (
                Placement { subnet_id: some("s2"), network_id: some("n1"), ..unset() },
                "[S] subnet-id: subnet s2 is not on the network in network-id: use s1",
            ),
            (
                Placement { floating_subnet_id: some("s1"), ..unset() },
                "[S] floating-subnet-id: subnet s1 is not on an external network: use hidden",
            ),
        ] {
            let problem = |found: Finding| Some(format!("{}: {}: {}", found.subject, found.message, found.fix?));
            let problems: Vec<_> = cloud().check_placement("[S]", &placement).into_iter().filter_map(problem).collect();
            assert_eq!(problems.join("\n"), expected);
        }
    }
}
