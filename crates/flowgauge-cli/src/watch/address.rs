//! From the address that a user pasted to the websocket that serves statuses.

use std::fmt;

use anyhow::{Context, bail};
use tungstenite::http::Uri;

const DEFAULT_PORT: u16 = 7464;
const EXPECTED: &str =
    "that is not an address: write one such as http://127.0.0.1:7464, or HOST:PORT";

/// It displays without its query, which may hold the token.
#[derive(Clone)]
pub(crate) struct Address {
    /// `host:port`.
    pub(super) authority: String,
    /// The path under which the server is mounted, without a slash at its end.
    prefix: String,
    query: String,
}

impl Address {
    /// Takes the page's address, that of `/ws`, `HOST:PORT`, a host or a port. `run` and `token`
    /// outrank the address's own. An error never quotes `text`, which may hold a token.
    pub(crate) fn parse(
        text: &str,
        run: Option<&str>,
        token: Option<&str>,
    ) -> anyhow::Result<Self> {
        let text = text.trim().split('#').next().unwrap_or_default();
        let (port_by_default, rest) = match text.split_once("://") {
            None => (DEFAULT_PORT, text),
            Some((scheme, rest)) => match &*scheme.to_ascii_lowercase() {
                "http" | "ws" => (80, rest),
                "https" | "wss" => bail!(
                    "watch does not speak TLS: run it on the engine's machine, or through `ssh -L`"
                ),
                _ => bail!(EXPECTED),
            },
        };
        let uri = match rest.trim_start_matches(':').parse::<u64>() {
            Ok(port) => format!("http://127.0.0.1:{port}"),
            Err(_) => format!("http://{rest}"),
        };
        let uri: Uri = uri.parse().ok().context(EXPECTED)?;
        let authority = uri.authority().context(EXPECTED)?.as_str();
        let host = uri.host().filter(|host| !host.is_empty());
        let host = host.context(EXPECTED)?;
        let port = match uri.port_u16() {
            _ if authority.contains('@') => bail!(EXPECTED),
            Some(0) => {
                bail!("port 0 stands for any free port: give the address that the engine printed")
            }
            Some(port) => port,
            None if authority == host => port_by_default,
            None => bail!(EXPECTED),
        };
        // An engine that listens on every address is reached on loopback.
        let host = match host {
            "0.0.0.0" => "127.0.0.1",
            "[::]" => "[::1]",
            host => host,
        };

        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("format", "status");
        for (name, given) in [("run", run), ("token", token)] {
            let mut pasted = form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
            let pasted = pasted.find(|(key, _)| key == name).map(|(_, value)| value);
            if let Some(value) = given.or(pasted.as_deref()) {
                query.append_pair(name, value.trim());
            }
        }
        let path = uri.path().trim_end_matches('/');
        let prefix = ["/ws", "/api/status", "/index.html"]
            .iter()
            .find_map(|route| path.strip_suffix(route));
        Ok(Self {
            authority: format!("{host}:{port}"),
            prefix: prefix.unwrap_or(path).to_owned(),
            query: query.finish(),
        })
    }

    pub(super) fn websocket(&self) -> String {
        format!("ws://{}{}/ws?{}", self.authority, self.prefix, self.query)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "http://{}{}", self.authority, self.prefix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_form_leads_to_the_socket() {
        for text in [
            "7464",
            ":7464",
            "127.0.0.1",
            "0.0.0.0:7464",
            "HTTP://127.0.0.1:7464",
            "http://127.0.0.1:7464/#a",
            "ws://127.0.0.1:7464/ws?format=json",
        ] {
            assert_eq!(
                Address::parse(text, None, None).unwrap().websocket(),
                "ws://127.0.0.1:7464/ws?format=status"
            );
        }
        for text in [
            "",
            "https://example.test",
            "ftp://example.test",
            "two words",
            "localhost:99999",
            "localhost:0",
            "99999",
            "me@localhost:1",
        ] {
            assert!(Address::parse(text, None, None).is_err(), "{text}");
        }
    }

    #[test]
    fn the_token_is_sent_and_never_shown() {
        let address = Address::parse(
            "http://[::1]:80/engine/?token=a%26b&run=old",
            Some("new"),
            None,
        )
        .unwrap();
        assert_eq!(
            address.websocket(),
            "ws://[::1]:80/engine/ws?format=status&run=new&token=a%26b"
        );
        assert_eq!(address.to_string(), "http://[::1]:80/engine");
    }
}
