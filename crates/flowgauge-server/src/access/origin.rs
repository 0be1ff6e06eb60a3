//! Hosts and origins, in a form in which equal ones compare equal.

use std::net::IpAddr;

use axum::http::uri::Authority;

/// A host, in lower case and without brackets, and the port if one was written.
#[derive(Clone, Debug)]
pub(super) struct Host {
    pub(super) name: String,
    port: Option<u16>,
}

impl Host {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let authority: Authority = text.parse().ok()?;
        let port = match text.strip_prefix(authority.host())? {
            "" => None,
            rest => Some(rest.strip_prefix(':')?.parse().ok()?),
        };
        let name = authority
            .host()
            .trim_matches(['[', ']'])
            .to_ascii_lowercase();
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:".contains(&byte);
        (!name.is_empty() && name.bytes().all(plain)).then_some(Self { name, port })
    }

    pub(super) fn is_loopback(&self) -> bool {
        match self.name.parse::<IpAddr>() {
            Ok(address) => address.to_canonical().is_loopback(),
            Err(_) => self.name == "localhost" || self.name.ends_with(".localhost"),
        }
    }

    /// An address or a name without dots: nobody can register either and point it at this machine.
    pub(super) fn is_outside_public_dns(&self) -> bool {
        self.name.parse::<IpAddr>().is_ok() || !self.name.contains('.')
    }
}

/// The scheme, host and port of a web page.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    https: bool,
    pub(super) host: Host,
}

impl Origin {
    /// Takes a final slash too, as copied from an address bar.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (scheme, rest) = text.trim().split_once("://")?;
        let https = match scheme.to_ascii_lowercase().as_str() {
            "http" => false,
            "https" => true,
            _ => return None,
        };
        Some(Self {
            https,
            host: Host::parse(rest.strip_suffix('/').unwrap_or(rest))?,
        })
    }

    /// Whether a request to `host` is one from this origin to itself.
    pub(super) fn is_at(&self, host: &Host) -> bool {
        let default = if self.https { 443 } else { 80 };
        self.host.name == host.name
            && self.host.port.unwrap_or(default) == host.port.unwrap_or(default)
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.https == other.https && self.is_at(&other.host)
    }
}
