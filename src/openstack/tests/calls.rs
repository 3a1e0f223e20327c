//! Paging, retries, redirects, limits and the wording of errors.

use std::io;

use axum::body::{Body, Bytes};
use futures::future::join_all;
use futures::{StreamExt, stream};

use super::server::{new_client, open_gate, with_header};
use super::*;
use crate::config::Access;

fn page(port: usize, next: &str) -> axum::response::Response {
    let links = json!([{"rel": "previous", "href": "?marker=back"}, {"rel": "next", "href": next}]);
    reply(200, json!({"ports_links": links, "ports": [port]}))
}

fn neutron_error(status: u16, kind: &str) -> axum::response::Response {
    reply(status, json!({"NeutronError": {"type": kind, "message": "It\nfailed.", "detail": ""}}))
}

#[tokio::test]
async fn a_list_keeps_our_host_and_query_and_takes_only_the_marker() {
    let server = Server::start(|_, number| match number {
        0 | 1 => page(number, &format!("http://inner.invalid/ports?limit=None&marker=m%20{number}")),
        _ => reply(200, json!({"ports": [2]})),
    })
    .await;
    let call = list_ports().query("fields", "id").query("fields", "name");
    assert_eq!(server.client().list::<u8>(call, "ports").await.unwrap(), [0, 1, 2]);
    let targets: Vec<_> = server.log().calls.iter().map(|seen| seen.target.clone()).collect();
    assert_eq!(
        targets,
        ["", "&marker=m+0", "&marker=m+1"].map(|rest| format!("/v2.0/ports?fields=id&fields=name{rest}"))
    );
}

#[tokio::test]
async fn a_list_that_cannot_be_finished_is_an_error_and_never_not_found() {
    type Script = fn(usize) -> axum::response::Response;
    let scripts: [(Script, &str); 6] = [
        (|number| page(0, &format!("?marker={number}")), "more than 1000 pages"),
        (|number| page(0, &format!("?marker={}", number % 3)), "in a circle"),
        (|_| page(0, "?offset=1"), "has no marker"),
        (|number| if number == 0 { page(0, "?marker=a") } else { neutron_error(403, "Denied") }, "403 Denied"),
        (|number| if number == 0 { page(0, "?marker=a") } else { neutron_error(404, "PortNotFound") }, "list changed"),
        (|number| if number == 0 { page(0, "?marker=a") } else { neutron_error(400, "BadMarker") }, "list changed"),
    ];
    for (script, expected) in scripts {
        let error = ports(&Server::start(move |_, number| script(number)).await.client()).await.unwrap_err();
        assert!(error.to_string().contains(expected) && !error.is_not_found(), "{error}");
    }
}

#[tokio::test]
async fn pools_whose_small_pages_cannot_be_finished_are_listed_in_octavias_own() {
    fn first_page() -> axum::response::Response {
        reply(200, json!({"pools": [{"id": "a"}], "pools_links": [{"rel": "next", "href": "http://x/?marker=a"}]}))
    }
    let second_pages: [fn() -> axum::response::Response; 2] =
        [first_page, || reply(400, json!({"faultstring": "Supplied pagination marker 'a' is not valid."}))];
    for second_page in second_pages {
        let server = Server::start(move |_, number| match number {
            0 => first_page(),
            1 => second_page(),
            _ => reply(200, json!({"pools": [{"id": "a"}, {"id": "b"}]})),
        })
        .await;
        server.log().has_octavia = true;
        assert_eq!(server.client().pools(&[]).await.unwrap().len(), 2);
        let has_a_limit: Vec<_> = server.log().calls.iter().map(|seen| seen.target.contains("limit=")).collect();
        assert_eq!(has_a_limit, [true, true, false]);
    }
}

#[tokio::test]
async fn only_the_services_own_404_means_not_found() {
    let server = Server::start(|_, number| match number {
        0 => neutron_error(404, "PortNotFound"),
        1 => with_header(404, "content-type", "text/html", "<html><title>404</title></html>"),
        _ => with_header(200, "content-type", "text/html", "<html>Please sign in</html>"),
    })
    .await;
    let client = server.client();
    assert_eq!(client.find::<Value>(list_ports(), "port").await.unwrap(), None);
    assert_eq!(client.find::<Value>(list_ports(), "port").await.unwrap_err().status(), Some(404));
    assert!(client.send(create_port()).await.unwrap_err().to_string().contains("a web page came back"));
}

#[tokio::test]
async fn an_error_is_one_line_with_the_call_the_answer_and_the_request_id() {
    let error =
        Server::start(|_, _| neutron_error(409, "OverQuota")).await.client().send(create_port()).await.unwrap_err();
    assert_eq!(error.to_string(), "Neutron POST /ports: 409 OverQuota: It failed. (request id req-1)");
    assert_eq!((error.status(), error.fault(), error.detail()), (Some(409), "OverQuota", "It failed."));
}

#[tokio::test]
async fn a_write_is_repeated_only_when_it_provably_was_not_applied() {
    const CUT: u16 = 200;
    let attempts = async |status, call| {
        let server = Server::start(move |_, number| match (number, status) {
            (0, CUT) => {
                let chunks = stream::iter([Ok(Bytes::from("{")), Err(io::Error::other("cut"))]);
                with_header(200, "content-type", "application/json", Body::from_stream(chunks))
            }
            (0, _) => neutron_error(status, "Fault"),
            _ => reply(200, json!({})),
        })
        .await;
        let outcome = server.client().send(call).await;
        assert_eq!(outcome.is_ok(), server.log().calls.len() == 2);
        server.log().calls.len()
    };
    let cases =
        [(401, 2, 2), (429, 2, 2), (500, 2, 1), (503, 2, 1), (504, 2, 1), (CUT, 2, 1), (409, 1, 1), (501, 1, 1)];
    join_all(cases.map(async |(status, reads, writes)| {
        assert_eq!(
            (attempts(status, list_ports()).await, attempts(status, create_port()).await),
            (reads, writes),
            "{status}"
        );
    }))
    .await;
}

#[tokio::test]
async fn retries_end() {
    let server = Server::start(|_, _| neutron_error(503, "Busy")).await;
    assert_eq!(ports(&server.client()).await.unwrap_err().status(), Some(503));
    assert_eq!(server.log().calls.len(), 4);
}

#[tokio::test]
async fn retry_after_is_obeyed() {
    let script =
        |_: &_, number| if number == 0 { with_header(429, "retry-after", "1", "") } else { reply(200, json!({})) };
    let server = Server::start(script).await;
    let started = std::time::Instant::now();
    server.client().send(create_port()).await.unwrap();
    assert!(started.elapsed() >= Duration::from_secs(1));
}

#[tokio::test]
async fn a_write_stops_at_a_closed_gate_even_between_attempts_and_a_read_does_not() {
    let gate = open_gate();
    let closing = gate.clone();
    let server = Server::start(move |_, number| {
        closing.close();
        if number == 0 { neutron_error(429, "Slow") } else { reply(200, json!({"ports": []})) }
    })
    .await;
    let client = new_client(server.access(&["good"]), &gate);
    assert!(client.send(create_port()).await.unwrap_err().to_string().contains("not sent"));
    assert_eq!(server.log().calls.len(), 1);
    assert!(ports(&client).await.is_ok());
}

#[tokio::test]
async fn a_redirect_is_followed_on_the_same_server_only() {
    let other = Server::start(|_, _| reply(200, json!({"ports": []}))).await;
    let elsewhere = other.url.clone();
    let server = Server::start(move |seen, number| match number {
        _ if seen.target == "/moved" => reply(200, json!({"ports": [seen.token]})),
        0 | 2 => with_header(302, "location", "/moved", ""),
        3 => with_header(307, "location", &elsewhere, ""),
        _ => with_header(307, "location", "/again", ""),
    })
    .await;
    let client = server.client();
    assert_eq!(ports(&client).await.unwrap(), ["token-1"]);
    assert!(client.send(create_port()).await.unwrap_err().to_string().contains("was not followed"));
    assert!(ports(&client).await.unwrap_err().to_string().contains("was not followed"));
    assert!(ports(&client).await.unwrap_err().to_string().contains("more than 5 redirects"));
    assert!(other.log().calls.is_empty());
}

#[tokio::test]
async fn an_endless_reply_meets_the_size_limit_and_a_stalled_one_the_deadline() {
    let server = Server::start(|_, number| {
        let mebibytes = stream::repeat(Bytes::from(vec![b' '; 1 << 20])).take(if number == 0 { usize::MAX } else { 1 });
        with_header(200, "server", "test", Body::from_stream(mebibytes.map(io::Result::Ok).chain(stream::pending())))
    })
    .await;
    let client =
        new_client(Access { request_timeout: Duration::from_secs(60), ..server.access(&["good"]) }, &open_gate());
    assert!(ports(&client).await.unwrap_err().to_string().contains("larger than 64 MiB"));
    let wait = async {
        while server.log().calls.len() < 2 {
            tokio::task::yield_now().await;
        }
        advance_clock(60).await;
    };
    let (outcome, ()) = tokio::join!(client.send(create_port()), wait);
    assert!(outcome.unwrap_err().to_string().ends_with("in 60s"));
}

#[tokio::test]
async fn the_response_time_leaves_out_the_wait_for_our_own_cap() {
    let server = Server::start(|_, _| reply(200, json!({"ports": []}))).await;
    let options = crate::openstack::ClientOptions { qps: 2.0, ..Default::default() };
    let began = std::time::Instant::now();
    let client = OpenStackClient::new(server.access(&["good"]), options, open_gate()).unwrap();
    ports(&client).await.unwrap();
    ports(&client).await.unwrap();
    let took = client.response_time(Service::Network);
    assert!(took > Duration::ZERO && took + Duration::from_millis(500) <= began.elapsed(), "{took:?}");
}
