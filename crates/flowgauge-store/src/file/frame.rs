//! One frame: a header of fixed size, and a payload.
//!
//! The header has a checksum of its own, so that a damaged length is not taken for a cut file. It
//! repeats a sample's number, time and state, so that seeking and thinning decode nothing.

use flowgauge_proto::{Sample, State};

use crate::error::{Error, Result};

pub(super) const HEADER_BYTES: usize = 36;

/// The most that a payload may contain, before and after compression.
pub(super) const PAYLOAD_LIMIT: u32 = 64 << 20;

const UNCOMPRESSED: u8 = 0;
const LZ4_BLOCK: u8 = 1;

/// No byte of an LZ4 block stands for more bytes than this.
const LZ4_BEST_RATIO: usize = 255;

/// What a payload is. A reader skips kinds that it does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind(u8);

impl Kind {
    pub(crate) const RUN: Self = Self(1);
    pub(crate) const TOPOLOGY: Self = Self(2);
    pub(crate) const SAMPLE: Self = Self(3);
    pub(crate) const SETTINGS: Self = Self(4);
    pub(crate) const PHASES: Self = Self(5);
    /// A sample without the rows that are as in the last whole sample before it.
    pub(crate) const PARTIAL_SAMPLE: Self = Self(6);

    pub(crate) fn is_sample(self) -> bool {
        matches!(self, Self::SAMPLE | Self::PARTIAL_SAMPLE)
    }
}

/// A frame's header, and where in the file it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Frame {
    pub(crate) offset: u64,
    pub(crate) kind: Kind,
    compression: u8,
    state: u8,
    pub(super) stored_bytes: u32,
    pub(super) payload_bytes: u32,
    pub(crate) sequence: u64,
    pub(crate) elapsed_nanos: u64,
    checksum: u32,
}

impl Frame {
    /// Makes a frame, and its bytes. `sample` is the one that `payload` encodes, if any.
    pub(super) fn encode(
        kind: Kind,
        payload: &[u8],
        sample: Option<&Sample>,
    ) -> Result<(Self, Vec<u8>)> {
        if payload.len() > PAYLOAD_LIMIT as usize {
            return Err(Error::TooLarge {
                what: "one frame of the run".to_owned(),
                limit: PAYLOAD_LIMIT.into(),
            });
        }
        let compressed = lz4_flex::block::compress(payload);
        let (compression, stored) = if compressed.len() < payload.len() {
            (LZ4_BLOCK, compressed.as_slice())
        } else {
            (UNCOMPRESSED, payload)
        };
        let frame = Self {
            offset: 0,
            kind,
            compression,
            state: sample.map_or(0, |sample| sample.state() as u8),
            stored_bytes: stored.len() as u32,
            payload_bytes: payload.len() as u32,
            sequence: sample.map_or(0, |sample| sample.sequence),
            elapsed_nanos: sample.map_or(0, |sample| sample.elapsed_nanos),
            checksum: crc32fast::hash(stored),
        };
        let mut bytes = Vec::with_capacity(HEADER_BYTES + stored.len());
        bytes.extend([kind.0, compression, frame.state, 0]);
        bytes.extend(frame.stored_bytes.to_le_bytes());
        bytes.extend(frame.payload_bytes.to_le_bytes());
        bytes.extend(frame.sequence.to_le_bytes());
        bytes.extend(frame.elapsed_nanos.to_le_bytes());
        bytes.extend(frame.checksum.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes.extend_from_slice(stored);
        Ok((frame, bytes))
    }

    pub(super) fn parse(header: &[u8; HEADER_BYTES], offset: u64) -> Result<Self, &'static str> {
        let word = |at: usize| u32::from_le_bytes(std::array::from_fn(|index| header[at + index]));
        let long = |at: usize| u64::from(word(at)) | u64::from(word(at + 4)) << 32;
        if crc32fast::hash(&header[..32]) != word(32) {
            return Err("a frame's header does not match its checksum");
        }
        if word(4).max(word(8)) > PAYLOAD_LIMIT {
            return Err("a frame is longer than the limit of 64 MiB");
        }
        Ok(Self {
            offset,
            kind: Kind(header[0]),
            compression: header[1],
            state: header[2],
            stored_bytes: word(4),
            payload_bytes: word(8),
            sequence: long(12),
            elapsed_nanos: long(20),
            checksum: word(28),
        })
    }

    pub(super) fn verify(&self, stored: &[u8]) -> Result<(), &'static str> {
        if crc32fast::hash(stored) == self.checksum {
            Ok(())
        } else {
            Err("a frame does not match its checksum")
        }
    }

    /// The payload, from the bytes that follow the header.
    pub(super) fn unpack(&self, stored: Vec<u8>) -> Result<Vec<u8>, &'static str> {
        self.verify(&stored)?;
        let length = self.payload_bytes as usize;
        let payload = match self.compression {
            UNCOMPRESSED => Some(stored),
            LZ4_BLOCK if length / LZ4_BEST_RATIO <= stored.len() => {
                lz4_flex::block::decompress(&stored, length).ok()
            }
            _ => None,
        };
        payload
            .filter(|payload| payload.len() == length)
            .ok_or("a frame cannot be decompressed")
    }

    /// The bytes that the frame takes in the file.
    pub(crate) fn size(&self) -> u64 {
        HEADER_BYTES as u64 + u64::from(self.stored_bytes)
    }

    /// Whether this is the last sample of its run.
    pub(crate) fn ends_run(&self) -> bool {
        State::try_from(i32::from(self.state)).is_ok_and(is_end)
    }

    /// Whether the header agrees with its sample. Seeking trusts the header, and the fold the
    /// sample.
    pub(super) fn describes(&self, sample: &Sample) -> bool {
        (self.sequence, self.elapsed_nanos) == (sample.sequence, sample.elapsed_nanos)
            && self.ends_run() == is_end(sample.state())
    }

    /// Whether no sample came between `earlier` and this one.
    pub(crate) fn follows(&self, earlier: &Self) -> bool {
        earlier.sequence.checked_add(1) == Some(self.sequence)
    }
}

fn is_end(state: State) -> bool {
    flowgauge_status::State::from(state).has_ended()
}
