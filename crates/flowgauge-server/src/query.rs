//! A request's query string.

use std::{convert::Infallible, str::FromStr, time::Duration};

use axum::{
    extract::FromRequestParts,
    http::{Uri, request::Parts},
};

use crate::refusal::{Refusal, excerpt};

/// The decoded parameters. Unknown ones are ignored. It may contain the token, so it has no `Debug`.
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
    pub(crate) fn at(&self) -> Result<Option<Duration>, Refusal> {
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
    Refusal::bad_request(message)
}

impl<S: Sync> FromRequestParts<S> for Params {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(&parts.uri))
    }
}
