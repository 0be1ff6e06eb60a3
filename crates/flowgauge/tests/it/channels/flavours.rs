//! Every flavour of channel behind one blocking interface.

// The tests that need a status are left out while off.
#![cfg_attr(not(feature = "testing"), allow(dead_code))]

use flowgauge::channel::{Weighed, crossbeam, std_mpsc, tokio_mpsc};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Refusal {
    Full,
    Gone,
}

pub(super) trait Sends: Send + Sync {
    fn attempt(&self, message: u64) -> Result<(), Refusal>;
    fn put(&self, message: u64) -> bool;
    fn another(&self) -> Sender;
}

pub(super) trait Takes: Send {
    fn attempt(&mut self) -> Option<u64>;
    fn take(&mut self) -> Option<u64>;
}

pub(super) type Sender = Box<dyn Sends>;
pub(super) type Receiver = Box<dyn Takes>;

macro_rules! sends {
    ($sender:ty, $put:ident, $attempt:ident $(, $full:path)?) => {
        impl Sends for $sender {
            fn attempt(&self, message: u64) -> Result<(), Refusal> {
                self.$attempt(message).map_err(|error| match error {
                    $($full(_) => Refusal::Full,)?
                    _ => Refusal::Gone,
                })
            }

            fn put(&self, message: u64) -> bool {
                self.$put(message).is_ok()
            }

            fn another(&self) -> Sender {
                Box::new(self.clone())
            }
        }
    };
}
sends!(
    crossbeam::Sender<u64>,
    send,
    try_send,
    crossbeam::TrySendError::Full
);
sends!(
    std_mpsc::SyncSender<u64>,
    send,
    try_send,
    std_mpsc::TrySendError::Full
);
sends!(std_mpsc::Sender<u64>, send, send);
sends!(
    tokio_mpsc::Sender<u64>,
    blocking_send,
    try_send,
    tokio_mpsc::error::TrySendError::Full
);
sends!(tokio_mpsc::UnboundedSender<u64>, send, send);

macro_rules! takes {
    ($receiver:ty, $take:expr) => {
        impl Takes for $receiver {
            fn attempt(&mut self) -> Option<u64> {
                self.try_recv().ok()
            }

            fn take(&mut self) -> Option<u64> {
                $take(self)
            }
        }
    };
}
takes!(crossbeam::Receiver<u64>, |this: &Self| this.recv().ok());
takes!(std_mpsc::Receiver<u64>, |this: &Self| this.recv().ok());
takes!(tokio_mpsc::Receiver<u64>, Self::blocking_recv);
takes!(tokio_mpsc::UnboundedReceiver<u64>, Self::blocking_recv);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Flavour {
    Crossbeam,
    Std,
    Tokio,
}

pub(super) const FLAVOURS: [Flavour; 3] = [Flavour::Crossbeam, Flavour::Std, Flavour::Tokio];

fn boxed((sender, receiver): (impl Sends + 'static, impl Takes + 'static)) -> (Sender, Receiver) {
    (Box::new(sender), Box::new(receiver))
}

macro_rules! open {
    ($flavour:expr, $link:expr, $capacity:expr) => {{
        // It shows only if the test fails.
        println!("{:?} of capacity {:?}", $flavour, $capacity);
        match ($flavour, $capacity) {
            (Flavour::Crossbeam, Some(capacity)) => boxed($link.crossbeam(capacity)),
            (Flavour::Crossbeam, None) => boxed($link.crossbeam_unbounded()),
            (Flavour::Std, Some(capacity)) => boxed($link.std_mpsc(capacity)),
            (Flavour::Std, None) => boxed($link.std_mpsc_unbounded()),
            (Flavour::Tokio, Some(capacity)) => boxed($link.tokio_mpsc(capacity)),
            (Flavour::Tokio, None) => boxed($link.tokio_mpsc_unbounded()),
        }
    }};
}

impl Flavour {
    pub(super) fn open(self, pipe: &super::Pipe, capacity: Option<usize>) -> (Sender, Receiver) {
        open!(self, pipe.link(), capacity)
    }

    pub(super) fn weighed(
        self,
        link: Weighed<'_, u64>,
        capacity: Option<usize>,
    ) -> (Sender, Receiver) {
        open!(self, link, capacity)
    }
}

/// Each flavour with `capacity`, and each unbounded.
pub(super) fn all_kinds(capacity: usize) -> impl Iterator<Item = (Flavour, Option<usize>)> {
    FLAVOURS
        .into_iter()
        .flat_map(move |flavour| [(flavour, Some(capacity)), (flavour, None)])
}
