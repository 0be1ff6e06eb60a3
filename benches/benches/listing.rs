//! The time of one page of the run list, from 10 to 1,000,000 indexed runs.
//!
//! Each page starts from nothing: it opens the store and its index, asks, and writes the JSON. The
//! stores are built once, under the target folder. `-- --prepare` only builds them.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use flowgauge_benches::{Targets, best_of};
use flowgauge_status::{State, VerdictKind};
use flowgauge_store::{Query, Store, Summary};

const SIZES: [u64; 4] = [10, 1000, 100_000, 1_000_000];
const PAGES: [usize; 3] = [10, 100, 200];

/// This many runs of each store are rare ones, spread evenly through it. So a page of them is as
/// long at a thousand as at a million, and at a million no two are near each other.
const RARE_RUNS: u64 = 250;

/// The runs of every store begin within these seconds since 1970: the years 2024 and 2025.
const FIRST_START: u64 = 1_704_067_200;
const SPAN: u64 = 731 * 86_400;

/// Each filter's name, its query, and whether any run passes it.
const FILTERS: [(&str, &str, bool); 13] = [
    ("none", "", true),
    ("cursor, halfway", "cursor=18166a3a5cd90000", true),
    ("time", "since=2024-03-01&until=2025-03-01", true),
    ("common name", "name=hourly", true),
    ("common label", "label=team=web", true),
    ("common state", "state=completed", true),
    ("rare name", "name=audit", true),
    ("rare label", "label=team=legal", true),
    ("rare state", "state=failed", true),
    ("pinned", "pinned=true", true),
    (
        "rare, all filters",
        "name=audit&label=team=legal&label=host=b&state=failed&since=2024-01-02",
        true,
    ),
    (
        "common, disjoint",
        "name=hourly&label=team=web&state=completed",
        false,
    ),
    (
        "two labels, disjoint",
        "label=team=data&label=host=b",
        false,
    ),
];

fn row(number: u64, size: u64) -> Summary {
    let is_rare = number.is_multiple_of((size / RARE_RUNS).max(4));
    let (name, team, host) = match number / 4 % 2 {
        _ if is_rare => ("audit", "legal", "b"),
        0 => ("hourly", "data", "a"),
        _ => ("ingest", "web", "b"),
    };
    let mut row = Summary::default();
    row.id = format!("{:016x}", number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    row.name = name.into();
    row.labels = [("team".into(), team.into()), ("host".into(), host.into())].into();
    (row.state, row.pinned) = (
        if is_rare {
            State::Failed
        } else {
            State::Completed
        },
        is_rare,
    );
    let started = FIRST_START + number * SPAN / size;
    row.started_unix_nanos = started * 1_000_000_000;
    row.started_at = flowgauge_status::numbers::timestamp(started as f64).unwrap_or_default();
    (row.elapsed_seconds, row.records, row.records_per_second) = (61.25, Some(6125), Some(100.0));
    (row.verdict.kind, row.verdict.operators) = (VerdictKind::Bottleneck, vec!["score".into()]);
    row.verdict.text = "score holds the flow back: it is busy 100% of the time while 2 operators \
                        wait for it. With 4 workers, expect about 4× the throughput."
        .into();
    row.file_bytes = Some(90_000);
    row
}

fn prepare(size: u64) -> Store {
    let store = Store::new(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("listing-{size}")));
    let done = store.folder().join("prepared");
    if !done.exists() {
        std::fs::create_dir_all(store.folder().join("runs")).unwrap();
        flowgauge_store::testing::replace_index(&store, (0..size).map(|number| row(number, size)))
            .unwrap();
        std::fs::write(done, "").unwrap();
    }
    store
}

/// Lists one page, and gives its length.
fn list(folder: &Path, filter: &str) -> usize {
    let mut query = Query::default();
    for (key, text) in filter.split('&').filter_map(|pair| pair.split_once('=')) {
        query.set(key, text).unwrap();
    }
    let page = Store::new(folder).list(&query).unwrap();
    assert!(page.warnings.is_empty(), "{:?}", page.warnings);
    black_box(serde_json::to_vec(&page).unwrap());
    page.runs.len()
}

fn list_in_new_process(folder: &Path, filter: &str) {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .arg("--list")
        .arg(folder)
        .arg(filter)
        .stdin(Stdio::null());
    assert!(command.status().unwrap().success());
}

/// The best milliseconds of `work` on each store.
fn time(stores: &[Store; 4], rounds: u32, work: impl Fn(&Path)) -> [f64; 4] {
    let [mut a, mut b, mut c, mut d] = stores.each_ref().map(|store| {
        || {
            let began = Instant::now();
            work(store.folder());
            began.elapsed().as_secs_f64() * 1e3
        }
    });
    best_of(rounds, [&mut a, &mut b, &mut c, &mut d])
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [mode, folder, filter] = arguments.as_slice()
        && mode == "--list"
    {
        list(Path::new(folder), filter);
        return ExitCode::SUCCESS;
    }
    let stores = SIZES.map(prepare);
    if arguments.iter().any(|argument| argument == "--prepare") {
        return ExitCode::SUCCESS;
    }

    println!("Milliseconds for one page. The ratios are a million runs to a thousand.");
    println!("filter               page      10   1,000 100,000    1M  ratio  as a new process");
    let (mut worst, mut worst_process) = (0.0_f64, 0.0_f64);
    for (name, filter, has_runs) in FILTERS {
        for page in PAGES {
            let filter = format!("limit={page}&{filter}");
            for store in &stores[1..] {
                assert_eq!(
                    list(store.folder(), &filter),
                    page * usize::from(has_runs),
                    "{name}"
                );
            }
            let [a, b, c, d] = time(&stores, 30, |folder| _ = list(folder, &filter));
            let [_, small, _, large] =
                time(&stores, 15, |folder| list_in_new_process(folder, &filter));
            let (ratio, process) = (d / b, large / small);
            println!(
                "{name:20} {page:4} {a:7.2} {b:7.2} {c:7.2} {d:5.2} {ratio:6.2} {process:6.2}"
            );
            (worst, worst_process) = (worst.max(ratio), worst_process.max(process));
        }
    }
    let mut targets = Targets::default();
    targets.at_most("the worst page, opening the index included", worst, 2.0);
    targets.at_most(
        "the worst page, starting a process included",
        worst_process,
        2.0,
    );
    targets.exit_code()
}
