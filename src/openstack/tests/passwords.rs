//! How often a password reaches Keystone, which accepts only `right`.

use super::server::{new_client, open_gate};
use super::*;
use crate::config::{Access, Credential, InDomain, Login, Scope, SecondReading};
use crate::openstack::{ClientOptions, OpenStackClient};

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
    let client = new_client(access.clone(), &open_gate());
    for _ in 0..30 {
        assert!(client.identity().await.unwrap_err().is_refused_login());
        assert!(client.candidate(access.clone()).unwrap().identity().await.unwrap_err().is_refused_login());
        advance_clock(60).await;
    }
    assert_eq!(server.log().logins.len(), 2);

    advance_clock(120).await;
    assert!(client.identity().await.is_err());
    assert_eq!(server.log().logins.len(), 3);
}

#[tokio::test]
async fn clouds_with_the_same_wrong_password_send_it_twice_together() {
    let (server, access) = with_password("typo").await;
    let options = ClientOptions { is_only_replica: true, ..ClientOptions::default() };
    let client_for = |project: &str| {
        let login = Login { scope: Scope::Project(InDomain::Id(project.into())), ..access.logins[0].clone() };
        let access = Access { logins: vec![login], ..access.clone() };
        OpenStackClient::new(access, options.clone(), open_gate()).unwrap()
    };
    let clients = ["shop", "shop", "shop", "blog", "mail", "wiki"].map(client_for);
    for _ in 0..25 {
        let logins = futures::future::join_all(clients.iter().map(OpenStackClient::identity)).await;
        assert!(logins.into_iter().all(|login| login.unwrap_err().is_refused_login()));
        advance_clock(60).await;
    }
    assert_eq!(server.log().logins.len(), 2);
}

#[tokio::test]
async fn a_second_reading_is_sent_after_a_refusal_and_then_kept() {
    let (server, mut access) = with_password("rig").await;
    access.logins.truncate(1);
    access.second_readings = vec![SecondReading { read: "rig".into(), meant: "right".into() }];
    let client = new_client(access, &open_gate());
    client.identity().await.unwrap();
    advance_clock(3600).await;
    client.identity().await.unwrap();
    assert_eq!(server.log().logins, ["rig", "right", "right"]);
}
