//! The library's log, on stderr.

use std::io;

use crate::output;

/// Prints the library's warnings, such as that of a full disk.
pub(crate) fn show() {
    struct Note;

    impl io::Write for Note {
        fn write(&mut self, event: &[u8]) -> io::Result<usize> {
            output::warn(String::from_utf8_lossy(event).trim());
            Ok(event.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let format = tracing_subscriber::fmt()
        .without_time()
        .with_level(false)
        .with_target(false);
    // It fails only if there is a subscriber already, which then does the job.
    let _ = format
        .with_max_level(tracing_subscriber::filter::LevelFilter::WARN)
        .with_writer(|| Note)
        .try_init();
}
