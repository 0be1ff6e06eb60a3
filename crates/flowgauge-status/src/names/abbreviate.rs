//! Cuts names to a width, and keeps the words in which they differ.

use std::borrow::Cow;

use super::unique::repeated;

/// Later words of a name count as one, which bounds the work for each name.
const MOST_WORDS: usize = 48;
/// What is dropped from the start of a word when the word before it is left out.
const SEPARATORS: [char; 7] = [' ', ':', ',', '.', '_', '-', '/'];

/// Each of `names` in at most `width` characters, with `…` for the words that are left out.
///
/// Names that differ still differ afterwards. A name that needs more room for that takes it.
///
/// ```
/// let names = ["orders.NormalizeAddress_europe_step_01", "orders.NormalizeAddress_europe_step_02"];
/// let short = flowgauge_status::names::abbreviate(&names, 20);
/// assert_eq!(short, ["…europe_step_01", "…europe_step_02"]);
/// ```
pub fn abbreviate<'a>(names: &[&'a str], width: usize) -> Vec<Cow<'a, str>> {
    let mut short: Vec<Cow<'a, str>> = names.iter().map(|&name| name.into()).collect();
    let fits = |position: usize, width: usize| names[position].chars().nth(width).is_none();
    let mut width = width.max(4);
    let mut to_cut: Vec<_> = (0..names.len()).filter(|&it| !fits(it, width)).collect();
    if to_cut.is_empty() {
        return short;
    }
    let words: Vec<_> = names.iter().map(|name| words(name)).collect();
    let forks = forks(&words);
    while !to_cut.is_empty() {
        for &position in &to_cut {
            short[position] = match fits(position, width) {
                true => names[position].into(),
                false => cut(&words[position], &forks[position], width).into(),
            };
        }
        // Names that were the same to begin with are no clash.
        let mut pairs: Vec<_> = short.iter().zip(names).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let clashing = repeated(pairs.iter().map(|pair| pair.0));
        let clashing: Vec<_> = clashing.into_iter().map(|it| pairs[it].0).collect();
        let must_grow = |&it: &usize| {
            matches!(short[it], Cow::Owned(_)) && clashing.binary_search(&&short[it]).is_ok()
        };
        to_cut = (0..names.len()).filter(must_grow).collect();
        width += width / 2;
    }
    short
}

/// `DataSource: a.csv` gives `Data`, `Source`, `: a` and `.csv`.
fn words(name: &str) -> Vec<&str> {
    let (mut words, mut start, mut last) = (Vec::new(), 0, ' ');
    for (at, character) in name.char_indices() {
        let ends_word = last.is_alphanumeric() && !character.is_alphanumeric() && character != ')'
            || last.is_lowercase() && character.is_uppercase()
            || last == ')';
        if ends_word && words.len() + 1 < MOST_WORDS {
            words.push(&name[start..at]);
            start = at;
        }
        last = character;
    }
    words.push(&name[start..]);
    words
}

/// For each name, the positions of the words at which it first differs from some other name, rising.
fn forks(names: &[Vec<&str>]) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..names.len()).collect();
    order.sort_unstable_by_key(|&position| &names[position]);
    let mut forks = vec![Vec::new(); names.len()];
    // In sorted order, two names share as many words as the least that any neighbours between them
    // share. So one pass in each direction finds every fork.
    for _ in 0..2 {
        let mut earlier: Vec<usize> = Vec::new();
        for pair in order.windows(2) {
            let (before, name) = (&names[pair[0]], &names[pair[1]]);
            if before != name {
                let shared = before.iter().zip(name).take_while(|(a, b)| a == b).count();
                earlier.retain(|&fork| fork < shared);
                earlier.push(shared);
            }
            // A name that is the start of another is known by its last word.
            forks[pair[1]].extend(earlier.iter().map(|&fork| fork.min(name.len() - 1)));
        }
        order.reverse();
    }
    for forks in &mut forks {
        forks.sort_unstable();
        forks.dedup();
    }
    forks
}

/// Keeps the words at the forks, and then as many of their neighbours as fit. Later forks come first,
/// since they tell a name from those that are most like it.
fn cut(words: &[&str], forks: &[usize], width: usize) -> String {
    let forks = if forks.is_empty() { &[0] } else { forks };
    let mut kept = vec![false; words.len()];
    let mut keep = |word: usize| {
        let was_kept = std::mem::replace(&mut kept[word], true);
        kept[word] = was_kept || pieces(words, &kept).map(length).sum::<usize>() <= width;
        kept[word]
    };
    let mut spans: Vec<_> = (forks.iter().rev().filter(|&&fork| keep(fork)))
        .map(|&fork| (fork, fork))
        .collect();
    if spans.first().map(|span| &span.0) != forks.last() {
        let rest = words[forks[forks.len() - 1]..].concat();
        return ends(rest.trim_start_matches(SEPARATORS), width);
    }
    for _ in 0..words.len() {
        spans.retain_mut(|(first, last)| {
            if *last + 1 < words.len() && keep(*last + 1) {
                *last += 1;
            } else if *first > 0 && keep(*first - 1) {
                *first -= 1;
            } else {
                return false;
            }
            true
        });
    }
    pieces(words, &kept).collect()
}

/// The words that are kept, and one ellipsis for each stretch of the others.
fn pieces<'a>(words: &[&'a str], kept: &[bool]) -> impl Iterator<Item = &'a str> {
    (0..words.len()).filter_map(|at| match (kept[at], at == 0 || kept[at - 1]) {
        (true, true) => Some(words[at]),
        (true, false) => Some(words[at].trim_start_matches(SEPARATORS)),
        (false, true) => Some("…"),
        (false, false) => None,
    })
}

fn length(text: &str) -> usize {
    text.chars().count()
}

/// The start and the end of a text that has no word short enough to keep.
fn ends(text: &str, width: usize) -> String {
    let (start, end) = (width / 2, (width - 1) / 2);
    match length(text).checked_sub(start + end) {
        Some(left_out @ 1..) => (text.chars().take(start).chain(['…']))
            .chain(text.chars().skip(start + left_out))
            .collect(),
        _ => format!("…{text}"),
    }
}
