//! What a run file costs: its size, and the time to open it and to seek in it.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use flowgauge_benches::Targets;
use flowgauge_proto::Message;
use flowgauge_status::State;
use flowgauge_status::testing::{Doing, Script};
use flowgauge_store::Store;
use flowgauge_store::testing::Recorded;

/// A chain whose every channel moves, each at a rate of its own.
fn chain(id: &str, operators: usize, workers: usize) -> Script {
    let mut script = Script::new(id);
    let stages: Vec<_> = (0..operators)
        .map(|number| script.stage_of(&format!("op{number}"), workers))
        .collect();
    for pair in stages.windows(2) {
        let channel = script.connect(pair[0], pair[1], 64);
        script.spend(
            pair[0],
            &[(Doing::Busy, 0.3), (Doing::Blocked(channel), 0.7)],
        );
    }
    for channel in 0..script.topology.channels.len() {
        let scattered = (channel as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48;
        script
            .flow(channel, scattered as f64)
            .queue(channel, scattered % 64);
    }
    script
}

fn millis<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}

fn main() -> ExitCode {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("replay");
    let _ = std::fs::remove_dir_all(&folder);
    let store = Store::new(&folder);
    let size = |id| std::fs::metadata(store.file(id).unwrap()).unwrap().len() as f64;
    let mut targets = Targets::default();

    let mut wide = Recorded::new(&store, chain("wide", 1001, 10));
    wide.script.advance(3600.0);
    wide.run_for(0.25);
    let (before, plain) = (size("wide"), wide.script.sample.encoded_len() as f64);
    wide.run_for(1.0);
    let last = size("wide");
    wide.end(State::Completed);
    wide.flush();
    let (frame, written) = (size("wide") - last, last - before);
    println!(
        "100,000 channels: {:.2} MB a sample, from {:.2} MB of protobuf",
        frame / 1e6,
        plain / 1e6
    );
    targets.at_most(
        "bytes written in a second, over the protobuf of its samples",
        written / (4.0 * plain),
        0.5,
    );

    let mut long = Recorded::new(&store, chain("long", 20, 4));
    let (mut largest, mut live) = (0.0_f64, 0.0);
    for _ in 0..120 {
        live += millis(|| long.run_for(60.0)).1;
        largest = largest.max(size("long"));
    }
    long.finish_after(0.0, State::Completed);
    let (mut replay, open) = millis(|| store.open("long").unwrap());
    let (_, report) = millis(|| replay.report().unwrap());
    let seek = |minute: u64| millis(|| replay.at(Duration::from_secs(minute * 60)).unwrap()).1;
    let seek = (0..120).rev().map(seek).fold(0.0, f64::max);
    println!(
        "2 hours of 20 operators and 304 channels: {:.1} MB at most, {open:.1} ms to open, \
         {report:.1} ms for the report, {seek:.1} ms for the slowest seek",
        largest / 1e6
    );
    targets.at_most(
        "opening and seeking, over folding and recording the run",
        (open + seek) / live,
        0.01,
    );
    let _ = std::fs::remove_dir_all(&folder);
    targets.exit_code()
}
