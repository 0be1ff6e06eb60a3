//! Every threshold and bound of the analysis that is not a [setting](crate::Settings), with its reason.

// ---- Reading shares of time

/// A share of time that is more than noise. Waking a thread and handing a record over stay under it.
pub(super) const SOME: f64 = 0.05;
/// A share of time that shapes the flow, such as that for which a sender must be blocked before it
/// counts as held back. The status calls a link overloaded from the same share on.
pub(super) const NOTICEABLE: f64 = crate::model::OVERLOADED;
/// The load from which a resource is used up. Waking and handing over take the rest.
pub(super) const FULL: f64 = 0.85;
/// The same for an operator whose source still waits for input at times. Such a source has caught
/// up, so the operator is the limit only if it never pauses.
pub(super) const NO_PAUSE: f64 = 0.97;
/// Where nothing is used up, an operator with less to do than this is too idle to blame.
pub(super) const WORTH_NAMING: f64 = 0.25;

// ---- Choosing the verdict

/// Resources whose load is within this ratio of the highest tie with it. One second's shares are no
/// more exact than that.
pub(super) const TIE: f64 = 0.95;
/// The same for a resource that was named lately, so that a load at the margin does not flicker.
pub(super) const STILL_TIES: f64 = 0.9;
/// For how long "lately" lasts. A real change fails both margins, so this delays no verdict.
pub(crate) const HYSTERESIS_NANOS: u64 = 2_000_000_000;
/// A live run gets no verdict before this age, as its queues are still filling for the first time.
pub(super) const FIRST_VERDICT_NANOS: u64 = 200_000_000;
/// An operator dominates a shared resource if it takes this share of it,
pub(super) const DOMINANT_SHARE: f64 = 0.4;
/// or this many times what the next operator takes. Below both, speeding it up alone gains little.
pub(super) const DOMINANT_RATIO: f64 = 1.5;

// ---- Workers

/// Below this ratio of the busiest worker to the others, the difference is chance and evens out.
pub(super) const LASTING_SKEW: f64 = 1.25;
/// Fewer records per worker than this cannot fall evenly, and say little about a worker's load.
pub(super) const FEW_RECORDS: f64 = 4.0;
/// More workers than this, in a source that mostly awaits, are as likely to be quiet connections as
/// slow calls. The source is then not called a bottleneck.
pub(super) const FEW_CALLERS: u32 = 4;
/// A lock lets one worker work at a time. With this many at work, the others may as well be idle at a
/// queue of jobs that has no probe.
pub(super) const MORE_THAN_A_LOCK: f64 = 1.5;
/// Tasks that come and go are not capped by anything if on average fewer than this share of their
/// highest number are alive.
pub(super) const UNCAPPED_TASKS: f64 = 0.5;
/// Futures whose wait for their next poll is under this share of their work are polled promptly.
pub(super) const PROMPTLY_POLLED: f64 = 0.25;

// ---- Links

/// The share of its messages that a link must drop before that is a limit, and not a mishap at start-up.
pub(super) const DROPS: f64 = 0.01;
/// The share of time in which both ends of a channel must provably have waited at once. Handing
/// over in a queue that is merely short stays under it.
pub(super) const BOTH_WAITED: f64 = 0.2;
/// From this load on, an operator is a likelier limit than a link whose waits need not overlap.
pub(super) const BUSIER_THAN_A_LINK: f64 = 0.7;
/// Fewer messages than this, in a run that is younger than [`HYSTERESIS_NANOS`], say nothing of how long
/// a hand-over usually takes.
pub(super) const FEW_MESSAGES: u64 = 32;
/// A queue whose senders are not watched counts as full from this fill on.
pub(super) const LOOKS_FULL: f64 = 0.9;

/// For how many seconds an operator must outlive all that it sends to, before that is more than an end in progress.
pub(super) const ABANDONED_SECONDS: f64 = 1.0;

/// Waking a thread that waits for a message takes less than this many seconds.
pub(super) const HANDOVER_SECONDS: f64 = 0.001;

// ---- Threads and cores

/// The share of their time without a thread from which tasks are short of threads, and not merely being woken.
pub(super) const SHORT_OF_THREADS: f64 = 0.25;
/// Any task can be runnable for this long when it starts.
pub(super) const STARTING_SECONDS: f64 = 0.05;
/// The share of the cores from which none counts as free.
pub(super) const CORES_TAKEN: f64 = 0.9;
/// A worker that computes has a core for this much of its busy time even where ten threads want each
/// core. A worker that sleeps has far less.
pub(super) const COMPUTES: f64 = 0.1;
/// The share of its busy time on a core from which an operator does nothing but compute.
pub(super) const ONLY_COMPUTES: f64 = 0.8;
/// Less computing than this many threads' worth gets a core on any machine, however crowded.
pub(super) const NEEDS_A_CORE: f64 = 0.5;
/// Processor time outside all operators is worth a warning from this share, and this many cores, on.
/// flowgauge's own threads and a runtime's stay far below.
pub(super) const UNSEEN_PROCESSOR: f64 = 0.25;

// ---- Being stuck

/// A thread that has been woken may wait this long for a core on a loaded machine.
pub(super) const SHORTEST_DEADLOCK_NANOS: u64 = 500_000_000;
/// An operator with slow records is stalled only after this many times its usual pause. Slow calls
/// commonly vary twofold.
pub(super) const USUAL_PAUSES: f64 = 3.0;
/// An operator that has been still for this long, and for several usual pauses, may be hanging. Its
/// busy share then says nothing of its speed.
pub(super) const OVERDUE_SECONDS: f64 = 0.5;
/// An operator that moves, and works for this share of the time, is slow and not stuck.
pub(super) const AT_WORK: f64 = 0.2;
/// A run that was stuck within this time before it was cut off was stuck at its end. Tearing workers
/// down looks like progress.
pub(super) const STUCK_AT_END_NANOS: u64 = 1_000_000_000;

// ---- Phases

/// A verdict that held for less was a step on the way to the next.
pub(super) const SHORTEST_PHASE_SECONDS: f64 = 0.4;
/// While a verdict is outdated, up to this much of its phase is left to the next. It is too brief to
/// be shown as a phase of its own.
pub(super) const OUTDATED_SECONDS: f64 = 0.9 * SHORTEST_PHASE_SECONDS;
/// The least share of a run that counts as a segment. Filling and draining queues take less.
pub(super) const SHORTEST_SEGMENT: f64 = 0.05;
/// The same for a segment before any link's flow or after all of it, as when the source or the sink
/// sorts. Only one long wait or one early end speaks for it, and a slow record makes those too.
pub(super) const SHORTEST_OUTER_SEGMENT: f64 = 0.25;
/// An operator that worked for less than this part of the phases that name it spent the rest
/// waiting for its neighbours. Verdicts lag by up to a window, so the two never match exactly.
pub(super) const FILLS_ITS_PHASES: f64 = 0.7;

// ---- Advice

/// A hint that may save less than this share of the run is not worth reading.
pub(super) const LEAST_GAIN: f64 = 0.05;
/// A suggestion multiplies workers by this at most: the further a forecast reaches, the less it holds.
pub(super) const MOST_GROWTH: u32 = 4;
/// Measured rates are no more exact than this, so a plan that comes this near a target reaches it.
pub(super) const NEAR_ENOUGH: f64 = 0.99;
/// Operators that have worked for less than this are too brief to compare.
pub(super) const COMPARABLE_SECONDS: f64 = 0.05;
/// While even the busiest worker is idle for half of the time, an uneven load does no harm.
pub(super) const HARMFUL_LOAD: f64 = 0.5;
/// Round trips vary, so credit that is just enough on average still runs out.
pub(super) const CREDIT_MARGIN: f64 = 1.25;

// ---- Bounds on work and size

/// After this many limits in one part, the sources that still rise stop too.
pub(super) const MOST_ROUNDS: usize = 8;
/// The most windows of requests that are followed in one part, and the most operators whose waits
/// are traced to find what feeds them. Each costs a walk over the graph.
pub(super) const MOST_WINDOWS: usize = 8;
/// The most suggestions of one kind, and the most operators in one suggestion.
pub(super) const MOST_SUGGESTIONS: usize = 16;
/// The most forecasts that are made to find operators that must grow together, and for filters.
pub(super) const MOST_TRIES: usize = 3;
/// The most hints of one rule. Those with most to gain are kept.
pub(super) const MOST_HINTS: usize = 32;
/// Past this many, the shortest phase is given to its neighbour.
pub(super) const MOST_PHASES: usize = 64;
/// The most operators, and the most links, that a phase or a shared limit names.
pub(super) const MOST_NAMES: usize = 16;
/// The most workers that a search for a target rate gives an operator.
pub(super) const MOST_WORKERS: u32 = 1 << 16;
