//! Parts that do not flow. These checks come before the model, which has nothing to say without a flow.

mod deadlock;
mod holds;
mod stall;

pub(super) use self::{
    deadlock::deadlocks,
    holds::{add_hold, is_in_long_call},
    stall::{is_overdue, stall},
};
