use std::sync::Mutex;

use k8s_openapi::api::authentication::v1::TokenReview;
use k8s_openapi::api::core::v1::Node;
use kube::Api;
use kube::api::{DeleteParams, Patch, PatchParams, PostParams};

use super::*;

/// A guarded client whose API server answers with `status` and lists the methods that reached it.
fn guarded(gate: &WriteGate, status: impl Fn() -> u16 + Send + 'static) -> (Client, Arc<Mutex<Vec<Method>>>) {
    let received = Arc::new(Mutex::new(Vec::new()));
    let log = received.clone();
    let server = tower::service_fn(move |request: Request<Body>| {
        log.lock().unwrap().push(request.method().clone());
        let code = status();
        let body = Body::from(serde_json::json!({"code": code}).to_string().into_bytes());
        std::future::ready(Response::builder().status(code).body(body))
    });
    (guard(Client::new(server, "default"), gate), received)
}

fn guard(inner: Client, gate: &WriteGate) -> Client {
    let throttle = Throttle::new(RateLimit::NONE);
    Guard { inner, server: "api.test".to_owned(), gate: gate.clone(), throttle, account: None }.into_client()
}

#[tokio::test]
async fn a_closed_gate_lets_only_reads_and_reviews_through() {
    let gate = WriteGate::default();
    let (client, received) = guarded(&gate, || 200);
    let nodes = Api::<Node>::all(client.clone());
    let refusals = [
        nodes.create(&PostParams::default(), &Node::default()).await.err(),
        nodes.replace("a", &PostParams::default(), &Node::default()).await.err(),
        nodes.patch("a", &PatchParams::default(), &Patch::Merge(())).await.err(),
        nodes.delete("a", &DeleteParams::default()).await.err(),
    ];
    for refusal in refusals {
        assert!(describe(&refusal.unwrap()).contains("was not sent"));
    }
    nodes.get("a").await.unwrap();
    Api::all(client).create(&PostParams::default(), &TokenReview::default()).await.unwrap();
    gate.open();
    nodes.patch("a", &PatchParams::default(), &Patch::Merge(())).await.unwrap();
    assert_eq!(*received.lock().unwrap(), [Method::GET, Method::POST, Method::PATCH]);
}

#[tokio::test(start_paused = true)]
async fn a_throttled_call_is_repeated_but_not_after_the_gate_has_closed() {
    let gate = WriteGate::default();
    gate.open();
    let closing = gate.clone();
    let (client, received) = guarded(&gate, move || {
        closing.close();
        429
    });
    let nodes = Api::<Node>::all(client);
    let refusal = nodes.delete("a", &DeleteParams::default()).await.unwrap_err();
    assert!(describe(&refusal).contains("was not sent"));
    assert_eq!(received.lock().unwrap().len(), 1);

    assert!(describe(&nodes.get("a").await.unwrap_err()).contains("429"));
    assert_eq!(received.lock().unwrap().len(), 2 + RETRIES_WHEN_THROTTLED as usize);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_never_answered_ends_and_names_the_server() {
    let silent = tower::service_fn(|_| std::future::pending::<Result<Response<Body>, BoxError>>());
    let client = guard(Client::new(silent, "default"), &WriteGate::default());
    let error = Api::<Node>::all(client).get("a").await.unwrap_err();
    assert_eq!(describe(&error), "no answer from the API server api.test: timed out after 30s");
}

#[tokio::test(start_paused = true)]
async fn a_burst_passes_at_once_and_the_rest_keep_to_the_rate() {
    let throttle = Throttle::new(RateLimit { per_second: 10.0, burst: 5 });
    let start = tokio::time::Instant::now();
    futures::future::join_all((0..5).map(|_| throttle.wait())).await;
    assert_eq!(start.elapsed(), Duration::ZERO);
    futures::future::join_all((0..20).map(|_| throttle.wait())).await;
    assert!((2000..2100).contains(&start.elapsed().as_millis()), "{:?}", start.elapsed());
}

#[tokio::test]
async fn master_overrides_the_kubeconfig_and_a_broken_file_is_not_quoted() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let good = "current-context: c\ncontexts: [{name: c, context: {cluster: k}}]\n\
                clusters: [{name: k, cluster: {server: 'https://file.test'}}]\n";
    std::fs::write(&file, good).unwrap();
    let server = async |master| Connection::load(Some(file.path()), master).await.map(|found| found.server());
    assert_eq!(server(None).await.unwrap(), "file.test");
    assert_eq!(server(Some("flag.test:6443")).await.unwrap(), "flag.test:6443");

    std::fs::write(&file, "users:\n- name: u\n  user: {token: hunter2]\n").unwrap();
    let error = server(None).await.unwrap_err().to_string();
    assert!(error.contains("--kubeconfig") && error.contains("line 3") && !error.contains("hunter2"), "{error}");
}
