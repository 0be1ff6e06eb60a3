//! The habits of hosts on Unix. Each test plays the host in a process of its own.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use flowgauge::{Event, Run};

use crate::collector::eventually;
use crate::serve::{builder, get, in_own_process, log_of};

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
