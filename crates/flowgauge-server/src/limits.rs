//! Every bound that the server keeps, in one place.

use std::time::Duration;

/// What the server allows. The defaults are well above real use.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Open connections, websockets included. A mounted router counts its websockets only.
    pub connections: usize,
    /// Admitted HTTP requests per second, for all clients together. A burst may be twice this.
    pub requests_per_second: u32,
    /// Messages per second from one websocket client. A burst may be twice this.
    pub messages_per_second: u32,
    /// The size of one message from a websocket client.
    pub message_bytes: usize,
    /// The size of one message to `/ingest`.
    pub ingest_bytes: usize,
    /// Messages per second from one process to `/ingest`. A burst may be twice this.
    pub ingest_messages_per_second: u32,
    /// Runs that are being collected.
    pub collected_runs: usize,
    /// Scopes, operators, workers, links, channels, ports, gauges and lanes of all those runs. Each
    /// counts once for every process that has it, and once more in the merged run.
    pub collected_items: usize,
    /// The size of an uploaded run file or report. Two uploads are read at a time.
    pub upload_bytes: usize,
    /// The rows of a run that is uploaded as a baseline inside an engine. A small file can hold a run
    /// that takes gigabytes to read, and there the memory is the host's.
    pub engine_upload_rows: usize,
    /// The size of a request's line and headers. Values under 8 KiB are read as 8 KiB.
    pub head_bytes: usize,
    /// How long a connection may take to send a request's head, or idle before it.
    pub handshake: Duration,
    /// How long a client may leave a message or a response unread before it is dropped.
    pub stuck: Duration,
    /// How long flushes may wait, in total, for one client whose socket is full. The budget refills
    /// by 10 ms a second, so a slow client cannot set the pace of an engine's short runs.
    pub flush_budget: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: spare_descriptors().min(1024),
            requests_per_second: 2000,
            messages_per_second: 100,
            message_bytes: 256 * 1024,
            ingest_bytes: 16 << 20,
            ingest_messages_per_second: 1000,
            collected_runs: 1000,
            collected_items: 4_000_000,
            upload_bytes: 64 << 20,
            engine_upload_rows: 100_000,
            head_bytes: 32 * 1024,
            handshake: Duration::from_secs(10),
            stuck: Duration::from_secs(300),
            flush_budget: Duration::from_millis(500),
        }
    }
}

/// Half of the files that the process may open, so that clients cannot use up the host's share.
#[cfg(unix)]
fn spare_descriptors() -> usize {
    let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
    limit.map_or(usize::MAX, |files| {
        usize::try_from(files / 2).unwrap_or(usize::MAX)
    })
}

#[cfg(not(unix))]
fn spare_descriptors() -> usize {
    usize::MAX
}
