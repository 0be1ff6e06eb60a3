//! The runs that are being collected, each on its way from merge to fold to the hub and the store.

use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    hash::{BuildHasher, RandomState},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use axum::extract::ws::Message;
use flowgauge_proto::{Hello, IngestMessage, ListedRun, RunInfo, Sample, Topology};
use flowgauge_status::{FoldError, Pipeline, State};
use flowgauge_store::{Plan, Recorder, Recording};

use super::filing::{Filing, Task};
use super::merge::{Kinship, Merge, MergeError, Merged, Shift};
use super::{Accepted, Membership, Refused, decode::decode};
use crate::{Hub, Limits, stored::Stored};

/// How many processes are remembered after their run, in case one sends its last sample again.
const FINISHED: usize = 10_000;
/// A new run that may be a part of another is not shown for this long, while its process declares
/// what it has.
const WAIT_FOR_KIN: Duration = Duration::from_secs(1);

pub(super) struct Runs {
    hub: Hub,
    stored: Arc<Stored>,
    limits: Arc<Limits>,
    recorder: Option<Recorder>,
    filing: Option<Filing>,
    /// The zero of the clock that the merges are given.
    epoch: Instant,
    /// By the order in which they began.
    runs: BTreeMap<u64, Run>,
    begun: u64,
    shown: u64,
    /// For each run that is now a part of a live one: the run that absorbed it.
    absorbed: HashMap<u64, (u64, Shift)>,
    /// The ids of processes whose run has ended, and when it did.
    finished: VecDeque<(String, Duration)>,
    /// The runs that have ended and may not be on the disk yet.
    storing: Vec<Recording>,
}

struct Run {
    id: String,
    /// The ids that open it too: those of its processes, and of the runs that it has absorbed.
    aliases: Vec<String>,
    /// How many of those have been made known.
    announced: usize,
    merge: Merge,
    began: Duration,
    /// Whether it has no key, and its processes or their topologies have changed since the last poll.
    has_news: bool,
    has_key: bool,
    /// Whether another run may yet turn out to be a part of the same graph.
    may_have_kin: bool,
    /// Its place in the order in which runs were first shown, or 0.
    shown: u64,
    /// From the first merged sample on.
    view: Option<(Pipeline, Option<Recording>)>,
}

impl Runs {
    pub(super) fn new(hub: Hub, stored: Arc<Stored>, limits: Arc<Limits>) -> Self {
        Self {
            hub,
            stored,
            limits,
            recorder: None,
            filing: None,
            epoch: Instant::now(),
            runs: BTreeMap::new(),
            begun: 0,
            shown: 0,
            absorbed: HashMap::new(),
            finished: VecDeque::new(),
            storing: Vec::new(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    /// Takes one message. `membership` is `None` for a connection's first.
    pub(super) fn take(
        &mut self,
        membership: Option<Membership>,
        message: Message,
        arrived: Instant,
    ) -> Result<Accepted, Refused> {
        let now = arrived.saturating_duration_since(self.epoch);
        let mut membership = membership.map(|membership| self.present(membership));
        let channels = membership.map_or(0, |membership| membership.channels);
        let read = || {
            self.read(
                &mut membership,
                decode(message, channels).map_err(Refused::permanent)?,
                now,
            )
        };
        let accepted = catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| {
            Err(Refused::permanent(
                "the collector failed on this message, which is a bug in flowgauge",
            ))
        });
        if let (Err(_), Some(membership)) = (&accepted, membership) {
            self.leave(membership, arrived);
        }
        accepted
    }

    fn read(
        &mut self,
        membership: &mut Option<Membership>,
        (message, unknown): (IngestMessage, Option<String>),
        now: Duration,
    ) -> Result<Accepted, Refused> {
        let mut membership = match (*membership, &message.hello) {
            (None, Some(hello)) => *membership.insert(self.join(hello, now)?),
            (Some(membership), None) => membership,
            (None, None) => {
                return Err(Refused::permanent(
                    "a connection's first message needs a hello",
                ));
            }
            (Some(_), Some(_)) => {
                return Err(Refused::permanent(
                    "only a connection's first message may have a hello",
                ));
            }
        };
        let limit = self.limits.collected_items;
        let refusal = |error| match error {
            MergeError::Full => Refused::temporary(format!("{error}: its limit is {limit}")),
            error => error.into(),
        };
        let room = self.room_for(membership, &message).map_err(refusal)?;
        let run = self.runs.get_mut(&membership.run);
        let run = run.ok_or_else(|| {
            Refused::temporary("the run has ended without this process: connect again")
        })?;
        if let Some(unknown) = unknown {
            run.merge.note_unknown(membership.member, unknown)?;
        }
        if let Some(topology) = message.topology {
            // Each item counts twice: in its process, and in the merged run.
            (run.merge.extend(membership.member, topology, room / 2)).map_err(refusal)?;
            run.has_news = !run.has_key;
        }
        let mut is_last = false;
        if let Some(sample) = message.sample {
            is_last = State::from(sample.state()).has_ended();
            membership.channels = sample.channels.len();
            run.merge.push(membership.member, sample, now)?;
        }
        let listed = || ListedRun {
            id: run.id.clone(),
            name: run.merge.description().0.name.clone(),
            ..ListedRun::default()
        };
        Ok(Accepted {
            membership,
            joined: message.hello.map(|hello| (listed(), hello.events)),
            is_last,
        })
    }

    /// The room that is left for a message's topology once its sample has taken its share.
    fn room_for(
        &self,
        membership: Membership,
        message: &IngestMessage,
    ) -> Result<usize, MergeError> {
        let sampled = self.runs.get(&membership.run).zip(message.sample.as_ref());
        let growth = sampled.map_or(0, |(run, sample)| {
            run.merge.growth(membership.member, sample)
        });
        if growth == 0 && message.topology.is_none() {
            // Most messages end here, and are spared the pass over all runs.
            return Ok(0);
        }
        let used = self.runs.values().map(|run| run.merge.size()).sum();
        let room = self.limits.collected_items.saturating_sub(used);
        room.checked_sub(growth).ok_or(MergeError::Full)
    }

    fn join(&mut self, hello: &Hello, now: Duration) -> Result<Membership, Refused> {
        let runs = || self.runs.iter();
        let has_key = !hello.run_key.is_empty();
        let found = (runs().find(|(_, run)| run.merge.knows(hello)))
            .or_else(|| runs().find(|(_, run)| has_key && run.merge.admits(hello, now)))
            .map(|(&number, _)| number);
        let age = Duration::from_nanos(hello.elapsed_nanos);
        let is_over = |(id, ended): &(String, Duration)| {
            hello.run.as_ref().is_some_and(|run| run.id == *id) && now < *ended + age
        };
        if self.finished.iter().any(is_over) {
            return Err(Refused::permanent(
                "the last sample under this run.id has been taken already",
            ));
        }
        let limit = self.limits.collected_runs;
        if found.is_none() && self.runs.len() >= limit {
            return Err(Refused::temporary(format!(
                "the collector has its limit of {limit} live runs"
            )));
        }
        self.begun += u64::from(found.is_none());
        let run = found.unwrap_or(self.begun);
        let joined = match self.runs.get_mut(&run) {
            Some(known) => known,
            None => {
                let id = RandomState::new().hash_one((SystemTime::now(), run));
                let new = Run {
                    id: format!("{id:016x}"),
                    aliases: Vec::new(),
                    announced: 0,
                    merge: Merge::new(hello, now)?,
                    began: now,
                    has_news: false,
                    has_key,
                    may_have_kin: false,
                    shown: 0,
                    view: None,
                };
                self.runs.entry(run).or_insert(new)
            }
        };
        let is_new = !joined.merge.knows(hello);
        let member = joined.merge.join(hello, now)?;
        let own = hello.run.as_ref().filter(|_| is_new);
        joined.aliases.extend(own.map(|own| own.id.clone()));
        joined.has_news = !has_key;
        Ok(Membership {
            run,
            member,
            channels: 0,
        })
    }

    /// Where a connection belongs now, if its run has been absorbed.
    fn present(&self, mut membership: Membership) -> Membership {
        while let Some(&(run, shift)) = self.absorbed.get(&membership.run) {
            (membership.run, membership.member) = (run, shift.apply(membership.member));
        }
        membership
    }

    pub(super) fn leave(&mut self, membership: Membership, at: Instant) {
        let membership = self.present(membership);
        if let Some(run) = self.runs.get_mut(&membership.run) {
            run.has_news = !run.has_key;
            run.merge
                .leave(membership.member, at.saturating_duration_since(self.epoch));
        }
    }

    pub(super) fn poll(&mut self) {
        self.storing
            .retain(|recording| !recording.wait(Duration::ZERO));
        self.advance(|run, now| {
            let waits = run.shown == 0 && run.may_have_kin && now < run.began + WAIT_FOR_KIN;
            if waits { None } else { run.merge.poll(now) }
        });
    }

    /// Ends every run, and waits until they are stored or until `deadline`.
    pub(super) fn close(mut self, deadline: Instant) {
        self.advance(|run, now| run.merge.close(now));
        for recording in &self.storing {
            recording.wait(deadline.saturating_duration_since(Instant::now()));
        }
        if let Some(filing) = &self.filing {
            filing.flush(deadline.saturating_duration_since(Instant::now()));
        }
    }

    /// Unites the runs without a key that have turned out to be parts of one graph.
    fn unite(&mut self, now: Duration) {
        while let Some((&number, run)) = self.runs.iter().find(|(_, run)| run.has_news) {
            let (mut may_have_kin, mut pair) = (false, None);
            for (&other_number, other) in self.runs.iter().filter(|(other, _)| **other != number) {
                match run.merge.kinship(&other.merge, now) {
                    Kinship::Rivals => {}
                    Kinship::Unknown => may_have_kin = true,
                    Kinship::Parts => {
                        // Viewers move on from a run that ends to one that was shown later.
                        let mut both = [(number, run), (other_number, other)];
                        both.sort_by_key(|(number, run)| (run.shown, std::cmp::Reverse(*number)));
                        if !both[0].1.merge.can_be_absorbed() {
                            both.reverse();
                        }
                        if both[0].1.merge.can_be_absorbed() {
                            pair = Some(both.map(|(number, _)| number));
                            break;
                        }
                    }
                }
            }
            if let Some([part, whole]) = pair {
                self.absorb(part, whole);
            } else if let Some(run) = self.runs.get_mut(&number) {
                (run.has_news, run.may_have_kin) = (false, may_have_kin);
            }
        }
    }

    /// Moves the processes of the run `from` to the run `to`, and withdraws what was shown of `from`.
    fn absorb(&mut self, from: u64, to: u64) {
        let (Some(part), Some(whole)) = (self.runs.remove(&from), self.runs.get_mut(&to)) else {
            return;
        };
        let last = Arc::clone(part.merge.sample());
        self.absorbed
            .insert(from, (to, whole.merge.absorb(part.merge)));
        // A process that asked for events learns from this which run to follow.
        self.hub.absorb(&part.id, &whole.id);
        whole.aliases.extend(part.aliases);
        whole.aliases.push(part.id.clone());
        whole.has_news = true;
        let Some((mut fold, recording)) = part.view else {
            return;
        };
        let end = fold.interrupt(&last);
        self.hub.withdraw(Arc::clone(&end));
        if let Some((recording, filing)) = recording.zip(self.filing.as_ref()) {
            recording.push(Arc::<Sample>::default(), end);
            filing.add(Task::Discard {
                run: part.id,
                recording,
            });
        }
    }

    fn advance(&mut self, next: fn(&mut Run, Duration) -> Option<Merged>) {
        if catch_unwind(AssertUnwindSafe(|| self.unite(self.epoch.elapsed()))).is_err() {
            self.runs.values_mut().for_each(|run| run.has_news = false);
        }
        let live = self.runs.len();
        let (mut runs, now) = (std::mem::take(&mut self.runs), self.epoch.elapsed());
        runs.retain(|_, run| {
            let show = || next(run, now).map_or(Ok(()), |merged| self.show(run, merged));
            let fault = match catch_unwind(AssertUnwindSafe(show)) {
                Ok(Ok(())) if !run.merge.has_ended() => return true,
                Ok(shown) => shown.err().map(|error| error.to_string()),
                Err(_) => Some("the collector panicked".to_owned()),
            };
            self.end(run, fault, now);
            false
        });
        self.runs = runs;
        if self.runs.len() < live {
            let leads_to_live = |mut run: u64| {
                while let Some(&(next, _)) = self.absorbed.get(&run) {
                    run = next;
                }
                self.runs.contains_key(&run)
            };
            let entries = self.absorbed.iter().map(|(&from, &to)| (from, to));
            self.absorbed = entries.filter(|&(from, _)| leads_to_live(from)).collect();
        }
    }

    fn show(&mut self, run: &mut Run, merged: Merged) -> Result<(), FoldError> {
        let Merged { topology, sample } = merged;
        let (fold, recording) = run.view.get_or_insert_with(|| {
            let (first, settings) = run.merge.description();
            let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
            let info = RunInfo {
                id: run.id.clone(),
                started_unix_nanos: (now.saturating_sub(run.merge.age(self.epoch.elapsed())))
                    .as_nanos() as u64,
                ..first.clone()
            };
            let recording = self.record(&info, settings);
            self.shown += 1;
            run.shown = self.shown;
            (Pipeline::new(info, settings.clone()), recording)
        });
        for alias in &run.aliases[std::mem::replace(&mut run.announced, run.aliases.len())..] {
            self.hub.alias(alias, &run.id);
            if let Some(filing) = &self.filing {
                let (alias, run) = (alias.clone(), run.id.clone());
                filing.add(Task::Alias { alias, run });
            }
        }
        fold.extend(&topology)?;
        let snapshot = fold.push(&sample)?;
        if let Some(recording) = recording {
            if topology != Topology::default() {
                recording.extend(topology);
            }
            recording.push(sample, Arc::clone(&snapshot));
        }
        self.hub.publish(snapshot);
        Ok(())
    }

    fn record(
        &mut self,
        info: &RunInfo,
        settings: &flowgauge_status::Settings,
    ) -> Option<Recording> {
        let store = self.stored.require().ok()?.clone();
        self.stored.add_workflow(&info.name);
        if self.recorder.is_none() {
            let warn = |error: &_| tracing::warn!("a collected run is not stored: {error}");
            self.recorder = Recorder::start().inspect_err(warn).ok();
            self.filing = Filing::start(store.clone()).ok();
        }
        Some(self.recorder.as_ref()?.begin(Plan {
            store,
            limit: None,
            info: info.clone(),
            settings: settings.clone(),
            warn: Box::new(|warning| tracing::warn!("{warning}")),
        }))
    }

    fn end(&mut self, run: &mut Run, fault: Option<String>, now: Duration) {
        (self.finished).extend(run.merge.finished().map(|id| (id.to_owned(), now)));
        self.finished
            .drain(..self.finished.len().saturating_sub(FINISHED));
        let Some((mut fold, recording)) = run.view.take() else {
            return;
        };
        if let Some(fault) = fault {
            tracing::warn!("run {} is no longer collected: {fault}", run.id);
            // Viewers must not take the last status for a live one.
            let interrupt = || self.hub.publish(fold.interrupt(run.merge.sample()));
            let _ = catch_unwind(AssertUnwindSafe(interrupt));
        } else {
            self.storing.extend(recording);
        }
    }
}
