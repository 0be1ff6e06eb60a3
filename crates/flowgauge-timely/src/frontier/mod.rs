//! Who holds the frontier, from the progress updates that one worker receives.
//!
//! Every worker receives every worker's updates, those of other processes included. Each output
//! starts with one capability per worker at the least time, so the updates give all that is held.
//! timely may keep an update back while something upstream holds the same time or an earlier one.
//! What is seen of victims can thus be out of date, and what is seen of a cause cannot.

mod book;
mod causes;
mod time;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

use timely::logging::TimelyProgressEvent;
use timely::progress::Timestamp;
use timely::worker::Worker;

pub(crate) use self::book::{Book, Holder, Holdings, Outlines};
use self::book::{Inbox, Ledger, Point};
pub(crate) use self::causes::{Cause, causes};
pub(crate) use self::time::ToOuter;
use crate::computation::Place;
use crate::record::Recorder;
use crate::{lock, logs};

/// Listens to the progress of all scopes whose timestamp is `T`.
pub(crate) fn follow<T: Timestamp>(
    worker: &Worker,
    recorder: &Rc<RefCell<Recorder>>,
    to_outer: Option<ToOuter<T>>,
) -> logs::Undo {
    let inbox = Arc::<Mutex<Inbox<T>>>::default();
    let ledger = Ledger::new(Arc::clone(&inbox), to_outer);
    lock(&recorder.borrow().computation.shared().new_books).push(Box::new(ledger));
    let recorder = Rc::clone(recorder);
    let name = format!("timely/progress/{}", std::any::type_name::<T>());
    let (_, undo) = logs::listen(worker, name, move |_, events| {
        if let Some(events) = events
            && let Ok(mut recorder) = recorder.try_borrow_mut()
        {
            let mut inbox = lock(&inbox);
            events
                .iter()
                .for_each(|(_, event)| hear(event, &mut recorder, &mut inbox));
        }
    });
    undo
}

#[inline]
fn hear<T: Timestamp>(
    event: &TimelyProgressEvent<T>,
    recorder: &mut Recorder,
    inbox: &mut Inbox<T>,
) {
    // A worker also receives what it sends.
    if event.is_send {
        return;
    }
    recorder
        .computation
        .shared()
        .settle(event.source, Place::Elsewhere);
    let Some(leaves) = recorder.dataflows.leaves(event.identifier) else {
        return;
    };
    inbox.heard_from(event.identifier);
    // What an inner scope takes and holds is not in these updates, but in its own.
    for (updates, worker) in [
        (&event.internal, Some(event.source as u32)),
        (&event.messages, None),
    ] {
        for (index, port, time, change) in updates {
            if let Some(&Some(operator)) = leaves.get(*index) {
                inbox.add(
                    Point {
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
