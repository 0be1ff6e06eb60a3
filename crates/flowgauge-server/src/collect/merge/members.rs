//! Which processes belong to a run, their connections, and which process is a restart of which.

use std::time::Duration;

use flowgauge_proto::{Hello, RunInfo, Sample, Topology};
use flowgauge_status::State;

use super::{
    Merge, MergeError, check,
    clock::Time,
    process::{self, Process, Standing},
    time,
};

/// The most processes of one run, restarts included.
pub(super) const PROCESSES: usize = 10_000;

/// One connection of one process, from [`Merge::join`].
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub(super) position: usize,
    pub(super) connection: u64,
}

impl Merge {
    /// The ids of the processes whose last sample has come.
    pub fn finished(&self) -> impl Iterator<Item = &str> {
        let has_ended = |position: usize| self.processes[position].end().is_some();
        (self.positions.iter())
            .filter_map(move |(id, &position)| has_ended(position).then_some(&**id))
    }

    /// Whether the process has joined before.
    pub fn knows(&self, hello: &Hello) -> bool {
        let knows =
            |run: &RunInfo| run.name == self.info.name && self.positions.contains_key(&run.id);
        hello.run_key == self.key && hello.run.as_ref().is_some_and(knows)
    }

    /// Whether a process that has not joined before has this run's name and key, and lives with it.
    /// Without a key that is not enough: see [`kinship`](Self::kinship).
    pub fn admits(&self, hello: &Hello, now: Duration) -> bool {
        let (now, mut processes) = (time(now), self.processes.iter());
        let began = now - Time::from(hello.elapsed_nanos);
        let has_same_name = hello.run_key == self.key
            && (hello.run.as_ref()).is_some_and(|run| run.name == self.info.name);
        let is_second_run = |other: &Process| {
            other.instance == process::instance(hello) && other.name == hello.process
        };
        // Only a key can tell a run that is restarted as a whole from the next run.
        let overlaps = |other: &Process| {
            let is_awaited = other.is_shown() && other.end() != Some(State::Completed);
            other.is_reporting(now)
                || began < other.last_seen()
                || !self.key.is_empty() && is_awaited
        };
        has_same_name && !processes.clone().any(is_second_run) && processes.any(overlaps)
    }

    /// Begins a connection of a process. It ends any that the process had before.
    pub fn join(&mut self, hello: &Hello, now: Duration) -> Result<Member, MergeError> {
        let (run, _) = check::hello(hello)?;
        let position = match self.positions.get(&run.id) {
            Some(&known) if self.processes[known].standing == Standing::Forgotten => {
                return Err(MergeError::Replaced);
            }
            Some(&known) => known,
            None if self.processes.len() == PROCESSES => {
                return Err(MergeError::Processes(PROCESSES));
            }
            None => {
                self.replace_namesake(&hello.process);
                self.processes.push(Process::new(hello, &run, time(now)));
                self.positions.insert(run.id, self.processes.len() - 1);
                self.processes.len() - 1
            }
        };
        self.connections += 1;
        self.processes[position].connect(self.connections);
        Ok(Member {
            position,
            connection: self.connections,
        })
    }

    /// Takes a connection's next topology, unless it has more than `room` items that are new.
    pub fn extend(
        &mut self,
        member: Member,
        topology: Topology,
        room: usize,
    ) -> Result<(), MergeError> {
        self.process(member)?.extend(topology, room)
    }

    /// Notes that a process has sent something that was left out, such as a misspelt field.
    pub fn note_unknown(&mut self, member: Member, what: String) -> Result<(), MergeError> {
        self.process(member)?.unknown.get_or_insert(what);
        Ok(())
    }

    /// The most that pushing `sample` adds to [`size`](Self::size). Each new row counts twice: in
    /// its process, and in the merged run.
    pub fn growth(&self, member: Member, sample: &Sample) -> usize {
        let process = self.processes.get(member.position);
        process.map_or(0, |process| 2 * process.extras.growth(sample))
    }

    /// Takes a sample that has arrived at `now`.
    pub fn push(
        &mut self,
        member: Member,
        sample: Sample,
        now: Duration,
    ) -> Result<(), MergeError> {
        let process = self.process(member)?;
        let had_rows = process.has_rows();
        process.push(sample, time(now))?;
        let is_back = process.standing == Standing::Replaced && !process.is_caught_up();
        if is_back {
            (process.standing, self.has_jumped) = (Standing::Member, true);
        }
        if self.processes[member.position].has_rows() && !had_rows {
            self.replace_predecessor(member.position);
        }
        Ok(())
    }

    /// Makes room for a process that has started again under its old name.
    pub(super) fn replace_namesake(&mut self, name: &str) {
        let has_same_name =
            |other: &Process| other.name == name && other.standing == Standing::Member;
        if !name.is_empty()
            && let Some(earlier) = self.processes.iter().position(has_same_name)
        {
            self.hand_over(earlier).forget();
        }
    }

    /// Lets a process without a name take over from one that has gone and had the same workers.
    pub(super) fn replace_predecessor(&mut self, position: usize) {
        let process = &self.processes[position];
        let is_predecessor = |(earlier, other): &(usize, &Process)| {
            *earlier != position
                && other.name.is_empty()
                && other.is_shown()
                && other.was_lost_before(process)
                && other.resembles(process)
        };
        if process.name.is_empty()
            && let Some((earlier, _)) = self.processes.iter().enumerate().find(is_predecessor)
        {
            self.hand_over(earlier);
        }
    }

    /// A connection has closed.
    pub fn leave(&mut self, member: Member, now: Duration) {
        if let Ok(process) = self.process(member) {
            process.disconnect(time(now));
        }
    }

    fn process(&mut self, member: Member) -> Result<&mut Process, MergeError> {
        match self.processes.get_mut(member.position) {
            Some(process) if process.standing == Standing::Forgotten => Err(MergeError::Replaced),
            Some(process) if process.is_on(member.connection) => Ok(process),
            _ => Err(MergeError::Superseded),
        }
    }

    fn hand_over(&mut self, position: usize) -> &mut Process {
        let (process, elapsed) = (
            &mut self.processes[position],
            self.totals.sample.elapsed_nanos,
        );
        process.hand_over(elapsed, &mut self.totals);
        self.has_jumped = true;
        process
    }
}
