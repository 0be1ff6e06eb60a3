//! The process that embeds flowgauge: one long run, and short ones that come and go beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use flowgauge::{Bus, BusError, Event, Run, RunBuilder};
use flowgauge_benches::heap_bytes;
use serde::{Deserialize, Serialize};

use crate::disk::Disk;
use crate::hooks::Scheduler;
use crate::pipeline::{JOBS, Pipeline};
use crate::trial::CALM;
use crate::waits::Waits;
use crate::{INTERVAL, child, system};

pub(crate) const LONG_RUN: &str = "long";
const BUS_PANIC: &str = "this bus panics on purpose";
/// So small that the long run's file is thinned again and again.
const LONG_STORE_LIMIT: u64 = 2_000_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Stores {
    pub(crate) long: PathBuf,
    pub(crate) short: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    /// From now on this is the disk, and the ends of runs are listed under this name.
    Enter(String, Disk),
    /// Whether the engine rests, between two jobs.
    Rest(bool),
    /// Asks for the bytes on the heap.
    Weigh,
    /// Ends the long run, and asks for the [`Account`].
    Finish,
}

/// What the host has seen.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Account {
    /// Each different pair of a job and its result.
    pub(crate) results: BTreeSet<(u64, u64)>,
    pub(crate) long_jobs: u64,
    pub(crate) messages: u64,
    pub(crate) short_runs: u64,
    pub(crate) in_hooks: Waits,
    /// In declaring and ending operators, workers and channels.
    pub(crate) in_declarations: Waits,
    /// In starting runs, and in ending those whose `end_timeout` is zero.
    pub(crate) in_runs: Waits,
    /// How often dropping a run took how many milliseconds, rounded up, by the name of the period.
    pub(crate) drops: BTreeMap<String, BTreeMap<u64, u64>>,
    pub(crate) bus_panics: u64,
    pub(crate) other_panics: u64,
    pub(crate) slow_writes: u64,
    pub(crate) full_writes: u64,
    pub(crate) warnings: Vec<String>,
}

static BUS_PANICS: AtomicU64 = AtomicU64::new(0);
static OTHER_PANICS: AtomicU64 = AtomicU64::new(0);

/// Panics that flowgauge catches are counted too.
fn count_panics() {
    let print = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if panic.payload_as_str() == Some(BUS_PANIC) {
            BUS_PANICS.fetch_add(1, Relaxed);
        } else {
            OTHER_PANICS.fetch_add(1, Relaxed);
            print(panic);
        }
    }));
}

/// It is given up after three panics in a row, so the long run's panics more seldom.
fn bus_that_panics(every: u64) -> Arc<dyn Bus> {
    let events = AtomicU64::new(0);
    Arc::new(move |_: &Event| -> Result<(), BusError> {
        assert!(
            !events.fetch_add(1, Relaxed).is_multiple_of(every),
            "{BUS_PANIC}"
        );
        Ok(())
    })
}

struct Host {
    stores: Stores,
    collector: SocketAddr,
    period: Mutex<String>,
    /// Each thread of the engine reads it while it works.
    work: RwLock<()>,
    is_over: AtomicBool,
    account: Mutex<Account>,
}

impl Host {
    fn builder(&self, name: &str, bus: Arc<dyn Bus>) -> RunBuilder {
        let run = Run::builder(name).interval(INTERVAL).bus(bus);
        run.listen("127.0.0.1:0").collector(self.collector)
    }

    fn short_run(&self) -> RunBuilder {
        self.builder("short", bus_that_panics(1))
            .store(&self.stores.short)
    }

    /// Does `work` with the numbers from 0 until it is all over, and says how often that was.
    fn repeat(&self, pause: Duration, mut work: impl FnMut(u64)) -> u64 {
        let mut rounds = 0;
        while !self.is_over.load(Relaxed) {
            let working = self.work.read().unwrap();
            work(rounds);
            drop(working);
            rounds += 1;
            sleep(pause);
        }
        rounds
    }

    fn do_job(&self, run: &Run, job: u64) {
        let result = Pipeline::observed_by(run).result_of(job);
        let mut account = self.account.lock().unwrap();
        account.results.insert((job % JOBS, result));
    }

    fn do_jobs(&self, run: &Run) {
        let jobs = self.repeat(Duration::from_millis(30), |job| self.do_job(run, job));
        self.account.lock().unwrap().long_jobs = jobs;
    }

    /// Hooks are called for a fifth of the time, which leaves the clients a core.
    fn call_hooks(&self, run: &Run) {
        const BURST: Duration = Duration::from_millis(2);
        let (mut in_hooks, mut in_declarations) = (Waits::default(), Waits::default());
        let mut lasting = Scheduler::new(run);
        let mut messages = 0;
        self.repeat(4 * BURST, |_| {
            let began = Instant::now();
            in_hooks.watch(|| {
                while began.elapsed() < BURST {
                    lasting.turn();
                }
            });
            in_declarations.watch(|| Scheduler::new(run).turn());
            messages += 1;
        });
        let mut account = self.account.lock().unwrap();
        account.messages = messages + lasting.messages;
        (account.in_hooks, account.in_declarations) = (in_hooks, in_declarations);
    }

    /// Every other run does not wait for its end, as in async code.
    fn start_and_drop_runs(&self) {
        let mut in_runs = Waits::default();
        let runs = self.repeat(Duration::from_millis(150), |job| {
            let waits = job.is_multiple_of(2);
            let builder = match waits {
                true => self.short_run(),
                false => self.short_run().end_timeout(Duration::ZERO),
            };
            let run = in_runs.watch(|| builder.start()).unwrap();
            self.do_job(&run, job);
            match waits {
                true => self.time_drop(run),
                false => in_runs.watch(|| drop(run)),
            }
        });
        let mut account = self.account.lock().unwrap();
        (account.short_runs, account.in_runs) = (runs, in_runs);
    }

    fn time_drop(&self, run: Run) {
        let began = Instant::now();
        drop(run);
        let millis = began.elapsed().as_millis() as u64 + 1;
        let period = self.period.lock().unwrap().clone();
        let drops = &mut self.account.lock().unwrap().drops;
        *drops.entry(period).or_default().entry(millis).or_default() += 1;
    }

    fn obey(&self, orders: impl Iterator<Item = Order>) {
        let mut _rest = None;
        for order in orders {
            match order {
                Order::Enter(period, disk) => {
                    *self.period.lock().unwrap() = period;
                    disk.mount();
                    child::say(&());
                }
                Order::Rest(rests) => {
                    _rest = rests.then(|| self.work.write().unwrap());
                    child::say(&());
                }
                Order::Weigh => child::say(&heap_bytes()),
                Order::Finish => break,
            }
        }
        self.is_over.store(true, Relaxed);
    }
}

/// It says the long run's id and the server's address, obeys until it is to finish, and gives its
/// account. It then starts a last run on a hung disk, tells how many writes hang whenever it is asked,
/// and exits when the orders end.
pub(crate) fn serve(stores: &Stores, collector: SocketAddr) {
    count_panics();
    system::reset(libc::SIGPIPE);
    let host = Host {
        stores: stores.clone(),
        collector,
        period: Mutex::new(CALM.to_owned()),
        work: RwLock::default(),
        is_over: AtomicBool::new(false),
        account: Mutex::default(),
    };
    let builder = host.builder(LONG_RUN, bus_that_panics(10));
    let builder = builder.store(&stores.long).store_limit(LONG_STORE_LIMIT);
    let run = builder.start().unwrap();
    while run.status_json().is_none() {
        sleep(INTERVAL / 10);
    }
    child::say(&(run.id(), run.server().unwrap().address()));
    thread::scope(|scope| {
        scope.spawn(|| host.do_jobs(&run));
        scope.spawn(|| host.call_hooks(&run));
        scope.spawn(|| host.start_and_drop_runs());
        host.obey(child::orders());
    });

    let status: serde_json::Value = serde_json::from_str(&run.status_json().unwrap()).unwrap();
    host.time_drop(run);
    child::say(&Account {
        bus_panics: BUS_PANICS.load(Relaxed),
        other_panics: OTHER_PANICS.load(Relaxed),
        slow_writes: Disk::Slow.writes(),
        full_writes: Disk::Full.writes(),
        warnings: serde_json::from_value(status["warnings"].clone()).unwrap(),
        ..std::mem::take(&mut *host.account.lock().unwrap())
    });

    Disk::Hung.mount();
    let last = host.short_run().end_timeout(Duration::ZERO).start();
    for () in child::orders() {
        child::say(&Disk::Hung.writes());
    }
    drop(last);
}
