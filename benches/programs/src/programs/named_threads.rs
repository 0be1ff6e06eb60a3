//! Three threads on plain channels, with nothing but their names.
//! Right: write, and never a stall, although no record is counted.
use std::sync::mpsc::sync_channel;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let ((lines, for_parse), (rows, for_write)) = (sync_channel(4), sync_channel(4));
    thread(
        &run.operator("read"),
        move || while lines.send(()).is_ok() {},
    );
    thread(&run.operator("parse"), move || {
        for () in for_parse {
            work(2);
            drop(rows.send(()));
        }
    });
    thread(&run.operator("write"), move || {
        for () in for_write {
            work(20);
            delivered(1);
        }
    });
}
