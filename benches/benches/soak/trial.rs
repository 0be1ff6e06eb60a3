//! Takes the host through cycles of faults, and records what came of it.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use flowgauge_status::Status;

use crate::child::{Child, Role};
use crate::clients::{Clients, Readings, Traffic};
use crate::collector::Collector;
use crate::disk::Disk;
use crate::files::Openings;
use crate::host::{Account, Order, Stores};
use crate::system;

/// There are ten cycles, or fewer if they would be shorter than this.
const SHORTEST_CYCLE: Duration = Duration::from_secs(20);
/// Two cycles, of which the first is the base for the second.
pub(crate) const SHORTEST: Duration = SHORTEST_CYCLE.saturating_mul(2);
/// The end of each cycle, in which the host is measured.
const REST: Duration = Duration::from_millis(1500);
pub(crate) const CALM: &str = "no fault";

/// What the host holds while nothing comes or goes.
#[derive(Clone, Copy)]
pub(crate) struct Holdings {
    pub(crate) heap: usize,
    pub(crate) resident: usize,
    pub(crate) descriptors: usize,
    pub(crate) threads: usize,
}

#[derive(Default)]
pub(crate) struct Outcome {
    /// At the end of each cycle.
    pub(crate) holdings: Vec<Holdings>,
    pub(crate) account: Account,
    pub(crate) readings: Readings,
    pub(crate) traffic: Traffic,
    /// The most clients at once to which the server could write nothing more.
    pub(crate) full_sockets: usize,
    pub(crate) collector_freezes: usize,
    /// The cycles at whose end a new collector had the run.
    pub(crate) collector_returns: usize,
    pub(crate) files: Openings,
    pub(crate) long_report: Option<Status>,
    pub(crate) short_reports: Vec<Status>,
    pub(crate) hung_writes: u64,
    /// `None` if the host hung or failed.
    pub(crate) exit: Option<Duration>,
}

struct Trial<'a> {
    host: Child,
    port: u16,
    stores: &'a Stores,
    collector: Collector,
    clients: &'a Clients,
    outcome: Outcome,
}

impl Trial<'_> {
    fn cycle(&mut self, length: Duration) {
        let (began, period) = (Instant::now(), (length - REST) / 6);
        let mut until = began;
        let mut pass = |trial: &mut Self, name: &str, disk| {
            (trial.host).ask::<()>(&Order::Enter(name.to_owned(), disk));
            until += period;
            sleep(until.saturating_duration_since(Instant::now()));
            trial.outcome.files.open_all(&trial.stores.long);
        };
        pass(self, CALM, Disk::Healthy);
        pass(self, "a slow disk", Disk::Slow);
        pass(self, "a full disk", Disk::Full);
        self.outcome.collector_freezes += usize::from(self.collector.freeze());
        pass(self, "a frozen collector", Disk::Healthy);
        self.collector.kill();
        pass(self, "no collector", Disk::Healthy);
        self.collector.come_back();
        pass(self, CALM, Disk::Healthy);
        self.measure_at_rest();
        self.outcome.collector_returns += usize::from(self.collector.has_the_run());
    }

    /// The long run is still sampled, sent and stored, so each figure is the least of several looks.
    fn measure_at_rest(&mut self) {
        const LOOKS: u32 = 15;
        let _rest = self.clients.rest();
        self.host.ask::<()>(&Order::Rest(true));
        let (host, queues) = (self.host.id(), system::send_queues(self.port));
        let look = |_| {
            sleep(REST / LOOKS);
            Holdings {
                heap: self.host.ask(&Order::Weigh),
                resident: system::resident_bytes(host),
                descriptors: system::descriptors(host),
                threads: system::threads(host),
            }
        };
        let least = (0..LOOKS).map(look).reduce(|one, other| Holdings {
            heap: one.heap.min(other.heap),
            resident: one.resident.min(other.resident),
            descriptors: one.descriptors.min(other.descriptors),
            threads: one.threads.min(other.threads),
        });
        self.outcome.holdings.extend(least);
        let full = system::send_queues(self.port).intersection(&queues).count();
        self.outcome.full_sockets = self.outcome.full_sockets.max(full);
        self.host.ask::<()>(&Order::Rest(false));
    }

    /// The host leaves `main` with a run to end, a hung disk, a frozen collector and stuck clients.
    fn exit(mut self) -> Outcome {
        self.collector.freeze();
        sleep(Duration::from_secs(1));
        self.outcome.hung_writes = self.host.ask(&());
        let began = Instant::now();
        self.outcome.exit = self.host.dismiss().then(|| began.elapsed());
        self.outcome
    }
}

pub(crate) fn hold(length: Duration, folder: &Path) -> Outcome {
    let stores = Stores {
        long: folder.join("long"),
        short: folder.join("short"),
    };
    let collector = Collector::start();
    let host = Child::start(&Role::Host(stores.clone(), collector.address));
    let (run, address): (String, std::net::SocketAddr) = host.hear();
    let (clients, readers) = Clients::start(address, &run);
    let mut trial = Trial {
        host,
        port: address.port(),
        stores: &stores,
        collector,
        clients: &clients,
        outcome: Outcome::default(),
    };

    let cycles = (length.div_duration_f64(SHORTEST_CYCLE) as u32).min(10);
    println!("cycle  heap kB  resident kB  descriptors  threads");
    for cycle in 1..=cycles {
        trial.cycle(length / cycles);
        let held = trial.outcome.holdings[cycle as usize - 1];
        let (heap, resident) = (held.heap / 1000, held.resident / 1000);
        println!(
            "{cycle:5} {heap:8} {resident:12} {:12} {:8}",
            held.descriptors, held.threads
        );
    }

    let outcome = &mut trial.outcome;
    outcome.traffic = clients.stop_connecting();
    outcome.account = trial.host.ask(&Order::Finish);
    for reader in readers {
        let readings = reader.join().unwrap();
        outcome.readings.ages.extend(readings.ages);
        outcome.readings.saw_the_end += readings.saw_the_end;
    }
    let mut outcome = trial.exit();
    outcome.long_report = outcome.files.open_all(&stores.long).pop();
    outcome.short_reports = outcome.files.open_all(&stores.short);
    outcome
}
