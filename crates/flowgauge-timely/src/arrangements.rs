//! The sizes of differential's arrangements, from one worker's `"differential/arrange"` log.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use differential_dataflow::logging::{DifferentialEvent, DifferentialEventBuilder};
use flowgauge::{Combine, Gauge};
use timely::logging_core::Logger;
use timely::worker::Worker;

use crate::logs::{self, Tees};
use crate::record::Recorder;

pub(crate) const LOG: &str = "differential/arrange";

const RECORDS: usize = 0;
const SHARES: usize = 1;
const PENDING: usize = 2;
/// Every worker has the same handles on an arrangement, so those do not add up.
const FIGURES: [(&str, Combine); 3] = [
    ("arranged records", Combine::Sum),
    ("shares", Combine::Highest),
    ("pending records", Combine::Sum),
];

/// It can outlive its operator, for as long as the program keeps a handle on its trace.
#[derive(Default)]
struct Arrangement {
    identifier: usize,
    /// `None` until the log has spoken of it: a reduce has no batcher, and not every batcher logs.
    figures: [Option<i64>; 3],
    gauges: [Option<Gauge>; 3],
    changed: bool,
}

#[derive(Default)]
struct Arrangements {
    /// In the order of their identifiers.
    list: Vec<Arrangement>,
    /// Where the last event's arrangement is.
    recent: usize,
    /// The identifiers of those that have changed since the last flush.
    changed: Vec<usize>,
    /// The length of the list at which those that are gone are next swept out.
    sweep_at: usize,
}

/// The way for the program's own readers onto the log.
pub(crate) struct Readers {
    tees: Tees<DifferentialEvent>,
    flush: Weak<EarlyFlush>,
}

/// The logger, while the program has no reader on it. An early flush happens inside the `"timely"`
/// logger, where a reader that sends to a dataflow would panic. Nor may the reader be kept alive.
type EarlyFlush = RefCell<Option<Logger<DifferentialEventBuilder>>>;

impl Readers {
    pub(crate) fn push(
        &self,
        tee: impl FnMut(&Duration, &mut Option<Vec<(Duration, DifferentialEvent)>>) + 'static,
    ) {
        drop(self.flush.upgrade().map(|flush| flush.take()));
        self.tees.push(tee);
    }
}

/// Listens to the log. Call the closure when a dataflow has been built, so that its arrangements
/// find their operators even if these end in their first step, and before the worker parks.
pub(crate) fn follow(
    worker: &Worker,
    recorder: &Rc<RefCell<Recorder>>,
) -> (Readers, impl Fn() + use<>) {
    let logger = || worker.logger_for::<DifferentialEventBuilder>(LOG);
    let is_ours_alone = logger().is_none();
    let (recorder, mut arrangements) = (Rc::clone(recorder), Arrangements::default());
    let (tees, _) = logs::listen(worker, LOG.into(), move |_, events| match events {
        Some(events) => events
            .iter()
            .for_each(|(_, event)| arrangements.count(event)),
        // Only at a flush, since a merge takes its inputs off before it adds its output.
        None if arrangements.changed.is_empty() => {}
        None => {
            if let Ok(mut recorder) = recorder.try_borrow_mut() {
                arrangements.publish(&mut recorder);
            }
        }
    });
    let early = Rc::new(EarlyFlush::new(logger().filter(|_| is_ours_alone)));
    let flush = Rc::downgrade(&early);
    (Readers { tees, flush }, move || {
        early.borrow().iter().for_each(Logger::flush)
    })
}

impl Arrangements {
    #[inline]
    fn count(&mut self, event: &DifferentialEvent) {
        match event {
            DifferentialEvent::Batch(batch) => {
                self.add(batch.operator, RECORDS, batch.length as i64)
            }
            DifferentialEvent::Drop(batch) => {
                self.add(batch.operator, RECORDS, -(batch.length as i64))
            }
            DifferentialEvent::Merge(merge) => {
                if let Some(merged) = merge.complete {
                    let inputs = merge.length1 + merge.length2;
                    self.add(merge.operator, RECORDS, merged as i64 - inputs as i64);
                }
            }
            DifferentialEvent::TraceShare(share) => {
                self.add(share.operator, SHARES, share.diff as i64);
                self.add(share.operator, RECORDS, 0);
            }
            DifferentialEvent::Batcher(batcher) => {
                self.add(batcher.operator, PENDING, batcher.records_diff as i64)
            }
            DifferentialEvent::MergeShortfall(_) => {}
        }
    }

    #[inline]
    fn add(&mut self, identifier: usize, figure: usize, change: i64) {
        let arrangement = self.find(identifier);
        *arrangement.figures[figure].get_or_insert(0) += change;
        if !std::mem::replace(&mut arrangement.changed, true) {
            self.changed.push(identifier);
        }
    }

    #[inline]
    fn find(&mut self, identifier: usize) -> &mut Arrangement {
        if self
            .list
            .get(self.recent)
            .is_none_or(|recent| recent.identifier != identifier)
        {
            let found = self
                .list
                .binary_search_by_key(&identifier, |known| known.identifier);
            self.recent = found.unwrap_or_else(|position| {
                self.list.insert(
                    position,
                    Arrangement {
                        identifier,
                        ..Arrangement::default()
                    },
                );
                position
            });
        }
        &mut self.list[self.recent]
    }

    fn publish(&mut self, recorder: &mut Recorder) {
        let worker = recorder.beacon.worker as u32;
        while let Some(identifier) = self.changed.pop() {
            let arrangement = self.find(identifier);
            arrangement.changed = false;
            let parts = arrangement.figures.iter().zip(&mut arrangement.gauges);
            for ((figure, gauge), (name, combine)) in parts.zip(FIGURES) {
                let Some(figure) = figure else { continue };
                if gauge.is_none() {
                    let operator = recorder.dataflows.operator(identifier);
                    *gauge = operator.map(|operator| operator.gauge(name, worker, combine));
                }
                if let Some(gauge) = gauge {
                    gauge.set((*figure).max(0).unsigned_abs());
                }
            }
        }
        if self.list.len() >= self.sweep_at {
            self.list.retain(|arrangement| {
                arrangement
                    .figures
                    .iter()
                    .flatten()
                    .any(|&figure| figure != 0)
                    || recorder
                        .dataflows
                        .operator(arrangement.identifier)
                        .is_some()
            });
            self.sweep_at = 2 * self.list.len() + 16;
        }
    }
}
