//! The fold's rules for its input, for those who make that input or check it first: the collector,
//! and the reader of reports.

pub use crate::distribution::{Distribution, MOST_TIMINGS, most_buckets};
pub use crate::dormant::{Dormant, RowSet, restore_omitted};
pub use crate::fold::{
    aggregate::{MOST_NOTES, rows},
    check_rows,
    history::window_nanos,
    operators::within_run,
    validator::{MOST_ITEMS, TopologyValidator, check_lengths},
};
