//! The socket under the websocket, which adds the token to the handshake.
//!
//! tungstenite writes the whole request to the host's log at the level `trace`, so it never gets the token.

use std::io::{self, Read, Write};
use std::net::TcpStream;

use flowgauge_probe::CloseOnFork;

pub(super) struct TokenStream {
    pub(super) stream: CloseOnFork<TcpStream>,
    /// What is sent in place of the first line that is written, until it has been.
    request_head: Option<Vec<u8>>,
}

impl TokenStream {
    pub(super) fn new(stream: TcpStream, request_head: Vec<u8>) -> Self {
        let request_head = Some(request_head);
        Self {
            stream: CloseOnFork::new(stream),
            request_head,
        }
    }
}

impl Read for TokenStream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for TokenStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(request_head) = &self.request_head else {
            return self.stream.write(bytes);
        };
        let Some(end) = bytes.iter().position(|&byte| byte == b'\n') else {
            return Ok(bytes.len());
        };
        self.stream.write_all(request_head)?;
        self.request_head = None;
        Ok(end + 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
