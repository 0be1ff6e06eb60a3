//! Where the collector is, and how the token is shown to it.

use tungstenite::http::HeaderValue;

use super::Remote;

const ROUTE: &str = "/ingest";

pub(super) struct Address {
    pub(super) remote: Remote,
    authorization: Option<HeaderValue>,
}

impl Address {
    /// The error never quotes `text` or `token`, since both may be secret.
    pub(super) fn parse(text: &str, token: Option<&str>) -> Result<Self, &'static str> {
        let bearer = |token| HeaderValue::try_from(format!("Bearer {token}"));
        Ok(Self {
            remote: Remote::parse(text)?,
            authorization: (token.map(bearer).transpose())
                .map_err(|_| "the token for the collector has a character that cannot be sent")?,
        })
    }

    /// The websocket's address, without the token.
    pub(super) fn websocket(&self) -> String {
        self.remote.websocket(ROUTE)
    }

    /// The handshake's request line, and its `Authorization` header if there is a token. A token that
    /// was pasted as part of the address stays in the query.
    pub(super) fn request_head(&self) -> Vec<u8> {
        let mut pairs = self.remote.query().split('&');
        let query = (pairs.find(|pair| pair.starts_with("token=")))
            .map_or_else(String::new, |pair| format!("?{pair}"));
        let line = format!("GET {}{query} HTTP/1.1\r\n", self.remote.path(ROUTE));
        let header = (self.authorization.as_ref())
            .map(|value| [b"Authorization: ", value.as_bytes(), b"\r\n"].concat());
        [line.into_bytes(), header.unwrap_or_default()].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_is_sent_and_never_shown() {
        let address = Address::parse("http://localhost:1/?run=a&token=a%26b", Some("c")).unwrap();
        assert_eq!(
            address.request_head(),
            b"GET /ingest?token=a%26b HTTP/1.1\r\nAuthorization: Bearer c\r\n"
        );
        assert_eq!(address.websocket(), "ws://localhost:1/ingest");
    }
}
