//! Why a topology or a sample is refused.

use crate::model::State;

/// Why a pipeline refused a topology or a sample. The pipeline is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FoldError {
    /// A sample came after the run's last.
    #[error("the run has already ended as {0}")]
    Ended(State),
    /// A sample is not newer than the one before it.
    #[error("sample {sequence} came after sample {latest}; send samples in order")]
    OutOfOrder {
        /// The number of the sample that was refused.
        sequence: u64,
        /// The number of the sample before it.
        latest: u64,
    },
    /// A sample has rows that the topology lacks, or lacks rows that an earlier sample had.
    #[error(
        "the sample has {rows} {item} rows, where the topology has {declared} and the sample before \
         had {before}; send one row per {item}, after the topology that declares it"
    )]
    Rows {
        /// The kind of row.
        item: &'static str,
        /// How many the sample has.
        rows: usize,
        /// How many the topology has.
        declared: usize,
        /// How many the sample before had.
        before: usize,
    },
    /// An item of the topology names another that is not there.
    #[error("{item} {position} names {missing} {named}, which is not declared before it")]
    Dangling {
        /// The kind of item.
        item: &'static str,
        /// Its position.
        position: usize,
        /// The kind of item that it names.
        missing: &'static str,
        /// The position that it names.
        named: u32,
    },
    /// Two operators, or two scopes, have one id.
    #[error("two {item}s have the id {id:?}; give each its own")]
    DuplicateId {
        /// The kind of item.
        item: &'static str,
        /// The id.
        id: String,
    },
    /// One of the topology's lists is too long.
    #[error("the run has more {items} than the limit of {limit}")]
    TooMany {
        /// What the list contains.
        items: &'static str,
        /// The most items that the list may have.
        limit: usize,
    },
    /// Scopes nest too deeply.
    #[error("scope {id:?} is nested more than {limit} deep")]
    TooDeep {
        /// The scope's id.
        id: String,
        /// The greatest depth.
        limit: usize,
    },
}
