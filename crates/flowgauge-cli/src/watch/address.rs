//! From the address that a user pasted to the websocket that serves statuses.

use std::fmt;

use flowgauge::Remote;

/// It displays without its query, which may contain the token.
#[derive(Clone)]
pub(crate) struct Address {
    pub(super) remote: Remote,
    query: String,
}

impl Address {
    /// `run` and `token` outrank those in `text`.
    pub(crate) fn parse(
        text: &str,
        run: Option<&str>,
        token: Option<&str>,
    ) -> anyhow::Result<Self> {
        let remote = Remote::parse(text).map_err(anyhow::Error::msg)?;
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.append_pair("format", "status");
        for (name, given) in [("run", run), ("token", token)] {
            let mut pasted = form_urlencoded::parse(remote.query().as_bytes());
            let pasted = pasted.find(|(key, _)| key == name).map(|(_, value)| value);
            if let Some(value) = given.or(pasted.as_deref()) {
                query.append_pair(name, value.trim());
            }
        }
        let query = query.finish();
        Ok(Self { remote, query })
    }

    pub(super) fn websocket(&self) -> String {
        format!("{}?{}", self.remote.websocket("/ws"), self.query)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.remote.to_string().trim_end_matches('/'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_token_is_sent_and_never_shown() {
        let address = Address::parse(
            "http://[::1]:80/engine/?token=a%26b&run=old&format=json",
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
