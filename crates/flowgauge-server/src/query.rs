//! A request's query string, and the run that it picks.

use std::{convert::Infallible, sync::Arc};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, Uri, request::Parts},
};

use crate::{
    App,
    hub::{Follower, Hub, Published},
    refusal::{Refusal, excerpt},
};

/// The decoded parameters. Unknown ones are ignored. It may hold the token, so it has no `Debug`.
pub(crate) struct Params(Vec<(String, String)>);

impl Params {
    pub(crate) fn of(uri: &Uri) -> Self {
        let query = uri.query().unwrap_or_default();
        Self(
            form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
        )
    }

    /// The same as `?run=ID`.
    pub(crate) fn of_run(id: &str) -> Self {
        Self(vec![("run".to_owned(), id.to_owned())])
    }

    /// The first value of `name`. An empty value counts as none.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self
            .0
            .iter()
            .find(|(key, value)| key == name && !value.is_empty())?;
        Some(value)
    }
}

impl App {
    /// The run that `?run=` names, or else the newest. Every route finds its run here.
    pub(crate) async fn find(&self, params: &Params) -> Result<Arc<Published>, Refusal> {
        match params.get("run") {
            Some(id) => self.hub.latest(id).ok_or_else(|| unknown_run(id)),
            None => self.hub.newest().ok_or_else(|| {
                Refusal::new(
                    StatusCode::SERVICE_UNAVAILABLE,
                    "no run has been sampled yet",
                )
            }),
        }
    }

    /// Follows the run that `?run=` names, or else the newest, which may be yet to come.
    pub(crate) async fn follow(&self, params: &Params) -> Result<Follower, Refusal> {
        match Follower::new(&self.hub, params.get("run")) {
            Some(follower) => Ok(follower),
            None => Ok(Follower::fixed(&self.hub, self.find(params).await?)),
        }
    }
}

fn unknown_run(id: &str) -> Refusal {
    let message = format!(
        "there is no run {} here: the server holds live runs and the last {} that ended",
        excerpt(id),
        Hub::ENDED_RUNS_KEPT
    );
    Refusal::new(StatusCode::NOT_FOUND, message)
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.uri))
    }
}
