//! Source lines that the program gives.

use timely::dataflow::Scope;
use timely::progress::Timestamp;
use timely::worker::Worker;

use super::labels_of;
use crate::plan::Location;

/// Labels every operator that `build` makes with the line of this call. Calls may nest, and the
/// innermost counts.
///
/// ```
/// use timely::dataflow::operators::{Inspect, ToStream};
///
/// timely::example(|scope| {
///     let numbers = flowgauge_timely::here(scope, || (0..10).to_stream(scope).container::<Vec<_>>());
///     flowgauge_timely::here(scope, || numbers.inspect(|number| println!("{number}")));
/// });
/// ```
///
/// In a function marked `#[track_caller]`, the line is that of the function's caller.
#[track_caller]
pub fn here<T: Timestamp, R>(scope: Scope<'_, T>, build: impl FnOnce() -> R) -> R {
    let caller = std::panic::Location::caller();
    at(scope, caller.file(), caller.line(), caller.column(), build)
}

/// Labels every operator that `build` makes with a place in any language, for a compiler that
/// generates dataflows. Lines and columns count from 1, and 0 is unknown.
///
/// ```
/// use timely::dataflow::operators::ToStream;
///
/// timely::example(|scope| {
///     flowgauge_timely::at(scope, "rules.dl", 12, 0, || (0..10).to_stream(scope).container::<Vec<_>>());
/// });
/// ```
pub fn at<T: Timestamp, R>(
    scope: Scope<'_, T>,
    file: &str,
    line: u32,
    column: u32,
    build: impl FnOnce() -> R,
) -> R {
    let first = scope.worker().peek_identifier();
    let built = build();
    if flowgauge::ENABLED {
        label(scope.worker(), first, file, line, column);
    }
    built
}

fn label(worker: &Worker, first: usize, file: &str, line: u32, column: u32) {
    let identifiers = first..worker.peek_identifier();
    if let Some(labels) = labels_of(worker).filter(|_| !identifiers.is_empty()) {
        labels.borrow_mut().push((
            identifiers,
            Location {
                file: file.into(),
                line,
                column,
            },
        ));
    }
}
