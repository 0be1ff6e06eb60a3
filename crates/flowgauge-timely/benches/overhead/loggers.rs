//! Loggers that do nothing.

use std::any::type_name;
use std::time::Duration;

use differential_dataflow::logging::DifferentialEvent;
use timely::container::CapacityContainerBuilder;
use timely::logging::{TimelyEvent, TimelyProgressEvent};
use timely::order::Product;
use timely::worker::Worker;

pub(crate) fn ignore_timely(worker: &Worker) {
    ignore::<TimelyEvent>(worker, "timely");
}

/// On each log that flowgauge listens to.
pub(crate) fn ignore_all(worker: &Worker) {
    ignore_timely(worker);
    ignore::<DifferentialEvent>(worker, "differential/arrange");
    ignore_progress::<u64>(worker);
    ignore_progress::<usize>(worker);
    ignore_progress::<u32>(worker);
    ignore_progress::<i32>(worker);
}

fn ignore_progress<T: 'static>(worker: &Worker) {
    let log = |time: &str| format!("timely/progress/{time}");
    ignore::<TimelyProgressEvent<T>>(worker, &log(type_name::<T>()));
    ignore::<TimelyProgressEvent<Product<T, u64>>>(worker, &log(type_name::<Product<T, u64>>()));
}

fn ignore<Event: 'static>(worker: &Worker, log: &str) {
    let mut registry = worker.log_register().expect("the worker has a timer");
    registry.insert::<CapacityContainerBuilder<Vec<(Duration, Event)>>, _>(log, |_, _| {});
}
