//! Tells a misspelt enum value from one that a later release may have added.

/// A name that is this many edits or fewer from a known one is a slip. No release may add such a name.
const MOST_SLIPS: usize = 2;

/// Whether a later release could add `name` to an enum with these `values`, the unspecified one first.
/// Such a name has the enum's prefix, is in capitals, and is clearly none of the present ones.
pub(super) fn may_be_newer(name: &str, values: &[&str]) -> bool {
    let prefix = values[0].trim_end_matches("UNSPECIFIED");
    let is_capital = |letter: u8| matches!(letter, b'A'..=b'Z' | b'0'..=b'9' | b'_');
    let is_well_formed = |rest: &str| !rest.is_empty() && rest.bytes().all(is_capital);
    let is_near = |value: &&str| is_within(name.as_bytes(), value.as_bytes(), MOST_SLIPS);
    name.strip_prefix(prefix).is_some_and(is_well_formed) && !values.iter().any(is_near)
}

/// Whether this many insertions, deletions or replacements of a letter make one text of the other.
fn is_within(one: &[u8], other: &[u8], edits: usize) -> bool {
    let same = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let (one, other) = (&one[same..], &other[same..]);
    if one.is_empty() || other.is_empty() {
        return one.len() + other.len() <= edits;
    }
    let after = |(a, b)| is_within(&one[a..], &other[b..], edits - 1);
    edits > 0 && [(1, 0), (0, 1), (1, 1)].into_iter().any(after)
}
