//! From what a user typed to the operator that they mean.

use crate::{
    model::{OperatorStatus, Status},
    words::shorten,
};

/// How many operators an error lists.
const LISTED: usize = 12;

/// Why a text names no one operator.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LookupError {
    /// It fits no operator.
    #[error("the run has no operator {text:?}; it has {known}")]
    Unknown {
        /// What was typed.
        text: String,
        /// The first few display names of the run.
        known: String,
    },
    /// It fits several.
    #[error("{text:?} fits {count} operators; name one of them: {candidates}")]
    Ambiguous {
        /// What was typed.
        text: String,
        /// How many operators it fits.
        count: usize,
        /// The first few of their display names.
        candidates: String,
    },
}

/// The operator that `text` names: by its id, its display name or its name, or else by whole words of
/// those in any case, such as `orders.parquet`, `step_07` or `bfs.rs:16`.
pub fn find<'a>(status: &'a Status, text: &str) -> Result<&'a OperatorStatus, LookupError> {
    let lower = text.trim().to_lowercase();
    let spellings = |row: &OperatorStatus| {
        [&*row.id, row.label(), &row.called().to_string()].map(str::to_lowercase)
    };
    let tests: [&dyn Fn(&OperatorStatus) -> bool; 5] = [
        &|row| &*row.id == text,
        &|row| row.label() == text,
        &|row| &*row.name == text && !text.is_empty(),
        &|row| spellings(row).contains(&lower),
        &|row| spellings(row).iter().any(|it| has_words(it, &lower)),
    ];
    let text = shorten(text, 200).into_owned();
    for test in tests {
        let found: Vec<_> = status.operators.iter().filter(|row| test(row)).collect();
        match found[..] {
            [] => {}
            [only] => return Ok(only),
            _ => {
                return Err(LookupError::Ambiguous {
                    text,
                    count: found.len(),
                    candidates: some_of(found.into_iter()),
                });
            }
        }
    }
    let known = some_of(status.operators.iter());
    Err(LookupError::Unknown { text, known })
}

/// Whether `part` occurs in `name` with no letter or digit right before or after it.
fn has_words(name: &str, part: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        !name[..at].ends_with(char::is_alphanumeric)
            && !name[at + part.len()..].starts_with(char::is_alphanumeric)
    };
    !part.is_empty() && name.match_indices(part).any(is_whole)
}

fn some_of<'a>(operators: impl Iterator<Item = &'a OperatorStatus>) -> String {
    let mut labels: Vec<_> = (operators.take(LISTED + 1).map(OperatorStatus::label)).collect();
    if let Some(one_too_many) = labels.get_mut(LISTED) {
        *one_too_many = "…";
    }
    match labels.is_empty() {
        true => "none".to_owned(),
        false => labels.join(", "),
    }
}
