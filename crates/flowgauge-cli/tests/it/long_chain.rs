//! A chain of 50,000 operators overflows no stack, on any thread.
//!
//! Each test runs again in a process whose threads all have five bytes of stack to an operator, so
//! that any recursion over the graph ends it, in a drop too. Encodings only list the rows, and are
//! left to the benchmark `growth`, which takes every stage through as small a stack.

use std::process::Command;
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Credit, ReceiveProbe, Run, RunBuilder, SendProbe, Size, Worker};
use flowgauge_report::compare::compare;
use flowgauge_report::layout::Layouter;
use flowgauge_report::report::Format;
use flowgauge_status::{Change, VerdictKind, forecast};
use flowgauge_store::Store;

const OPERATORS: usize = 50_000;
const STACK_BYTES: &str = "262144";

fn on_small_stacks(test: fn()) {
    if std::env::var("RUST_MIN_STACK").is_ok_and(|bytes| bytes == STACK_BYTES) {
        return std::thread::spawn(test).join().unwrap();
    }
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", std::thread::current().name().unwrap()])
        .env("RUST_MIN_STACK", STACK_BYTES)
        .env_remove("FLOWGAUGE_COLLECTOR")
        .output()
        .unwrap();
    let passed = String::from_utf8_lossy(&output.stdout).contains("1 passed");
    assert!(output.status.success() && passed, "{output:?}");
}

fn builder() -> RunBuilder {
    Run::builder("long")
        .listen(0)
        .record(false)
        .end_timeout(Duration::from_secs(60))
}

/// Each operator waits for room at the next. With as many links as operators, the last waits for the
/// first, and otherwise it works.
fn declare(run: &Run, links: usize) -> (Vec<Worker>, Vec<(SendProbe, ReceiveProbe)>) {
    let operators: Vec<_> = (0..OPERATORS)
        .map(|id| run.operator(id.to_string()))
        .collect();
    let mut workers: Vec<_> = operators.iter().map(|operator| operator.worker()).collect();
    workers[OPERATORS - 1].set(Activity::DATA);
    let channels = (0..links).map(|at| {
        let link = run.link(&operators[at], &operators[(at + 1) % OPERATORS]);
        let (mut sender, receiver) = link.probes(Credit::messages(1));
        sender.sent(Size::RECORD);
        workers[at].set(Activity::blocked_on(sender.id()));
        (sender, receiver)
    });
    let channels = channels.collect();
    (workers, channels)
}

/// Lets the graph stand still, and takes it through the stages that follow its links.
fn assert_stuck(links: usize, kind: VerdictKind, named: usize) {
    let run = ManualRun::start(builder()).unwrap();
    let _probes = declare(&run, links);
    run.tick();
    run.advance(Duration::from_secs(4));
    run.tick();
    run.kill();
    let snapshot = run.snapshot().unwrap();
    let verdict = &snapshot.status().verdict;
    assert_eq!((verdict.kind, verdict.operators.len()), (kind, named));
    let layout = Layouter::default().layout(&snapshot.graph().as_ref().into(), |_| true);
    assert_eq!(layout.routes.len(), links);
}

#[test]
fn a_ring_in_deadlock_is_named_and_drawn() {
    on_small_stacks(|| assert_stuck(OPERATORS, VerdictKind::Deadlock, OPERATORS));
}

#[test]
fn a_stalled_chain_is_named_and_drawn() {
    on_small_stacks(|| assert_stuck(OPERATORS - 1, VerdictKind::Stalled, 1));
}

/// The sampler and the recorder are on their own threads here.
#[test]
fn a_chain_is_sampled_stored_reported_compared_and_forecast() {
    on_small_stacks(|| {
        let folder = tempfile::tempdir().unwrap();
        let builder = builder().record(true).store(folder.path());
        let run = builder.interval(Duration::from_secs(60)).start().unwrap();
        let probes = declare(&run, OPERATORS - 1);
        run.complete();
        let (id, snapshot) = (run.id().to_owned(), run.snapshot().unwrap());
        drop((probes, run));

        let stored = Store::new(folder.path())
            .open(&id)
            .unwrap()
            .report()
            .unwrap();
        assert_eq!(stored.links.len(), OPERATORS - 1);
        assert!(Format::Folded.render(&stored).contains("long;49999 "));
        assert_eq!(
            compare(&stored, snapshot.status()).links.len(),
            OPERATORS - 1
        );
        assert!(forecast(&stored, &Change::default().faster("49999", 2.0)).is_ok());
    });
}
