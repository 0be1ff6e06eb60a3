//! Listening to one of a worker's logs without taking it from the program.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::time::Duration;

use timely::container::CapacityContainerBuilder;
use timely::worker::Worker;

type Batch<E> = Vec<(Duration, E)>;
type Builder<E> = CapacityContainerBuilder<Batch<E>>;
type Tee<E> = Box<dyn FnMut(&Duration, &mut Option<Batch<E>>)>;

/// Puts a log back as it was.
pub(crate) type Undo = Box<dyn FnOnce(&Worker)>;

/// The program's own readers of a log. Only the logger owns them: a reader learns that its log has
/// ended by being dropped, and the program may wait for that.
pub(crate) struct Tees<E>(Weak<RefCell<Vec<Tee<E>>>>);

impl<E> Tees<E> {
    pub(crate) fn push(&self, tee: impl FnMut(&Duration, &mut Option<Batch<E>>) + 'static) {
        if let Some(tees) = self.0.upgrade() {
            tees.borrow_mut().push(Box::new(tee));
        }
    }
}

/// A reader may take the batch, so all but the last get a copy.
#[inline]
fn pass_on<E: Clone>(tees: &mut [Tee<E>], time: &Duration, batch: &mut Option<Batch<E>>) {
    if let Some((last, others)) = tees.split_last_mut() {
        others
            .iter_mut()
            .for_each(|tee| tee(time, &mut batch.clone()));
        last(time, batch);
    }
}

/// Gives `on_batch` each batch of the log `name`, and `None` at each flush. If the log had a logger
/// already, that logger gets the events next, though with new timestamps.
pub(crate) fn listen<E: Clone + 'static>(
    worker: &Worker,
    name: String,
    mut on_batch: impl FnMut(Duration, Option<&[(Duration, E)]>) + 'static,
) -> (Tees<E>, Undo) {
    let readers = Rc::<RefCell<Vec<Tee<E>>>>::default();
    let (tees, ours) = (Tees(Rc::downgrade(&readers)), Rc::downgrade(&readers));
    let earlier = worker.logger_for::<Builder<E>>(&name).map(Rc::new);
    let to_put_back = earlier.as_ref().map(Rc::downgrade);
    if let Some(earlier) = earlier {
        tees.push(move |_, batch: &mut Option<Batch<E>>| match batch {
            Some(batch) => earlier.log_many(batch.drain(..).map(|(_, event)| event)),
            None => earlier.flush(),
        });
    }
    // The replaced logger may flush when it is dropped, so it is kept until the registry is released.
    let _replaced = worker.log_register().map(|mut registry| {
        registry.insert::<Builder<E>, _>(&name, move |time, batch| {
            on_batch(*time, batch.as_deref());
            pass_on(&mut readers.borrow_mut(), time, batch);
        })
    });
    let undo = move |worker: &Worker| {
        // If our readers are gone, the program has replaced our logger with its own, which must stay.
        let registry = worker.log_register().filter(|_| ours.strong_count() > 0);
        let earlier = to_put_back.and_then(|earlier| earlier.upgrade());
        let _replaced = registry.map(|mut registry| match earlier {
            Some(earlier) => registry.insert_logger(&name, (*earlier).clone()),
            None => registry.remove(&name),
        });
    };
    (tees, Box::new(undo))
}
