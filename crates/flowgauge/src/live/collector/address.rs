//! From what a user wrote to the collector's websocket.

use std::fmt;

use tungstenite::http::{HeaderValue, Uri};

const EXPECTED: &str = "that is not a collector's address: write HOST:PORT, such as 127.0.0.1:7464, or its http:// address";

/// It displays as the address of the collector's page, without the token.
pub(super) struct Address {
    /// `host:port`.
    pub(super) authority: String,
    /// The path under which the collector is mounted, without a slash at its end.
    prefix: String,
    /// The token in a pasted address, as `?token=…`, or nothing.
    query: String,
    authorization: Option<HeaderValue>,
}

impl Address {
    /// The error never quotes `text`, which may hold a token.
    pub(super) fn parse(text: &str, token: Option<&str>) -> Result<Self, &'static str> {
        let (port_by_default, rest) = match text.split_once("://") {
            None => (7464, text),
            Some((scheme, rest)) => match &*scheme.to_ascii_lowercase() {
                "http" | "ws" => (80, rest),
                "https" | "wss" => {
                    return Err(
                        "flowgauge does not speak TLS: reach the collector through a tunnel or a local proxy",
                    );
                }
                _ => return Err(EXPECTED),
            },
        };
        let uri = match rest.trim_start_matches(':').parse::<u64>() {
            Ok(port) => format!("ws://127.0.0.1:{port}"),
            Err(_) => format!("ws://{rest}"),
        };
        let uri: Uri = uri.parse().map_err(|_| EXPECTED)?;
        let authority = uri.authority().ok_or(EXPECTED)?;
        let port = match authority.as_str().strip_prefix(authority.host()) {
            Some("") => Some(port_by_default),
            Some(_) if !authority.as_str().contains('@') => authority.port_u16(),
            _ => None,
        };
        let host = match authority.host() {
            "" => return Err(EXPECTED),
            // The address on which a collector listens everywhere reaches it on this machine.
            "0.0.0.0" => "127.0.0.1",
            "[::]" => "[::1]",
            host => host,
        };
        let path = uri.path().trim_end_matches('/');
        let route = ["/ingest", "/index.html"]
            .iter()
            .find_map(|route| path.strip_suffix(route));
        let mut pairs = uri.query().unwrap_or_default().split('&');
        let bearer = |token| HeaderValue::try_from(format!("Bearer {token}"));
        Ok(Self {
            authority: format!("{host}:{}", port.filter(|&port| port > 0).ok_or(EXPECTED)?),
            prefix: route.unwrap_or(path).to_owned(),
            query: (pairs.find(|pair| pair.starts_with("token=")))
                .map_or_else(String::new, |pair| format!("?{pair}")),
            authorization: (token.map(bearer).transpose())
                .map_err(|_| "the token for the collector has a character that cannot be sent")?,
        })
    }

    /// Whether both name the same socket, as far as can be told without a look-up.
    pub(super) fn is_at(&self, other: &Self) -> bool {
        let socket = |address: &Self| address.authority.replace("localhost:", "127.0.0.1:");
        socket(self) == socket(other)
    }

    /// It has no token.
    pub(super) fn websocket(&self) -> String {
        format!("ws://{}{}/ingest", self.authority, self.prefix)
    }

    /// The handshake's first line, and the header with the token.
    pub(super) fn opening(&self) -> Vec<u8> {
        let line = format!("GET {}/ingest{} HTTP/1.1\r\n", self.prefix, self.query);
        let header = (self.authorization.as_ref())
            .map(|value| [b"Authorization: ", value.as_bytes(), b"\r\n"].concat());
        [line.into_bytes(), header.unwrap_or_default()].concat()
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://{}{}/", self.authority, self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn socket(text: &str) -> Result<String, &'static str> {
        Ok(Address::parse(text, None)?.websocket())
    }

    #[test]
    fn every_usual_form_leads_to_the_route() {
        for text in [
            "7464",
            ":7464",
            "127.0.0.1",
            "127.0.0.1:7464",
            "0.0.0.0:7464/ingest",
            "http://127.0.0.1:7464/#run",
            "HTTP://127.0.0.1:7464/ingest/",
            "ws://127.0.0.1:7464",
            "ws://127.0.0.1:7464/ingest",
        ] {
            assert_eq!(
                socket(text).unwrap(),
                "ws://127.0.0.1:7464/ingest",
                "{text}"
            );
        }
        assert_eq!(
            socket("http://[::1]/status/").unwrap(),
            "ws://[::1]:80/status/ingest"
        );
    }

    #[test]
    fn other_text_is_refused() {
        for text in [
            "",
            "0",
            "99999",
            "two words",
            "localhost:port",
            "localhost:99999",
            "ftp://localhost",
            "me@localhost:1",
        ] {
            assert_eq!(socket(text), Err(EXPECTED), "{text}");
        }
        assert!(socket("wss://localhost").unwrap_err().contains("TLS"));
    }

    #[test]
    fn the_token_is_sent_and_never_shown() {
        let address = Address::parse("http://localhost:1/?run=a&token=a%26b", Some("c")).unwrap();
        assert_eq!(
            address.opening(),
            b"GET /ingest?token=a%26b HTTP/1.1\r\nAuthorization: Bearer c\r\n"
        );
        assert_eq!(address.websocket(), "ws://localhost:1/ingest");
        assert_eq!(address.to_string(), "http://localhost:1/");
    }
}
