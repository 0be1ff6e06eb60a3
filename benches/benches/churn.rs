//! What a run costs after very many workers, channels or operators have come and gone. It needs Linux.
//!
//! Each run is served and stored, and is sampled by the real sampler. The peer is the same run before anything
//! has come, and the time is that of the whole process.

use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use flowgauge::{Activity, Credit, Run, Size};
use flowgauge_benches::{CountingAllocator, Targets, heap_bytes, sampler_seconds};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const CONNECTIONS: usize = 50_000;
const REQUESTS: usize = 15_000;
const ALIVE: usize = 100_000;

/// The share of a core, in percent, that the process uses over the next `seconds`.
fn percent_of_a_core(seconds: u64) -> f64 {
    let (began, cpu) = (Instant::now(), ProcessTime::now());
    sleep(Duration::from_secs(seconds));
    100.0 * cpu.elapsed().div_duration_f64(began.elapsed())
}

fn with_run(measure: impl FnOnce(&Run)) {
    let store = tempfile::tempdir().expect("there is a temporary folder");
    let builder = Run::builder("churn")
        .listen("127.0.0.1:0")
        .store(store.path());
    let run = builder.end_timeout(Duration::from_secs(60)).start();
    let run = run.expect("the settings are valid");
    let _stays = run.operator("accept").worker();
    sleep(Duration::from_secs(1));
    measure(&run);
}

/// All connections are open at once for a second, each with a worker and a channel.
fn connections(run: &Run, targets: &mut Targets) {
    let (accept, handle) = (run.operator("accept"), run.operator("handle"));
    let wave = || {
        let open = (0..CONNECTIONS).map(|_| {
            let (sender, receiver) = run.link(&accept, &handle).std_mpsc(4);
            let mut worker = handle.worker();
            worker.set(Activity::DATA);
            sender.send(()).expect("there is room");
            receiver.recv().expect("it was sent");
            worker.set(Activity::STARVED);
            (sender, receiver, worker)
        });
        let open: Vec<_> = open.collect();
        sleep(Duration::from_secs(1));
        drop(open);
        sleep(Duration::from_secs(8));
        (percent_of_a_core(5), heap_bytes() as f64 / 1e6)
    };
    let before = percent_of_a_core(3);
    let [(first, heap), (second, second_heap)] = [(); 2].map(|()| wave());
    println!(
        "idle before any connection: {before:.2}% of a core. After them the heap is {heap:.0} MB"
    );
    targets.at_most("% of a core, 8 s after 50,000 connections", first, 3.0);
    targets.at_most("the same after 50,000 more", second, 3.0);
    targets.at_most(
        "the heap then, over that after the first",
        second_heap / heap,
        1.05,
    );
}

/// Requests come one after another, each with an operator of its own.
fn requests(run: &Run, targets: &mut Targets) {
    let serve = |numbers: std::ops::Range<usize>| {
        for number in numbers {
            let request = run.operator(format!("request-{number}"));
            let entered = request.enter();
            flowgauge::current::input(0, Size::records(1));
            drop(entered);
            request.complete();
            if number % 8 == 0 {
                sleep(Duration::from_millis(1));
            }
        }
        sleep(Duration::from_secs(8));
        (percent_of_a_core(5), heap_bytes() as f64)
    };
    let (few, heap) = serve(0..REQUESTS / 10);
    let (many, later_heap) = serve(REQUESTS / 10..REQUESTS / 10 + REQUESTS);
    println!(
        "idle after 1,500 ended operators: {few:.2}% of a core. After 15,000 more: {many:.2}%"
    );
    targets.at_most("the second over the first", many / few, 1.5);
    let bytes = (later_heap - heap) / REQUESTS as f64;
    targets.guarded("bytes for an ended operator", bytes, 1000.0, 2200.0);
}

/// Too much is alive to be sampled at the usual interval.
fn limit(run: &Run, targets: &mut Targets) {
    let handle = run.operator("handle");
    let _alive: Vec<_> = (0..ALIVE).map(|_| handle.worker()).collect();
    let link = run.link(&run.operator("accept"), &handle);
    let _open: Vec<_> = (0..ALIVE)
        .map(|_| link.probes(Credit::messages(4)))
        .collect();
    let is_put_off = || {
        run.status_json()
            .is_some_and(|status| status.contains("put off"))
    };
    let began = Instant::now();
    while !is_put_off() && began.elapsed() < Duration::from_secs(60) {
        sleep(Duration::from_secs(1));
    }
    let (began, before) = after_a_sample();
    let process = percent_of_a_core(20);
    let (ended, after) = after_a_sample();
    let sampler = 100.0 * (after - before) / (ended - began).as_secs_f64();
    println!("with 100,000 live workers and channels, the process uses {process:.1}% of a core");
    targets.guarded("% of a core for the sampler", sampler, 5.0, 5.1);
}

/// Waits until the sampler has taken its next sample, and returns the time and the sampler's processor seconds.
/// Between two such moments lie whole samples with their rests.
fn after_a_sample() -> (Instant, f64) {
    let used = || sampler_seconds().unwrap_or(f64::NAN);
    let works = || {
        let before = used();
        sleep(Duration::from_millis(20));
        used() - before > 0.005
    };
    let began = Instant::now();
    while !works() && began.elapsed() < Duration::from_secs(10) {}
    while works() {}
    (Instant::now(), used())
}

fn main() -> ExitCode {
    let mut targets = Targets::default();
    let only = std::env::args()
        .find(|argument| ["connections", "requests", "limit"].contains(&&**argument));
    let parts = [
        ("connections", connections as fn(&Run, &mut Targets)),
        ("requests", requests),
        ("limit", limit),
    ];
    for (name, part) in parts {
        if only.as_ref().is_none_or(|only| only == name) {
            with_run(|run| part(run, &mut targets));
        }
    }
    targets.exit_code()
}
