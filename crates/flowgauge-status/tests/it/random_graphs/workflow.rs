//! What is simulated: operators, the links between them, and the machine that they run on.
//!
//! Times are in seconds. Operators and gates are named by their positions.

#[derive(Clone, Debug, Default)]
pub(super) struct Workflow {
    pub(super) operators: Vec<Operator>,
    pub(super) links: Vec<Link>,
    pub(super) gates: Vec<Gate>,
    /// The threads of the runtime that polls the tasks.
    pub(super) pool_threads: usize,
    /// The cores that all threads share. With `None`, each thread finds a free core.
    pub(super) cores: Option<usize>,
    /// For how long the sources read, unless they have a number of records.
    pub(super) seconds: f64,
    pub(super) ending: Ending,
    pub(super) probes: Probes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Ending {
    /// The sources end. The other workers live until every queue has drained.
    #[default]
    SourcesEnd,
    /// The sources end, and each other worker ends when its input has.
    EndOfStream,
    /// The run is ended while records still flow, as that of a service is.
    Cut,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Probes {
    /// Only the workers' states and the channels' counts are reported.
    #[default]
    Basic,
    /// So are the lengths of steps and waits, the processor, and the kernel's view of each thread.
    Full,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Operator {
    pub(super) workers: usize,
    pub(super) host: Host,
    /// What a worker does with a record, before it sends the output.
    pub(super) steps: Vec<Step>,
    /// If given, the steps are done only once for this many records.
    pub(super) batch: Option<u64>,
    pub(super) selectivity: f64,
    /// At a source: how input arrives from outside. With `None`, input is always ready.
    pub(super) arrivals: Option<Arrivals>,
    /// At a source: how many records there are. With `None`, it reads for a fixed time.
    pub(super) records: Option<u64>,
    /// The share of its input that has one key, and so goes to its first worker.
    pub(super) hot_key: f64,
    /// Whether it takes a record from each of its two ports in turn, and works on the pair.
    pub(super) pairs: bool,
    /// If given, it holds every record until its input has ended, and then takes this long to emit each.
    pub(super) sort_cost: Option<f64>,
    /// The operator of which it starts a task for each record, instead of sending the record. If that
    /// is this operator itself, its lasting workers only take records, and the tasks do the steps.
    pub(super) spawns: Option<usize>,
    /// A gate to which it returns a permit once a record's output has been sent.
    pub(super) acknowledges: Option<usize>,
    /// Whether it declares that its waits scale with its workers.
    pub(super) waits_scale: bool,
}

/// What an operator's workers run on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Host {
    /// A thread each.
    #[default]
    Thread,
    /// They are tasks, which the runtime's threads poll.
    Pool,
    /// Worker `i` takes turns on lane `i` with the workers of other operators. Some engines tell that
    /// a worker is ready for its turn, and others call it starved until then.
    Lanes { tells_runnable: bool },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Arrivals {
    /// For all of the source's workers together.
    pub(super) per_second: f64,
    /// Whether they are a Poisson process. Otherwise they are evenly spaced.
    pub(super) random: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    /// Needs a core for this long.
    Compute(f64),
    /// Waits for a service that has no probe. The service takes this long once it has begun.
    Call(f64, Service, Wait),
    /// Waits for a permit of this gate.
    Acquire(usize),
    Release(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Service {
    /// It serves any number of calls at once.
    Unlimited,
    /// It serves this many at once, and the others queue where no probe sees them.
    Connections(usize),
    /// It begins at most this many calls a second.
    RateLimit(f64),
}

/// How a worker waits for a service.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Wait {
    /// A task awaits it, or a thread marks the wait.
    Awaited,
    /// It holds its thread, which sleeps.
    Sleep,
    /// It holds its thread, which reads a socket.
    Network,
}

/// A mutex, a semaphore or a window of records in flight. Waiters get permits in the order of arrival.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gate {
    pub(super) permits: usize,
    /// The operator whose workers return the permits.
    pub(super) released_by: usize,
}

/// A record goes out on every link of its operator. Credit returns when the record is taken.
#[derive(Clone, Debug, Default)]
pub(super) struct Link {
    pub(super) source: usize,
    pub(super) target: usize,
    pub(super) port: usize,
    pub(super) credit: u64,
    /// The time for a record to arrive, and again for its credit to return.
    pub(super) latency: f64,
    /// Whether all workers share one queue, which must be the target's only input. Otherwise every
    /// sender has a channel to every receiver.
    pub(super) shared: bool,
    pub(super) when_full: WhenFull,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum WhenFull {
    #[default]
    Block,
    Drop,
    /// The sender tries again after this long.
    Retry(f64),
    /// The queue is unbounded.
    Grow,
}

impl Operator {
    /// Makes all that it does with a record this many times as fast, the services that it calls included.
    pub(super) fn speed_up(&mut self, factor: f64) {
        self.sort_cost = self.sort_cost.map(|cost| cost / factor);
        for step in &mut self.steps {
            if let Step::Compute(seconds) | Step::Call(seconds, ..) = step {
                *seconds /= factor;
            }
            if let Step::Call(_, Service::RateLimit(rate), _) = step {
                *rate *= factor;
            }
        }
    }
}

/// The id under which the operator at this position is reported.
pub(super) fn id(position: usize) -> String {
    format!("op{position}")
}
