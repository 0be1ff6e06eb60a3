//! The fold's rules for its input, for those who make that input or check it first: the collector,
//! and the reader of reports.

pub use crate::fold::{
    check_rows,
    declared::{Declared, check_lengths},
    history::window_nanos,
    operators::within_run,
    reading::{NOTES, rows},
};
