//! How often a password reaches Keystone, which accepts only `right`.

use super::server::{cloud, open_gate};
use super::*;
use crate::config::{Access, Credential, InDomain, Login, Scope, SecondReading};

async fn with_password(password: &str) -> (Server, Access) {
    let server = Server::start(|_, _| reply(200, json!({}))).await;
    let credential = Credential::Password { user: InDomain::Id("ann".into()), password: password.into() };
    let for_shop = Login { credential: credential.clone(), scope: Scope::Project(InDomain::Id("shop".into())) };
    let access = Access { logins: vec![for_shop, Login { credential, scope: Scope::Implied }], ..server.access(&[]) };
    (server, access)
}

#[tokio::test]
async fn a_wrong_password_is_sent_twice_in_half_an_hour_by_all_sessions_and_fallbacks_together() {
    let (server, access) = with_password("typo").await;
    let cloud = cloud(access.clone(), &open_gate());
    for _ in 0..30 {
        assert!(cloud.identity().await.unwrap_err().is_refused_login());
        assert!(cloud.candidate(access.clone()).unwrap().identity().await.unwrap_err().is_refused_login());
        let_pass(60).await;
    }
    assert_eq!(server.log().logins.len(), 2);

    let_pass(120).await;
    assert!(cloud.identity().await.is_err());
    assert_eq!(server.log().logins.len(), 3);
}

#[tokio::test]
async fn a_second_reading_is_sent_after_a_refusal_and_then_kept() {
    let (server, mut access) = with_password("rig").await;
    access.logins.truncate(1);
    access.second_readings = vec![SecondReading { read: "rig".into(), meant: "right".into() }];
    let cloud = cloud(access, &open_gate());
    cloud.identity().await.unwrap();
    let_pass(3600).await;
    cloud.identity().await.unwrap();
    assert_eq!(server.log().logins, ["rig", "right", "right"]);
}
