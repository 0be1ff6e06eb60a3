//! Changes to protobuf and JSON that leave them well formed. They need no schema.

mod json;
mod protobuf;

use fastrand::Rng;

/// Texts that some format or terminal would take for its own.
const TEXTS: [&str; 8] = [
    "",
    "read",
    "scan",
    "join",
    "<script>\"'&",
    "a|b;`c`\\",
    "\u{1b}[2J\n\u{202e}",
    "é𝄞/../",
];

/// Changes one value somewhere in a message of either encoding, or in a text.
pub(crate) fn value(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    (json::mutate(bytes, random))
        .or_else(|| protobuf::mutate(bytes, random))
        .unwrap_or_else(|| text(random).into())
}

fn text(random: &mut Rng) -> &'static str {
    TEXTS[random.usize(..TEXTS.len())]
}

/// A position or an enum, a number near `old`, or one at the edge of a type.
fn number(old: u64, random: &mut Rng) -> u64 {
    match random.u8(..8) {
        0 | 1 => random.u64(..10),
        2 => old.wrapping_add_signed(random.i64(-2..=2)),
        3 => (old as f64 * random.f64() * 4.0) as u64,
        4 => random.u64(..10_000_000_000),
        5 => u64::MAX >> random.u32(..64),
        6 => u32::MAX.into(),
        _ => u64::MAX,
    }
}

fn float(old: f64, random: &mut Rng) -> f64 {
    match random.u8(..7) {
        0 => f64::from(random.u8(..3)),
        1 | 2 => random.f64(),
        3 => old * random.f64() * 4.0,
        4 => 10_f64.powi(random.i32(-42..42)),
        5 => [1e-40, 1e40, -1.0][random.usize(..3)],
        _ => f64::from_bits(random.u64(..)),
    }
}

/// Removes, repeats or swaps entries.
pub(crate) fn rearrange<T: Clone>(list: &mut Vec<T>, random: &mut Rng) {
    if list.is_empty() {
        return;
    }
    let (one, other) = (random.usize(..list.len()), random.usize(..list.len()));
    match random.u8(..5) {
        0 | 1 => drop(list.remove(one)),
        2 => list.insert(one, list[one].clone()),
        3 => list.push(list[one].clone()),
        _ => list.swap(one, other),
    }
}
