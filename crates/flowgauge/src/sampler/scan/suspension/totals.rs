//! Names each total of a sample that grows with the clock.

use flowgauge_proto::{Sample, Times};

/// The numbers are positions in the sample's lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Total {
    /// A worker, and one of its [`states`].
    State(usize, usize),
    /// A worker, and one of its input ports.
    PortStarved(usize, usize),
    ChannelBlocked(usize),
    ChannelStarved(usize),
    InputWait(usize),
    Helper(usize),
    /// An operator, and an entry of its `waited_for`.
    WaitedFor(usize, usize),
    /// An operator, and an entry of its `named_waits`.
    NamedWait(usize, usize),
    SlotsHeld(usize),
    SlotsReady(usize),
}

/// In the order of `ActivityKind`.
pub(super) fn states(times: &mut Times) -> [&mut u64; 9] {
    [
        &mut times.data_nanos,
        &mut times.control_nanos,
        &mut times.starved_named_nanos,
        &mut times.starved_any_nanos,
        &mut times.starved_outside_nanos,
        &mut times.blocked_nanos,
        &mut times.awaiting_nanos,
        &mut times.runnable_nanos,
        &mut times.paused_nanos,
    ]
}

impl Total {
    pub(super) fn of(self, sample: &mut Sample) -> Option<&mut u64> {
        Some(match self {
            Self::State(worker, state) => states(sample.workers.get_mut(worker)?.times.as_mut()?)
                .into_iter()
                .nth(state)?,
            Self::PortStarved(worker, port) => {
                &mut sample
                    .workers
                    .get_mut(worker)?
                    .inputs
                    .get_mut(port)?
                    .starved_nanos
            }
            Self::ChannelBlocked(channel) => &mut sample.channels.get_mut(channel)?.blocked_nanos,
            Self::ChannelStarved(channel) => &mut sample.channels.get_mut(channel)?.starved_nanos,
            Self::InputWait(lane) => sample.lanes.get_mut(lane)?.input_wait_nanos.as_mut()?,
            Self::Helper(operator) => &mut sample.operators.get_mut(operator)?.helper_nanos,
            Self::NamedWait(operator, entry) => {
                &mut sample
                    .operators
                    .get_mut(operator)?
                    .named_waits
                    .get_mut(entry)?
                    .nanos
            }
            Self::SlotsHeld(operator) => {
                &mut sample
                    .operators
                    .get_mut(operator)?
                    .slots
                    .as_mut()?
                    .held_nanos
            }
            Self::SlotsReady(operator) => {
                &mut sample
                    .operators
                    .get_mut(operator)?
                    .slots
                    .as_mut()?
                    .ready_nanos
            }
            Self::WaitedFor(operator, entry) => {
                &mut sample
                    .operators
                    .get_mut(operator)?
                    .waited_for
                    .get_mut(entry)?
                    .nanos
            }
        })
    }

    /// The totals to which each open wait adds, at once and not when its worker reports.
    pub(super) fn sums_of_waits(sample: &Sample) -> Vec<Self> {
        let mut totals = Vec::new();
        for (worker, row) in sample.workers.iter().enumerate() {
            totals.extend((0..row.inputs.len()).map(|port| Self::PortStarved(worker, port)));
        }
        for channel in 0..sample.channels.len() {
            totals.extend([Self::ChannelBlocked(channel), Self::ChannelStarved(channel)]);
        }
        for (operator, row) in sample.operators.iter().enumerate() {
            totals.extend(
                [Self::Helper, Self::SlotsHeld, Self::SlotsReady].map(|total| total(operator)),
            );
            totals.extend((0..row.named_waits.len()).map(|entry| Self::NamedWait(operator, entry)));
            totals.extend((0..row.waited_for.len()).map(|entry| Self::WaitedFor(operator, entry)));
        }
        totals
    }
}
