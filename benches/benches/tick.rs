//! What one tick of the sampler costs on a large graph, and how much memory a channel takes.
//!
//! A tick reads every probe, folds the sample, diagnoses it and publishes the status. It is driven
//! by hand here so that it can be timed, and is the very function that the sampler's thread calls.

use std::process::ExitCode;
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Credit, Link, ReceiveProbe, Run, SendProbe, Size, Worker};
use flowgauge_benches::{CountingAllocator, Targets, best_of, heap_bytes, nanos_each};
use prometheus::{GaugeVec, Opts, Registry, TextEncoder};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const LINKS: usize = 10_000;
const CHANNELS_PER_LINK: usize = 10;
/// Operators stand in layers of this width, and each feeds all of the next layer.
const WIDTH: usize = 10;
const ROUNDS: u32 = 20;

/// The positions of the source and the target of a link.
fn ends(link: usize) -> (usize, usize) {
    let source = link / WIDTH;
    (source, (source / WIDTH + 1) * WIDTH + link % WIDTH)
}

struct Workflow {
    run: ManualRun,
    workers: Vec<Worker>,
    channels: Vec<(SendProbe, ReceiveProbe)>,
    ticks: usize,
    /// One channel in this many moves, and one worker.
    stride: usize,
}

impl Workflow {
    fn new(links: usize, channels_per_link: usize) -> Self {
        Self::with(links, channels_per_link, |link| link)
    }

    fn with(links: usize, channels_per_link: usize, describe: fn(Link) -> Link) -> Self {
        let run = ManualRun::start(Run::builder("tick")).expect("the default settings are valid");
        let operators: Vec<_> = (0..links / WIDTH + WIDTH)
            .map(|id| run.operator(format!("operator-{id}")))
            .collect();
        let mut channels = Vec::with_capacity(links * channels_per_link);
        for (source, target) in (0..links).map(ends) {
            let link = describe(run.link(&operators[source], &operators[target])).between(0, 0);
            channels.extend((0..channels_per_link).map(|_| link.probes(Credit::bytes(8000))));
        }
        let workers = operators.iter().map(|operator| operator.worker()).collect();
        let mut workflow = Self {
            run,
            workers,
            channels,
            ticks: 0,
            stride: 1,
        };
        for _ in 0..12 {
            workflow.tick();
        }
        workflow
    }

    /// From now on only one in a hundred moves, and the other workers wait for input.
    fn mostly_idle(mut self) -> Self {
        (self.workers.iter_mut()).for_each(|worker| worker.set(Activity::STARVED));
        self.stride = 100;
        (0..24).for_each(|_| _ = self.tick());
        self
    }

    /// Lets the channels carry a message and the workers work and wait, and times the next tick.
    fn tick(&mut self) -> f64 {
        self.ticks += 1;
        for (sender, receiver) in self.channels.iter_mut().step_by(self.stride) {
            sender.sent(Size::bytes(1000));
            if self.ticks > 3 {
                receiver.taken(Size::bytes(1000));
            }
        }
        self.workers
            .iter_mut()
            .step_by(self.stride)
            .for_each(|worker| worker.set(Activity::DATA));
        self.run.advance(Duration::from_millis(150));
        let outputs = self.channels.len() / (self.workers.len() - WIDTH);
        for (position, worker) in self.workers.iter_mut().enumerate().step_by(self.stride) {
            let output = self.channels.get(position * outputs + self.ticks % outputs);
            worker.set(output.map_or(Activity::STARVED, |(sender, _)| {
                Activity::blocked_on(sender.id())
            }));
        }
        self.run.advance(Duration::from_millis(100));
        nanos_each(1, || self.run.tick())
    }
}

/// The figures that the status has for each link, as series of the prometheus crate.
fn prometheus_registry() -> Registry {
    const FIGURES: [&str; 8] = [
        "blocked",
        "utilization",
        "in_flight",
        "queued",
        "available",
        "maximum",
        "records",
        "bytes",
    ];
    let registry = Registry::new();
    for figure in FIGURES {
        let family = GaugeVec::new(Opts::new(figure, figure), &["source", "target", "port"])
            .expect("valid names");
        for (source, target) in (0..LINKS).map(ends) {
            let labels = [
                &format!("operator-{source}"),
                &format!("operator-{target}"),
                "0",
            ];
            family.with_label_values(&labels).set(source as f64);
        }
        registry.register(Box::new(family)).expect("distinct names");
    }
    registry
}

/// The heap that a workflow takes, less the engine's own list of probes.
fn heap_of(links: usize, channels_per_link: usize) -> f64 {
    let before = heap_bytes();
    let workflow = Workflow::new(links, channels_per_link);
    (heap_bytes() - before - size_of_val(&workflow.channels[..])) as f64
}

fn main() -> ExitCode {
    let channels = (LINKS * CHANNELS_PER_LINK) as f64;
    let bytes =
        (heap_of(LINKS, 2 * CHANNELS_PER_LINK) - heap_of(LINKS, CHANNELS_PER_LINK)) / channels;

    let registry = prometheus_registry();
    let mut half = Workflow::new(LINKS / 2, CHANNELS_PER_LINK);
    let mut whole = Workflow::new(LINKS, CHANNELS_PER_LINK);
    let mut untimed = Workflow::with(LINKS, CHANNELS_PER_LINK, Link::untimed);
    let mut idle = Workflow::new(LINKS, CHANNELS_PER_LINK).mostly_idle();
    let mut wide = Workflow::new(LINKS / 100, CHANNELS_PER_LINK * 100);
    let mut narrow = Workflow::new(LINKS, 1).mostly_idle();
    let mut fivefold = Workflow::new(LINKS * 5, CHANNELS_PER_LINK);
    let scrape = || {
        drop(std::hint::black_box(
            TextEncoder::new().encode_to_string(&registry.gather()),
        ))
    };
    let [peer, half, whole, untimed, idle, wide, narrow, fivefold] = best_of(
        ROUNDS,
        [
            &mut || nanos_each(1, scrape),
            &mut || half.tick(),
            &mut || whole.tick(),
            &mut || untimed.tick(),
            &mut || idle.tick(),
            &mut || wide.tick(),
            &mut || narrow.tick(),
            &mut || fivefold.tick(),
        ],
    );

    println!(
        "prometheus gathers and encodes {LINKS} links in {:.1} ms",
        peer / 1e6
    );
    println!(
        "a tick takes {:.2} ms for 50,000 channels, {:.2} ms for 100,000 and {:.2} ms for 500,000",
        half / 1e6,
        whole / 1e6,
        fivefold / 1e6
    );
    println!(
        "it takes {:.2} ms if 1% move, {:.2} ms if those links have one channel each, and {:.2} ms for 100,000 that move in 100 links",
        idle / 1e6,
        narrow / 1e6,
        wide / 1e6
    );
    let mut targets = Targets::default();
    targets.guarded(
        "a tick of 100,000 channels over prometheus",
        whole / peer,
        0.05,
        0.1,
    );
    targets.guarded(
        "a tick in which 1% move, over prometheus",
        idle / peer,
        0.0125,
        0.095,
    );
    targets.at_most(
        "the same channels in 100 links, all moving, over prometheus",
        wide / peer,
        0.05,
    );
    targets.at_most(
        "that tick over one in which no queue wait is timed",
        whole / untimed,
        1.1,
    );
    targets.at_most(
        "time per channel at 500,000 over that at 50,000",
        fivefold / half / 10.0,
        1.5,
    );
    targets.at_most(
        "bytes for one more channel: cells, topology, sample and history",
        bytes,
        512.0,
    );
    println!(
        "the engine holds {} bytes of probes for a channel",
        size_of::<(SendProbe, ReceiveProbe)>()
    );
    targets.exit_code()
}
