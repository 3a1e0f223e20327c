//! The answers to `/healthz`, `/livez`, `/readyz` and `/metrics`, for a caller who may read them.

use http::header::CONTENT_TYPE;
use http::request::Parts;
use http::{HeaderValue, Method, Response, StatusCode};

use crate::kubernetes::lease::Watchdog;
use crate::telemetry::metrics;
use crate::telemetry::readiness::{self, State};

pub fn respond(request: &Parts, watchdog: &Watchdog) -> Response<String> {
    if request.method != Method::GET && request.method != Method::HEAD {
        return text(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are served\n");
    }
    match request.uri.path() {
        "/healthz" | "/livez" => liveness_page(watchdog),
        "/readyz" => readiness_page(&readiness::report(), request.uri.query().unwrap_or_default()),
        "/metrics" => metrics_page(),
        _ => text(StatusCode::NOT_FOUND, "not found; there are /healthz, /livez, /readyz and /metrics\n"),
    }
}

fn liveness_page(watchdog: &Watchdog) -> Response<String> {
    if watchdog.is_stuck() {
        return text(StatusCode::INTERNAL_SERVER_ERROR, "[-]leaderElection failed: the Lease is not being renewed\n");
    }
    text(StatusCode::OK, "ok")
}

fn readiness_page(parts: &readiness::Parts, query: &str) -> Response<String> {
    let lines: String = parts.iter().map(|(part, state)| readiness_line(part, state)).collect();
    let all_ready = parts.values().all(|state| *state == State::Ready);
    if !all_ready {
        text(StatusCode::SERVICE_UNAVAILABLE, lines)
    } else if query.contains("verbose") {
        text(StatusCode::OK, lines)
    } else {
        text(StatusCode::OK, "ok")
    }
}

fn readiness_line(part: &str, state: &State) -> String {
    match state {
        State::Ready => format!("[+]{part} ok\n"),
        State::Waiting { why } => format!("[-]{part}: {why}\n"),
    }
}

fn metrics_page() -> Response<String> {
    match metrics::render() {
        Ok(page) => response(StatusCode::OK, metrics::CONTENT_TYPE, page),
        Err(error) => text(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()),
    }
}

pub fn text(status: StatusCode, body: impl Into<String>) -> Response<String> {
    response(status, "text/plain; charset=utf-8", body.into())
}

fn response(status: StatusCode, content_type: &'static str, body: String) -> Response<String> {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readyz_lists_the_parts_if_one_is_waiting_or_if_asked_to() {
        let waiting = State::Waiting { why: "no login".to_owned() };
        for (cloud, query, status, body) in [
            (State::Ready, "", 200, "ok"),
            (State::Ready, "verbose=1", 200, "[+]cloud ok\n[+]lease ok\n"),
            (waiting, "", 503, "[-]cloud: no login\n[+]lease ok\n"),
        ] {
            let page = readiness_page(&[("cloud".into(), cloud), ("lease".into(), State::Ready)].into(), query);
            assert_eq!(page.status(), status);
            assert_eq!(page.body(), body);
        }
    }
}
