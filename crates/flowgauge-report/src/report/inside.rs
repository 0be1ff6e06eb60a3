//! What goes on inside operators: their slots, and the way to a profiler.

use flowgauge_status::Status;
use flowgauge_status::numbers::{count, percent};

use super::document::Table;
use super::time_split::{perf_command, slots_in_use};

/// For how many of the verdict's operators a command is given.
const MOST_COMMANDS: usize = 3;

pub(super) fn slots(status: &Status) -> Table {
    let mut table = Table::new(["Operator", ">In use", ">Ready", ">Finished", "In order"]);
    for operator in &status.operators {
        if let Some(slots) = &operator.slots {
            table.push([
                operator.label().to_owned(),
                slots_in_use(slots),
                percent(slots.ready),
                count(Some(slots.finished)),
                if slots.in_order { "yes" } else { "" }.to_owned(),
            ]);
        }
    }
    table
}

/// How to profile the operators that the verdict names. Those without live threads are left out.
pub(super) fn next_steps(status: &Status) -> impl Iterator<Item = String> {
    let named = status.verdict.operators.iter().take(MOST_COMMANDS);
    named.filter_map(|id| {
        let operator = status.operator(id)?;
        let (name, command) = (operator.label(), perf_command(operator)?);
        Some(format!(
            "To see which functions take the time of {name}, run: {command}"
        ))
    })
}
