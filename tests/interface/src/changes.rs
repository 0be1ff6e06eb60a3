//! Which differences between two listings break a program.

use std::collections::BTreeSet;

pub(crate) struct Changes {
    pub(crate) breaks: Vec<String>,
    pub(crate) additions: Vec<String>,
}

impl Changes {
    /// A line that has changed counts as one that is gone and one that is new.
    pub(crate) fn between(before: &BTreeSet<String>, now: &BTreeSet<String>) -> Self {
        let (breaking, additions): (Vec<_>, _) =
            (now.difference(before).cloned()).partition(|line| grows_what_is_closed(line, before));
        let gone = before.difference(now).map(|line| format!("- {line}"));
        Self {
            breaks: gone
                .chain(breaking.iter().map(|line| format!("+ {line}")))
                .collect(),
            additions,
        }
    }
}

/// Whether `line` is a new variant of an enum that programs may match in full.
fn grows_what_is_closed(line: &str, before: &BTreeSet<String>) -> bool {
    let line = line.trim_start_matches("#[non_exhaustive] ");
    let path = line.strip_prefix("pub ").unwrap_or_default();
    let path = path.split(['(', ' ']).next().unwrap_or_default();
    path.rsplit_once("::").is_some_and(|(parent, _)| {
        let closed = format!("pub enum {parent}");
        (before.iter()).any(|known| known.split('<').next() == Some(&closed))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: [&str; 3] = [
        "#[non_exhaustive] pub enum a::Open",
        "pub enum a::Closed<T>",
        "pub fn a::f(u32)",
    ];

    fn count(gone: &str, new: &str) -> (usize, usize) {
        let before: BTreeSet<_> = BEFORE.map(str::to_owned).into();
        let mut now = before.clone();
        now.remove(gone);
        now.insert(new.to_owned());
        let changes = Changes::between(&before, &now);
        (changes.breaks.len(), changes.additions.len())
    }

    #[test]
    fn a_changed_signature_and_a_variant_of_a_closed_enum_are_breaks() {
        assert_eq!(count("pub fn a::f(u32)", "pub fn a::f(u64)"), (1, 1));
        assert_eq!(count("", "pub a::Closed::More(T)"), (1, 0));
    }

    #[test]
    fn a_new_method_and_a_variant_of_an_open_enum_are_additions() {
        assert_eq!(count("", "pub fn a::Closed<T>::g(&self)"), (0, 1));
        assert_eq!(count("", "pub a::Open::More"), (0, 1));
    }
}
