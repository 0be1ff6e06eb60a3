//! The table of a file's frames, which a reader builds by scanning and a writer as it goes.

use super::PREAMBLE_BYTES;
use super::frame::{Frame, Kind};

/// The most frames in a file. Thinning keeps real files far below it.
const FRAME_LIMIT: usize = 4_000_000;

/// The most bytes of topology in a file, and of phases, after decompression.
const DESCRIPTION_LIMIT: u64 = 256 << 20;

#[derive(Debug)]
pub(super) struct Contents {
    /// Every frame but the samples, in the file's order.
    pub(super) descriptions: Vec<Frame>,
    pub(super) samples: Vec<Frame>,
    /// The positions in `samples` of those that are not partial.
    whole: Vec<usize>,
    /// The offset after the last whole frame.
    pub(super) end: u64,
    description_bytes: u64,
    /// The bytes of all topology, and of the largest sample, after decompression.
    pub(super) topology_bytes: u64,
    pub(super) largest_sample: u32,
}

impl Contents {
    pub(super) fn new() -> Self {
        Self {
            descriptions: Vec::new(),
            samples: Vec::new(),
            whole: Vec::new(),
            end: PREAMBLE_BYTES as u64,
            description_bytes: 0,
            topology_bytes: 0,
            largest_sample: 0,
        }
    }

    /// Checks that a frame may come next.
    pub(super) fn admits(&self, frame: &Frame) -> Result<(), &'static str> {
        if self.descriptions.is_empty() != (frame.kind == Kind::RUN) {
            return Err("the run must be named by the first frame, and by no other");
        }
        if self.descriptions.len() + self.samples.len() >= FRAME_LIMIT {
            return Err("there are more frames than the limit of 4,000,000");
        }
        if frame.kind == Kind::PARTIAL_SAMPLE && self.whole.is_empty() {
            return Err("a partial sample comes before any whole sample");
        }
        if !frame.kind.is_sample() {
            if self.description_bytes + u64::from(frame.payload_bytes) > DESCRIPTION_LIMIT {
                return Err("the topology is larger than the limit of 256 MiB");
            }
        } else if let Some(last) = self.samples.last() {
            if last.ends_run() {
                return Err("a sample comes after the end of the run");
            }
            if frame.sequence <= last.sequence || frame.elapsed_nanos < last.elapsed_nanos {
                return Err("the samples are out of order");
            }
        }
        Ok(())
    }

    /// The last whole sample that begins before `offset`.
    pub(super) fn whole_before(&self, offset: u64) -> Option<&Frame> {
        let count = (self.whole).partition_point(|&index| self.samples[index].offset < offset);
        Some(&self.samples[*self.whole[..count].last()?])
    }

    /// Notes that a frame stands at the end of the file.
    pub(super) fn add(&mut self, mut frame: Frame) {
        frame.offset = self.end;
        self.end += frame.size();
        if frame.kind == Kind::TOPOLOGY {
            self.topology_bytes += u64::from(frame.payload_bytes);
        }
        if frame.kind == Kind::SAMPLE {
            self.whole.push(self.samples.len());
        }
        if frame.kind.is_sample() {
            self.largest_sample = self.largest_sample.max(frame.payload_bytes);
            self.samples.push(frame);
        } else {
            self.description_bytes += u64::from(frame.payload_bytes);
            self.descriptions.push(frame);
        }
    }
}
