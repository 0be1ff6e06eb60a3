//! `flowgauge demo`: a real pipeline over the user's files.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;

use crate::session;
use crate::wordcount::WordCount;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The files and folders to read. They are never changed
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<PathBuf>,
    /// Read each file once, and end with the number of lines, words and bytes
    #[arg(long)]
    once: bool,
    #[command(flatten)]
    session: session::Flags,
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    // A path that is there and cannot be read is only skipped. One that is not there is a typing error.
    for path in &args.paths {
        if path.symlink_metadata().is_err_and(|error| {
            matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
        }) {
            bail!("there is no file or folder {}", path.display());
        }
    }
    session::run(&WordCount::new(args.paths, args.once), &args.session)
}
