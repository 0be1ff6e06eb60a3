//! Self time, from the starts and stops of nested calls.

use std::time::Duration;

use super::Dataflows;
use super::call_buffer::CallBuffer;
use super::clock::{LogClock, nanos};

/// Deeper than any dataflow nests. Only calls that never stopped could fill the stack.
const MAX_DEPTH: usize = 4096;

/// A call of an operator that has started and not stopped.
struct Call {
    identifier: usize,
    /// The nanoseconds of its self time that have not been reported.
    worked: u64,
    /// Whether part of it has been reported, as an open step.
    is_reported: bool,
}

#[derive(Default)]
pub(super) struct CallStack {
    /// The outermost first.
    calls: Vec<Call>,
    /// The time up to which the innermost call has been charged, in nanoseconds.
    charged: u64,
}

impl CallStack {
    #[inline]
    pub(super) fn innermost(&self) -> Option<usize> {
        self.calls.last().map(|call| call.identifier)
    }

    #[inline]
    fn charge(&mut self, at: Duration) {
        let at = nanos(at);
        if let Some(call) = self.calls.last_mut() {
            call.worked += at.saturating_sub(self.charged);
        }
        self.charged = at;
    }

    #[inline]
    pub(super) fn start(&mut self, identifier: usize, at: Duration) {
        // If the program has caught an operator's panic, the calls that it was in never stop.
        if self
            .calls
            .first()
            .is_some_and(|call| call.identifier == identifier)
            || self.calls.len() == MAX_DEPTH
        {
            self.calls.clear();
        }
        self.charge(at);
        self.calls.push(Call {
            identifier,
            worked: 0,
            is_reported: false,
        });
    }

    #[inline]
    pub(super) fn stop(
        &mut self,
        identifier: usize,
        at: Duration,
        call_buffer: &mut CallBuffer,
        dataflows: &mut Dataflows,
        clock: LogClock,
    ) {
        self.charge(at);
        let Some(call) = self.calls.pop_if(|call| call.identifier == identifier) else {
            return;
        };
        // Calls must be reported in order. If part of this call has been reported, the buffer was
        // emptied first.
        if !call.is_reported {
            if call_buffer.push(identifier, call.worked, nanos(at)) {
                return;
            }
            call_buffer.report(dataflows, clock);
        }
        if let Some(instance) = dataflows.instance(identifier) {
            let until = clock.moment(at);
            instance
                .worker()
                .worked(Duration::from_nanos(call.worked), until);
            if call.is_reported {
                instance.worker().end_step_at(instance.idle(), until);
            }
        }
    }

    /// Reports what the open calls have done up to `time`. Report the call buffer first.
    pub(super) fn report_open(
        &mut self,
        time: Duration,
        dataflows: &mut Dataflows,
        clock: LogClock,
    ) {
        self.charge(time);
        for call in &mut self.calls {
            let Some(instance) = dataflows.instance(call.identifier) else {
                continue;
            };
            let worked = Duration::from_nanos(std::mem::take(&mut call.worked));
            if !std::mem::replace(&mut call.is_reported, true) {
                let began = clock.moment(time.saturating_sub(worked));
                instance.worker().begin_step_at(began);
                instance.worker().set_at(instance.idle(), began);
            }
            instance.worker().worked(worked, clock.moment(time));
        }
    }
}
