//! The settings of the process's server.

use std::fmt;

use super::RunBuilder;

/// These take effect with the features `enabled` and `serve`, and compile without them.
///
/// The process has one server, which the first run starts. Later runs share it as it is.
impl RunBuilder {
    /// Where the server listens: `HOST:PORT`, or a port alone for loopback. Port 0 picks a free one,
    /// and `off` starts no listener. The default is `FLOWGAUGE_LISTEN`, or `127.0.0.1:7464`.
    ///
    /// Any address but loopback needs a [`token`](Self::token).
    ///
    /// ```
    /// # fn example() -> Result<(), flowgauge::Error> {
    /// let run = flowgauge::Run::builder("etl").listen("127.0.0.1:0").start()?;
    /// match run.server() {
    ///     Ok(server) => eprintln!("workflow status: {}", server.url()),
    ///     Err(reason) => eprintln!("no workflow status: {reason}"),
    /// }
    /// # Ok(()) }
    /// ```
    pub fn listen(mut self, address: impl fmt::Display) -> Self {
        on!({ self.config.serve.listen = Some(address.to_string()) });
        self
    }

    /// The secret that every client must show, and that the run shows to its
    /// [`collector`](Self::collector). The default is `FLOWGAUGE_TOKEN`, or none.
    pub fn token(mut self, token: &str) -> Self {
        on!({ self.config.serve.token = Some(token.to_owned()) });
        self
    }

    /// Lets pages from `origin`, such as `https://ui.example.com`, call the server, and lets the
    /// server be called by that host name. It can be given several times. The default is
    /// `FLOWGAUGE_ALLOWED_ORIGINS`, separated by commas.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        on!({ self.config.serve.origins.push(origin.to_owned()) });
        self
    }

    /// With `false`, this run starts no server and is shown by none.
    pub fn serve(mut self, serve: bool) -> Self {
        on!({ self.config.serve.wanted = Some(serve) });
        self
    }
}
