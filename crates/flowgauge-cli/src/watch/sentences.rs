//! Sentences for a screen, on which a few long names would push out the advice.

use std::cmp::Reverse;

use flowgauge_status::Status;
use flowgauge_status::names::Labels;

/// A name of more characters than this is cut, to about [`CUT_TO`].
const LONGEST: usize = 48;
const CUT_TO: usize = 34;

/// Each long name of a run and its short form. The longest is first, as one may be the start of another.
#[derive(Default)]
pub(super) struct LongNames(Vec<(String, String)>);

impl LongNames {
    pub(super) fn new(status: &Status) -> Self {
        let operators = status.operators.iter();
        let mut long: Vec<_> = operators
            .filter(|row| row.label().chars().nth(LONGEST).is_some())
            .collect();
        if long.is_empty() {
            return Self::default();
        }
        long.sort_by_key(|row| Reverse(row.label().len()));
        let short = Labels::abbreviated(status, CUT_TO);
        let pairs = long
            .iter()
            .map(|row| (row.label().to_owned(), short.of(&row.id).to_owned()));
        Self(pairs.collect())
    }

    pub(super) fn cut_in(&self, text: &str) -> String {
        let named = self.0.iter().filter(|(long, _)| text.contains(long));
        named.fold(text.to_owned(), |text, (long, short)| {
            text.replace(long, short)
        })
    }
}
