//! A request's query string, and the run that it picks.

use std::{convert::Infallible, str::FromStr, sync::Arc, time::Duration};

use axum::{
    extract::FromRequestParts,
    http::{StatusCode, Uri, request::Parts},
};

use crate::{
    App,
    hub::{Follower, Published},
    refusal::{Refusal, excerpt},
    stored,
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

    /// Every parameter that has a value, in order.
    pub(crate) fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        let given = self.0.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The value of `name` as a number, or a refusal that says what it must be.
    pub(crate) fn number<T: FromStr>(&self, name: &str, rule: &str) -> Result<Option<T>, Refusal> {
        let parse = |text: &str| text.parse().map_err(|_| wrong_value(name, text, rule));
        self.get(name).map(parse).transpose()
    }

    /// The moment that `?at=` names.
    fn at(&self) -> Result<Option<Duration>, Refusal> {
        const RULE: &str = "a number of seconds since the run began";
        let moment = |seconds: f64| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| wrong_value("at", &seconds.to_string(), RULE))
        };
        self.number("at", RULE)?.map(moment).transpose()
    }
}

fn wrong_value(name: &str, text: &str, rule: &str) -> Refusal {
    let message = format!("`{name}` is {}, and must be {rule}", excerpt(text));
    Refusal::new(StatusCode::BAD_REQUEST, message)
}

impl App {
    /// The run that `?run=` names, or else the newest: as it is now, or as it was `?at=` a moment.
    /// Every route finds its run here.
    pub(crate) async fn find(&self, params: &Params) -> Result<Arc<Published>, Refusal> {
        let (run, at) = (params.get("run"), params.at()?);
        match self.held(run).filter(|_| at.is_none()) {
            Some(published) => Ok(published),
            None => stored::snapshot(self, run, at).await.map(Published::new),
        }
    }

    /// The run with this id, or else the newest, if the hub holds it.
    pub(crate) fn held(&self, run: Option<&str>) -> Option<Arc<Published>> {
        /// By then a collected run is in the store, where an engine may have put a newer one.
        const STORED_WITHIN: Duration = Duration::from_secs(5);
        let is_stored = |newest: &Arc<Published>| {
            self.stored.stands_alone()
                && newest.snapshot.has_ended()
                && newest.at.elapsed() > STORED_WITHIN
        };
        match run {
            Some(id) => self.hub.latest(id),
            None => self.hub.newest().filter(|newest| !is_stored(newest)),
        }
    }

    /// Follows the run that `?run=` names, or else the newest, which may be yet to come.
    pub(crate) async fn follow(&self, params: &Params) -> Result<Follower, Refusal> {
        let run = params.get("run");
        if params.at()?.is_some() {
            return Ok(Follower::fixed(&self.hub, self.find(params).await?));
        }
        let is_here = run.is_some() && self.held(run).is_some() || !self.stored.stands_alone();
        match Follower::new(&self.hub, run).filter(|_| is_here) {
            Some(follower) => Ok(follower),
            None => stored::follow(self, run).await,
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.uri))
    }
}
