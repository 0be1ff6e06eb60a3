//! The sizes of differential's arrangements, from one worker's `"differential/arrange"` log.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use differential_dataflow::logging::{DifferentialEvent, DifferentialEventBuilder};
use flowgauge::{Combine, Credit, Gauge, Unit};
use timely::logging_core::Logger;
use timely::worker::Worker;

use crate::logs::{self, Tees};
use crate::record::Recorder;

pub(crate) const LOG: &str = "differential/arrange";

/// With this many clones of traces between two flushes, the imports among them get no link.
const MAX_CLONES: usize = 65_536;

const RECORDS: usize = 0;
const SHARES: usize = 1;
const PENDING: usize = 2;
/// Every worker has the same handles on an arrangement, so those do not add up.
const FIGURES: [(&str, Combine); 3] = [
    ("arranged records", Combine::Sum),
    ("shares", Combine::Highest),
    ("pending records", Combine::Sum),
];

/// The sizes of one arrangement. It outlives its operator for as long as the program keeps a handle on
/// the trace.
#[derive(Default)]
struct Arrangement {
    identifier: usize,
    /// A figure is `None` until an event mentions it: a reduce has no batcher, and not every batcher
    /// logs.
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
    /// When each trace was cloned since the last flush, and the identifier of its arrangement.
    clones: Vec<(Duration, usize)>,
}

/// Adds the program's own readers to the log.
pub(crate) struct Readers {
    tees: Tees<DifferentialEvent>,
    flush: Weak<EarlyFlush>,
}

/// The logger, for flushing it ahead of timely. It is `None` once the program has a reader: the flush
/// runs inside the `"timely"` logger, where a reader that sends to a dataflow would panic, and this
/// handle would keep the reader alive.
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

/// Listens to the log. The returned closure flushes it. Call the closure before the worker parks, and
/// when a dataflow has been built, so that arrangements find their operators even if those end in their
/// first step.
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
            .for_each(|(at, event)| arrangements.count(*at, event)),
        // Publish only at a flush, since a merge subtracts its inputs before it adds its output.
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
    fn count(&mut self, at: Duration, event: &DifferentialEvent) {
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
                if share.diff > 0 && self.clones.len() < MAX_CLONES {
                    self.clones.push((at, share.operator));
                }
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

    /// Links each new import to the arrangement that it replays. timely does not see the batches on that way.
    fn link_imports(&mut self, recorder: &mut Recorder) {
        let imports = std::mem::take(&mut recorder.new_imports);
        let imports = imports.iter().filter(|_| self.clones.len() < MAX_CLONES);
        for (arrangement, import) in imports.flat_map(|imports| imports.sources(&self.clones)) {
            let source = recorder.dataflows.operator(arrangement).cloned();
            if let Some((source, target)) = source.zip(recorder.dataflows.operator(import)) {
                let link = recorder.computation.shared().run.link(&source, target);
                link.source_port(0)
                    .declare(Credit::unbounded(Unit::Messages));
            }
        }
        self.clones.clear();
    }

    fn publish(&mut self, recorder: &mut Recorder) {
        self.link_imports(recorder);
        let worker = recorder.heartbeat.worker as u32;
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
