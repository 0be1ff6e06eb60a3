//! Runs without a key. Each process begins its own, and two become one when what their processes
//! have declared shows them to be parts of one graph.

use std::time::Duration;

use super::{
    Kinship, Member, Merge,
    clock::Time,
    members::PROCESSES,
    process::{Process, Standing},
    time,
};

/// How the members of a run that was absorbed are numbered now.
#[derive(Clone, Copy, Debug)]
pub struct Shift(usize);

impl Shift {
    /// The same connection, in the run that has absorbed its own.
    pub fn apply(self, member: Member) -> Member {
        Member {
            position: member.position + self.0,
            ..member
        }
    }
}

impl Merge {
    /// Whether `other` is a part of the same run. [`Kinship::Rivals`] means that it cannot be.
    pub fn kinship(&self, other: &Self, now: Duration) -> Kinship {
        let is_open = |merge: &Self| merge.key.is_empty() && !merge.has_ended;
        if !is_open(self)
            || !is_open(other)
            || self.info.name != other.info.name
            || self.processes.len() + other.processes.len() > PROCESSES
        {
            return Kinship::Rivals;
        }
        let mut found = None;
        for own in self.members() {
            for theirs in other.members() {
                match between(own, theirs, time(now)) {
                    Some(Kinship::Rivals) => return Kinship::Rivals,
                    Some(kinship) if found != Some(Kinship::Parts) => found = Some(kinship),
                    _ => {}
                }
            }
        }
        found.unwrap_or(Kinship::Rivals)
    }

    /// Takes over the processes of `other`, with all that they have counted.
    pub fn absorb(&mut self, other: Self) -> Shift {
        let shift = self.processes.len();
        self.connections = self.connections.max(other.connections);
        let moved = other.positions.into_iter();
        (self.positions).extend(moved.map(|(id, position)| (id, position + shift)));
        for mut process in other.processes {
            process.rewind();
            let is_member = process.standing == Standing::Member;
            if is_member {
                self.replace_namesake(&process.name);
            }
            let is_restart = is_member && process.has_rows();
            self.processes.push(process);
            if is_restart {
                self.replace_predecessor(self.processes.len() - 1);
            }
        }
        Shift(shift)
    }

    /// Whether [`absorb`](Self::absorb) can take this run whole. The counts of a process that has
    /// been replaced are only in the totals.
    pub fn can_be_absorbed(&self) -> bool {
        self.members().count() == self.processes.len()
    }

    fn members(&self) -> impl Iterator<Item = &Process> {
        (self.processes.iter()).filter(|process| process.standing == Standing::Member)
    }
}

/// `None` for processes that say nothing about each other, since one came after the other.
fn between(first: &Process, second: &Process, now: Time) -> Option<Kinship> {
    if first.was_lost_before(second) || second.was_lost_before(first) {
        return None;
    }
    let has_same_name =
        first.name == second.name && (!first.name.is_empty() || first.instance == second.instance);
    let kinship = match (&first.footprint, &second.footprint) {
        (Some(first), Some(second)) if !has_same_name => first.kinship(second),
        _ => Kinship::Rivals,
    };
    let saw_start = |own: &Process, other: &Process| {
        own.is_reporting(now) || other.clock.began() < own.last_seen()
    };
    let overlaps = saw_start(first, second) && saw_start(second, first);
    (overlaps || kinship == Kinship::Rivals).then_some(kinship)
}
