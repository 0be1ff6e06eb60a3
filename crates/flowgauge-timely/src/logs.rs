//! Listening to one of a worker's logs without taking it from the program.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use timely::container::CapacityContainerBuilder;
use timely::worker::Worker;

type Batch<E> = Vec<(Duration, E)>;
type Builder<E> = CapacityContainerBuilder<Batch<E>>;
type Tee<E> = Box<dyn FnMut(&Duration, &mut Option<Batch<E>>)>;

/// Puts a log back as it was.
pub(crate) type Undo = Box<dyn FnOnce(&Worker)>;

/// The program's own readers of a log.
pub(crate) struct Tees<E>(Rc<RefCell<Vec<Tee<E>>>>);

impl<E: Clone> Tees<E> {
    pub(crate) fn push(&self, tee: impl FnMut(&Duration, &mut Option<Batch<E>>) + 'static) {
        self.0.borrow_mut().push(Box::new(tee));
    }

    /// A reader may take the batch, so all but the last get a copy.
    #[inline]
    fn pass_on(&self, time: &Duration, batch: &mut Option<Batch<E>>) {
        if let Some((last, others)) = self.0.borrow_mut().split_last_mut() {
            others
                .iter_mut()
                .for_each(|tee| tee(time, &mut batch.clone()));
            last(time, batch);
        }
    }
}

/// Gives `hear` each batch of the log `name`, and `None` at each flush. A logger that was there
/// already gets the events next, though timely then stamps them anew.
pub(crate) fn listen<E: Clone + 'static>(
    worker: &Worker,
    name: String,
    mut hear: impl FnMut(Duration, Option<&[(Duration, E)]>) + 'static,
) -> (Tees<E>, Undo) {
    let tees = Tees(Rc::default());
    let earlier = worker.logger_for::<Builder<E>>(&name);
    if let Some(earlier) = earlier.clone() {
        tees.push(move |_, batch: &mut Option<Batch<E>>| match batch {
            Some(batch) => earlier.log_many(batch.drain(..).map(|(_, event)| event)),
            None => earlier.flush(),
        });
    }
    let own_tees = Tees(Rc::clone(&tees.0));
    // What is replaced may flush as it is dropped, so the registry is let go of first.
    let _replaced = worker.log_register().map(|mut registry| {
        registry.insert::<Builder<E>, _>(&name, move |time, batch| {
            hear(*time, batch.as_deref());
            own_tees.pass_on(time, batch);
        })
    });
    let undo = move |worker: &Worker| {
        let _replaced = worker.log_register().map(|mut registry| match earlier {
            Some(earlier) => registry.insert_logger(&name, earlier),
            None => registry.remove(&name),
        });
    };
    (tees, Box::new(undo))
}
