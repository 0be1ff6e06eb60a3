//! Runs small programs of the shapes that people write, and compares flowgauge's words with the truth.
//!
//! ```text
//! cargo run -p flowgauge-programs [NAME…]                   judges all programs, or those named
//! cargo run -p flowgauge-programs -- --run NAME [KNOB=N…]   runs one, and prints its statuses as JSON
//! ```
//!
//! It measures real time, so it is a benchmark and needs a quiet machine.

mod kit;
mod programs;
mod trial;
mod truth;

use std::{collections::BTreeMap, process::ExitCode, sync::Mutex};

use self::truth::Truth;

/// The programs mostly sleep, so several fit on two cores.
const AT_ONCE: usize = 4;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, name, ..] = &arguments[..]
        && flag == "--run"
    {
        trial::run_here(name);
    }
    let mut truths: BTreeMap<String, Truth> =
        toml::from_str(include_str!("../expected.toml")).expect("expected.toml is valid");
    if let Some(unknown) = arguments.iter().find(|name| !truths.contains_key(*name)) {
        eprintln!("there is no program {unknown}");
        return ExitCode::from(2);
    }
    truths.retain(|name, _| arguments.is_empty() || arguments.contains(name));

    let left = Mutex::new(truths.iter());
    let judge = || {
        let next = std::iter::from_fn(|| left.lock().unwrap().next());
        let right = next.filter(|(name, truth)| {
            let faults = truth.faults(name);
            let lines = faults.iter().map(|fault| format!("\n    {fault}"));
            let mark = if faults.is_empty() { "ok  " } else { "FAIL" };
            println!("{mark} {name}{}", lines.collect::<String>());
            faults.is_empty()
        });
        right.count()
    };
    let right: usize = std::thread::scope(|scope| {
        let judges = [(); AT_ONCE].map(|()| scope.spawn(judge));
        judges.map(|judge| judge.join().unwrap()).iter().sum()
    });
    println!("{right} of {} programs are judged right", truths.len());
    ExitCode::from(u8::from(right < truths.len()))
}
