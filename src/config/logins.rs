//! Which logins `[Global]` describes, in order of preference.

use super::global::Global;
use super::problems::{Place, Problems};
use super::{Credential, InDomain, Login, Reference, Scope};

/// The key that is at fault, and what it lacks.
type Lack = (&'static str, &'static str);

const APPLICATION_KEYS: [&str; 3] =
    ["application-credential-id", "application-credential-name", "application-credential-secret"];

pub(super) fn choose(global: &Global, file: &Place, problems: &mut Problems) -> Vec<Login> {
    let candidates = candidates(global);
    let logins: Vec<_> = candidates.iter().flatten().cloned().collect();
    let mut lacks: Vec<_> = candidates.into_iter().filter_map(Result::err).collect();
    lacks.dedup();
    for (key, lack) in &lacks {
        let place = global.get(key).map_or_else(|| file.at_key(format!("[Global] {key}")), |found| found.place.clone());
        if logins.is_empty() {
            problems.error(&place, *lack);
        } else {
            problems.warn(&place, format!("{lack}; until then it is not used"));
        }
    }
    if logins.is_empty() && lacks.is_empty() {
        let message = "no credentials; set application-credential-id and application-credential-secret, or a user and \
                       a password, or use-clouds, or secret-name and secret-namespace";
        problems.error(&file.at_key("[Global]"), message);
    }
    logins
}

fn candidates(global: &Global) -> Vec<Result<Login, Lack>> {
    let login = |credential: Result<Credential, Lack>, scope: Result<Scope, Lack>| {
        Ok(Login { credential: credential?, scope: scope? })
    };
    let application = application(global);
    if let Some(trust) = global.text("trust-id") {
        let credential = password(global, true).or(application);
        let credential = credential.unwrap_or(Err(("trust-id", "needs the trustee's user-id and password")));
        return vec![login(credential, Ok(Scope::Trust(trust.into())))];
    }
    let (password, scope) = (password(global, false), project_scope(global));
    if let Some(application) = application {
        let mut logins = vec![login(application, Ok(Scope::Implied))];
        if let Some(password) = password {
            if scope != Ok(Scope::Implied) {
                logins.push(login(password.clone(), scope));
            }
            // Given both kinds, the Go controller sends the password with no scope. A cluster that it ran therefore
            // lives in the user's default project.
            logins.push(login(password, Ok(Scope::Implied)));
        }
        return logins;
    }
    match global.get("token") {
        Some(_) if scope == Ok(Scope::Implied) => vec![Err(("token", "needs tenant-id or tenant-name"))],
        Some(token) => vec![login(Ok(Credential::Token(token.value.clone())), scope)],
        None => password.map(|password| login(password, scope)).into_iter().collect(),
    }
}

fn application(global: &Global) -> Option<Result<Credential, Lack>> {
    let [id, name, secret] = APPLICATION_KEYS;
    let first_given = APPLICATION_KEYS.into_iter().find(|key| global.get(key).is_some())?;
    let Some(value) = global.get(secret).map(|setting| setting.value.clone()) else {
        return Some(Err((first_given, "needs application-credential-secret")));
    };
    Some(match (global.text(id), global.text(name)) {
        (Some(id), _) => Ok(Credential::ApplicationById { id: id.into(), secret: value }),
        (None, Some(text)) => {
            user(global, name).map(|user| Credential::ApplicationByName { name: text.into(), user, secret: value })
        }
        (None, None) => Err((secret, "needs application-credential-id or application-credential-name")),
    })
}

fn password(global: &Global, as_trustee: bool) -> Option<Result<Credential, Lack>> {
    let key = if as_trustee && global.get("trustee-password").is_some() { "trustee-password" } else { "password" };
    let password = global.get(key)?.value.clone();
    let user = match global.text("trustee-id").filter(|_| as_trustee) {
        Some(id) => Ok(InDomain::Id(id.into())),
        None => user(global, key),
    };
    Some(user.map(|user| Credential::Password { user, password }))
}

fn user(global: &Global, needed_by: &'static str) -> Result<InDomain, Lack> {
    if let Some(id) = global.text("user-id") {
        return Ok(InDomain::Id(id.into()));
    }
    let name = global.text("username").ok_or((needed_by, "needs user-id or username"))?.into();
    let domain =
        first(global, &["user-domain-id", "user-domain-name", "domain-id", "domain-name", "default-domain-id"]);
    let lack = ("username", "needs user-domain-name or domain-name, which on many clouds is Default");
    Ok(InDomain::Name { name, domain: domain.ok_or(lack)? })
}

fn project_scope(global: &Global) -> Result<Scope, Lack> {
    if let Some(id) = global.text("tenant-id") {
        return Ok(Scope::Project(InDomain::Id(id.into())));
    }
    let Some(name) = global.text("tenant-name") else { return Ok(Scope::Implied) };
    // Ids before names, as in the Go controller, so that the same file leads to the same project.
    let domain =
        first(global, &["tenant-domain-id", "domain-id", "tenant-domain-name", "domain-name", "default-domain-id"]);
    let lack = ("tenant-name", "needs tenant-domain-name or domain-name, which on many clouds is Default");
    Ok(Scope::Project(InDomain::Name { name: name.into(), domain: domain.ok_or(lack)? }))
}

pub(super) fn named_project(global: &Global) -> Vec<Reference> {
    ["tenant-name", "tenant-id"].into_iter().filter_map(|key| first(global, &[key])).collect()
}

fn first(global: &Global, keys: &[&str]) -> Option<Reference> {
    keys.iter().find_map(|key| {
        let text = global.text(key)?.to_owned();
        Some(if key.ends_with("-id") { Reference::Id(text) } else { Reference::Name(text) })
    })
}
