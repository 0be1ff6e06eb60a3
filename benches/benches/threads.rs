//! What asking the kernel about threads costs, as a share of one core. It needs Linux.
//!
//! The threads change between sleeping and waiting for a lock every few milliseconds, so each of them is
//! worth asking about. The cost is the sampler's processor time, less that with the same workers when they
//! have no thread of their own.

use std::process::ExitCode;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use flowgauge::{Activity, Run};
use flowgauge_benches::{Targets, sampler_seconds};

const THREADS_PER_LOCK: usize = 4;

fn main() -> ExitCode {
    let mut targets = Targets::default();
    for threads in [4, 64, 512] {
        let Some((with, without)) = sampler_share(threads, true).zip(sampler_share(threads, false))
        else {
            println!("this system does not tell a thread's processor time");
            break;
        };
        let (what, percent) = (
            format!("{threads} threads, % of a core"),
            100.0 * (with - without),
        );
        match threads {
            ..=64 => targets.at_most(&what, percent, 0.5),
            // This also has each thread's processor clock, which every sample reads.
            _ => targets.at_most(&what, percent, 1.0),
        }
    }
    targets.exit_code()
}

fn sampler_share(threads: usize, are_entered: bool) -> Option<f64> {
    let run = Run::builder("threads")
        .serve(false)
        .record(false)
        .start()
        .expect("the settings are valid");
    let (operator, stop) = (run.operator("stage"), AtomicBool::new(false));
    let locks: Vec<_> = (0..threads / THREADS_PER_LOCK)
        .map(|_| Mutex::new(()))
        .collect();
    std::thread::scope(|scope| {
        for lock in locks.iter().cycle().take(threads) {
            let (mut worker, stop) = (operator.worker(), &stop);
            scope.spawn(move || {
                worker.set(Activity::DATA);
                let _worker = if are_entered {
                    Ok(worker.enter())
                } else {
                    Err(worker)
                };
                while !stop.load(Ordering::Relaxed) {
                    sleep(Duration::from_millis(2));
                    let _held = lock.lock();
                    sleep(Duration::from_millis(10));
                }
            });
        }
        // By then the budget that was saved up has been spent.
        sleep(Duration::from_secs(2));
        let (began, before) = (Instant::now(), sampler_seconds());
        sleep(Duration::from_secs(5));
        let used = sampler_seconds()
            .zip(before)
            .map(|(after, before)| after - before);
        stop.store(true, Ordering::Relaxed);
        Some(used? / began.elapsed().as_secs_f64())
    })
}
