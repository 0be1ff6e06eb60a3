//! A host with one habit. It starts a run, does a job, and says its server's address. Once the parent's
//! orders end, it ends as its habit has it. It panics at any fault that only it can see.

use std::net::SocketAddr;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use flowgauge::{Event, Run, RunBuilder};

use super::{AT_ONCE, CAUSE, Habit};
use crate::hooks::Scheduler;
use crate::host::LONG_RUN;
use crate::pipeline::Pipeline;
use crate::{child, system};

pub(super) const STORE: &str = "store";
pub(super) const FORKS: usize = 5;
/// With this many, the answer of `/metrics` takes several writes.
const OPERATORS: usize = 500;

pub(crate) fn play(habit: Habit, folder: &Path, address: SocketAddr) -> ExitCode {
    let usual = || {
        let run = Run::builder(LONG_RUN).bus(Arc::new(|_: &Event| Ok(())));
        run.listen(0).store(folder.join(STORE))
    };
    let builder = match habit {
        Habit::HasWrongVariables => Run::builder(LONG_RUN),
        Habit::DropsInARuntime => Run::builder(LONG_RUN).collector(address),
        Habit::FindsThePortTaken => usual().listen(address),
        _ => usual(),
    };
    system::reset(libc::SIGPIPE);
    system::reset(libc::SIGXFSZ);
    if habit == Habit::LimitsFileSize {
        system::limit_file_size(1024);
    }
    let run = builder.start().unwrap();
    // The job's threads may outlive it by a moment, so they too must start with SIGTERM blocked.
    let work_and_wait = || {
        do_job(&run);
        child::say(&run.server().ok().map(|server| server.address()));
        child::orders::<()>().count();
    };

    match habit {
        Habit::ResetsSigpipe => {
            let worker = |number| run.operator(format!("idle {number}")).worker();
            let _workers: Vec<_> = (0..OPERATORS).map(worker).collect();
            await_status(&run, &format!("idle {}", OPERATORS - 1));
            work_and_wait();
        }
        Habit::WaitsForSigterm => system::take_after(libc::SIGTERM, work_and_wait),
        _ => work_and_wait(),
    }
    match habit {
        Habit::LimitsFileSize => {
            await_status(&run, "may not be stored in full");
            do_job(&run);
        }
        Habit::Forks => fork_beside_a_busy_thread(&run, usual),
        Habit::Exits => std::process::exit(0),
        Habit::ReturnsAnError => {
            let work = || Err(CAUSE)?;
            return run
                .finish_with::<_, &str>(work())
                .unwrap_or(ExitCode::FAILURE);
        }
        Habit::DropsInARuntime => {
            let runtime = tokio::runtime::Builder::new_current_thread().build();
            (runtime.unwrap()).block_on(async { assert_returns_at_once(|| drop(run)) });
        }
        _ => {}
    }
    ExitCode::SUCCESS
}

fn do_job(run: &Run) {
    let bare = Pipeline::default().result_of(3);
    assert_eq!(Pipeline::observed_by(run).result_of(3), bare);
}

/// The parent gives up on a host that waits for too long.
fn await_status(run: &Run, words: &str) {
    while !run.status_json().is_some_and(|json| json.contains(words)) {
        sleep(Duration::from_millis(20));
    }
}

fn assert_returns_at_once(work: impl FnOnce()) {
    let began = Instant::now();
    work();
    assert!(began.elapsed() < AT_ONCE, "it took {:?}", began.elapsed());
}

/// The busy thread declares and ends workers and channels, so a fork is likely to find its locks taken.
fn fork_beside_a_busy_thread(inherited: &Run, builder: impl Fn() -> RunBuilder) {
    let (has_started, is_over) = (AtomicBool::new(false), AtomicBool::new(false));
    let in_child = || {
        assert_returns_at_once(|| {
            Scheduler::new(inherited).turn();
            inherited.fail("in the child");
        });
        do_job(&builder().start().unwrap());
    };
    let all_ended_well = thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Relaxed) {
                has_started.store(true, Relaxed);
                Scheduler::new(inherited).turn();
            }
        });
        while !has_started.load(Relaxed) {
            thread::yield_now();
        }
        let all_ended_well = (0..FORKS).all(|_| system::in_fork(in_child));
        is_over.store(true, Relaxed);
        all_ended_well
    });
    assert!(all_ended_well, "a forked child has failed, or hangs");
}
