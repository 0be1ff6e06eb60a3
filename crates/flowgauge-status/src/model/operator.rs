//! Operators and scopes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Latency, Name, State, TimerBatches, figures::figures};

figures! {
    /// One operator, over all of its workers.
    pub struct OperatorStatus as OperatorStatistics {
        /// Unique in the run, and the same from run to run.
        pub id: Name,
        /// What the engine calls it. To show it, use [`Self::label`].
        pub name: Name => not_copied,
        /// Its name, with the line, the scope or the address that tells it from others of that name.
        /// `None` if its name is unique in the run.
        pub display_name: Option<Name> => not_copied,
        /// Free text, such as `scan` or `join`.
        pub kind: Name => not_copied,
        /// Whether the engine can give it more workers.
        pub parallelizable: Option<bool> => not_copied,
        /// Whether it drops rows by a predicate of its own, as a scan may.
        pub filters: bool => not_copied,
        /// Whether its sleeps and waits stand for work that each further worker does at the same
        /// speed.
        pub waits_scale: bool,
        /// What decides which of its workers gets a record.
        pub key: Option<Name> => not_copied,
        /// What the engine says of why it is costly, and what would help.
        pub advice: Option<Name> => not_copied,
        /// The id of the scope that contains it.
        pub scope: Option<Name> => not_copied,
        /// Whether it stands for its scope's own work.
        pub scope_self: bool => not_copied,
        /// Where the user's program defines it.
        pub location: Option<Location> => not_copied,
        /// Where it is in its life.
        pub state: State,
        /// How many ended operators this row is the sum of. 0 for an ordinary operator, and in every report.
        pub stands_for: u32,
        /// Its live workers. When none lives, the most that it had at once.
        pub workers: u32,
        /// Its live workers.
        pub live_workers: u32,
        /// The mean number of workers that lived in the window.
        pub mean_workers: Option<f64>,
        /// Whether its workers are tasks that come and go all the time.
        pub short_lived: bool,
        /// Whether threads enter it for one item at a time. The time between their items counts as
        /// starved.
        pub per_item: bool,
        /// The most helper threads that have worked for it at once.
        pub helpers: u32,
        /// The work that it may have under way at once, if it has taken a slot.
        pub slots: Option<Box<Slots>>,
        /// Workers started per second.
        pub workers_started_per_second: Option<f64>,
        /// By how many per second its live workers keep growing. 0 if their number only wanders.
        pub worker_trend_per_second: Option<f64>,
        /// The id of another operator, whose worker made this operator's latest task.
        pub started_by: Option<Name>,
        /// How many of its workers have failed.
        pub failures: u64,
        /// Operators with the same number take turns on the same threads.
        pub thread_group: Option<u32>,
        /// The share of the window in which the busiest thread of its group worked, for any operator.
        pub thread_load: Option<f64>,
        /// The share of the window in which the most used of the threads that it takes turns on was
        /// on a core. While some of those threads are silent, it is the least share among them.
        pub thread_cpu: Option<f64>,
        /// The sum of those threads' waits for input from outside, over the window's length, and at
        /// most 1.
        pub thread_input_wait: Option<f64>,
        /// The system's ids of its live threads. At most 64.
        pub thread_ids: Vec<u32>,
        /// Operators with the same number have their tasks polled by the same runtime threads.
        pub pool: Option<u32>,
        /// How many threads that pool has.
        pub pool_threads: Option<u32>,
        /// Of its time in steps over the whole run, the share in steps of about 10 ms or more. Only
        /// an operator with a `pool` has it.
        pub long_step_share: Option<f64>,
        /// Records taken.
        pub records_in: Option<u64>,
        /// Records sent. One that is sent on several links counts once.
        pub records_out: Option<u64>,
        /// Bytes taken.
        pub bytes_in: Option<u64>,
        /// Bytes sent.
        pub bytes_out: Option<u64>,
        /// Records taken per second.
        pub records_in_per_second: Option<f64>,
        /// Records sent per second.
        pub records_out_per_second: Option<f64>,
        /// The share of its workers' time spent working. This and the next five sum to 1.
        pub busy: Option<f64>,
        /// The share spent waiting for input.
        pub starved: Option<f64>,
        /// The share spent waiting for credit or room.
        pub blocked: Option<f64>,
        /// The share spent waiting on something that has no probe, such as a database.
        pub awaiting: Option<f64>,
        /// The share spent ready and waiting for a thread.
        pub runnable: Option<f64>,
        /// The share spent paused by the user.
        pub paused: Option<f64>,
        /// The share spent waiting for the outside world. It is part of `starved`.
        pub starved_outside: Option<f64>,
        /// The parts of `awaiting` that were for the workers of an operator, the largest first. At
        /// most 8.
        pub waits_for: Vec<WaitShare>,
        /// The parts of `awaiting` that the program has named, the largest first. At most 8.
        pub named_waits: Vec<NamedWait>,
        /// The part of `awaiting`, apart from those, in which a thread slept until another
        /// woke it.
        pub parked: Option<f64>,
        /// The part of `busy` in which its workers only waited for their helpers.
        pub helped: Option<f64>,
        /// What `busy` was made of, where the kernel tells.
        pub busy_parts: Option<Box<BusyParts>>,
        /// The largest busy share of one worker.
        pub busiest_worker: Option<f64>,
        /// The share of the window in which its busiest worker worked. Unlike `busiest_worker`, it counts
        /// time in which the worker did not live. For short tasks it is the mean over `workers`.
        pub load: Option<f64>,
        /// The same as `load`, for busy and awaiting time together.
        pub load_with_awaiting: Option<f64>,
        /// The busy share of each worker, by number, to two decimals. Past 16 workers: 16 of them,
        /// evenly spaced in rank from the busiest to the idlest.
        pub worker_busy: Vec<f64>,
        /// Its self time: data and control time, summed over workers and their helpers.
        pub busy_seconds: Option<f64>,
        /// The part of its self time spent on data.
        pub data_seconds: Option<f64>,
        /// The part of its self time spent on control messages.
        pub control_seconds: Option<f64>,
        /// The time that its workers spent in every state but busy.
        pub idle_seconds: Option<f64>,
        /// Self time per record sent, or per record taken if it has no output link.
        pub seconds_per_record: Option<f64>,
        /// The time that a record spends in it, awaits included. For a task per request, its whole life.
        pub record_time: Option<Box<Latency>>,
        /// Its batches that a timer ended, if there were any.
        pub timer_batches: Option<Box<TimerBatches>>,
        /// The processor time of its workers' own threads.
        pub cpu_seconds: Option<f64>,
        /// How many cores those threads kept busy in the window.
        pub cpu_cores: Option<f64>,
        /// For how long it has not moved.
        pub quiet_seconds: Option<f64>,
        /// For how long it usually works or awaits between two moves. `None` under 1 s.
        pub typical_pause_seconds: Option<f64>,
        /// The longest for which one of its workers has not reported, if that is half a second or more.
        pub silent_seconds: Option<f64>,
        /// The figures that the engine defines for it.
        pub gauges: Vec<GaugeStatus>,
        /// Its input ports.
        pub inputs: Vec<PortStatus>,
        /// Its output ports.
        pub outputs: Vec<PortStatus>,
        /// The busy time of its steps.
        pub steps: Option<LengthSummary>,
        /// Its waits for credit or room.
        pub blocked_waits: Option<LengthSummary>,
        /// Its waits for input.
        pub starved_waits: Option<LengthSummary>,
        /// How it compares with the hottest operator.
        pub heat: Heat,
    }
}

impl OperatorStatus {
    /// What to show, which no other operator of the run shares: its display name, or else its name,
    /// or else its id.
    pub fn label(&self) -> &str {
        match &self.display_name {
            Some(name) => name,
            None if self.name.is_empty() => &self.id,
            None => &self.name,
        }
    }
}

figures! {
    /// The part of an operator's time in which it awaited the workers of one operator.
    pub struct WaitShare as WaitShare {
        /// The id of the operator that was waited for. The waiting operator's own id means that its
        /// workers contend with each other.
        pub operator: Name,
        /// The share of the waiting workers' time.
        pub share: f64,
    }
}

figures! {
    /// The part of an operator's time in which it awaited something that the program has named.
    pub struct NamedWait as NamedWaitShare {
        /// What to show, such as `postgres`.
        pub name: Name,
        /// The share of the workers' time.
        pub share: f64,
    }
}

figures! {
    /// The pieces of work that an operator may have under way at once.
    #[derive(Copy)]
    pub struct Slots as SlotStatistics {
        /// How many slots it has.
        pub limit: u32,
        /// How many are in use now.
        pub in_use: u32,
        /// The mean share of them that was in use.
        pub utilization: Option<f64>,
        /// The part of `utilization` in which the future in a slot had been woken, and was not yet
        /// polled.
        pub ready: Option<f64>,
        /// How many pieces of work have ended.
        pub finished: u64,
        /// Whether slots stay empty behind the oldest piece of work, as they do where results are
        /// taken in order.
        pub in_order: bool,
    }
}

figures! {
    /// What busy time was made of. These are shares of the workers' time, and they sum to `busy`.
    #[derive(Copy)]
    pub struct BusyParts as BusyParts {
        /// On a core.
        pub computing: f64,
        /// Ready to run, and waiting for a core.
        pub core_wait: f64,
        /// Asleep on a timer.
        pub sleeping: f64,
        /// Waiting for a file or a disk.
        pub disk: f64,
        /// Waiting on a socket or a pipe.
        pub network: f64,
        /// The rest.
        pub unknown: f64,
    }
}

/// A place in the user's program. It displays as `file:line`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Eq)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Location {
    /// The file's path, as the program's compiler gave it.
    pub file: Name,
    /// Counted from 1.
    pub line: Option<u32>,
    /// Counted from 1.
    pub column: Option<u32>,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "{}:{line}", self.file),
            None => formatter.write_str(&self.file),
        }
    }
}

figures! {
    /// The operators that one line of the user's program defines.
    pub struct LineStatus as LineStatistics {
        /// The file's path, as the program's compiler gave it.
        pub file: Name,
        /// Counted from 1.
        pub line: Option<u32>,
        /// How many operators it defines.
        pub operators: u32,
        /// The sum of their self times.
        pub busy_seconds: Option<f64>,
    }
}

figures! {
    /// A figure that the engine defines, such as the records that an operator keeps.
    pub struct GaugeStatus as GaugeStatistics {
        /// What to show.
        pub name: Name,
        /// Its value now.
        pub value: Option<u64>,
        /// The workers' highest values so far, combined as for `value`. They need not have been at
        /// one time.
        pub peak: Option<u64>,
    }
}

figures! {
    /// What went through one port of an operator.
    #[derive(Copy)]
    pub struct PortStatus as PortStatistics {
        /// The port's number.
        pub port: u32,
        /// Records.
        pub records: Option<u64>,
        /// Bytes.
        pub bytes: Option<u64>,
    }
}

figures! {
    /// How long steps or waits took, over the whole run so far, open ones included.
    ///
    /// A percentile is within 12.5% of the true value.
    #[derive(Copy)]
    pub struct LengthSummary as LengthSummary {
        /// How many there were.
        pub count: u64,
        /// The median.
        pub p50_seconds: f64,
        /// The 90th percentile.
        pub p90_seconds: f64,
        /// The 99th percentile.
        pub p99_seconds: f64,
        /// The longest, exactly.
        pub longest_seconds: f64,
    }
}

figures! {
    /// Scores from 0 to 1 over the whole run so far, where the hottest operator has 1.
    #[derive(Copy)]
    pub struct Heat as HeatScores {
        /// By self time.
        pub runtime: Option<f64>,
        /// By time per record.
        pub throughput: Option<f64>,
        /// By `|out - in| / (out + in)`.
        pub imbalance: Option<f64>,
    }
}

figures! {
    /// One scope, with all that is inside it.
    pub struct ScopeStatus as ScopeStatistics {
        /// Unique among the run's scopes.
        pub id: Name,
        /// What to show.
        pub name: Name => not_copied,
        /// The id of the scope that contains it.
        pub parent: Option<Name> => not_copied,
        /// Where it is in its life, going by its operators.
        pub state: State,
        /// How many operators it contains, at any depth.
        pub operators: u32,
        /// The time of its own work, apart from that of what it contains.
        pub self_seconds: Option<f64>,
        /// Its self time and that of all that it contains.
        pub inclusive_seconds: Option<f64>,
        /// Records that entered it from outside.
        pub records_in: Option<u64>,
        /// Records that left it.
        pub records_out: Option<u64>,
        /// The largest busy share of one worker inside it.
        pub busiest_worker: Option<f64>,
        /// The highest scores inside it.
        pub heat: Heat,
    }
}
