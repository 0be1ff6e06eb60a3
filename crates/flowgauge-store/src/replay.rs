//! Feeds a run file to the fold that made the live status.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use flowgauge_proto::{RunInfo, Sample};
use flowgauge_status::{Phase, Pipeline, Settings, Snapshot, Status};

use crate::error::{Error, Result};
use crate::file::{self, Declared, Frame, Kind, RunFile};
use crate::phases::{self, PhaseEdit};
use crate::{Store, Summary, inbox};

/// An open run file. It reads only the samples that the wanted moment depends on.
#[derive(Debug)]
pub struct Replay {
    pub(crate) file: RunFile,
    /// Whether a process was writing the file just before it was last read.
    live: bool,
    settings: Settings,
    memory: u64,
    /// The phases as the file has them, and whether this release drew them.
    phases: Vec<Phase>,
    are_phases_current: bool,
    /// What stands in for another release's phases, once it has been needed.
    redrawn: Option<Vec<Phase>>,
    /// The offset from which frames of phases have not been read.
    phases_end: u64,
    /// The fold that gave the last answer. Playing forwards goes on with it.
    playhead: Option<Playhead>,
    /// The last snapshot of a run that has ended, once it has been asked for.
    end: Option<Arc<Snapshot>>,
}

/// A fold, and how far into the file it has got.
#[derive(Debug)]
pub(crate) struct Playhead {
    fold: Pipeline,
    /// The last sample that was pushed, and the offset after it.
    sample: Sample,
    offset: u64,
    declared: Declared,
}

impl Playhead {
    /// Pushes a sample, after all the topology that stands before it.
    pub(crate) fn push(&mut self, file: &mut RunFile, frame: &Frame) -> Result<Arc<Snapshot>> {
        for frame in file.frames(Kind::TOPOLOGY, self.offset..frame.offset) {
            let extended = self
                .fold
                .extend(&file.topology(&frame, &mut self.declared)?);
            extended.map_err(|cause| file.damaged(frame.offset, cause))?;
        }
        self.offset = frame.offset + frame.size();
        // Only one sample is in memory at a time.
        self.sample = Sample::default();
        self.sample = file.sample(frame, &mut self.declared)?;
        let pushed = self.fold.push(&self.sample);
        pushed.map_err(|cause| file.damaged(frame.offset, cause))
    }
}

impl Store {
    /// Opens the run with exactly this id.
    pub fn open(&self, id: &str) -> Result<Replay> {
        Replay::open(self.file(id)?)
    }
}

impl Replay {
    /// Opens a run file, up to its last whole frame.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // Asked first: a writer that ends meanwhile has then left its last sample to be read.
        let live = is_live(path);
        Self::new(RunFile::open(path, path)?, live)
    }

    /// Opens a run file that is in memory. `name` is what messages call it.
    pub fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Self::new(RunFile::from_bytes(name, bytes)?, false)
    }

    pub(crate) fn open_as(path: &Path, name: &str) -> Result<Self> {
        Self::new(RunFile::open(path, Path::new(name))?, false)
    }

    fn new(mut file: RunFile, live: bool) -> Result<Self> {
        let settings = match file.frames(Kind::SETTINGS, 0..u64::MAX).first() {
            Some(frame) => {
                let settings: Settings = file.json(frame)?;
                if let Some(problem) = settings.problem() {
                    return Err(file.damaged(frame.offset, problem));
                }
                settings
            }
            None => Settings::default(),
        };
        let mut replay = Self {
            memory: memory_nanos(file.info(), &settings),
            file,
            live,
            settings,
            phases: Vec::new(),
            are_phases_current: false,
            redrawn: None,
            phases_end: 0,
            playhead: None,
            end: None,
        };
        replay.read_phases()?;
        Ok(replay)
    }

    /// Takes in what has happened to the file since: new frames, thinning, or its writer's death.
    pub fn refresh(&mut self) -> Result<()> {
        let live = is_live(self.file.path());
        let known = self.file.samples().len();
        if self.file.catch_up()? {
            // A file that is being copied in grows without a writer's lock.
            if self.file.samples().len() > known {
                (self.end, self.redrawn) = (None, None);
            }
            self.live = live;
            self.read_phases()
        } else {
            *self = Self::open(self.file.path())?;
            Ok(())
        }
    }

    /// The run that the file holds.
    pub fn info(&self) -> &RunInfo {
        self.file.info()
    }

    /// Whether the run goes on, so that [`Self::refresh`] will find more.
    pub fn is_live(&self) -> bool {
        self.live && !self.file.samples().last().is_some_and(Frame::ends_run)
    }

    /// The stretches of the run, first and last moment, in which every sample can be replayed.
    pub fn replayable(&self) -> Vec<(Duration, Duration)> {
        let samples = self.file.samples();
        let time = |index: usize| Duration::from_nanos(samples[index].elapsed_nanos);
        let ranges = file::replayable(samples, self.memory).into_iter();
        ranges
            .map(|range| (time(range.start), time(range.end - 1)))
            .collect()
    }

    /// The status that was seen live at the newest kept sample that is not after `elapsed`, or at
    /// the first kept sample. At or past the run's end, the report.
    pub fn at(&mut self, elapsed: Duration) -> Result<Arc<Snapshot>> {
        let samples = self.file.samples();
        let reached =
            samples.partition_point(|frame| Duration::from_nanos(frame.elapsed_nanos) <= elapsed);
        if reached == samples.len() && !self.is_live() {
            return self.end();
        }
        let ranges = file::replayable(samples, self.memory);
        let before = ranges.iter().rev().find(|range| range.start < reached);
        let chosen = before.map(|range| range.end.min(reached) - 1);
        match chosen.or(ranges.first().map(|range| range.start)) {
            Some(index) => self.seek(index),
            None if self.is_live() => Err(Error::NoStatusYet {
                id: self.info().id.clone(),
            }),
            None => self.end(),
        }
    }

    /// The status over the whole run, or over all of it so far.
    pub fn report(&mut self) -> Result<Status> {
        if self.is_live() {
            let last = self.last()?;
            Ok(last.fold.report(&last.sample))
        } else {
            Ok(self.end()?.status().clone())
        }
    }

    /// The run's row in a list.
    pub fn summary(&mut self) -> Result<Summary> {
        let report = self.report()?;
        let mut summary = Summary::of(self.info(), &report);
        summary.file_bytes = self.file.size();
        Ok(summary)
    }

    /// Whether this is the same run as `earlier`, and goes on past where that file stops short.
    pub(crate) fn continues(&self, earlier: &Self) -> bool {
        let reach = |replay: &Self| replay.file.samples().last().map(|last| last.sequence);
        self.info() == earlier.info()
            && !earlier.file.samples().last().is_some_and(Frame::ends_run)
            && reach(self) > reach(earlier)
    }

    pub(crate) fn rewound(&self) -> Playhead {
        Playhead {
            fold: Pipeline::new(self.info().clone(), self.settings.clone()),
            sample: Sample::default(),
            offset: 0,
            declared: Declared::default(),
        }
    }

    fn end(&mut self) -> Result<Arc<Snapshot>> {
        let end = match self.end.take() {
            Some(end) => end,
            None => {
                let mut last = self.last()?;
                last.fold.interrupt(&last.sample)
            }
        };
        Ok(self.end.insert(end).clone())
    }

    /// A fold at the file's last sample. Totals need no lead-in, so a short one is no obstacle.
    fn last(&mut self) -> Result<Playhead> {
        if let Some(last) = self.file.samples().len().checked_sub(1) {
            self.seek(last)?;
            if let Some(playhead) = self.playhead.take() {
                return Ok(playhead);
            }
        }
        // All that is known of a run without a sample is that it began.
        let mut playhead = self.rewound();
        let start = Sample {
            sequence: 1,
            state: flowgauge_proto::State::Running.into(),
            ..Sample::default()
        };
        let pushed = playhead.fold.push(&start);
        pushed.map_err(|cause| self.file.damaged(0, cause))?;
        Ok(playhead)
    }

    fn seek(&mut self, index: usize) -> Result<Arc<Snapshot>> {
        if !self.are_phases_current && self.redrawn.is_none() && !self.is_live() {
            self.redrawn = Some(self.redraw_phases()?);
        }
        let samples = self.file.samples();
        let mut needed = samples[file::lead_in(samples, index, self.memory)..=index].to_vec();
        // Of too many, the oldest and the newest are folded. Totals stay exact, being cumulative.
        let surplus = needed.len().saturating_sub(self.file.most_folds());
        needed.drain(1..1 + surplus);
        let target = samples[index];
        let on_the_way = needed[0].offset..=target.offset + target.size();
        let mut playhead = (self.playhead.take())
            .filter(|playhead| on_the_way.contains(&playhead.offset))
            .unwrap_or_else(|| self.rewound());
        for frame in &needed {
            if frame.offset >= playhead.offset {
                playhead.push(&mut self.file, frame)?;
            }
        }
        let latest = |playhead: &Playhead| {
            let id = || self.file.info().id.clone();
            (playhead.fold.latest().cloned()).ok_or_else(|| Error::NoStatusYet { id: id() })
        };
        let run = latest(&playhead)?;
        let all = self.redrawn.as_ref().unwrap_or(&self.phases);
        let phases = if target.ends_run() {
            all.clone()
        } else {
            phases::as_of(all, run.status().run.elapsed_seconds)
        };
        if phases != run.status().phases {
            playhead.fold.restore_phases(phases, &playhead.sample);
        }
        let snapshot = latest(&playhead)?;
        self.playhead = Some(playhead);
        Ok(snapshot)
    }

    /// The phases as this release sees them, so that they agree with the verdicts of a replay. The stored
    /// ones stand if samples were dropped, or if there are more than one answer may fold.
    fn redraw_phases(&mut self) -> Result<Vec<Phase>> {
        let samples = self.file.samples();
        let is_whole = samples.first().is_some_and(|first| first.sequence == 1)
            && samples.is_sorted_by(|earlier, later| later.follows(earlier));
        if !is_whole || samples.len() > self.file.most_folds() {
            return Ok(self.phases.clone());
        }
        let mut playhead = self.rewound();
        for index in 0..samples.len() {
            let frame = self.file.samples()[index];
            playhead.push(&mut self.file, &frame)?;
        }
        let last = self.playhead.insert(playhead).fold.latest();
        Ok(last.map_or_else(Vec::new, |last| last.status().phases.clone()))
    }

    fn read_phases(&mut self) -> Result<()> {
        for frame in self.file.frames(Kind::PHASES, self.phases_end..u64::MAX) {
            let edit: PhaseEdit = self.file.json(&frame)?;
            let checked = edit.check(&self.phases);
            checked.map_err(|cause| self.file.damaged(frame.offset, cause))?;
            self.are_phases_current = edit.is_of_this_release();
            edit.apply(&mut self.phases);
            self.phases_end = frame.offset + frame.size();
        }
        Ok(())
    }
}

/// How far back the samples reach that a status of this run depends on.
pub(crate) fn memory_nanos(info: &RunInfo, settings: &Settings) -> u64 {
    let memory = Pipeline::new(info.clone(), settings.clone()).memory();
    u64::try_from(memory.as_nanos()).unwrap_or(u64::MAX)
}

fn is_live(path: &Path) -> bool {
    Store::around(path).is_some_and(|(store, id)| inbox::is_live(&store, &id))
}
