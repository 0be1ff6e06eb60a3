//! One run of one program, in a process of its own.

use std::{process::Command, sync::atomic::Ordering::Relaxed, time::Instant};

use flowgauge_status::Status;
use serde::{Deserialize, Serialize};

use crate::{kit, programs};

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Trial {
    /// The status every 250 ms.
    pub(crate) live: Vec<Status>,
    pub(crate) report: Status,
    /// Counted by the program itself, without flowgauge.
    pub(crate) delivered_per_second: f64,
}

/// `knobs` are words such as `workers=4`. Of two with one name, the first counts.
pub(crate) fn run(name: &str, knobs: &str) -> Trial {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--run", name]).args(knobs.split_whitespace());
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{name} failed: {}", String::from_utf8_lossy(&output.stderr)))
}

/// Runs a program in this process, prints its [`Trial`], and exits, since its threads never end.
pub(crate) fn run_here(name: &str) -> ! {
    let found = programs::ALL.iter().find(|program| program.0 == name);
    let (_, start) = found.expect("no such program");
    let mut runtime = tokio::runtime::Builder::new_multi_thread();
    let runtime = runtime.worker_threads(2).enable_time().build().unwrap();
    let _inside = runtime.enter();
    let run = flowgauge::Run::builder(name)
        .serve(false)
        .record(false)
        .start()
        .unwrap();
    let status = || Some(serde_json::from_str(&run.status_json()?).unwrap());
    let began = Instant::now();
    start(&run);

    let mut live = Vec::new();
    for tick in 1..=kit::knob("seconds", 4) * 100 {
        kit::sleep_until(began + kit::ms(10 * tick));
        if kit::DELIVERED.load(Relaxed) >= kit::TOTAL.load(Relaxed) {
            break;
        }
        if tick % 25 == 0 {
            live.extend(status());
        }
    }
    let delivered_per_second = kit::DELIVERED.load(Relaxed) as f64 / began.elapsed().as_secs_f64();
    run.finish();
    let report = status().expect("a run that has ended has a report");
    let trial = Trial {
        live,
        report,
        delivered_per_second,
    };
    println!("{}", serde_json::to_string(&trial).unwrap());
    std::process::exit(0)
}
