//! The ways to make a call: read an object, find one, list a collection, or only send.
//!
//! A list has all its pages or is an error, and "not found" counts only when the service itself says it.

use std::collections::HashSet;

use serde::de::DeserializeOwned;

use super::call::Call;
use super::client::OpenStackClient;
use super::error::Error;
use super::reply::{self, Page};
use super::service::Service;

/// Nova's and Octavia's pages hold 1,000 objects unless an operator lowers that.
pub(super) const MOST_PAGES: usize = 1000;

impl OpenStackClient {
    /// Sends a call of any method and decodes `reply[key]`.
    pub async fn read<T: DeserializeOwned>(&self, call: Call, key: &str) -> Result<T, Error> {
        let session = self.logged_in().await?.session;
        let reply = self.perform(&session, &call).await?;
        Ok(reply.decode(&call, key)?.content)
    }

    /// `None` only when the service itself says that there is no such thing.
    pub async fn find<T: DeserializeOwned>(&self, call: Call, key: &str) -> Result<Option<T>, Error> {
        match self.read(call, key).await {
            Ok(found) => Ok(Some(found)),
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Sends a call whose reply is of no interest.
    pub async fn send(&self, call: Call) -> Result<(), Error> {
        let session = self.logged_in().await?.session;
        self.perform(&session, &call).await?;
        Ok(())
    }

    /// Sends a deletion, for which "already gone" is success.
    pub(super) async fn remove(&self, call: Call) -> Result<(), Error> {
        match self.send(call).await {
            Err(error) if error.is_not_found() => Ok(()),
            outcome => outcome,
        }
    }

    /// Every page, or an error. All pages are read with the same credentials.
    pub async fn list<T: DeserializeOwned>(&self, call: Call, key: &str) -> Result<Vec<T>, Error> {
        let session = self.logged_in().await?.session;
        let mut items = Vec::new();
        let mut markers = HashSet::new();
        let mut page_call = call.clone();
        while markers.len() < MOST_PAGES {
            let is_first_page = markers.is_empty();
            let reply = match self.perform(&session, &page_call).await {
                Ok(reply) => reply,
                Err(error) if is_marker_refused(&error) && !is_first_page => return Err(list_changed(&call, error)),
                Err(error) => return Err(error),
            };
            let page: Page<Vec<T>> = reply.decode_list(&call, key)?;
            let next_marker = page.next_marker().map_err(|why| reply.unreadable(&call, why))?;
            items.extend(page.content);
            let Some(marker) = next_marker else { return Ok(items) };
            if markers.contains(&marker) {
                return Err(reply.unreadable(&call, "the list's pages go round in a circle"));
            }
            page_call = call.clone().query("marker", &marker);
            markers.insert(marker);
        }
        Err(Error::unreadable(&call, format!("the list has more than {MOST_PAGES} pages")))
    }

    /// The major and minor versions in the service's root document, in ascending order. Nova's highest microversion
    /// is among them.
    pub async fn versions(&self, service: Service) -> Result<Vec<(u32, u32)>, Error> {
        let call = Call::version_document(service);
        let document = self.read(call.clone(), "versions").await?;
        let versions = reply::versions(&document);
        if versions.is_empty() {
            return Err(Error::unreadable(call, "the reply lists no version"));
        }
        Ok(versions)
    }
}

/// Neutron answers 404 for a marker that is gone, and Nova and Octavia 400.
fn is_marker_refused(error: &Error) -> bool {
    error.is_not_found() || error.status() == Some(400)
}

/// The marker's object was deleted meanwhile, which must not be taken to mean that the collection is not there.
fn list_changed(call: &Call, refusal: Error) -> Error {
    let why = format!("the list changed while it was read: {}", refusal.detail());
    Error::unreadable(call, why).with_request_id(refusal.request_id()).caused_by(refusal)
}
