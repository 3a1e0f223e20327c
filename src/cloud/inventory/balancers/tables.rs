//! The tables of load balancers, children and members, and the reads that fill them.

use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::OnceCell;

use super::children::{self, Children};
use super::deletions::Deletions;
use super::list_schedule::{Digest, ListSchedule};
use super::locks::{AfterLock, Locks};
use super::members::{Members, SharedSettings};
use crate::cloud::inventory::row::rows;
use crate::cloud::inventory::table::Table;
use crate::model::ids::{LoadBalancerId, PoolId};
use crate::openstack::octavia::{LoadBalancer, Pool, Status};
use crate::openstack::{Error, OpenStackClient, Service};

rows!(Children by balancer_id: LoadBalancerId, Members by pool_id: PoolId);

pub struct Balancers {
    pub(super) client: OpenStackClient,
    pub all: Table<LoadBalancer>,
    pub children: Table<Children>,
    pub members: Table<Members>,
    member_settings: Mutex<SharedSettings>,
    version: OnceCell<(u32, u32)>,
    /// With the time when it was read.
    are_monitors_unlimited: tokio::sync::Mutex<Option<(bool, Instant)>>,
    pub(super) locks: Locks,
    deletions: Deletions,
    children_schedule: Mutex<ListSchedule>,
}

impl Balancers {
    pub fn new(client: OpenStackClient) -> Self {
        Self {
            client,
            all: Table::default(),
            children: Table::default(),
            members: Table::default(),
            member_settings: Mutex::default(),
            version: OnceCell::new(),
            are_monitors_unlimited: tokio::sync::Mutex::default(),
            locks: Locks::default(),
            deletions: Deletions::default(),
            children_schedule: Mutex::default(),
        }
    }

    /// Octavia's newest API version. A failed probe is an error, never "an old cloud".
    pub async fn version(&self) -> Result<(u32, u32), Error> {
        let probe = async {
            let offered = self.client.versions(Service::LoadBalancer).await?;
            let newest = offered.into_iter().max();
            newest.ok_or_else(|| Error::unreadable("reading Octavia's versions", "the reply lists no version"))
        };
        self.version.get_or_try_init(|| probe).await.copied()
    }

    /// Whether a read begun after `since` shows that no quota can refuse a monitor. Concurrent callers share it.
    pub async fn are_monitors_unlimited(&self, since: Instant) -> bool {
        let mut known = self.are_monitors_unlimited.lock().await;
        if let Some((are_unlimited, read_at)) = *known
            && read_at >= since
        {
            return are_unlimited;
        }
        let began = Instant::now();
        let are_unlimited = self.client.are_monitors_unlimited().await.unwrap_or(false);
        *known = Some((are_unlimited, began));
        are_unlimited
    }

    pub fn is_locked(&self, id: &LoadBalancerId) -> bool {
        self.all.get(id).is_some_and(|balancer| balancer.status.is_locked())
    }

    /// Call when Octavia has accepted the deletion of this load balancer, or may have.
    pub fn note_deletion(&self, id: &LoadBalancerId) {
        self.deletions.note(id, Instant::now());
    }

    /// Lists the load balancers alone.
    pub async fn refresh_list(&self, since: Instant) -> Result<(), Error> {
        let list = async {
            // An admin's list would otherwise hold every project's.
            let project = self.client.project_id().await?;
            let mut listed = self.client.load_balancers(&[("project_id", project.as_str())]).await?;
            for balancer in &mut listed {
                self.deletions.correct(balancer, Instant::now());
            }
            Ok::<_, Error>(listed)
        };
        self.all.refresh(since, list).await
    }

    /// Lists everything but members, in at most four paged calls.
    pub async fn refresh(&self, since: Instant) -> Result<(), Error> {
        self.refresh_list(since).await?;
        self.children.refresh(since, self.list_children_if_due()).await?;
        self.forget_members_of_deleted_pools();
        self.member_settings.lock().forget_unused();
        Ok(())
    }

    /// Gives the known ones where a list would show the same.
    async fn list_children_if_due(&self) -> Result<Vec<Children>, Error> {
        let digest = Digest::of(self.all.all().iter().map(Arc::as_ref));
        let known = self.children.all();
        // A provider or an operator may clear such a status without a lock.
        let is_one_in_trouble = known.iter().any(|children| children.statuses().any(|status| status != Status::Active));
        let children = if is_one_in_trouble || self.children_schedule.lock().is_due(digest) {
            self.list_children().await?
        } else {
            known.into_iter().map(Arc::unwrap_or_clone).collect()
        };
        self.children_schedule.lock().note_refresh(digest);
        Ok(children)
    }

    /// Leaves out those that Octavia is at work on, unless we know what will come of that.
    async fn list_children(&self) -> Result<Vec<Children>, Error> {
        let unlocked = self.all.matching(|balancer| !balancer.status.is_locked());
        let ids = unlocked.iter().map(|balancer| balancer.id.clone()).collect();
        let mut by_balancer = children::read_of_many(&self.client, ids).await?;
        by_balancer.retain(|_, children| !children.statuses().any(Status::is_locked));

        // Also those that we locked while the lists were read.
        for (id, lock) in self.locks.by_balancer.lock().iter() {
            if lock.after == AfterLock::KeepChildren
                && !by_balancer.contains_key(id)
                && let Some(assumed) = self.children.get(id)
            {
                by_balancer.insert(id.clone(), Arc::unwrap_or_clone(assumed));
            }
        }
        Ok(by_balancer.into_values().collect())
    }

    fn forget_members_of_deleted_pools(&self) {
        self.members.prune(|members| {
            let id = &members.balancer_id;
            members.is_pool_gone(self.all.get(id).as_deref(), self.children.get(id).as_deref())
        });
    }

    pub async fn read_balancer(&self, id: &LoadBalancerId) -> Result<Option<Arc<LoadBalancer>>, Error> {
        self.all.read(id, self.read_own_balancer(id)).await
    }

    /// An admin can read every project's. With several clouds, that may be one which another of them looks after.
    async fn read_own_balancer(&self, id: &LoadBalancerId) -> Result<Option<LoadBalancer>, Error> {
        let mut found = self.client.load_balancer(id).await?;
        if let Some(balancer) = &mut found {
            self.deletions.correct(balancer, Instant::now());
        }
        if !self.client.label().is_one_of_several() {
            return Ok(found);
        }
        let project = self.client.project_id().await?;
        Ok(found.filter(|balancer| balancer.project_id.is_empty() || balancer.project_id == project))
    }

    /// Reads them only if they are not cached.
    pub async fn children_of(&self, id: &LoadBalancerId) -> Result<Arc<Children>, Error> {
        match self.children.get(id) {
            Some(children) => Ok(children),
            None => self.read_children(id).await,
        }
    }

    pub async fn read_children(&self, id: &LoadBalancerId) -> Result<Arc<Children>, Error> {
        let children = children::read_of_one(&self.client, id).await?;
        Ok(self.children.put(children))
    }

    /// Reads them only if they are not cached, or the pool has changed since.
    pub async fn members_of(&self, pool: &Pool) -> Result<Arc<Members>, Error> {
        if let Some(cached) = self.members.get(&pool.id)
            && cached.are_valid_for(pool)
        {
            return Ok(cached);
        }
        Ok(self.members.put(self.read_members(pool).await?))
    }

    pub(super) async fn read_members(&self, pool: &Pool) -> Result<Members, Error> {
        let list = self.client.members(&pool.id).await?;
        let mut members = Members::of(pool, list);
        self.member_settings.lock().share_with(&mut members);
        Ok(members)
    }

    /// For members that we wrote.
    pub fn store_members(&self, mut members: Members) {
        self.member_settings.lock().share_with(&mut members);
        let earlier = self.members.get(&members.pool_id).and_then(|earlier| earlier.unread_since);
        members.unread_since = Some(earlier.unwrap_or_else(Instant::now));
        self.members.put(members);
    }
}
