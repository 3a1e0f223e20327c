//! Why a load balancer is, or is not, a Service's, in words. [`crate::balancer::ownership`] has the rules.

use serde::Serialize;

use crate::balancer::observed_load_balancer::ObservedLoadBalancer;
use crate::balancer::owner::Owner;
use crate::balancer::tags::{self, OwnerTag};
use crate::controllers::service::Planned;
use crate::model::ids::LoadBalancerId;

#[derive(Serialize)]
pub struct Ownership {
    pub load_balancer: LoadBalancerId,
    pub verdict: Verdict,
    pub evidence: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Owned,
    Used,
    Foreign,
}

impl Verdict {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Owned => "is this cluster's, to change and to delete",
            Self::Used => "was made by somebody else, so only the Service's own listeners are changed",
            Self::Foreign => "is left alone",
        }
    }
}

/// One for each load balancer that has the Service's name, its tag or the id that it asks for.
pub fn of_candidates(Planned { owner, observed, .. }: &Planned) -> Vec<Ownership> {
    let mut all = Vec::new();
    for usable in &observed.usable {
        let verdict = if usable.owned { Verdict::Owned } else { Verdict::Used };
        all.push(Ownership { load_balancer: usable.balancer.id.clone(), verdict, evidence: evidence(owner, usable) });
    }
    for foreign in &observed.foreign {
        let load_balancer = foreign.balancer.id.clone();
        all.push(Ownership { load_balancer, verdict: Verdict::Foreign, evidence: vec![foreign.why.clone()] });
    }
    all
}

fn evidence(owner: &Owner, usable: &ObservedLoadBalancer) -> Vec<String> {
    let balancer = &usable.balancer;
    let its_tags = tags::of_load_balancer(balancer);
    let is_ours = owner.owner_tag(&its_tags) == OwnerTag::ThisCluster;
    let mut evidence =
        vec![of_owner_tag(tags::OWNER.first(&its_tags), owner.cluster.id.as_str(), is_ours, usable.owned)];
    if tags::SERVICE.is_on(balancer, owner.uid()) {
        evidence.push(format!("it has the tag {}, with the Service's UID", tags::SERVICE.with(owner.uid())));
    }
    if owner.records(&balancer.id) {
        evidence.push("the Service's annotation load-balancer-id names it".to_owned());
    }
    if owner.is_first_user_of(balancer) {
        evidence.push("it is named after the Service, or was created for it".to_owned());
    }
    for user in &usable.other_users {
        let name = user.owner.as_ref().map_or_else(|| user.tag.clone(), |sharer| sharer.id.to_string());
        evidence.push(format!("it is shared with {name}"));
    }
    evidence
}

/// `is_ours` says that the tag counts as this cluster's, which it also does with an earlier identity.
fn of_owner_tag(named: Option<&str>, cluster_id: &str, is_ours: bool, is_owned: bool) -> String {
    match named {
        Some(named) if named == cluster_id => format!("its ownership tag names this cluster, {named}"),
        Some(named) if is_ours => {
            format!("its ownership tag names {named}, an earlier identity of this cluster, which is now {cluster_id}")
        }
        Some(named) => format!("its ownership tag names {named}, and this cluster is {cluster_id}"),
        None if is_owned => "it has no ownership tag, and no member is a server outside this cluster".to_owned(),
        None => "it has no ownership tag".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_evidence_quotes_the_tag_that_is_there() {
        for (named, is_ours, is_owned, ending) in [
            (Some("new"), true, true, "names this cluster, new"),
            (Some("old"), true, true, "names old, an earlier identity of this cluster, which is now new"),
            (Some("other"), false, false, "names other, and this cluster is new"),
            (None, false, true, "outside this cluster"),
            (None, false, false, "no ownership tag"),
        ] {
            let evidence = of_owner_tag(named, "new", is_ours, is_owned);
            assert!(evidence.ends_with(ending), "{evidence}");
        }
    }
}
