//! The habits of hosts on Unix. Each test plays the host in a process of its own.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::fs;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier};
use std::time::Duration;

use flowgauge::{Credit, Event, Run, Size};
use flowgauge_store::Store;
use serde_json::{Value, json};

use crate::collector::eventually;
use crate::serve::{builder, get, in_own_process, log_of, output_of_own_process};

/// Gives `signal` its default action, which for the signals here ends the process.
fn reset(signal: libc::c_int) {
    // SAFETY: no handler is installed.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

/// A field of the `status` file of the thread with this folder in `/proc`.
fn field(thread: &std::path::Path, name: &str) -> Option<String> {
    let status = fs::read_to_string(thread.join("status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(name))?;
    Some(value.trim().to_owned())
}

#[test]
fn no_thread_of_ours_takes_an_asynchronous_signal() {
    in_own_process(&[], || {
        let own_mask = || field("/proc/thread-self".as_ref(), "SigBlk:").unwrap();
        let (mask_before, folder) = (own_mask(), tempfile::tempdir().unwrap());
        let mut runs = Vec::new();
        log_of(|| {
            let stored = builder().record(true).store(folder.path());
            let bus = Arc::new(|_: &Event| Ok(()));
            let run = stored.listen(0).allow_ingest(true).bus(bus.clone());
            runs.push(run.start().unwrap());
            let address = runs[0].server().unwrap().address();
            runs.push(builder().serve(false).collector(address).start().unwrap());
            drop(builder().bus(bus).end_timeout(Duration::ZERO).start());
            get(address, "/api/runs", "");
        });
        assert_eq!(own_mask(), mask_before);

        let mut seen = BTreeSet::new();
        eventually(|| {
            for thread in fs::read_dir("/proc/self/task").unwrap() {
                let thread = thread.unwrap().path();
                let name = field(&thread, "Name:").filter(|name| name.starts_with("flowgauge"));
                let (Some(name), Some(mask)) = (name, field(&thread, "SigBlk:")) else {
                    continue;
                };
                let mask = u64::from_str_radix(&mask, 16).unwrap();
                let blocks = |signal: libc::c_int| mask >> (signal - 1) & 1 == 1;
                let signals = [libc::SIGTERM, libc::SIGINT, libc::SIGPIPE, libc::SIGXFSZ];
                assert!(signals.into_iter().all(blocks), "{name}");
                seen.insert(name);
            }
            let names = [
                "", "-bus", "-end", "-log", "-merge", "-recor", "-send", "-serve",
            ];
            let is_seen = |name| seen.contains(&format!("flowgauge{name}"));
            names.into_iter().all(is_seen).then_some(())
        });
    });
}

#[test]
fn a_write_to_a_closed_pipe_fails_and_raises_no_signal() {
    in_own_process(&[], || {
        reset(libc::SIGPIPE);
        let (_, mut pipe) = std::io::pipe().unwrap();
        let written = flowgauge::without_signals(|| pipe.write(b"lost"));
        assert_eq!(written.unwrap_err().kind(), std::io::ErrorKind::BrokenPipe);
    });
}

#[test]
fn past_the_limit_on_file_size_the_recorder_warns_and_the_host_goes_on() {
    in_own_process(&[], || {
        let folder = tempfile::tempdir().unwrap();
        reset(libc::SIGXFSZ);
        let (rlim_cur, rlim_max) = (16, 16);
        // SAFETY: the limit is valid for the read.
        unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur, rlim_max }) };
        let run = Run::builder("etl").serve(false).store(folder.path());
        let run = run.interval(Duration::from_millis(10)).start().unwrap();
        eventually(|| run.status_json()?.find("may not be stored in full"));
    });
}

/// Starts a stored run whose one worker has put out `records`, and stays live.
fn run_with(records: u64, builder: flowgauge::RunBuilder) -> Run {
    let run = builder
        .record(true)
        .interval(Duration::from_secs(60))
        .start()
        .unwrap();
    let mut worker = run.operator("read").worker();
    (0..records).for_each(|_| worker.output(0, Size::RECORD));
    std::mem::forget(worker);
    run
}

/// The last status of each run in the store in `folder`.
fn stored(folder: &std::path::Path) -> Vec<Value> {
    let last_status = |file: std::io::Result<fs::DirEntry>| {
        let path = file.unwrap().path();
        let id = path.file_stem().unwrap().to_str().unwrap();
        json!(
            Store::new(folder)
                .open(id)
                .unwrap()
                .at(Duration::MAX)
                .unwrap()
                .status()
        )
    };
    fs::read_dir(folder.join("runs"))
        .unwrap()
        .map(last_status)
        .collect()
}

/// The stored status of a run during which the process exits with `status`.
#[cfg(target_env = "gnu")]
fn after_exit(status: i32) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_owned();
    let output = output_of_own_process(&[("FLOWGAUGE_STORE", path.to_str().unwrap())], || {
        // `exit` drops nothing, so the child removes the folder that it has made and does not use.
        fs::remove_dir(&path).unwrap();
        let _run = run_with(600, builder().serve(false));
        std::process::exit(status);
    });
    assert_eq!(output.unwrap().status.code(), Some(status));
    stored(&path).remove(0)
}

#[cfg(target_env = "gnu")]
#[test]
fn exit_stores_exact_totals() {
    let status = after_exit(0);
    assert_eq!(status["operators"][0]["recordsOut"], 600);
    assert_eq!(status["run"]["state"], "completed");
}

#[cfg(target_env = "gnu")]
#[test]
fn exit_with_an_error_status_fails_the_run() {
    let status = after_exit(3);
    assert_eq!(status["run"]["state"], "failed");
    assert_eq!(status["run"]["error"], "the process exited with status 3");
}

#[test]
fn a_drop_inside_a_runtime_waits_for_no_consumer() {
    in_own_process(&[], || {
        // The bus is frozen until the drop has returned. A drop that waited would outlast its timeout.
        let (thaw, frozen) = crossbeam_channel::bounded::<()>(0);
        let (tell, thawed_in_time) = crossbeam_channel::unbounded();
        let bus = move |_: &Event| {
            let outcome = frozen.recv_timeout(Duration::from_secs(30));
            Ok(tell.send(outcome.is_err_and(|error| error.is_disconnected()))?)
        };
        let run = builder().serve(false).bus(Arc::new(bus)).start().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        runtime.unwrap().block_on(async { drop(run) });
        drop(thaw);
        assert_eq!(thawed_in_time.recv(), Ok(true));
    });
}

/// Does `work` in a forked child, which then exits. Returns the child's process id.
fn fork(work: impl FnOnce()) -> libc::pid_t {
    // SAFETY: the test has the process to itself, and the child never returns to the test harness.
    let child = unsafe { libc::fork() };
    if child == 0 {
        // SAFETY: it only sets a timer, whose signal ends a child that hangs.
        unsafe { libc::alarm(50) };
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        std::process::exit(outcome.is_err().into());
    }
    child
}

fn assert_succeeds(child: libc::pid_t) {
    let mut status = -1;
    // SAFETY: `status` is valid for the write.
    unsafe { libc::waitpid(child, &mut status, 0) };
    assert_eq!(status, 0);
}

#[test]
fn a_forked_child_has_its_own_runs_and_leaves_its_parents_alone() {
    in_own_process(&[], || {
        let folder = tempfile::tempdir().unwrap();
        let builder = || builder().store(folder.path()).listen(0);
        let parents = run_with(5, builder());
        assert_succeeds(fork(|| {
            // Its timeout is longer than the child may live.
            parents.fail("in the child");
            assert!(parents.status_json().is_none() && parents.server().is_err());
            let own = run_with(600, builder());
            own.finish();
            let status = get(own.server().unwrap().address(), "/api/status", "");
            assert!(status.contains(own.id()), "{status}");
        }));
        parents.finish();
        let summary = |status: &Value| {
            format!(
                "{} {}",
                status["operators"][0]["recordsOut"], status["run"]["state"]
            )
        };
        let runs = BTreeSet::from_iter(stored(folder.path()).iter().map(summary));
        assert_eq!(
            Vec::from_iter(runs),
            [r#"5 "completed""#, r#"600 "completed""#]
        );
    });
}

#[test]
fn a_forked_child_waits_for_no_lock_of_its_parents_run() {
    in_own_process(&[], || {
        let run = builder().serve(false).start().unwrap();
        let declare = || {
            let (read, write) = (run.operator("read"), run.operator("write"));
            let probes = run.link(&read, &write).probes(Credit::messages(1));
            (read.worker(), run.thread_lane(), probes)
        };
        let (started, is_over) = (Barrier::new(2), AtomicBool::new(false));
        std::thread::scope(|scope| {
            scope.spawn(|| {
                started.wait();
                while !is_over.load(Ordering::Relaxed) {
                    drop(declare());
                }
            });
            started.wait();
            let fork_once = |_| {
                let inherited = declare();
                fork(|| drop((inherited, declare())))
            };
            let children: Vec<_> = (0..20).map(fork_once).collect();
            is_over.store(true, Ordering::Relaxed);
            children.into_iter().for_each(assert_succeeds);
        });
    });
}

#[test]
fn a_forked_child_does_not_keep_its_parents_port() {
    in_own_process(&[], || {
        let run = builder().listen(0).start().unwrap();
        let server = run.server().unwrap();
        let address = server.address();
        let (mut to_child, mut to_parent) = UnixStream::pair().unwrap();
        let child = fork(move || {
            to_parent.write_all(b".").unwrap();
            to_parent.read_exact(&mut [0]).unwrap();
        });
        to_child.read_exact(&mut [0]).unwrap();
        server.stop();
        let listener = std::net::TcpListener::bind(address);
        to_child.write_all(b".").unwrap();
        assert_succeeds(child);
        listener.unwrap();
    });
}
