//! From one worker's `"timely"` log to flowgauge's hooks. All of it runs on that worker's thread.

mod call_buffer;
mod call_stack;
mod channels;
mod clock;
mod dataflows;
mod input_waits;
mod instance;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use flowgauge::Lane;
use timely::logging::{MessagesEvent, OperatesEvent, ParkEvent, StartStop, TimelyEvent};

use self::call_buffer::CallBuffer;
use self::call_stack::CallStack;
use self::channels::LocalWorker;
use self::clock::LogClock;
use self::dataflows::Dataflow;
pub(crate) use self::dataflows::Dataflows;
use self::input_waits::InputWaits;
use crate::heartbeat::Heartbeat;
#[cfg(feature = "differential")]
use crate::imports::Imports;
use crate::lines::Lines;
use crate::plan::{Numbering, PlanBuilder};
use crate::shared::Locality;
use crate::watch::Watched;

/// Inside a step, figures are published at most this often, since publishing reports every open call.
const MAX_LAG_IN_A_STEP: Duration = Duration::from_millis(5);
/// A worker that has not attached by this time in the log is taken to be in another process.
const LOCALITY_TIMEOUT: Duration = Duration::from_secs(2);

/// The imports that wait for differential's log. It takes them at once, unless the program has replaced it.
#[cfg(feature = "differential")]
const MAX_NEW_IMPORTS: usize = 1024;

const NO_DATAFLOW_SEEN: &str = "A timely worker's log ended before any dataflow was built. If the program \
    inserts a \"timely\" logger after `attach`, that replaces flowgauge's: give its closure to `tee` instead.";

pub(crate) struct Recorder {
    pub(crate) dataflows: Dataflows,
    call_stack: CallStack,
    call_buffer: CallBuffer,
    input_waits: InputWaits,
    clock: LogClock,
    /// The log's time up to which everything has been reported.
    published: Duration,
    parked: bool,
    /// Channels with sends to a worker whose locality is not known yet.
    deferred: Vec<usize>,
    /// The dataflows that are being built, by index. Indexes below `first_dataflow` are left out: those
    /// dataflows were begun before the worker was attached.
    builders: HashMap<usize, PlanBuilder>,
    first_dataflow: usize,
    has_seen_a_dataflow: bool,
    numbering: Numbering,
    /// Imported traces that have yet to be linked to their arrangements.
    #[cfg(feature = "differential")]
    pub(crate) new_imports: Vec<Imports>,
    lines: Lines,
    lane: Lane,
    pub(crate) heartbeat: Arc<Heartbeat>,
    /// Dropped last, since dropping it may end the run.
    pub(crate) computation: Arc<Watched>,
}

impl Recorder {
    pub(crate) fn new(
        computation: &Arc<Watched>,
        heartbeat: Arc<Heartbeat>,
        lines: Lines,
        first_dataflow: usize,
    ) -> Self {
        let lane = computation.shared().run.thread_lane();
        // This says that the lane's waits for input are counted.
        lane.add_input_wait(Duration::ZERO);
        Self {
            dataflows: Dataflows::default(),
            call_stack: CallStack::default(),
            call_buffer: CallBuffer::new(),
            input_waits: InputWaits::new(computation.shared().peers()),
            clock: LogClock::new(&lane, heartbeat.timer.elapsed()),
            published: Duration::ZERO,
            parked: false,
            deferred: Vec::new(),
            builders: HashMap::new(),
            first_dataflow,
            has_seen_a_dataflow: false,
            numbering: Numbering::default(),
            #[cfg(feature = "differential")]
            new_imports: Vec::new(),
            lines,
            lane,
            heartbeat,
            computation: Arc::clone(computation),
        }
    }

    /// Takes a batch of events, or `None` for a flush, at the log's `time`. Returns true if a dataflow
    /// was built or the worker is about to park. timely then flushes only this log, so the caller
    /// flushes differential's.
    pub(crate) fn on_batch(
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
                rare => built |= self.on_rare_event(rare, *at),
            }
        }
        let is_flush = events.is_none();
        if is_flush
            && self.call_stack.innermost().is_none()
            && let Some(wait) = self.input_waits.end_step()
        {
            self.lane.add_input_wait(wait);
        }
        let may_buffer =
            self.call_buffer.is_buffering() && !self.parked && !self.dataflows.is_empty();
        let is_due = match may_buffer {
            true => self.call_buffer.is_due(time),
            false => is_flush || time >= self.published + MAX_LAG_IN_A_STEP,
        };
        if is_due {
            self.publish(time, is_flush);
        }
        built || (self.parked && is_flush)
    }

    #[inline]
    fn start(&mut self, identifier: usize, at: Duration) {
        self.input_waits.enter(at);
        if !self.input_waits.has_input() && self.dataflows.is_source(identifier) {
            self.input_waits.note_input();
        }
        self.call_stack.start(identifier, at);
    }

    #[inline]
    fn stop(&mut self, identifier: usize, at: Duration) {
        let (call_buffer, dataflows) = (&mut self.call_buffer, &mut self.dataflows);
        self.call_stack
            .stop(identifier, at, call_buffer, dataflows, self.clock);
        if self.call_stack.innermost().is_none() {
            self.input_waits.leave(at);
        }
    }

    #[inline(never)]
    fn on_rare_event(&mut self, event: &TimelyEvent, at: Duration) -> bool {
        match event {
            TimelyEvent::Park(park) => {
                self.parked = matches!(park, ParkEvent::Park(_));
                if !self.parked && self.call_buffer.is_buffering() {
                    // The next publication may be some steps away, and those steps must not look like
                    // idle time.
                    self.lane.known_until(self.clock.moment(at));
                    self.heartbeat.beat(at);
                }
            }
            TimelyEvent::Channels(channel) => {
                if let Some(builder) = self.builder(&channel.scope_addr) {
                    builder.channels.push(channel.clone());
                    builder.channel_times.push((channel.id, at));
                }
            }
            TimelyEvent::Operates(operator) => return self.add(operator),
            TimelyEvent::Shutdown(shutdown) => self.shut_down(shutdown.id, at),
            _ => {}
        }
        false
    }

    fn builder(&mut self, address: &[usize]) -> Option<&mut PlanBuilder> {
        let index = *address
            .first()
            .filter(|&&index| index >= self.first_dataflow)?;
        Some(self.builders.entry(index).or_default())
    }

    /// Returns whether `operator` is the root, which completes its dataflow.
    fn add(&mut self, operator: &OperatesEvent) -> bool {
        if let Some(builder) = self.builder(&operator.addr) {
            builder.operators.push(operator.clone());
        }
        let &[index] = &operator.addr[..] else {
            return false;
        };
        let Some(builder) = self.builders.remove(&index) else {
            return false;
        };
        let shared = self.computation.shared();
        let (mut plan, channels) = builder.finish();
        #[cfg(feature = "differential")]
        if self.new_imports.len() < MAX_NEW_IMPORTS {
            self.new_imports.extend(Imports::of(&plan));
        }
        self.lines.locate(&mut plan.nodes, shared);
        let number = self.numbering.choose(&plan, index);
        let graph = shared
            .graphs
            .get_or_declare(&shared.run, plan, index, number);
        self.dataflows.add(Dataflow::new(
            graph,
            &channels,
            shared,
            self.heartbeat.worker,
            &self.lane,
            self.dataflows.shared_workers(number),
        ));
        self.has_seen_a_dataflow = true;
        true
    }

    #[inline]
    fn count(&mut self, message: &MessagesEvent) {
        if self.call_stack.innermost().is_none() {
            self.input_waits.note_input();
        }
        if self.call_buffer.is_buffering() && self.dataflows.count_later(message) {
            return;
        }
        let Some(dataflow) = self.dataflows.containing(message.channel) else {
            return;
        };
        let local = LocalWorker {
            shared: self.computation.shared(),
            worker: self.heartbeat.worker,
        };
        if dataflow.count(message, local) {
            self.deferred.push(message.channel);
        }
    }

    fn shut_down(&mut self, identifier: usize, at: Duration) {
        self.call_buffer.report(&mut self.dataflows, self.clock);
        if !self.dataflows.is_root(identifier) {
            // In a panic the root shuts down first and removes its operators, so this operator ended
            // normally.
            self.dataflows.end_operator(identifier);
            return;
        }
        self.open_deferred(true);
        let culprit = std::thread::panicking().then(|| {
            self.call_stack
                .report_open(at, &mut self.dataflows, self.clock);
            self.call_stack.innermost().unwrap_or(identifier)
        });
        self.dataflows.remove(identifier, culprit);
    }

    /// Reports all that is buffered, and tells flowgauge that the figures are complete up to `time`.
    #[inline]
    fn publish(&mut self, time: Duration, is_flush: bool) {
        self.call_buffer.report(&mut self.dataflows, self.clock);
        if self.call_buffer.is_due(time) {
            self.call_buffer.next_period(time, self.dataflows.items());
        }
        if self.call_stack.innermost().is_some() {
            self.call_stack
                .report_open(time, &mut self.dataflows, self.clock);
        } else if is_flush {
            self.clock
                .synchronize(&self.lane, time, self.heartbeat.timer);
        }
        if !self.deferred.is_empty() {
            self.open_deferred(time > LOCALITY_TIMEOUT);
        }
        self.published = time;
        if self.parked || self.dataflows.is_empty() {
            self.mark_idle();
        } else {
            self.lane.known_until(self.clock.moment(time));
            self.heartbeat.beat(time);
        }
    }

    /// A worker that is parked, or has no dataflow, is idle for as long as it says nothing.
    fn mark_idle(&self) {
        self.lane.up_to_date();
        self.heartbeat.mark_idle();
    }

    /// Counts the deferred sends whose receiver's locality is now known. With `give_up`, every worker
    /// that has not attached is taken to be remote.
    #[cold]
    fn open_deferred(&mut self, give_up: bool) {
        let local = LocalWorker {
            shared: self.computation.shared(),
            worker: self.heartbeat.worker,
        };
        if give_up && !self.deferred.is_empty() {
            (0..local.shared.peers())
                .for_each(|peer| local.shared.set_locality(peer, Locality::Remote));
        }
        self.deferred.retain(|&channel| {
            let dataflow = self.dataflows.containing(channel);
            dataflow.is_some_and(|dataflow| dataflow.open_deferred(channel, local))
        });
    }

    /// The log has ended.
    pub(crate) fn close(&mut self) {
        if !self.has_seen_a_dataflow && self.first_dataflow == 0 && !std::thread::panicking() {
            self.computation.shared().warn(NO_DATAFLOW_SEEN);
        }
        self.call_buffer.report(&mut self.dataflows, self.clock);
        self.open_deferred(true);
        self.dataflows = Dataflows::default();
        self.mark_idle();
    }
}
