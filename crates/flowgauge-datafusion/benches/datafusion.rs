//! What flowgauge costs a DataFusion query, and how well it times one.
//!
//! ```sh
//! cargo bench -p flowgauge-datafusion -- [tpch] [planted] [memory] [--check]
//! ```
//!
//! Every run is served on loopback and stored in a temporary folder, as a user's would be.
//! `STORE_RUNS=0` stores none.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::Path;
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use common::{BATCH, PLANTED, add_function, add_numbers, operator, report, tpch};
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{SessionConfig, SessionContext};
use flowgauge::Run;
use flowgauge_benches::{Targets, median};
use flowgauge_datafusion::{Options, WithFlowgauge};

const PARTITIONS: usize = 2;

type Latest = Arc<Mutex<Option<Run>>>;

fn setting(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} is no number"))
    })
}

fn builder(config: SessionConfig) -> SessionStateBuilder {
    SessionStateBuilder::new()
        .with_config(config.with_target_partitions(PARTITIONS))
        .with_default_features()
}

fn observed(config: SessionConfig, store: &Path) -> (SessionContext, Latest) {
    let (latest, store) = (Latest::default(), store.to_owned());
    let (kept, stores) = (Arc::clone(&latest), setting("STORE_RUNS", 1.0) != 0.0);
    let options = Options::new().start_run(move |query| {
        let run = query
            .builder(query.name())
            .listen("127.0.0.1:0")
            .store(&store)
            .record(stores)
            .start()?;
        *kept.lock().unwrap() = Some(run.clone());
        Ok(Some(run))
    });
    (
        SessionContext::new_with_state(builder(config).with_flowgauge_options(options).build()),
        latest,
    )
}

/// The seconds from the query's text to its last row.
async fn time(session: &SessionContext, sql: &str) -> f64 {
    let began = Instant::now();
    session.sql(sql).await.unwrap().collect().await.unwrap();
    began.elapsed().as_secs_f64()
}

/// The last sample of a run is taken and stored while the next query runs. So a variant's turn begins
/// with an execution that is not timed, and each of the others bears the cost of the end of one.
async fn turn(session: &SessionContext, sql: &str) -> f64 {
    time(session, sql).await;
    (time(session, sql).await + time(session, sql).await) / 2.0
}

/// The standard error of the median of `values`, from their spread about it.
fn error_of_median(values: &[f64]) -> f64 {
    let middle = median(values.iter().copied());
    let spread = 1.4826 * median(values.iter().map(|value| (value - middle).abs()));
    1.2533 * spread / (values.len() as f64).sqrt()
}

async fn overhead(store: &Path, targets: &mut Targets) {
    let (scale, seconds_each) = (setting("TPCH_SCALE", 1.0), setting("TPCH_SECONDS", 20.0));
    let bare = SessionContext::new_with_state(builder(SessionConfig::new()).build());
    let (watched, _) = observed(SessionConfig::new(), store);
    for (name, table) in tpch::tables(scale, PARTITIONS) {
        bare.register_table(name, Arc::clone(&table) as _).unwrap();
        watched.register_table(name, table).unwrap();
    }
    println!("TPC-H at scale {scale}, in memory\nquery  rounds   bare ms   ratio");
    let (mut sum, mut variance) = (0.0, 0.0);
    for number in 1..=22 {
        let (sql, mut times, mut logarithms) = (tpch::query(number), Vec::new(), Vec::new());
        let began = Instant::now();
        // An even number, so that each variant goes first as often as the other.
        while times.len() % 2 == 1 || began.elapsed().as_secs_f64() < seconds_each {
            let (mut seconds, first) = ([0.0; 2], times.len() % 2);
            for variant in [first, 1 - first] {
                seconds[variant] = turn([&bare, &watched][variant], &sql).await;
            }
            times.push(seconds[0]);
            logarithms.push((seconds[1] / seconds[0]).ln());
        }
        variance += error_of_median(&logarithms).powi(2);
        let (rounds, logarithm) = (times.len(), median(logarithms));
        let (millis, ratio) = (median(times) * 1e3, logarithm.exp());
        println!("Q{number:<4} {rounds:>7} {millis:>9.1} {ratio:>7.3}");
        sum += logarithm;
    }
    println!(
        "The mean's standard error is {:.3}.",
        variance.sqrt() / 22.0
    );
    targets.guarded(
        "TPC-H over the uninstrumented time, geometric mean",
        (sum / 22.0).exp(),
        1.02,
        1.05,
    );
}

async fn planted(store: &Path, targets: &mut Targets) {
    let (session, latest) = observed(SessionConfig::new().with_batch_size(BATCH), store);
    add_numbers(&session, "few", 100, PARTITIONS);
    add_numbers(&session, "many", 200, PARTITIONS);
    let slept = Arc::new(Mutex::new(Duration::ZERO));
    let total = Arc::clone(&slept);
    add_function(&session, "slow", move || {
        let began = Instant::now();
        std::thread::sleep(Duration::from_millis(20));
        *total.lock().unwrap() += began.elapsed();
    });
    for (place, sql, cause) in PLANTED {
        time(&session, sql).await;
        let report = report(latest.lock().unwrap().as_ref().unwrap());
        let slept = std::mem::take(&mut *slept.lock().unwrap()).as_secs_f64();
        let measured = operator(&report, cause)["busySeconds"].as_f64().unwrap();
        println!(
            "{place}: slept {slept:.3} s, measured {measured:.3} s. {}",
            report["verdict"]["text"]
        );
        targets.at_most(
            &format!("error of the measured time, {place}"),
            (measured / slept - 1.0).abs(),
            0.1,
        );
        let is_named = report["verdict"]["operators"] == serde_json::json!([cause]);
        targets.at_least(
            &format!("named as the cause, {place}"),
            f64::from(is_named),
            1.0,
        );
    }
}

/// The process's resident megabytes, where the platform tells.
fn resident() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kilobytes = status
        .lines()
        .find_map(|line| line.strip_prefix("VmRSS:")?.trim().strip_suffix(" kB"))?;
    Some(kilobytes.parse::<f64>().ok()? / 1e3)
}

async fn memory(store: &Path, targets: &mut Targets) {
    const QUERIES: usize = 100_000;
    const SQL: &str = "SELECT sum(n) FROM few WHERE n > 10";
    let bare = SessionContext::new_with_state(builder(SessionConfig::new()).build());
    let (session, _) = observed(SessionConfig::new(), store);
    let mut seconds = [Vec::new(), Vec::new()];
    let both = [&bare, &session];
    for session in both {
        add_numbers(session, "few", 2, PARTITIONS);
    }
    // They take turns, so that a change in the host's speed falls on both.
    for query in 0..4000 {
        let variant = query / 100 % 2;
        seconds[variant].push(time(both[variant], SQL).await);
    }
    let [bare, watched] = seconds.map(|seconds| median(seconds) * 1e6);
    println!("A small query takes {bare:.0} µs bare and {watched:.0} µs observed.");

    let mut sizes = Vec::new();
    for done in 1..=QUERIES {
        time(&session, SQL).await;
        if done % (QUERIES / 10) == 0 {
            sizes.extend(
                resident().inspect(|size| println!("{done:>7} queries: {size:.1} MB resident")),
            );
        }
    }
    match sizes[..] {
        [first, .., last] => targets.at_most(
            "memory after 100,000 queries over that after 10,000",
            last / first,
            1.1,
        ),
        _ => println!("This platform does not tell a process's resident size."),
    }
}

#[tokio::main(worker_threads = 2)]
async fn main() -> ExitCode {
    let asked: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let wants = |part: &str| asked.is_empty() || asked.iter().any(|asked| asked == part);
    let (store, mut targets) = (tempfile::tempdir().unwrap(), Targets::default());
    // Before TPC-H, whose tables would hide a leak.
    if wants("memory") {
        memory(store.path(), &mut targets).await;
    }
    if wants("planted") {
        planted(store.path(), &mut targets).await;
    }
    if wants("tpch") {
        overhead(store.path(), &mut targets).await;
    }
    targets.exit_code()
}
