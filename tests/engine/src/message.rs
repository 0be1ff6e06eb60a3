//! What workers send each other.

use flowgauge::Size;

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub(crate) key: u64,
    pub(crate) value: u64,
}

pub(crate) struct Batch(pub(crate) Vec<Row>);

impl Batch {
    pub(crate) const MOST_ROWS: usize = 256;

    pub(crate) fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }
}

pub(crate) fn size(batch: &Batch) -> Size {
    Size::new(batch.0.len() as u64, batch.bytes())
}

pub(crate) enum Message {
    Data {
        inlet: usize,
        batch: Batch,
    },
    /// One of the receiver's channels will bring nothing more.
    End,
    /// `bytes` have arrived, and the receiver now has `queued` waiting.
    Ack {
        outlet: usize,
        bytes: u64,
        queued: u64,
    },
}
