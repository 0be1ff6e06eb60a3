//! The `flowgauge` command.
//!
//! - [`commands`] has one file per command, and the list of them.
//! - [`options`] has the flags that commands share.
//! - [`output`] is the only way to stdout and stderr.
//!
//! The exit code is 0 for success, 1 for a bad outcome that a command was asked to judge (a failed
//! run, a regression, a target out of reach), and 2 when the command could not do its job, as on bad input.

// `println!` panics on a closed pipe and lets control characters through.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod commands;
#[cfg(test)]
mod interface;
mod mcp;
mod options;
mod output;
mod resolve;
mod save;
mod scenario;
mod session;
mod signals;
mod simulation;
mod summary;
mod warnings;
mod watch;
mod wordcount;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

/// See what holds a dataflow back: which operator, which link, and what would help.
#[derive(Debug, Parser)]
#[command(name = "flowgauge", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

const AFTER_HELP: &str = "To begin, run `flowgauge demo` and open the address that it prints.

Exit codes:
  0  Success
  1  The run failed or was killed, a diff is past its limit, or a target is out of reach
  2  Bad input, or anything else that kept the command from its job";

const BAD_INPUT: u8 = 2;

fn main() -> ExitCode {
    let parsed = without_empty_variables(Cli::command())
        .try_get_matches()
        .and_then(|matches| Cli::from_arg_matches(&matches));
    let cli = match parsed {
        Ok(cli) => cli,
        // The message quotes the user's arguments, so it goes through `output`.
        Err(error) if error.use_stderr() => {
            output::note(error.to_string().trim_end());
            return ExitCode::from(BAD_INPUT);
        }
        Err(help) => help.exit(),
    };
    cli.command.run().unwrap_or_else(|error| {
        output::note(format_args!("error: {error:#}"));
        ExitCode::from(BAD_INPUT)
    })
}

/// Makes an environment variable that is set to nothing count as unset, as shell users expect.
fn without_empty_variables(command: clap::Command) -> clap::Command {
    command
        .mut_args(
            |argument| match argument.get_env().and_then(std::env::var_os) {
                Some(value) if value.is_empty() => argument.env(None),
                _ => argument.hide_env_values(true),
            },
        )
        .mut_subcommands(without_empty_variables)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn flags_of_all_commands_are_consistent() {
        Cli::command().debug_assert();
    }
}
