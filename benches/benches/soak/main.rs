//! Whether flowgauge can hurt its host: an instrumented engine among 500 websocket clients, a bus that
//! panics, a failing disk and a failing collector, then hosts with awkward habits, and then 200 kills of a
//! process that records.
//!
//! `--for DURATION` is how long the engine runs, from 40s. The default is 10m.
//!
//! This process holds the clients, brings the faults about and judges. The host, the collector and the
//! processes that are killed are its children, which run the same program.
//!
//! # Method
//!
//! The engine has one long run and about six short runs a second. Each job has new threads and
//! channels, and its result is compared with that of bare channels. Every run has a bus that
//! panics. Of the 500 clients, 350 read, 100 never do, and 50 reconnect in a loop.
//!
//! Each minute has a disk that takes 200 ms a write, a full disk, a frozen collector and a dead
//! collector. The disk's faults are injected at `write`. Memory, descriptors and threads are then
//! read while the engine rests.
//!
//! At the end the host exits with a hung disk. Then each of the [`habits`] is played by ten hosts.
//! Last, 200 recording processes get `kill -9` at seeded moments, with their writes split in two, and
//! every file is opened after each kill.

#[cfg(not(target_os = "linux"))]
compile_error!("the soak measures through Linux's /proc");

mod child;
mod clients;
mod collector;
mod disk;
mod files;
mod habits;
mod hooks;
mod host;
mod kills;
mod pipeline;
mod system;
mod trial;
mod verdict;
mod waits;

use std::process::ExitCode;
use std::time::Duration;

use flowgauge_benches::{CountingAllocator, Targets};

use self::child::Role;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The time between the host's samples, which is the default.
const INTERVAL: Duration = Duration::from_millis(250);

fn length() -> Result<Duration, String> {
    let mut arguments = std::env::args().skip_while(|argument| argument != "--for");
    if arguments.next().is_none() {
        return Ok(Duration::from_secs(600));
    }
    let text = arguments.next().unwrap_or_default();
    humantime::parse_duration(&text)
        .ok()
        .filter(|&length| length >= trial::SHORTEST)
        .ok_or_else(|| {
            format!(
                "--for: {text:?} is not a duration of {:?} or more",
                trial::SHORTEST
            )
        })
}

fn judge() -> Result<ExitCode, String> {
    let length = length()?;
    system::allow_open_files(4096)?;
    let folder = tempfile::tempdir().map_err(|cause| format!("no temporary folder: {cause}"))?;
    let mut targets = Targets::default();
    verdict::judge(&mut trial::hold(length, folder.path()), &mut targets);
    habits::hold(&folder.path().join("habits"), &mut targets);
    kills::hold(&folder.path().join("killed"), &mut targets);
    Ok(targets.exit_code())
}

fn main() -> ExitCode {
    match Role::own() {
        Some(Role::Host(stores, collector)) => host::serve(&stores, collector),
        Some(Role::Collector(address)) => collector::serve(address),
        Some(Role::Victim(store)) => kills::record(&store),
        Some(Role::Habit(habit, folder, address)) => return habits::play(habit, &folder, address),
        None => {
            return judge().unwrap_or_else(|problem| {
                eprintln!("{problem}");
                ExitCode::from(2)
            });
        }
    }
    ExitCode::SUCCESS
}
