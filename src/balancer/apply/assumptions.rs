//! What the inventory may take as done once Octavia has accepted a write, and so need not read again.
//!
//! Only a whole new load balancer and one write that settles a pool's members are taken as done.
//! The inventory reads their members back later.

use std::collections::HashSet;

use crate::balancer::plan::{Cause, Write};
use crate::cloud::inventory::balancers::{AfterLock, Children, Members};
use crate::model::ids::PoolId;
use crate::openstack::octavia::{LoadBalancer, Member, MemberId, NestedPool, NewBalancer, NonDefault, Status};

#[derive(Debug, PartialEq)]
pub(super) enum Assumption<'a> {
    MembersAre(Members),
    MembersAreUnknown(&'a PoolId),
    /// The write was not about members.
    Nothing,
}

impl Assumption<'_> {
    pub fn after_lock(&self) -> AfterLock {
        match self {
            Self::MembersAre(_) => AfterLock::KeepChildren,
            Self::MembersAreUnknown(_) | Self::Nothing => AfterLock::RereadChildren,
        }
    }
}

/// What the inventory has of the load balancer, and of the pool that was written.
#[derive(Clone, Copy, Default)]
pub(super) struct Cached<'a> {
    pub children: Option<&'a Children>,
    pub members: Option<&'a Members>,
}

/// `new_member` is the id in Octavia's reply, if it has one.
pub(super) fn after_write<'a>(
    write: &'a Write,
    cause: &Cause,
    before: Cached,
    new_member: Option<&MemberId>,
) -> Assumption<'a> {
    let Some(pool_id) = write.pool_of_members() else { return Assumption::Nothing };
    let unknown = Assumption::MembersAreUnknown(pool_id);
    let Some(pool) = before.children.and_then(|children| children.pools.iter().find(|pool| pool.id == *pool_id)) else {
        return unknown;
    };
    // Only a read shows whether a repair has worked.
    if matches!(cause, Cause::Repair(_)) {
        return unknown;
    }
    match (write, before.members) {
        (Write::AllMembers(_, all), _) => {
            let active = all.iter().map(|member| Member { status: Status::Active, ..member.clone() });
            Assumption::MembersAre(Members::written(pool, active.collect(), None))
        }
        (Write::NewMembers(_, added), Some(known)) if !has_one_of(known, added) => {
            let ids = known.ids().zip(new_member).map(|(ids, new)| ids.with(&new.to_string()));
            Assumption::MembersAre(Members::written(pool, [known.list.as_slice(), added].concat(), ids))
        }
        _ => unknown,
    }
}

/// They may have been read while the write was under way.
fn has_one_of(known: &Members, added: &[Member]) -> bool {
    let endpoints: HashSet<_> = added.iter().map(Member::endpoint).collect();
    known.list.iter().any(|member| endpoints.contains(&member.endpoint()))
}

/// Makes the cached load balancer show what the write does to the load balancer itself.
pub(super) fn edit_load_balancer(balancer: &mut LoadBalancer, write: &Write) {
    match write {
        Write::UpdateBalancer { name, tags } => {
            balancer.tags.clone_from(tags);
            if let Some(name) = name {
                balancer.name.clone_from(name);
            }
        }
        Write::DeleteBalancer { .. } => balancer.status = Status::PendingDelete,
        _ => {}
    }
}

/// Whether the children in the reply to a create are those that there will be when Octavia has finished.
pub(super) fn after_create(sent: &NewBalancer, created: &LoadBalancer, children: &Children) -> AfterLock {
    let with_a_pool = children.listeners.iter().filter(|listener| children.pool_of(listener).is_some()).count();
    let is_complete = with_a_pool > 0 && with_a_pool == sent.listeners.len();
    // On ovn, the load balancer is `ACTIVE` before its children exist.
    let lock_covers_the_children = created.status.is_locked() && !created.is_ovn();
    if is_complete && lock_covers_the_children { AfterLock::KeepChildren } else { AfterLock::RereadChildren }
}

/// Each pool in the reply has the members that were sent for the pool of its name.
pub(super) fn members_after_create(sent: &NewBalancer, children: &Children) -> Vec<Members> {
    let mut all = Vec::new();
    for pool in &children.pools {
        let mut sent_pools = sent.listeners.iter().map(|listener| &listener.default_pool);
        if let Some(sent_pool) = sent_pools.find(|sent_pool| name_of(sent_pool) == pool.settings.name) {
            all.push(Members::written(pool, sent_pool.members.clone(), Some(pool.member_ids)));
        }
    }
    all
}

fn name_of(pool: &NestedPool) -> &str {
    let NonDefault(settings) = &pool.attributes.settings;
    &settings.name
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::balancer::observed::RepairTarget;
    use crate::openstack::octavia::{
        BalancerAttributes, Listener, ListenerAttributes, ListenerProtocol, ListenerSettings, NestedListener, Pool,
        PoolAttributes, PoolProtocol, PoolSettings,
    };

    fn member(name: &str) -> Member {
        Member::new(name.into(), [10, 0, 0, 1].into(), 80)
    }

    fn pool(name: &str) -> Pool {
        let settings = PoolSettings { name: name.into(), ..PoolSettings::default() };
        Pool { id: name.into(), settings, ..Pool::default() }
    }

    /// A listener and a pool for each name.
    fn children(names: &[&str]) -> Children {
        let mut children = Children::default();
        for &name in names {
            let settings = ListenerSettings { default_pool_id: Some(name.into()), ..ListenerSettings::default() };
            children.listeners.push(Listener { settings, ..Listener::default() });
            children.pools.push(pool(name));
        }
        children
    }

    /// A listener, a pool and a member for each name.
    fn request(names: &[&str]) -> NewBalancer {
        let listener = |name: &&str| NestedListener {
            protocol_port: 80,
            attributes: ListenerAttributes {
                protocol: ListenerProtocol::Tcp,
                settings: NonDefault(ListenerSettings::default()),
            },
            default_pool: NestedPool {
                attributes: PoolAttributes { protocol: PoolProtocol::Tcp, settings: NonDefault(pool(name).settings) },
                healthmonitor: None,
                members: vec![member(name)],
            },
        };
        NewBalancer {
            name: String::new(),
            description: String::new(),
            attributes: BalancerAttributes::default(),
            listeners: names.iter().map(listener).collect(),
        }
    }

    #[test]
    fn all_members_of_a_known_pool_are_taken_as_done_but_not_after_a_repair() {
        let id = PoolId::from("a");
        let all = vec![Member { status: Status::Error, ..member("node") }];
        let batch = Write::AllMembers(id.clone(), all);
        let single = Write::CreateMember(id.clone(), member("node"));
        let deletion = Write::DeletePool(id.clone());
        let repair = Cause::Repair(RepairTarget::MembersOf(id.clone()));
        let done = Assumption::MembersAre(Members::written(&pool("a"), vec![member("node")], None));
        let unknown = || Assumption::MembersAreUnknown(&id);
        for (case, write, cause, cached, expected) in [
            ("a batch", &batch, Cause::Difference, Some(children(&["a"])), done),
            ("a repair", &batch, repair, Some(children(&["a"])), unknown()),
            ("an unknown pool", &batch, Cause::Difference, Some(children(&["b"])), unknown()),
            ("no cached children", &batch, Cause::Difference, None, unknown()),
            ("one member", &single, Cause::Difference, Some(children(&["a"])), unknown()),
            ("another child", &deletion, Cause::Difference, Some(children(&["a"])), Assumption::Nothing),
        ] {
            let before = Cached { children: cached.as_ref(), members: None };
            assert_eq!(after_write(write, &cause, before, None), expected, "{case}");
        }
    }

    #[test]
    fn new_members_join_the_known_ones_and_a_lone_one_keeps_the_ids_known() {
        let (old, new) = (member("old"), Member::new("new".into(), [10, 0, 0, 2].into(), 80));
        let write = Write::NewMembers("a".into(), vec![new.clone()]);
        let listed = Pool { member_ids: ["1"].into_iter().collect(), ..pool("a") };
        let known = |list: &[&Member]| Some(Members::of(&listed, list.iter().copied().cloned().collect()));
        let both = |ids| Assumption::MembersAre(Members::written(&pool("a"), vec![old.clone(), new.clone()], ids));
        let unknown = || Assumption::MembersAreUnknown(&listed.id);
        let id = MemberId::from("2".to_owned());
        for (case, members, reply, expected) in [
            ("a lone one", known(&[&old]), Some(&id), both(Some(["2", "1"].into_iter().collect()))),
            ("a batch", known(&[&old]), None, both(None)),
            ("read meanwhile", known(&[&old, &new]), Some(&id), unknown()),
            ("not cached", None, Some(&id), unknown()),
        ] {
            let before = Cached { children: Some(&children(&["a"])), members: members.as_ref() };
            assert_eq!(after_write(&write, &Cause::Difference, before, reply), expected, "{case}");
        }
    }

    #[test]
    fn the_reply_to_a_create_is_kept_only_if_it_is_complete_and_the_lock_covers_it() {
        use AfterLock::{KeepChildren, RereadChildren};
        let without_pools = Children { pools: Vec::new(), ..children(&["a"]) };
        for (case, sent, replied, status, provider, expected) in [
            ("complete", request(&["a"]), children(&["a"]), Status::PendingCreate, "amphora", KeepChildren),
            ("on ovn", request(&["a"]), children(&["a"]), Status::PendingCreate, "ovn", RereadChildren),
            ("not locked", request(&["a"]), children(&["a"]), Status::Active, "amphora", RereadChildren),
            ("partial", request(&["a", "b"]), children(&["a"]), Status::PendingCreate, "amphora", RereadChildren),
            ("no pools", request(&["a"]), without_pools, Status::PendingCreate, "amphora", RereadChildren),
            ("sent empty", request(&[]), children(&[]), Status::PendingCreate, "amphora", RereadChildren),
        ] {
            let created = LoadBalancer { status, provider: provider.into(), ..LoadBalancer::default() };
            assert_eq!(after_create(&sent, &created, &replied), expected, "{case}");
        }
    }

    #[test]
    fn the_pools_of_a_create_get_their_members_by_name() {
        let members = members_after_create(&request(&["a", "b"]), &children(&["b", "unasked", "a"]));
        assert_eq!(members, ["b", "a"].map(|name| Members::written(&pool(name), vec![member(name)], None)));
    }
}
