//! Passes the progress updates that one worker receives to the watcher's trackers.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use timely::logging::TimelyProgressEvent;
use timely::progress::Timestamp;
use timely::worker::Worker;

use crate::frontier::{PortLocation, ToOuter, TypedTracker, Updates};
use crate::record::Recorder;
use crate::shared::Locality;
use crate::{lock, logs};

/// Listens to the progress of all scopes whose timestamp is `T`.
pub(crate) fn follow<T: Timestamp>(
    worker: &Worker,
    recorder: &Rc<RefCell<Recorder>>,
    to_outer: Option<ToOuter<T>>,
) -> logs::Undo {
    let updates = Arc::<Mutex<Updates<T>>>::default();
    let tracker = TypedTracker::new(Arc::clone(&updates), to_outer);
    lock(&recorder.borrow().computation.shared().new_trackers).push(Box::new(tracker));
    let recorder = Rc::clone(recorder);
    let name = format!("timely/progress/{}", std::any::type_name::<T>());
    let (_, undo) = logs::listen(worker, name, move |_, events| {
        if let Some(events) = events
            && let Ok(mut recorder) = recorder.try_borrow_mut()
        {
            let mut updates = lock(&updates);
            events
                .iter()
                .for_each(|(_, event)| on_progress(event, &mut recorder, &mut updates));
        }
    });
    undo
}

#[inline]
fn on_progress<T: Timestamp>(
    event: &TimelyProgressEvent<T>,
    recorder: &mut Recorder,
    updates: &mut Updates<T>,
) {
    // A worker also receives what it sends.
    if event.is_send {
        return;
    }
    recorder
        .computation
        .shared()
        .set_locality(event.source, Locality::Remote);
    let Some(leaves) = recorder.dataflows.leaves(event.identifier) else {
        return;
    };
    updates.add_scope(event.identifier);
    // Only leaves count here. An inner scope reports what it holds in updates of its own.
    for (changes, worker) in [
        (&event.internal, Some(event.source as u32)),
        (&event.messages, None),
    ] {
        for (index, port, time, change) in changes {
            if let Some(&Some(operator)) = leaves.get(*index) {
                updates.add(
                    PortLocation {
                        operator,
                        port: *port as u32,
                        worker,
                    },
                    time,
                    *change,
                );
            }
        }
    }
}
