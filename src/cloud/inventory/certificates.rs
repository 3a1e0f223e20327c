//! The certificates that controllers of any cluster have stored in the project's Barbican.

use std::time::Instant;

use super::row::rows;
use super::table::Table;
use crate::model::ids::SecretId;
use crate::openstack::barbican::Secret;
use crate::openstack::{Error, OpenStackClient};

/// Their names start with this.
pub const NAME_PREFIX: &str = "occm.certificate=";

rows!(Secret by id: SecretId);

pub struct Certificates {
    client: OpenStackClient,
    /// Listed only from the first Service on that needs it, as many credentials have no right to.
    pub stored: Table<Secret>,
}

impl Certificates {
    pub fn new(client: OpenStackClient) -> Self {
        Self { client, stored: Table::default() }
    }

    pub async fn refresh(&self, since: Instant) -> Result<(), Error> {
        self.stored.refresh(since, self.client.secrets(NAME_PREFIX)).await
    }
}
