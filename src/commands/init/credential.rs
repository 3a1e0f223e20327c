//! Creates an application credential with the least rights that work in this cloud.
//!
//! Clouds name their roles as they like, and many cannot use access rules. So the narrowest credential is tried first,
//! and one that is refused is deleted before a wider one is made. None gets an administrator's role.

use std::fmt::Display;

use serde::Serialize;

use super::error::Error;
use crate::commands::check::probe;
use crate::commands::output::progress;
use crate::config::{Access, Credential, Login, Scope, Secret};
use crate::openstack::{self, AccessRule, NewCredential, OpenStackClient, Service};

/// For Nova and Neutron under either name, for Octavia, and for Barbican.
const USUAL_ROLES: [&str; 4] = ["member", "_member_", "load-balancer_member", "creator"];
/// A role whose name has one of these only reads.
const WORDS_OF_READING_ROLES: [&str; 6] = ["reader", "observer", "audit", "viewer", "readonly", "read-only"];
/// A role whose name has one of these is for another service than Neutron.
const WORDS_OF_OTHER_SERVICES: [&str; 5] = ["load-balancer", "creator", "heat", "swift", "image"];
/// A role whose name has one of these reaches beyond what the controller does.
const WORDS_OF_WIDE_ROLES: [&str; 5] = ["admin", "manager", "service", "advsvc", "global"];

#[derive(Clone, Serialize)]
pub struct CreatedCredential {
    pub id: String,
    pub name: String,
    pub roles: Vec<String>,
    pub has_access_rules: bool,
    #[serde(skip)]
    pub secret: Secret,
}

/// `access` is how `client` reaches the cloud, and `services` are those that the credential must be able to read.
pub async fn create(
    client: &OpenStackClient,
    access: &Access,
    name: &str,
    services: &[Service],
) -> Result<CreatedCredential, Error> {
    let rules = client.needed_access_rules().await;
    let mut refusal = Error::NoUsableRole;
    for roles in role_sets(&client.identity().await?.roles) {
        for access_rules in [rules.as_slice(), &[]] {
            let created = create_one(client, name, &roles, access_rules).await?;
            let Err(error) = try_out(client, access, &created, services).await else { return Ok(created) };
            delete(client, &created, &error).await?;
            if !matches!(error.status(), Some(401 | 403)) {
                return Err(Error::CredentialRefused(error));
            }
            progress(&format!("A credential with {} was refused, and has been deleted: {error}", created.rights()));
            refusal = Error::CredentialRefused(error);
        }
    }
    Err(refusal)
}

/// `why` is the failure for which it has to go.
pub async fn delete(client: &OpenStackClient, created: &CreatedCredential, why: impl Display) -> Result<(), Error> {
    let left = |source| Error::CredentialLeft { why: why.to_string(), id: created.id.clone(), source };
    client.delete_credential(&created.id).await.map_err(left)
}

impl CreatedCredential {
    pub fn rights(&self) -> String {
        let rules = if self.has_access_rules { "access rules" } else { "no access rules" };
        format!("the roles {} and {rules}", self.roles.join(", "))
    }
}

/// The narrowest first. None is empty.
fn role_sets(roles_of_the_user: &[String]) -> Vec<Vec<String>> {
    let those = |is_wanted: fn(&str) -> bool| -> Vec<String> {
        roles_of_the_user.iter().filter(|role| is_wanted(&role.to_lowercase())).cloned().collect()
    };
    let usual = those(|role| USUAL_ROLES.contains(&role));
    // Trying a credential out only reads, so a role that only reads would hide that the others do not reach a service.
    // `reader` stays, as Nova and Neutron may ask for it beside the role that writes.
    let ordinary = those(|role| {
        role == "reader" || !(has_any(role, &WORDS_OF_WIDE_ROLES) || has_any(role, &WORDS_OF_READING_ROLES))
    });
    let can_write = |role: &String| !has_any(role, &WORDS_OF_READING_ROLES) && !has_any(role, &WORDS_OF_OTHER_SERVICES);
    let mut sets = vec![usual, ordinary];
    sets.retain(|roles| roles.iter().any(can_write));
    sets.dedup();
    sets
}

fn has_any(role: &str, words: &[&str]) -> bool {
    words.iter().any(|word| role.to_lowercase().contains(word))
}

async fn create_one(
    client: &OpenStackClient,
    name: &str,
    roles: &[String],
    access_rules: &[AccessRule],
) -> Result<CreatedCredential, Error> {
    let new = NewCredential { name, description: "For openstack-cloud-controller-manager", roles, access_rules };
    let (id, secret) = client.create_credential(&new).await.map_err(|source| {
        let advice = match source.status() {
            Some(409) => "; choose another name with --credential-name",
            Some(403) => "; an application credential or a trust may not create another, so log in with a password",
            Some(400..500) => "",
            _ => {
                "; it may exist all the same, so look for it with `openstack application credential list` and delete it"
            }
        };
        Error::CreateCredential { name: name.to_owned(), source, advice }
    })?;
    // Said at once, as an interrupt would leave it behind with a secret that nobody has.
    progress(&format!("Created it as {id}. If you interrupt this, run: openstack application credential delete {id}"));
    let has_access_rules = !access_rules.is_empty();
    Ok(CreatedCredential { id, name: name.to_owned(), roles: roles.to_vec(), has_access_rules, secret })
}

async fn try_out(
    client: &OpenStackClient,
    access: &Access,
    created: &CreatedCredential,
    services: &[Service],
) -> Result<(), openstack::Error> {
    let credential = Credential::ApplicationById { id: created.id.clone(), secret: created.secret.clone() };
    let logins = vec![Login { credential, scope: Scope::Implied }];
    let candidate = client.candidate(Access { logins, refusal_hints: Vec::new(), ..access.clone() })?;
    for service in services {
        probe(&candidate, *service).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_roles_are_tried_first_and_an_administrators_never() {
        let cases = [
            ("member load-balancer_member", vec!["member load-balancer_member"]),
            ("admin manager Member reader creator", vec!["Member creator", "Member reader creator"]),
            ("tenant-user load-balancer_admin", vec!["tenant-user"]),
            ("tenant-user load-balancer_member", vec!["tenant-user load-balancer_member"]),
            ("admin Reader", vec![]),
            ("reader load-balancer_observer", vec![]),
            ("reader heat_stack_owner load-balancer_member", vec![]),
            ("member load-balancer_observer", vec!["member"]),
            ("member reader load-balancer_observer", vec!["member", "member reader"]),
        ];
        for (roles, expected) in cases {
            let sets = role_sets(&Vec::from_iter(roles.split(' ').map(String::from)));
            assert_eq!(Vec::from_iter(sets.iter().map(|roles| roles.join(" "))), expected);
        }
    }
}
