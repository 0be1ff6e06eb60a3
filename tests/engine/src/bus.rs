//! The event bus that the engine had before flowgauge. The status is one more kind of event on it.

use std::sync::{Arc, Mutex};

pub(crate) enum Event {
    /// A row of the workflow's result.
    Result(String),
    /// A `flowgauge.v1.Event` in JSON, as the engine would pass it to its own front end.
    Status(String),
}

type Subscriber = Box<dyn FnMut(&Event) + Send>;

#[derive(Clone, Default)]
pub(crate) struct EventBus(Arc<Mutex<Vec<Subscriber>>>);

impl EventBus {
    pub(crate) fn subscribe(&self, subscriber: impl FnMut(&Event) + Send + 'static) {
        self.0
            .lock()
            .expect("no subscriber panics")
            .push(Box::new(subscriber));
    }

    pub(crate) fn emit(&self, event: &Event) {
        self.0
            .lock()
            .expect("no subscriber panics")
            .iter_mut()
            .for_each(|subscriber| subscriber(event));
    }
}

impl flowgauge::Bus for EventBus {
    fn publish(&self, event: &flowgauge::Event) -> Result<(), flowgauge::BusError> {
        self.emit(&Event::Status(event.to_json()));
        Ok(())
    }
}
