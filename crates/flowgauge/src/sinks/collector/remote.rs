//! A server as its clients see it: from the address that a user wrote to a connection.

use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;
use std::{fmt, io};

use tungstenite::http::Uri;

const DEFAULT_PORT: u16 = 7464;

/// What a pasted address may end with, after the path under which the server is mounted.
const ROUTES: [&str; 4] = ["/ws", "/ingest", "/api/status", "/index.html"];

const EXPECTED: &str = "that is not an address: write HOST:PORT, such as 127.0.0.1:7464, or the page's http:// address";
const NO_TLS: &str =
    "flowgauge does not speak TLS: reach the server through `ssh -L` or a local proxy";
const ANY_PORT: &str = "port 0 stands for any free port: give the address that the server printed";

/// Where a server is. It displays as the address of its page, without the query.
#[derive(Clone)]
pub struct Remote {
    /// `host:port`.
    authority: String,
    /// The path under which the server is mounted, without a slash at its end.
    prefix: String,
    query: String,
}

impl Remote {
    /// Takes the address of the page or of a route, `HOST:PORT`, a host or a port. The error never
    /// quotes `text`, which may hold a token.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let text = text.trim().split('#').next().unwrap_or_default();
        let (port_by_default, rest) = match text.split_once("://") {
            None => (DEFAULT_PORT, text),
            Some((scheme, rest)) => match &*scheme.to_ascii_lowercase() {
                "http" | "ws" => (80, rest),
                "https" | "wss" => return Err(NO_TLS),
                _ => return Err(EXPECTED),
            },
        };
        let uri = match rest.trim_start_matches(':').parse::<u64>() {
            Ok(port) => format!("http://127.0.0.1:{port}"),
            Err(_) => format!("http://{rest}"),
        };
        let uri: Uri = uri.parse().map_err(|_| EXPECTED)?;
        let authority = uri.authority().ok_or(EXPECTED)?;
        let port = match authority.port_u16() {
            _ if authority.as_str().contains('@') => return Err(EXPECTED),
            Some(0) => return Err(ANY_PORT),
            Some(port) => port,
            None if authority.as_str() == authority.host() => port_by_default,
            None => return Err(EXPECTED),
        };
        let host = match authority.host() {
            "" => return Err(EXPECTED),
            // A server that listens on every address is reached on loopback.
            "0.0.0.0" => "127.0.0.1",
            "[::]" => "[::1]",
            host => host,
        };
        let path = uri.path().trim_end_matches('/');
        let prefix = ROUTES.iter().find_map(|route| path.strip_suffix(route));
        Ok(Self {
            authority: format!("{host}:{port}"),
            prefix: prefix.unwrap_or(path).to_owned(),
            query: uri.query().unwrap_or_default().to_owned(),
        })
    }

    /// The query as it was written, which may hold a token.
    pub fn query(&self) -> &str {
        &self.query
    }

    /// The whole path of `route`.
    pub fn path(&self, route: &str) -> String {
        format!("{}{route}", self.prefix)
    }

    /// The `ws://` address of `route`.
    pub fn websocket(&self, route: &str) -> String {
        format!("ws://{}{}", self.authority, self.path(route))
    }

    /// Whether both name the same socket, as far as can be told without a look-up.
    pub fn is_at(&self, other: &Self) -> bool {
        let socket = |remote: &Self| remote.authority.replace("localhost:", "127.0.0.1:");
        socket(self) == socket(other)
    }

    /// Tries each address of the host. `timeout` bounds each try, and each later read and write.
    pub fn connect(&self, timeout: Duration) -> io::Result<TcpStream> {
        let mut outcome = Err(io::Error::other("the name has no address"));
        for address in self.authority.to_socket_addrs()? {
            outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, timeout));
        }
        let stream = outcome?;
        stream.set_read_timeout(Some(timeout))?;
        stream.set_write_timeout(Some(timeout))?;
        Ok(stream)
    }
}

impl fmt::Display for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "http://{}{}/", self.authority, self.prefix)
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn socket(text: &str) -> Result<String, &'static str> {
        Ok(Remote::parse(text)?.websocket("/ws"))
    }

    #[test]
    fn every_usual_form_leads_to_the_route() {
        for text in [
            "7464",
            " :7464\n",
            "127.0.0.1",
            "127.0.0.1:7464",
            "0.0.0.0:7464/ingest",
            "http://127.0.0.1:7464/#run",
            "HTTP://127.0.0.1:7464/ingest/",
            "http://127.0.0.1:7464/index.html",
            "ws://127.0.0.1:7464/ws?format=json",
        ] {
            assert_eq!(socket(text).unwrap(), "ws://127.0.0.1:7464/ws", "{text}");
        }
        let mounted = socket("http://[::]/status/api/status");
        assert_eq!(mounted.unwrap(), "ws://[::1]:80/status/ws");
    }

    #[test]
    fn other_text_is_refused() {
        for text in [
            "",
            "99999",
            "two words",
            "localhost:port",
            "localhost:99999",
            "ftp://localhost",
            "me@localhost:1",
        ] {
            assert_eq!(socket(text), Err(EXPECTED), "{text}");
        }
        assert_eq!(socket("wss://localhost"), Err(NO_TLS));
        assert_eq!(socket("0"), Err(ANY_PORT));
    }

    #[test]
    fn the_query_is_kept_and_never_shown() {
        let remote = Remote::parse("localhost:1/engine?token=secret").unwrap();
        assert_eq!(remote.query(), "token=secret");
        assert_eq!(remote.to_string(), "http://localhost:1/engine/");
        assert_eq!(format!("{remote:?}"), remote.to_string());
    }
}
