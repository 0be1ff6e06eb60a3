//! One worker's counters per port.

use std::sync::OnceLock;

use crate::sync::{Site, Word};
use crate::wait_clock::WaitClock;

/// Ports with this number or a higher one are counted together with the last below it.
pub const MAX_PORTS: u32 = 1024;

/// Most operators have this many ports at most, and need no allocation.
const INLINE: usize = 2;

/// Which of a worker's ports.
#[derive(Clone, Copy, Debug)]
pub enum Direction {
    /// Those that records come in through.
    Input,
    /// Those that records go out through.
    Output,
}

/// What went through one port.
#[derive(Debug, Default)]
pub struct PortCell {
    records: Word,
    bytes: Word,
    /// The waits on this input port as a whole.
    pub starved: WaitClock,
}

impl PortCell {
    #[inline(always)]
    pub(crate) fn count(&self, records: u64, bytes: u64) {
        // Bytes go first, since records with no bytes read as "bytes are not counted".
        self.bytes.add(bytes);
        self.records
            .release(Site::CountStore, self.records.own().wrapping_add(records));
    }

    /// Records and bytes so far.
    pub fn counts(&self) -> (u64, u64) {
        (self.records.acquire(Site::CountLoad), self.bytes.get())
    }
}

/// The ports that do not fit inline, in blocks that each are four times the one before.
#[derive(Debug)]
struct Block {
    cells: Box<[PortCell]>,
    next: OnceLock<Box<Block>>,
}

#[derive(Debug, Default)]
pub(crate) struct Ports {
    first: [PortCell; INLINE],
    more: OnceLock<Box<Block>>,
}

impl Ports {
    #[inline(always)]
    pub(crate) fn port(&self, port: u32) -> &PortCell {
        self.first
            .get(port as usize)
            .unwrap_or_else(|| self.further(port))
    }

    fn further(&self, port: u32) -> &PortCell {
        let mut offset = port.min(MAX_PORTS - 1) as usize - INLINE;
        let (mut next, mut length) = (&self.more, 4 * INLINE);
        loop {
            let block = next.get_or_init(|| {
                let cells = (0..length).map(|_| PortCell::default()).collect();
                Box::new(Block {
                    cells,
                    next: OnceLock::new(),
                })
            });
            if let Some(cell) = block.cells.get(offset) {
                return cell;
            }
            (offset, next, length) = (offset - length, &block.next, 4 * length);
        }
    }

    /// The ports in order. Unused ones may follow the last that was used.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &PortCell> {
        let blocks = std::iter::successors(self.more.get(), |block| block.next.get());
        self.first
            .iter()
            .chain(blocks.flat_map(|block| &block.cells))
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn each_port_has_its_own_cell_up_to_the_limit() {
        let ports = Ports::default();
        for port in 0..MAX_PORTS {
            ports.port(port).count(port.into(), 0);
        }
        assert!(
            ports
                .iter()
                .take(1024)
                .map(|cell| cell.counts().0)
                .eq(0..1024)
        );
        ports.port(u32::MAX).count(7, 0);
        assert_eq!(ports.port(1023).counts().0, 1030);
    }
}
