//! Adds up the dormant rows of a sample.

use flowgauge_proto::{ChannelSample, OperatorSample, Sample, WorkerSample};

use super::{Positions, numbering::Numbering};
use crate::{
    dormant::{Dormant, RowSet},
    fold::add_ports,
};

/// The rows of the smaller run. Those that are not dormant are empty.
pub(super) fn of_dormant_rows(sample: &Sample, dormant: &Dormant, to: &Positions) -> Sample {
    if dormant.is_empty() {
        return Sample::default();
    }
    let mut operators = sum(
        &sample.operators,
        &dormant.operators,
        &to.operators,
        add_operator,
    );
    operators.iter_mut().for_each(|row| to.of_operator_row(row));
    Sample {
        operators,
        workers: sum(&sample.workers, &dormant.workers, &to.workers, add_worker),
        channels: sum(
            &sample.channels,
            &dormant.channels,
            &to.channels,
            add_channel,
        ),
        ..Sample::default()
    }
}

fn sum<T: Clone + Default>(
    rows: &[T],
    dormant: &RowSet,
    numbering: &Numbering,
    add: impl Fn(&mut T, &T),
) -> Vec<T> {
    let mut sums = vec![T::default(); numbering.length(rows.len())];
    for position in dormant.iter() {
        let (sum, row) = (
            &mut sums[numbering.of(position) as usize],
            &rows[position as usize],
        );
        match numbering.is_summed(position) {
            true => add(sum, row),
            false => sum.clone_from(row),
        }
    }
    sums
}

macro_rules! add {
    ($sum:expr, $row:expr; $($field:ident),+) => {
        $($sum.$field = $sum.$field.saturating_add($row.$field);)+
    };
}

/// What is not a total, such as the lengths of steps, stays unknown.
fn add_operator(sum: &mut OperatorSample, row: &OperatorSample) {
    sum.state = row.state;
    sum.moved_at_nanos = sum.moved_at_nanos.max(row.moved_at_nanos);
    add!(sum, row; failures, helper_nanos);
}

fn add_worker(sum: &mut WorkerSample, row: &WorkerSample) {
    (sum.state, sum.helper, sum.lane) = (row.state, row.helper, row.lane);
    sum.cpu_nanos = (row.cpu_nanos).map(|nanos| nanos.saturating_add(sum.cpu_nanos.unwrap_or(0)));
    add!(sum, row; starts);
    let (sums, times) = (
        sum.times.get_or_insert_default(),
        row.times.unwrap_or_default(),
    );
    add!(sums, times; data_nanos, control_nanos, starved_named_nanos, starved_any_nanos);
    add!(sums, times; starved_outside_nanos, blocked_nanos, awaiting_nanos, runnable_nanos, paused_nanos);
    add_ports(&mut sum.inputs, &row.inputs);
    add_ports(&mut sum.outputs, &row.outputs);
}

fn add_channel(sum: &mut ChannelSample, row: &ChannelSample) {
    (sum.sender_closed, sum.receiver_closed) = (true, true);
    sum.longest_blocked_nanos = sum.longest_blocked_nanos.max(row.longest_blocked_nanos);
    add!(sum, row; sent_messages, sent_records, sent_bytes, taken_messages, taken_records, taken_bytes);
    add!(sum, row; discarded, maximum, blocked_nanos, starved_nanos, blocked_waits);
    add!(sum, row; observed_nanos, filled_nanos, overloaded_nanos);
}
