//! `kill -9` at seeded random moments, of processes that record into one store.

use std::collections::HashSet;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use flowgauge::Run;
use flowgauge_benches::Targets;
use flowgauge_status::State;
use flowgauge_store::SMALLEST_LIMIT;

use crate::child::{Child, Role};
use crate::disk::Disk;
use crate::files::Openings;
use crate::pipeline::Pipeline;

const KILLS: u32 = 200;
const LONGEST_LIFE: Duration = Duration::from_millis(300);

/// The store is so small, and samples come so fast, that a kill can also meet a file being thinned
/// or old runs being dropped.
pub(crate) fn record(store: &Path) {
    Disk::Halting.mount();
    let start = |name| {
        let run = Run::builder(name).interval(Duration::from_millis(10));
        let run = run.serve(false).store(store).store_limit(SMALLEST_LIMIT);
        run.start().unwrap()
    };
    let long = start("long");
    for job in 0.. {
        Pipeline::observed_by(&long).result_of(job);
        if job % 4 == 0 {
            Pipeline::observed_by(&start("short")).result_of(job);
        }
        sleep(Duration::from_millis(5));
    }
}

pub(crate) fn hold(store: &Path, targets: &mut Targets) {
    let (mut random, mut files) = (fastrand::Rng::with_seed(9), Openings::default());
    let (mut killed, mut amid_a_write, mut shown_as_live) = (0, 0, 0);
    let mut interrupted = HashSet::new();
    for _ in 0..KILLS {
        let victim = Child::start(&Role::Victim(store.to_owned()));
        sleep(LONGEST_LIFE.mul_f64(random.f64()));
        let (status, is_writing) = victim.kill();
        killed += u32::from(status.signal() == Some(libc::SIGKILL));
        amid_a_write += u32::from(is_writing == Some(true));
        for report in files.open_all(store) {
            shown_as_live += u32::from(!report.run.state.has_ended());
            if report.run.state == State::Interrupted {
                interrupted.insert(report.run.id);
            }
        }
    }
    println!(
        "\nKills, after which files were opened {} times",
        files.opened
    );
    targets.at_least("processes killed", killed.into(), KILLS.into());
    targets.at_least("kills halfway through a write", amid_a_write.into(), 10.0);
    let interrupted = interrupted.len() as f64;
    targets.at_least("runs interrupted", interrupted, f64::from(KILLS / 2));
    targets.at_most("files that did not open", files.failures as f64, 0.0);
    targets.at_most("dead runs shown as live", shown_as_live.into(), 0.0);
}
