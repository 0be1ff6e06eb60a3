//! `feed` writes records to a child process that needs 25 ms for each, and `collect` reads its answers. No link spans the child.
//! Right: it does not keep up, and the flow stops at `feed`, whose pipe is full. Knobs: the child's `cost`, `workers` of `store`.
use crate::kit::*;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

pub(crate) fn start(run: &Run) {
    let [read, feed, collect, store] =
        ["read", "feed", "collect", "store"].map(|id| run.operator(id));
    let (records, for_feed) = run.link(&read, &feed).crossbeam::<String>(8);
    let (answers, for_store) = run.link(&collect, &store).crossbeam::<String>(8);
    // The child ends by itself when its pipes close.
    let script = format!(
        "while read -r line; do sleep {}; echo done; done",
        knob("cost", 25) as f64 / 1000.0
    );
    let mut command = Command::new("sh");
    command
        .args(["-c", &script])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    thread(&read, move || {
        while records.send("x".repeat(2047) + "\n").is_ok() {
            work(1);
        }
    });
    thread(&feed, move || {
        for record in for_feed {
            let _ = input.write_all(record.as_bytes());
        }
    });
    thread(&collect, move || {
        for answer in BufReader::new(output).lines().map_while(Result::ok) {
            let _ = answers.send(answer);
        }
        let _ = child.wait();
    });
    for _ in 0..knob("workers", 1) {
        let for_store = for_store.clone();
        thread(&store, move || {
            for _answer in for_store {
                work(3);
                delivered(1);
            }
        });
    }
}
