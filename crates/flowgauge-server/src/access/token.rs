//! The shared secret, and the ways in which a request can show it.

use std::fmt;

use axum::http::{HeaderMap, HeaderValue, header};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use crate::{Error, query::Params};

/// A token. Its `Debug` form shows nothing of it.
#[derive(Clone)]
pub(crate) struct Token {
    text: String,
    /// `name=value`, both derived from the token. Browsers send a cookie to every port of a host,
    /// so it must not reveal the token, and servers with different tokens need different names.
    cookie: String,
}

impl Token {
    /// White space around `text` is dropped, as a token read from a file often has some.
    pub(crate) fn new(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        if !(1..=1024).contains(&text.len()) || !text.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::Token);
        }
        let derive = |purpose| format!("{:x}", Sha256::digest(format!("{purpose}\0{text}")));
        let cookie = format!("flowgauge-{}={}", &derive("name")[..8], derive("value"));
        Ok(Self {
            text: text.to_owned(),
            cookie,
        })
    }

    pub(crate) fn is_in_query(&self, params: &Params) -> bool {
        // A token has no spaces, so one here is a `+` that the user pasted without escaping it.
        ["token", "access-token"]
            .into_iter()
            .filter_map(|name| params.get(name))
            .any(|shown| same(&shown.replace(' ', "+"), &self.text))
    }

    pub(crate) fn is_in_headers(&self, headers: &HeaderMap) -> bool {
        let texts = |name| headers.get_all(name).into_iter().map(lossy);
        let as_bearer = texts(header::AUTHORIZATION).any(|value| {
            value.split_once(' ').is_some_and(|(scheme, shown)| {
                scheme.eq_ignore_ascii_case("bearer") && same(shown.trim(), &self.text)
            })
        });
        as_bearer
            || texts(header::COOKIE).any(|cookies| {
                cookies
                    .split(';')
                    .any(|shown| same(shown.trim(), &self.cookie))
            })
    }

    /// The `Set-Cookie` value that lets the page's own requests in. It names no path, so the
    /// browser keeps it to the page's folder, whatever prefix a proxy or the host has put there.
    pub(crate) fn set_cookie(&self, https: bool) -> String {
        let secure = if https { "; Secure" } else { "" };
        format!("{}; HttpOnly; SameSite=Lax{secure}", self.cookie)
    }

    /// `token=…`, for the address that is shown to the user.
    pub(crate) fn as_query(&self) -> String {
        form_urlencoded::Serializer::new(String::new())
            .append_pair("token", &self.text)
            .finish()
    }
}

/// Another program's cookie may contain any bytes, and must not hide ours.
fn lossy(value: &HeaderValue) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(value.as_bytes())
}

/// Compares digests in constant time, so that timing tells nothing of where the two differ.
fn same(shown: &str, secret: &str) -> bool {
    Sha256::digest(shown).ct_eq(&Sha256::digest(secret)).into()
}

impl fmt::Debug for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Token(hidden)")
    }
}
