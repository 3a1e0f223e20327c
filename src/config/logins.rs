//! Which logins `[Global]` describes, in order of preference.
//!
//! The first kind that is given decides: a trust, an application credential, a token, a password. Only an application
//! credential has a fallback, which is the password.

use super::access::{Credential, InDomain, Login, Reference, Scope};
use super::global::Global;
use super::problems::Problems;

const APPLICATION_ID: &str = "application-credential-id";
const APPLICATION_NAME: &str = "application-credential-name";
const APPLICATION_SECRET: &str = "application-credential-secret";

/// A key that is of no use without another.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error("needs {needs}")]
struct Incomplete {
    key: &'static str,
    needs: &'static str,
}

/// A login that is incomplete is an error only if no other is left.
pub(super) fn choose(global: &Global, problems: &mut Problems) -> Vec<Login> {
    let mut logins = Vec::new();
    let mut incomplete_logins = Vec::new();
    for candidate in candidates(global) {
        match candidate {
            Ok(login) => logins.push(login),
            Err(incomplete) => incomplete_logins.push(incomplete),
        }
    }
    incomplete_logins.dedup();

    for incomplete in &incomplete_logins {
        let place = global.place_for(incomplete.key);
        if logins.is_empty() {
            problems.error(&place, incomplete);
        } else {
            problems.warn(&place, format!("{incomplete}; until then it is not used"));
        }
    }
    if logins.is_empty() && incomplete_logins.is_empty() {
        let message = "no credentials; set application-credential-id and application-credential-secret, or a user and \
                       a password, or use-clouds, or secret-name and secret-namespace";
        problems.error(global.header(), message);
    }
    logins
}

fn candidates(global: &Global) -> Vec<Result<Login, Incomplete>> {
    if let Some(trust_id) = global.text("trust-id") {
        return vec![login(trustee_credential(global), Ok(Scope::Trust(trust_id.into())))];
    }
    let password = password_credential(global);
    let scope = project_scope(global);
    let names_a_project = scope != Ok(Scope::Implied);

    if let Some(application) = application_credential(global) {
        let mut logins = vec![login(application, Ok(Scope::Implied))];
        if let Some(password) = password {
            if names_a_project {
                logins.push(login(password.clone(), scope));
            }
            // Given both kinds, the Go controller sends the password with no scope. A cluster that it ran therefore
            // lives in the user's default project.
            logins.push(login(password, Ok(Scope::Implied)));
        }
        return logins;
    }
    if let Some(token) = global.get("token") {
        if !names_a_project {
            return vec![Err(Incomplete { key: "token", needs: "tenant-id or tenant-name" })];
        }
        return vec![login(Ok(Credential::Token(token.value.clone())), scope)];
    }
    match password {
        Some(password) => vec![login(password, scope)],
        None => Vec::new(),
    }
}

fn login(credential: Result<Credential, Incomplete>, scope: Result<Scope, Incomplete>) -> Result<Login, Incomplete> {
    Ok(Login { credential: credential?, scope: scope? })
}

/// `None` if none of its keys is set.
fn application_credential(global: &Global) -> Option<Result<Credential, Incomplete>> {
    let first_key = [APPLICATION_ID, APPLICATION_NAME, APPLICATION_SECRET].into_iter().find(|key| global.has(key))?;
    let Some(setting) = global.get(APPLICATION_SECRET) else {
        return Some(Err(Incomplete { key: first_key, needs: APPLICATION_SECRET }));
    };
    let secret = setting.value.clone();
    if let Some(id) = global.text(APPLICATION_ID) {
        return Some(Ok(Credential::ApplicationById { id: id.into(), secret }));
    }
    if let Some(name) = global.text(APPLICATION_NAME) {
        let user = user(global, APPLICATION_NAME);
        return Some(user.map(|user| Credential::ApplicationByName { name: name.into(), user, secret }));
    }
    Some(Err(Incomplete { key: APPLICATION_SECRET, needs: "application-credential-id or application-credential-name" }))
}

/// `None` if there is no password.
fn password_credential(global: &Global) -> Option<Result<Credential, Incomplete>> {
    let password = global.get("password")?.value.clone();
    Some(user(global, "password").map(|user| Credential::Password { user, password }))
}

/// The trustee's own keys win over the user's. With no password at all, an application credential serves.
fn trustee_credential(global: &Global) -> Result<Credential, Incomplete> {
    let password_key = if global.has("trustee-password") { "trustee-password" } else { "password" };
    let Some(password) = global.get(password_key) else {
        let no_credential = Incomplete { key: "trust-id", needs: "the trustee's user-id and password" };
        return application_credential(global).unwrap_or(Err(no_credential));
    };
    let user = match global.text("trustee-id") {
        Some(id) => InDomain::Id(id.into()),
        None => user(global, password_key)?,
    };
    Ok(Credential::Password { user, password: password.value.clone() })
}

fn user(global: &Global, needed_by: &'static str) -> Result<InDomain, Incomplete> {
    if let Some(id) = global.text("user-id") {
        return Ok(InDomain::Id(id.into()));
    }
    let Some(name) = global.text("username") else {
        return Err(Incomplete { key: needed_by, needs: "user-id or username" });
    };
    let domain_keys = ["user-domain-id", "user-domain-name", "domain-id", "domain-name", "default-domain-id"];
    let Some(domain) = domain_keys.into_iter().find_map(|key| reference(global, key)) else {
        let needs = "user-domain-name or domain-name, which on many clouds is Default";
        return Err(Incomplete { key: "username", needs });
    };
    Ok(InDomain::Name { name: name.into(), domain })
}

fn project_scope(global: &Global) -> Result<Scope, Incomplete> {
    if let Some(id) = global.text("tenant-id") {
        return Ok(Scope::Project(InDomain::Id(id.into())));
    }
    let Some(name) = global.text("tenant-name") else { return Ok(Scope::Implied) };
    // Ids before names, as in the Go controller, so that the same file leads to the same project.
    let domain_keys = ["tenant-domain-id", "domain-id", "tenant-domain-name", "domain-name", "default-domain-id"];
    let Some(domain) = domain_keys.into_iter().find_map(|key| reference(global, key)) else {
        let needs = "tenant-domain-name or domain-name, which on many clouds is Default";
        return Err(Incomplete { key: "tenant-name", needs });
    };
    Ok(Scope::Project(InDomain::Name { name: name.into(), domain }))
}

/// The project's name and its id, as far as they are given.
pub(super) fn named_project(global: &Global) -> Vec<Reference> {
    ["tenant-name", "tenant-id"].into_iter().filter_map(|key| reference(global, key)).collect()
}

/// The key's value, which is an id or a name as the key says.
fn reference(global: &Global, key: &str) -> Option<Reference> {
    let text = global.text(key)?.to_owned();
    if key.ends_with("-id") { Some(Reference::Id(text)) } else { Some(Reference::Name(text)) }
}
