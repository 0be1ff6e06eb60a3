//! The program's other processes. Each is spoken to in lines of JSON, and ends with its parent.

use std::io::{BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::Duration;

use crossbeam_channel::Receiver;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::habits::Habit;
use crate::host::Stores;
use crate::system;

const ROLE: &str = "SOAK_ROLE";
/// A child that takes longer to answer or to exit is taken to hang.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Serialize, Deserialize)]
pub(crate) enum Role {
    /// With its collector's address.
    Host(Stores, SocketAddr),
    Collector(SocketAddr),
    /// With its store.
    Victim(PathBuf),
    /// With its folder, and the address that its habit needs.
    Habit(Habit, PathBuf, SocketAddr),
}

impl Role {
    /// `None` in the parent.
    pub(crate) fn own() -> Option<Self> {
        let role = std::env::var(ROLE).ok()?;
        system::end_with_parent();
        Some(serde_json::from_str(&role).unwrap())
    }
}

/// In a child: a message to the parent.
pub(crate) fn say(message: &impl Serialize) {
    println!("{}", serde_json::to_string(message).unwrap());
}

/// In a child: the parent's messages, until it has no more.
pub(crate) fn orders<T: DeserializeOwned>() -> impl Iterator<Item = T> {
    let lines = std::io::stdin().lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

/// Dropping it kills it.
pub(crate) struct Child {
    process: process::Child,
    said: Receiver<String>,
}

impl Child {
    pub(crate) fn start(role: &Role) -> Self {
        Self::start_with(role, |_| {})
    }

    pub(crate) fn start_with(role: &Role, prepare: impl FnOnce(&mut Command)) -> Self {
        let mut command = Command::new(std::env::current_exe().unwrap());
        // The user's own store, port and collector must stay out of it.
        command
            .env_clear()
            .env(ROLE, serde_json::to_string(role).unwrap());
        prepare(&mut command);
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = piped.spawn().unwrap();
        let lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let (sender, said) = crossbeam_channel::unbounded();
        std::thread::spawn(move || {
            let mut lines = lines.map_while(Result::ok);
            lines.try_for_each(|line| sender.send(line))
        });
        Self { process, said }
    }

    pub(crate) fn id(&self) -> u32 {
        self.process.id()
    }

    pub(crate) fn hear<T: DeserializeOwned>(&self) -> T {
        self.try_hear().expect("a child has died, or hangs")
    }

    /// `None` if it has died, or hangs.
    pub(crate) fn try_hear<T: DeserializeOwned>(&self) -> Option<T> {
        let line = self.said.recv_timeout(PATIENCE).ok()?;
        Some(serde_json::from_str(&line).unwrap())
    }

    pub(crate) fn ask<T: DeserializeOwned>(&mut self, order: &impl Serialize) -> T {
        let (input, order) = (self.process.stdin.as_mut(), serde_json::to_string(order));
        writeln!(input.unwrap(), "{}", order.unwrap()).expect("a child has died");
        self.hear()
    }

    /// Sends it `SIGKILL`. Returns how it ended, and the last thing that it said.
    pub(crate) fn kill<T: DeserializeOwned>(mut self) -> (ExitStatus, Option<T>) {
        self.process.kill().unwrap();
        let (status, last) = (self.process.wait().unwrap(), self.said.iter().last());
        (
            status,
            last.map(|line| serde_json::from_str(&line).unwrap()),
        )
    }

    /// Tells it that there are no more orders. Returns whether it then exits well.
    pub(crate) fn dismiss(mut self) -> bool {
        self.end_orders();
        self.exit_status().is_some_and(|status| status.success())
    }

    pub(crate) fn end_orders(&mut self) {
        drop(self.process.stdin.take());
    }

    /// How it ends. `None` if it hangs, or says more.
    pub(crate) fn exit_status(mut self) -> Option<ExitStatus> {
        let output_ends = self.said.recv_timeout(PATIENCE);
        (output_ends.is_err_and(|error| error.is_disconnected()))
            .then(|| self.process.wait().unwrap())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
