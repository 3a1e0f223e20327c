//! A certificate with its key, checked and packed in the form that Octavia takes: PKCS #12 without a password.
//!
//! No error here quotes its input, so no part of a key can reach a message.

use aws_lc_rs::encoding::{AsDer, Pkcs8V1Der};
use aws_lc_rs::signature::{self, EcdsaKeyPair, RsaKeyPair};
use jiff::Timestamp;
use p12_keystore::{KeyStore, KeyStoreEntry, PrivateKey, PrivateKeyChain};
use rustls::SignatureAlgorithm;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use x509_cert::der::{Decode, Encode};
use x509_cert::time::Time;

use super::digest;
use crate::openstack::barbican::Payload;

/// In bytes, for each of the two. Barbican takes far less unless its operator says otherwise.
const LARGEST_PEM: usize = 64 * 1024;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug, PartialEq)]
pub struct Certificate {
    /// Of the chain, which is public and admits only one key.
    pub digest: String,
    pub not_before: Timestamp,
    pub not_after: Timestamp,
    pub bundle: Payload,
}

/// Each text ends a sentence about a Secret.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum CertificateError {
    #[error("tls.crt or tls.key is larger than {} KiB", LARGEST_PEM / 1024)]
    TooLarge,
    #[error("tls.crt is not a chain of X.509 certificates in PEM")]
    NoChain,
    #[error("tls.key is not an unencrypted private key in PEM")]
    NoKey,
    #[error("tls.key is neither an RSA key of 2,048 to 8,192 bits nor an ECDSA key on P-256, P-384 or P-521")]
    UnsupportedKey,
    #[error("tls.key is not the key of the first certificate in tls.crt")]
    Mismatch,
}

impl Certificate {
    pub fn from_pem(chain: &[u8], key: &[u8]) -> Result<Self, CertificateError> {
        if chain.len().max(key.len()) > LARGEST_PEM {
            return Err(CertificateError::TooLarge);
        }
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(without_mark(chain)).collect();
        let chain = chain.map_err(|_| CertificateError::NoChain)?;
        let leaf = chain.first().and_then(|leaf| x509_cert::Certificate::from_der(leaf).ok());
        let leaf = leaf.ok_or(CertificateError::NoChain)?;
        let key = PrivateKeyDer::from_pem_slice(without_mark(key)).map_err(|_| CertificateError::NoKey)?;

        let public_key = public_key_of(&key).ok_or(CertificateError::UnsupportedKey)?;
        if leaf.tbs_certificate().subject_public_key_info().to_der().ok() != Some(public_key) {
            return Err(CertificateError::Mismatch);
        }

        let pkcs8 = to_pkcs8(&key).ok_or(CertificateError::UnsupportedKey)?;
        let validity = leaf.tbs_certificate().validity();
        Ok(Self {
            digest: digest::of(&chain.iter().flat_map(|der| der.iter().copied()).collect::<Vec<u8>>()),
            not_before: timestamp(validity.not_before),
            not_after: timestamp(validity.not_after),
            bundle: to_pkcs12(&chain, &pkcs8).map_err(|_| CertificateError::NoChain)?.into(),
        })
    }
}

/// With the mark before it, the first certificate would be skipped as a comment.
fn without_mark(pem: &[u8]) -> &[u8] {
    pem.strip_prefix(BYTE_ORDER_MARK).unwrap_or(pem)
}

/// `None` also for a kind of key that Octavia cannot load.
fn public_key_of(key: &PrivateKeyDer) -> Option<Vec<u8>> {
    let key = rustls::crypto::aws_lc_rs::sign::any_supported_type(key).ok()?;
    if !matches!(key.algorithm(), SignatureAlgorithm::RSA | SignatureAlgorithm::ECDSA) {
        return None;
    }
    Some(key.public_key()?.to_vec())
}

/// cert-manager writes the two older forms by default.
fn to_pkcs8(key: &PrivateKeyDer) -> Option<Vec<u8>> {
    match key {
        PrivateKeyDer::Pkcs1(key) => {
            let pkcs8: Pkcs8V1Der = RsaKeyPair::from_der(key.secret_pkcs1_der()).ok()?.as_der().ok()?;
            Some(pkcs8.as_ref().to_vec())
        }
        PrivateKeyDer::Sec1(key) => {
            let curves = [
                &signature::ECDSA_P256_SHA256_ASN1_SIGNING,
                &signature::ECDSA_P384_SHA384_ASN1_SIGNING,
                &signature::ECDSA_P521_SHA512_ASN1_SIGNING,
            ];
            let pair =
                curves.iter().find_map(|it| EcdsaKeyPair::from_private_key_der(it, key.secret_sec1_der()).ok())?;
            Some(pair.to_pkcs8v1().ok()?.as_ref().to_vec())
        }
        other => Some(other.secret_der().to_vec()),
    }
}

fn to_pkcs12(chain: &[CertificateDer], pkcs8: &[u8]) -> Result<Vec<u8>, p12_keystore::error::Error> {
    let chain: Result<Vec<_>, _> = chain.iter().map(|der| p12_keystore::Certificate::from_der(der)).collect();
    let entry = PrivateKeyChain::new("tls", PrivateKey::from_der(pkcs8)?, chain?);
    let mut store = KeyStore::new();
    store.add_entry("tls", KeyStoreEntry::PrivateKeyChain(entry));
    // Without a password, more iterations would protect nothing.
    store.writer("").encryption_iterations(1).mac_iterations(1).write()
}

fn timestamp(time: Time) -> Timestamp {
    Timestamp::UNIX_EPOCH.checked_add(time.to_unix_duration()).unwrap_or(Timestamp::MAX)
}

#[cfg(test)]
mod tests {
    use rcgen::{CertificateParams, KeyPair, PKCS_ED25519};

    use super::*;

    fn pem_of(key: &KeyPair) -> (String, String) {
        (CertificateParams::default().self_signed(key).unwrap().pem(), key.serialize_pem())
    }

    #[test]
    fn a_file_as_people_save_it_reads_the_same_and_any_other_names_its_fault() {
        let (chain, key) = pem_of(&KeyPair::generate().unwrap());
        let (other_chain, other_key) = pem_of(&KeyPair::generate().unwrap());
        let (edwards_chain, edwards_key) = pem_of(&KeyPair::generate_for(&PKCS_ED25519).unwrap());
        let digest_of =
            |chain: &str, key: &str| Certificate::from_pem(chain.as_bytes(), key.as_bytes()).map(|it| it.digest);
        let clean = digest_of(&chain, &key);
        assert!(clean.is_ok());
        assert_ne!(digest_of(&format!("{chain}{other_chain}"), &key), clean);

        for (case, chain, key, expected) in [
            ("Windows", format!("\u{feff}{}", chain.replace('\n', "\r\n")), key.replace('\n', "\r\n"), clean.clone()),
            ("no last line end", chain.trim().to_owned(), key.trim().to_owned(), clean.clone()),
            ("one file for both", format!("subject=x\n{chain}{key}"), format!("{chain}{key}"), clean),
            ("another key", chain.clone(), other_key, Err(CertificateError::Mismatch)),
            ("issuer first", format!("{other_chain}{chain}"), key.clone(), Err(CertificateError::Mismatch)),
            ("swapped", key.clone(), chain.clone(), Err(CertificateError::NoChain)),
            ("no key", chain.clone(), String::new(), Err(CertificateError::NoKey)),
            ("Ed25519", edwards_chain, edwards_key, Err(CertificateError::UnsupportedKey)),
            ("huge", chain.repeat(200), key.clone(), Err(CertificateError::TooLarge)),
        ] {
            assert_eq!(digest_of(&chain, &key), expected, "{case}");
        }
    }
}
