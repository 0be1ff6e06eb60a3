//! From one worker's `"timely"` log to flowgauge's hooks. All of it runs on that worker's thread.

mod channels;
mod clock;
mod dataflows;
mod gaps;
mod instance;
mod journal;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use flowgauge::Lane;
use timely::logging::{MessagesEvent, OperatesEvent, ParkEvent, StartStop, TimelyEvent};

use self::channels::Side;
use self::clock::LogClock;
use self::dataflows::Dataflow;
pub(crate) use self::dataflows::Dataflows;
use self::gaps::Gaps;
use self::journal::Journal;
use self::steps::Steps;
use crate::computation::{Computation, Place};
use crate::lines::Lines;
use crate::outline::Outline;
use crate::plan::{Draft, Numbering};
use crate::watch::Beacon;

/// How far the mark may lag inside a step. Moving it there means reporting every open call.
const LAG_IN_A_STEP: Duration = Duration::from_millis(5);
/// For how long sends wait to learn whether their receiver is in this process.
const PATIENCE: Duration = Duration::from_secs(2);

const SAW_NOTHING: &str = "A timely worker's log ended before any dataflow was built. If the program \
    inserts a \"timely\" logger after `attach`, that replaces flowgauge's: give its closure to `tee` instead.";

pub(crate) struct Recorder {
    pub(crate) dataflows: Dataflows,
    steps: Steps,
    journal: Journal,
    /// `None` for the only worker, which has nobody else to wait for.
    gaps: Option<Gaps>,
    clock: LogClock,
    /// The log's time up to which everything has been reported.
    marked: Duration,
    parked: bool,
    /// Channels with sends to a worker whose place is not known yet.
    deferred: Vec<usize>,
    /// By dataflow index. Those before `first_dataflow` were begun before the worker was attached.
    drafts: HashMap<usize, Draft>,
    first_dataflow: usize,
    has_seen_a_dataflow: bool,
    numbering: Numbering,
    lines: Lines,
    lane: Lane,
    pub(crate) beacon: Arc<Beacon>,
    /// Last, since the run may end with it.
    pub(crate) computation: Computation,
}

impl Recorder {
    pub(crate) fn new(
        computation: &Computation,
        beacon: Arc<Beacon>,
        lines: Lines,
        first_dataflow: usize,
    ) -> Self {
        let lane = computation.shared().run.thread_lane();
        let gaps = (computation.shared().peers() > 1).then(|| {
            lane.add_input_wait(Duration::ZERO);
            Gaps::default()
        });
        Self {
            dataflows: Dataflows::default(),
            steps: Steps::default(),
            journal: Journal::default(),
            gaps,
            clock: LogClock::new(&lane, beacon.timer.elapsed()),
            marked: Duration::ZERO,
            parked: false,
            deferred: Vec::new(),
            drafts: HashMap::new(),
            first_dataflow,
            has_seen_a_dataflow: false,
            numbering: Numbering::default(),
            lines,
            lane,
            beacon,
            computation: computation.clone(),
        }
    }

    /// Takes a batch of events, or a flush, at the log's `time`. Returns whether a dataflow was built or
    /// the worker is about to park, at which timely flushes this log alone.
    pub(crate) fn hear(
        &mut self,
        time: Duration,
        events: Option<&[(Duration, TimelyEvent)]>,
    ) -> bool {
        let mut built = false;
        for (at, event) in events.unwrap_or_default() {
            match event {
                TimelyEvent::Schedule(call) => match call.start_stop {
                    StartStop::Start => self.start(call.id, *at),
                    StartStop::Stop => self.stop(call.id, *at),
                },
                TimelyEvent::Messages(message) => self.count(message),
                TimelyEvent::PushProgress(_) => {}
                seldom => built |= self.hear_seldom(seldom, *at),
            }
        }
        let is_flush = events.is_none();
        if is_flush
            && self.steps.innermost().is_none()
            && let Some(wait) = self.gaps.as_mut().and_then(Gaps::end_step)
        {
            self.lane.add_input_wait(wait);
        }
        let may_wait = self.journal.is_open() && !self.parked && !self.dataflows.is_empty();
        let is_due = match may_wait {
            true => self.journal.is_due(time),
            false => is_flush || time >= self.marked + LAG_IN_A_STEP,
        };
        if is_due {
            self.mark(time, is_flush);
        }
        built || (self.parked && is_flush)
    }

    #[inline]
    fn start(&mut self, identifier: usize, at: Duration) {
        if let Some(gaps) = &mut self.gaps {
            gaps.enter(at);
            if self.dataflows.is_source(identifier) {
                gaps.note_input();
            }
        }
        self.steps.start(identifier, at);
    }

    #[inline]
    fn stop(&mut self, identifier: usize, at: Duration) {
        let (journal, dataflows) = (&mut self.journal, &mut self.dataflows);
        self.steps
            .stop(identifier, at, journal, dataflows, self.clock);
        if let Some(gaps) = &mut self.gaps
            && self.steps.innermost().is_none()
        {
            gaps.leave(at);
        }
    }

    #[inline(never)]
    fn hear_seldom(&mut self, event: &TimelyEvent, at: Duration) -> bool {
        match event {
            TimelyEvent::Park(park) => {
                self.parked = matches!(park, ParkEvent::Park(_));
                if !self.parked && self.journal.is_open() {
                    // The next mark may be some steps away, and they must not pass for a rest.
                    self.lane.known_until(self.clock.moment(at));
                    self.beacon.heard(at);
                }
            }
            TimelyEvent::Channels(channel) => {
                if let Some(draft) = self.draft(&channel.scope_addr) {
                    draft.channels.push(channel.clone());
                }
            }
            TimelyEvent::Operates(operator) => return self.add(operator),
            TimelyEvent::Shutdown(shutdown) => self.shut_down(shutdown.id, at),
            _ => {}
        }
        false
    }

    fn draft(&mut self, address: &[usize]) -> Option<&mut Draft> {
        let index = *address
            .first()
            .filter(|&&index| index >= self.first_dataflow)?;
        Some(self.drafts.entry(index).or_default())
    }

    /// Returns whether `operator` is the root, which completes its dataflow.
    fn add(&mut self, operator: &OperatesEvent) -> bool {
        if let Some(draft) = self.draft(&operator.addr) {
            draft.operators.push(operator.clone());
        }
        let &[index] = &operator.addr[..] else {
            return false;
        };
        let Some(draft) = self.drafts.remove(&index) else {
            return false;
        };
        let shared = self.computation.shared();
        let (mut plan, channels) = draft.finish();
        self.lines.locate(&mut plan.nodes, shared);
        let number = self.numbering.choose(&plan, index);
        let outline = Outline::of(shared, plan, index, number);
        self.dataflows.add(Dataflow::new(
            outline,
            &channels,
            shared,
            self.beacon.worker,
            &self.lane,
            self.dataflows.seats(number),
        ));
        self.has_seen_a_dataflow = true;
        true
    }

    #[inline]
    fn count(&mut self, message: &MessagesEvent) {
        if let Some(gaps) = &mut self.gaps
            && self.steps.innermost().is_none()
        {
            gaps.note_input();
        }
        if self.journal.is_open() && self.dataflows.count_later(message) {
            return;
        }
        let Some(dataflow) = self.dataflows.holding(message.channel) else {
            return;
        };
        let side = Side {
            shared: self.computation.shared(),
            worker: self.beacon.worker,
        };
        if dataflow.count(message, side) {
            self.deferred.push(message.channel);
        }
    }

    fn shut_down(&mut self, identifier: usize, at: Duration) {
        self.journal.report(&mut self.dataflows, self.clock);
        if !self.dataflows.is_root(identifier) {
            // In a panic the root comes first and takes all with it, so this one had done its work.
            self.dataflows.end_operator(identifier);
            return;
        }
        self.open_deferred(true);
        let culprit = std::thread::panicking().then(|| {
            self.steps.report_open(at, &mut self.dataflows, self.clock);
            self.steps.innermost().unwrap_or(identifier)
        });
        self.dataflows.remove(identifier, culprit);
    }

    /// Says that everything up to `time` has been reported.
    #[inline]
    fn mark(&mut self, time: Duration, is_flush: bool) {
        self.journal.report(&mut self.dataflows, self.clock);
        if self.journal.is_due(time) {
            self.journal.turn(time, self.dataflows.items());
        }
        if self.steps.innermost().is_some() {
            self.steps
                .report_open(time, &mut self.dataflows, self.clock);
        } else if is_flush {
            self.clock.follow(&self.lane, time, self.beacon.timer);
        }
        if !self.deferred.is_empty() {
            self.open_deferred(time > PATIENCE);
        }
        self.marked = time;
        if self.parked || self.dataflows.is_empty() {
            self.rest();
        } else {
            self.lane.known_until(self.clock.moment(time));
            self.beacon.heard(time);
        }
    }

    /// A worker that is parked, or has no dataflow, is idle for as long as it says nothing.
    fn rest(&self) {
        self.lane.up_to_date();
        self.beacon.rest();
    }

    /// Counts the sends whose receivers have turned up. With `give_up` the others are elsewhere.
    #[cold]
    fn open_deferred(&mut self, give_up: bool) {
        let side = Side {
            shared: self.computation.shared(),
            worker: self.beacon.worker,
        };
        if give_up && !self.deferred.is_empty() {
            (0..side.shared.peers()).for_each(|peer| side.shared.settle(peer, Place::Elsewhere));
        }
        self.deferred.retain(|&channel| {
            let dataflow = self.dataflows.holding(channel);
            dataflow.is_some_and(|dataflow| dataflow.open_deferred(channel, side))
        });
    }

    /// The log has ended.
    pub(crate) fn close(&mut self) {
        if !self.has_seen_a_dataflow && self.first_dataflow == 0 && !std::thread::panicking() {
            self.computation.shared().warn(SAW_NOTHING);
        }
        self.journal.report(&mut self.dataflows, self.clock);
        self.open_deferred(true);
        self.dataflows = Dataflows::default();
        self.rest();
    }
}
