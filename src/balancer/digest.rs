//! A short digest for names and tags. It is stored, so it never changes.

use aws_lc_rs::digest::{SHA256, digest};

/// The first half of the SHA-256, in hexadecimal.
pub fn of(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref().iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_the_start_of_what_sha256sum_prints() {
        assert_eq!(super::of(b"abc"), "ba7816bf8f01cfea414140de5dae2223");
    }
}
