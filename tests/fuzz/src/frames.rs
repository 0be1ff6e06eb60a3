//! Run files taken apart and put together, by the layout in docs/run-file.md alone.

use flowgauge_proto::{Message, Sample};

const PREAMBLE: &[u8] = b"\x89FGRUN\r\n\x01\0\0\0";
const HEADER: usize = 36;

/// The kind of a frame with a `RunInfo`.
pub const RUN: u8 = 1;
/// The kind of a frame with a `Topology`.
pub const TOPOLOGY: u8 = 2;
/// The kind of a frame with a `Sample`.
pub const SAMPLE: u8 = 3;
/// The kind of a frame with thresholds.
pub const SETTINGS: u8 = 4;
/// The kind of a frame with phases.
pub const PHASES: u8 = 5;
/// The kind of a frame with a `Sample` that leaves rows out.
pub const PARTIAL_SAMPLE: u8 = 6;

/// A frame's kind, and its payload without compression.
pub type Frame = (u8, Vec<u8>);

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The frames of a small file that is whole.
pub fn split(file: &[u8]) -> Option<Vec<Frame>> {
    let (mut frames, mut rest) = (Vec::new(), file.strip_prefix(PREAMBLE)?);
    while !rest.is_empty() {
        let frame = rest.split_off(..HEADER + word(rest, 4)?)?;
        let (stored, length) = (&frame[HEADER..], word(frame, 8)?.min(1 << 20));
        let payload = match frame[1] {
            0 => stored.to_vec(),
            _ => lz4_flex::block::decompress(stored, length).ok()?,
        };
        frames.push((frame[0], payload));
    }
    Some(frames)
}

/// A file of these frames, with headers that agree with them.
pub fn join(frames: &[Frame], compress: bool) -> Vec<u8> {
    let mut file = PREAMBLE.to_vec();
    for (kind, payload) in frames {
        let sample =
            matches!(*kind, SAMPLE | PARTIAL_SAMPLE).then(|| Sample::decode(&payload[..]).ok());
        let sample = sample.flatten().unwrap_or_default();
        let compressed = compress.then(|| lz4_flex::block::compress(payload));
        let stored = compressed.as_ref().unwrap_or(payload);
        file.extend([*kind, compress.into(), sample.state() as u8, 0]);
        file.extend((stored.len() as u32).to_le_bytes());
        file.extend((payload.len() as u32).to_le_bytes());
        file.extend(sample.sequence.to_le_bytes());
        file.extend(sample.elapsed_nanos.to_le_bytes());
        file.extend([0; 8]);
        file.extend(stored);
    }
    repair(&mut file);
    file
}

/// Sets both checksums of each frame.
pub fn repair(file: &mut [u8]) {
    let mut rest = file.get_mut(PREAMBLE.len()..).unwrap_or_default();
    while let Some(stored) = word(rest, 4)
        && let Some(frame) = rest.split_off_mut(..HEADER + stored)
    {
        let checksum = crc32fast::hash(&frame[HEADER..]);
        frame[28..32].copy_from_slice(&checksum.to_le_bytes());
        let checksum = crc32fast::hash(&frame[..32]);
        frame[32..HEADER].copy_from_slice(&checksum.to_le_bytes());
    }
}
