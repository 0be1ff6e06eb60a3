//! DataFusion has one tracer per process, so each test runs in a process of its own.

use std::any::Any;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};

use datafusion::common::runtime::{JoinSetTracer, set_join_set_tracer};
use flowgauge_datafusion::Options;
use futures_util::future::BoxFuture;

use crate::common::{BATCH, operator};
use crate::support::{Watched, builder};

type Output = Box<dyn Any + Send>;

static TASKS: AtomicUsize = AtomicUsize::new(0);

struct Counting;

impl JoinSetTracer for Counting {
    fn trace_future(&self, future: BoxFuture<'static, Output>) -> BoxFuture<'static, Output> {
        TASKS.fetch_add(1, Ordering::Relaxed);
        future
    }

    fn trace_block(
        &self,
        block: Box<dyn FnOnce() -> Output + Send>,
    ) -> Box<dyn FnOnce() -> Output + Send> {
        block
    }
}

/// Whether this is the process of the calling test alone. If not, it has been run in one.
fn is_own_process() -> bool {
    if std::env::var_os("IN_OWN_PROCESS").is_some() {
        return true;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child
        .env("IN_OWN_PROCESS", "1")
        .args(["--exact", std::thread::current().name().unwrap()])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(said.contains("1 passed"), "{said}");
    false
}

/// Runs a query that spawns tasks, and says whether its report warns that they are not counted.
async fn warns(options: Options) -> bool {
    let report = Watched::with(builder(2, BATCH), options, 2)
        .report_of("SELECT n FROM many GROUP BY n")
        .await;
    assert_eq!(operator(&report, "RepartitionExec.1")["recordsIn"], 6000);
    report
        .to_string()
        .contains("tasks that DataFusion spawns is not counted")
}

#[tokio::test(flavor = "multi_thread")]
async fn hosts_tracer_can_be_chained() {
    if is_own_process() {
        flowgauge_datafusion::set_join_set_tracer(&Counting).unwrap();
        assert!(!warns(Options::new()).await);
        assert_ne!(TASKS.load(Ordering::Relaxed), 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn hosts_own_tracer_is_kept_and_the_run_says_what_is_missing() {
    if is_own_process() {
        let _session = Watched::new(2);
        set_join_set_tracer(&Counting).unwrap();
        assert!(warns(Options::new()).await);
        assert_ne!(TASKS.load(Ordering::Relaxed), 0);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn tracer_can_be_left_unset() {
    if is_own_process() {
        assert!(warns(Options::new().spawned_tasks(false)).await);
        set_join_set_tracer(&Counting).unwrap();
    }
}
