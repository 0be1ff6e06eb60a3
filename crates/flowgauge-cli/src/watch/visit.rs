//! One short connection to a server, to see what it has now.

use anyhow::{Context, anyhow};
use flowgauge_status::Status;
use serde::Deserialize;
use tungstenite::Message;

use super::Address;
use super::connection::{Update, connect};

pub(crate) struct Visit {
    /// That of the address's run, or else of the newest. `None` if the server has no run.
    pub(crate) status: Option<Status>,
    /// The runs in the server's memory, the newest first.
    pub(crate) runs: Vec<ListedRun>,
}

/// `flowgauge.v1.ListedRun` in JSON.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(crate) struct ListedRun {
    pub(crate) id: String,
    pub(crate) name: String,
    /// Such as `STATE_RUNNING`.
    pub(crate) state: String,
    pub(crate) elapsed_seconds: f64,
}

#[derive(Deserialize)]
struct Frame {
    reply: Option<Reply>,
}

#[derive(Deserialize)]
struct Reply {
    #[serde(default)]
    runs: Vec<ListedRun>,
}

/// A server sends the status that it has before it reads a request. So once the list has come, there is
/// no status to wait for.
pub(crate) fn visit(address: &Address) -> anyhow::Result<Visit> {
    let mut socket = connect(address).map_err(|ending| match ending {
        Update::Refused(error) => error,
        Update::Lost(cause) => anyhow!("no server answers at {address}: {cause}"),
        _ => anyhow!("no server answers at {address}"),
    })?;
    let mut read = || {
        socket.send(Message::text(r#"{"listRuns":{}}"#))?;
        let mut status = None;
        // Statuses of runs that have just ended, and pings, may come first.
        for _ in 0..64 {
            let Message::Text(json) = socket.read()? else {
                continue;
            };
            match serde_json::from_str::<Frame>(&json)?.reply {
                Some(Reply { runs }) => return Ok(Visit { status, runs }),
                None => status = Some(serde_json::from_str(&json)?),
            }
        }
        Err(anyhow!("it sends no list of runs"))
    };
    read().with_context(|| format!("cannot read from {address}"))
}
