//! Random workflows with a known limit.
//!
//! Costs are set so that, at a nominal flow, the planted limit has no time to spare and the other
//! operators have some.

pub(super) mod basic;
mod draft;
mod loads;
mod overload;
mod phases;
mod sharing;
mod waits;
mod windows;

use fastrand::Rng;

use super::workflow::Workflow;

pub(super) struct Planted {
    pub(super) workflow: Workflow,
    /// The verdict, as `shapes::blame` writes it.
    pub(super) blame: String,
    /// The operators whose work is the limit. None if that is the input or a link.
    pub(super) limits: Vec<usize>,
    /// Whether the run shows enough to forecast a change to fewer workers.
    pub(super) may_lose_workers: bool,
}

impl Planted {
    fn allow_fewer_workers(mut self) -> Self {
        self.may_lose_workers = true;
        self
    }
}

pub(super) type Plant = fn(&mut Rng) -> Planted;

/// The kinds of limit that real programs add to the basic ones.
pub(super) const KINDS: [(&str, Plant); 21] = [
    ("threads: tasks fill a pool", sharing::pool),
    ("threads: long polls", sharing::long_polls),
    ("threads: lanes", sharing::lanes),
    ("cores: all in use", sharing::cores),
    ("cores: the next limit", sharing::cores_next),
    ("lock", waits::lock),
    ("pool of permits", waits::permits),
    ("service: has room", waits::service_with_room),
    ("service: declared to scale", waits::declared_to_scale),
    ("service: few connections", waits::few_connections),
    ("service: rate limit", waits::rate_limit),
    ("window: acknowledgements", windows::acknowledgements),
    ("window: semaphore", windows::semaphore),
    ("shedding: drops", overload::drops),
    ("shedding: retries", overload::retries),
    ("tasks pile up", overload::tasks_pile_up),
    ("a queue grows", overload::queue_grows),
    ("phases", phases::sort),
    ("input: steady", loads::steady_input),
    ("input: random", loads::random_input),
    ("close runner-up", loads::runner_up),
];

/// The kind that a seed stands for. Consecutive seeds go through all kinds.
pub(super) fn kind_of(seed: u64) -> (&'static str, Plant) {
    KINDS[seed as usize % KINDS.len()]
}
