//! Each kind of write to a load balancer that exists. Octavia locks the load balancer after every one of them.

use crate::model::ids::{ListenerId, MonitorId, PoolId};
use crate::openstack::octavia::{
    ListenerUpdate, Member, MemberId, MemberUpdate, MonitorUpdate, NewListener, NewMonitor, NewPool, PoolUpdate,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Write {
    UpdateBalancer {
        name: Option<String>,
        tags: Vec<String>,
    },
    DeleteBalancer {
        cascade: bool,
    },

    CreateListener(NewListener),
    UpdateListener(ListenerId, ListenerUpdate),
    DeleteListener(ListenerId),
    /// Deletes a listener, unless Octavia would refuse the one that is to take its port.
    MakeWay {
        listener: ListenerId,
        successor: NewListener,
    },

    CreatePool {
        new: NewPool,
        /// The pool whose members it will be filled with.
        copy_of: Option<PoolId>,
    },
    UpdatePool(PoolId, PoolUpdate),
    DeletePool(PoolId),

    CreateMonitor(NewMonitor),
    UpdateMonitor(MonitorId, MonitorUpdate),
    DeleteMonitor(MonitorId),

    CreateMember(PoolId, Member),
    UpdateMember(PoolId, MemberId, MemberUpdate),
    DeleteMember(PoolId, MemberId),
    /// A batch that leaves the pool with exactly these.
    AllMembers(PoolId, Vec<Member>),
    /// Adds these, which is all that the pool lacks. A lone one is sent without a batch.
    NewMembers(PoolId, Vec<Member>),
    /// A batch that adds or updates these, for a pool whose members do not fit into one request.
    SomeMembers(PoolId, Vec<Member>),
}

impl Write {
    /// The pool whose members it writes.
    pub fn pool_of_members(&self) -> Option<&PoolId> {
        match self {
            Self::CreateMember(pool, _)
            | Self::UpdateMember(pool, ..)
            | Self::DeleteMember(pool, _)
            | Self::SomeMembers(pool, _)
            | Self::NewMembers(pool, _)
            | Self::AllMembers(pool, _) => Some(pool),
            _ => None,
        }
    }

    /// The members that it sends, if it is a batch. A lone addition is sent as none.
    pub fn batch(&self) -> Option<&[Member]> {
        match self {
            Self::NewMembers(_, added) if added.len() == 1 => None,
            Self::AllMembers(_, sent) | Self::NewMembers(_, sent) | Self::SomeMembers(_, sent) => Some(sent),
            _ => None,
        }
    }
}
