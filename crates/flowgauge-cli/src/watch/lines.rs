//! `watch` without a terminal: a line per status on stdout, and the connection's news on stderr.

use std::time::Instant;

use anyhow::bail;

use super::connection::{Connection, Update};
use crate::{output, summary};

pub(crate) struct Options {
    pub(crate) json: bool,
    pub(crate) once: bool,
    pub(crate) deadline: Option<Instant>,
}

pub(crate) fn print(connection: &Connection, options: Options) -> anyhow::Result<()> {
    let Connection { address, updates } = connection;
    let (mut lost, mut printed) = (false, false);
    let next = || match options.deadline {
        Some(deadline) if Instant::now() >= deadline => None,
        Some(deadline) => updates.recv_deadline(deadline).ok(),
        None => updates.recv().ok(),
    };
    while let Some(update) = next() {
        match update {
            Update::Status(status, json) => {
                if options.json {
                    output::print_json_text(&json)?;
                } else {
                    output::print(format_args!(
                        "{}  {}",
                        output::one_line(&status.run.name),
                        summary::line(&status)
                    ))?;
                }
                printed = true;
                if options.once || output::reader_has_gone() {
                    break;
                }
            }
            Update::Lost(cause) if options.once && options.deadline.is_none() => {
                bail!("cannot reach {address}: {cause}")
            }
            Update::Lost(cause) if !lost => {
                output::note(format_args!(
                    "No connection to {address}: {cause}. Trying again."
                ));
                lost = true;
            }
            Update::Connected if lost => {
                output::note(format_args!("Connected to {address}."));
                lost = false;
            }
            Update::Lost(_) | Update::Connected => {}
            Update::Refused(error) => return Err(error),
        }
    }
    if !printed {
        bail!("no status came from {address} in the time given");
    }
    Ok(())
}
