//! A channel with a budget in bytes, for pipelines that have no flow control yet.
//!
//! Any number of senders and receivers can share it, blocking or async, on any executor. It reports
//! its own credit and waits, and carries data whether flowgauge is on or off.
//!
//! - Credit comes back when a message is taken.
//! - Senders that wait go on in the order in which they came, so small messages never starve a large
//!   one.
//! - A message larger than the whole budget goes through alone, once the channel is empty.
//! - An empty message costs one byte, so the budget also bounds their number.
//!
//! ```
//! # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
//! use flowgauge::{Size, credit::TrySendError};
//!
//! let (read, parse) = (run.operator("read"), run.operator("parse"));
//! let (sender, receiver) = run.link(&read, &parse).credit_channel(1000);
//! sender.send("first", Size::bytes(800))?;
//! assert_eq!(sender.try_send("second", Size::bytes(800)), Err(TrySendError::Full("second")));
//! assert_eq!(receiver.recv()?, "first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod queue;
mod receiver;
mod sender;
mod waiting;

use std::sync::{Arc, Mutex};

pub use std::sync::mpsc::{RecvError, RecvTimeoutError, SendError, TryRecvError, TrySendError};

use self::queue::{Queue, Shared};
pub use self::receiver::Receiver;
pub use self::sender::Sender;
use crate::wait::Waitable;
use crate::{Credit, Link};

impl Link {
    /// Opens a [credit channel](crate::credit) that holds at most `bytes`.
    pub fn credit_channel<T>(&self, bytes: u64) -> (Sender<T>, Receiver<T>) {
        let (sending, receiving) = self.probes(Credit::bytes(bytes));
        let shared = Arc::new(Shared {
            room: Waitable::for_room(&sending),
            input: Waitable::for_input(&receiving),
            queue: Mutex::new(Queue::new(bytes, sending, receiving)),
        });
        (Sender(Arc::clone(&shared)), Receiver(shared))
    }
}
