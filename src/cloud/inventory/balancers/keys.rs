//! What a load balancer can be looked up by.

use crate::cloud::inventory::index::Key;
use crate::cloud::inventory::row::Row;
use crate::model::ids::LoadBalancerId;
use crate::openstack::octavia::LoadBalancer;

/// A generated name ends in the Service's, whatever the cluster was called.
pub fn key_of_name(name: &str) -> Key {
    Key::text(name.rsplit('_').next().unwrap_or(name))
}

impl Row for LoadBalancer {
    type Id = LoadBalancerId;

    fn id(&self) -> &LoadBalancerId {
        &self.id
    }

    /// Its id, its name, its VIPs, and each tag that has a value. Where Octavia has no tags, the description holds them.
    fn keys(&self) -> Vec<Key> {
        let tags = self.tags.iter().map(String::as_str).chain(self.description.split(' '));
        let mut keys = vec![Key::text(self.id.as_str()), key_of_name(&self.name)];
        keys.extend(self.vips().map(|(vip, _)| Key::address(vip)));
        keys.extend(tags.filter(|tag| tag.contains('=')).map(Key::text));
        keys
    }
}
