//! The client-side limit on calls to the API server.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;

/// `--kube-api-qps` and `--kube-api-burst`. A rate that is not positive is no limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RateLimit {
    pub per_second: f64,
    pub burst: u32,
}

impl RateLimit {
    pub const NONE: Self = Self { per_second: 0.0, burst: 0 };
}

/// A token bucket. Callers are served in turn, and one that gives up has taken nothing.
pub struct Throttle {
    limit: RateLimit,
    /// The tokens left, and when they were counted.
    bucket: Mutex<(f64, Instant)>,
}

impl Throttle {
    pub fn new(limit: RateLimit) -> Self {
        let limit = RateLimit { burst: limit.burst.max(1), ..limit };
        Self { limit, bucket: Mutex::new((limit.burst.into(), Instant::now())) }
    }

    pub async fn wait(&self) {
        let RateLimit { per_second, burst } = self.limit;
        if per_second <= 0.0 {
            return;
        }
        let (tokens, counted) = &mut *self.bucket.lock().await;
        loop {
            let now = Instant::now();
            *tokens = (*tokens + (now - *counted).as_secs_f64() * per_second).min(burst.into());
            *counted = now;
            if *tokens >= 1.0 {
                *tokens -= 1.0;
                return;
            }
            tokio::time::sleep(Duration::from_secs_f64(((1.0 - *tokens) / per_second).clamp(0.001, 3600.0))).await;
        }
    }
}
