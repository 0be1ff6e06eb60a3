//! The form that a browser gets when it opens the page without the token.

use axum::{
    extract::Request,
    http::{Method, StatusCode, header},
    response::{Html, IntoResponse, Response},
};

use crate::query::Params;

/// The form has no script and loads nothing, since every other file needs the token too.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; \
    form-action 'self'; frame-ancestors 'none'";

/// The form, if `request` is a browser's for the page. It shows nothing that the request contains.
pub(crate) fn form(request: &Request, params: &Params) -> Option<Response> {
    let accepted = request.headers().get(header::ACCEPT)?.to_str().ok()?;
    let opens_page = matches!(request.uri().path(), "/" | "/index.html");
    if request.method() != Method::GET || !opens_page || !accepted.contains("text/html") {
        return None;
    }
    let wrong = match params.get("token") {
        Some(_) => r#"<p role="alert">That token is wrong.</p>"#,
        None => "",
    };
    let html = include_str!("token.html").replace("<!-- A wrong token is told here. -->", wrong);
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::WWW_AUTHENTICATE, "Bearer"),
    ];
    Some((StatusCode::UNAUTHORIZED, headers, Html(html)).into_response())
}
