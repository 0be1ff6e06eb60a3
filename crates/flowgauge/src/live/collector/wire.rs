//! The socket under the websocket, which adds the token to the handshake.
//!
//! tungstenite writes the whole request to the host's log at the level `trace`, so it never gets the token.

use std::io::{self, Read, Write};
use std::net::TcpStream;

pub(super) struct Wire {
    pub(super) stream: TcpStream,
    /// What is sent in place of the first line that is written, until it has been.
    opening: Option<Vec<u8>>,
}

impl Wire {
    pub(super) fn new(stream: TcpStream, opening: Vec<u8>) -> Self {
        let opening = Some(opening);
        Self { stream, opening }
    }
}

impl Read for Wire {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for Wire {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(opening) = &self.opening else {
            return self.stream.write(bytes);
        };
        let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else {
            return Ok(bytes.len());
        };
        self.stream.write_all(opening)?;
        self.opening = None;
        Ok(end + 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
