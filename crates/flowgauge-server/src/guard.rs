//! What every request goes through before it reaches a route, and every response after.

use std::{
    panic::AssertUnwindSafe,
    sync::{Arc, Mutex},
    time::Instant,
};

use axum::{
    extract::{OriginalUri, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use futures_util::FutureExt;

use crate::{
    Access, App, access::Caller, find::blocking, lock, meters::Reason, query::Params, rate::Rate,
    refusal::Refusal,
};

pub(crate) struct Guard {
    access: Access,
    app: App,
    requests_per_second: u32,
    rate: Mutex<Rate>,
}

impl Guard {
    pub(crate) fn new(app: &App, access: Access) -> Arc<Self> {
        let requests_per_second = app.limits.requests_per_second;
        let rate = Mutex::new(Rate::new(requests_per_second, Instant::now()));
        Arc::new(Self {
            access,
            app: app.clone(),
            requests_per_second,
            rate,
        })
    }

    /// The checks that decide whether the calling page may read the answer at all.
    fn check_site(&self, request: &Request) -> Result<(), Refusal> {
        self.access
            .check_host(request)
            .inspect_err(|_| self.app.meters.refused(Reason::Host))?;
        self.access
            .check_origin(request)
            .inspect_err(|_| self.app.meters.refused(Reason::Origin))
    }

    /// The rate comes after the token, so that strangers cannot use up the users' allowance.
    fn check_caller(&self, request: &Request, params: &Params) -> Result<Caller, Refusal> {
        let caller = self
            .access
            .check_caller(request, params)
            .inspect_err(|_| self.app.meters.refused(Reason::Token))?;
        if lock(&self.rate).admit(Instant::now()) {
            return Ok(caller);
        }
        self.app.meters.refused(Reason::Rate);
        let message = format!(
            "more than {} requests a second: slow down",
            self.requests_per_second
        );
        Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message))
    }

    /// Only the owner may change anything. A route that reads asks [`App::store`] instead.
    async fn check_owner(&self, caller: Caller) -> Result<(), Refusal> {
        if matches!(caller, Caller::Trusted) {
            return Ok(());
        }
        let checked = blocking(&self.app, move |_| caller.require_owner()).await;
        checked.inspect_err(|_| self.app.meters.refused(Reason::Token))
    }

    async fn answer(&self, mut request: Request, next: Next) -> Response {
        if is_preflight(&request) {
            return then_close(preflight());
        }
        let params = Params::of(request.uri());
        let caller = match self.check_caller(&request, &params) {
            Ok(caller) => caller,
            Err(refusal) if refusal.status() == StatusCode::UNAUTHORIZED => {
                return then_close(crate::page::token::form(&request, &params).ok_or(refusal));
            }
            Err(refusal) => return then_close(refusal),
        };
        if is_change(&request)
            && let Err(refusal) = self.check_owner(caller.clone()).await
        {
            return then_close(refusal);
        }
        request.extensions_mut().insert(caller);
        if let Some(redirect) = redirect_into_prefix(&request) {
            return redirect.into_response();
        }
        let cookie = self.cookie_for_page(&request, &params);
        let mut response = AssertUnwindSafe(next.run(request))
            .catch_unwind()
            .await
            .unwrap_or_else(|_| {
                tracing::warn!("a request to the status server ended in a panic");
                Refusal::panicked().into_response()
            });
        if let Some(cookie) = cookie {
            response.headers_mut().append(header::SET_COOKIE, cookie);
        }
        response
    }

    /// Opening the page with the token lets its assets and its socket in from then on.
    fn cookie_for_page(&self, request: &Request, params: &Params) -> Option<HeaderValue> {
        let token = self.access.token()?;
        let opens_page = matches!(request.uri().path(), "/" | "/index.html");
        if !opens_page || !token.is_in_query(params) {
            return None;
        }
        let https = request
            .headers()
            .get("x-forwarded-proto")
            .is_some_and(|proto| proto == "https");
        let mut cookie = HeaderValue::try_from(token.set_cookie(https)).ok()?;
        cookie.set_sensitive(true);
        Some(cookie)
    }
}

/// The middleware around the whole router.
pub(crate) async fn guard(
    State(guard): State<Arc<Guard>>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match guard.check_site(&request) {
        Err(refusal) => then_close(refusal),
        Ok(()) => {
            let origin = request.headers().get(header::ORIGIN).cloned();
            let mut response = guard.answer(request, next).await;
            if let Some(origin) = origin {
                response
                    .headers_mut()
                    .insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            }
            response
        }
    };
    harden(response.headers_mut());
    response
}

/// A caller that was not admitted must not keep one of the limited connections.
fn then_close(response: impl IntoResponse) -> Response {
    ([(header::CONNECTION, "close")], response).into_response()
}

/// `/ingest` is a websocket, so its method does not show that it writes to the store.
fn is_change(request: &Request) -> bool {
    !request.method().is_safe() || request.uri().path() == "/ingest"
}

fn is_preflight(request: &Request) -> bool {
    request.method() == Method::OPTIONS
        && request
            .headers()
            .contains_key(header::ACCESS_CONTROL_REQUEST_METHOD)
}

/// Browsers send no token with a preflight, so it is answered here and never reaches a route.
fn preflight() -> Response {
    let headers = [
        (
            header::ACCESS_CONTROL_ALLOW_METHODS,
            "GET, POST, PUT, PATCH, DELETE",
        ),
        (
            header::ACCESS_CONTROL_ALLOW_HEADERS,
            "authorization, content-type",
        ),
        (header::ACCESS_CONTROL_MAX_AGE, "600"),
    ];
    (StatusCode::NO_CONTENT, headers).into_response()
}

/// At `/prefix`, the page's relative addresses would lead out of the prefix. The target is
/// `index.html` because `Router::nest` does not pass `/prefix/` on.
fn redirect_into_prefix(request: &Request) -> Option<Redirect> {
    let OriginalUri(original) = request.extensions().get()?;
    let (_, last_segment) = original.path().rsplit_once('/')?;
    if request.uri().path() != "/" || last_segment.is_empty() {
        return None;
    }
    let query = original
        .query()
        .map(|query| format!("?{query}"))
        .unwrap_or_default();
    Some(Redirect::temporary(&format!(
        "./{last_segment}/index.html{query}"
    )))
}

/// Safe defaults. A route that sets one of these headers itself keeps its own value.
fn harden(headers: &mut HeaderMap) {
    let defaults = [
        (header::CACHE_CONTROL, "no-store"),
        (
            header::CONTENT_SECURITY_POLICY,
            "default-src 'none'; frame-ancestors 'none'",
        ),
        (header::REFERRER_POLICY, "same-origin"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (
            HeaderName::from_static("cross-origin-resource-policy"),
            "same-origin",
        ),
    ];
    for (name, value) in defaults {
        headers
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    headers.append(header::VARY, HeaderValue::from_static("origin"));
}

#[cfg(test)]
mod tests {
    use axum::{Router, body::Body, middleware::from_fn_with_state, routing::get};
    use hyper::service::Service;
    use hyper_util::service::TowerToHyperService;

    use super::*;
    use crate::Hub;

    async fn faulty() {
        panic!("a bug in a route");
    }

    #[tokio::test]
    async fn a_panic_in_a_route_becomes_an_answer() {
        let state = Guard::new(
            &App::new(Hub::new()),
            Access::default().host_authenticates(),
        );
        let router: Router = Router::new()
            .route("/", get(faulty))
            .layer(from_fn_with_state(state, guard));
        let request = Request::get("http://localhost/")
            .body(Body::empty())
            .unwrap();
        let response = TowerToHyperService::new(router)
            .call(request)
            .await
            .unwrap();
        assert_eq!(response.status(), StatusCode::INTERNAL_SERVER_ERROR);
    }
}
