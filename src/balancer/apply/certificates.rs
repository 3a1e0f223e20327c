//! The writes to Barbican.

use crate::cloud::CloudScope;
use crate::model::ids::SecretId;
use crate::openstack::Error;
use crate::openstack::barbican::Payload;

pub async fn store(cloud: &CloudScope, name: &str, bundle: &Payload) -> Result<(), Error> {
    cloud.certificates.stored.put(cloud.client.create_secret(name, bundle).await?);
    Ok(())
}

pub async fn delete(cloud: &CloudScope, id: &SecretId) -> Result<(), Error> {
    cloud.client.delete_secret(id).await?;
    cloud.certificates.stored.remove(id);
    Ok(())
}
