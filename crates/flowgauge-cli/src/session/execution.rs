//! One run of a pipeline: its threads, its deadlines, and the suggestions that reach it.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::bail;
use crossbeam_channel::{Receiver, Sender};
use flowgauge::{Run, Suggestion};

use super::{Flags, Pipeline, Threads};
use crate::options::WorkerCount;

/// The closing report is what the command is run for, so it is worth a long wait on a busy machine.
const END_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Execution<P> {
    pub(super) pipeline: P,
    pub(super) run: Run,
    /// Gives the first failure, and disconnects when all workers have ended.
    pub(super) failures: Receiver<String>,
    pub(super) requests: Receiver<Request>,
    threads: Threads,
    /// When the sources are to stop or, once they have been told to, when the run is killed.
    deadline: Duration,
}

impl<P: Pipeline> Execution<P> {
    /// `baseline` is the id of the run to compare this one with.
    pub(super) fn start(
        pipeline: P,
        flags: &Flags,
        baseline: Option<&str>,
    ) -> anyhow::Result<Self> {
        let (sender, requests) = crossbeam_channel::bounded(0);
        let mut builder = Run::builder(pipeline.name())
            .strict_environment()
            .end_timeout(END_TIMEOUT)
            .allow_store_changes(true)
            .apply_only_workers_of(pipeline.resizable())
            .on_apply(move |suggestion| Ok(Some(Request::pass_on(suggestion, &sender)?)));
        if let Some(baseline) = baseline {
            builder = builder.label("baseline", baseline);
        }
        if let Some(address) = &flags.listen.address {
            builder = builder.listen(address);
        }
        if let Some(token) = &flags.token.secret {
            builder = builder.token(token);
        }
        if let Some(interval) = flags.interval.period {
            builder = builder.interval(interval);
        }
        // The library reads the variable itself. Only the flag keeps a copy of a collected run.
        let is_variable = |folder: &&PathBuf| {
            std::env::var_os("FLOWGAUGE_STORE").is_some_and(|own| own == **folder)
        };
        if let Some(folder) = flags
            .store
            .directory
            .as_ref()
            .filter(|folder| !is_variable(folder))
        {
            builder = builder.store(folder);
        }
        let run = builder.start()?;
        let mut threads = Threads::new();
        pipeline
            .start(&run, &mut threads)
            .inspect_err(|error| run.fail(&format!("{error:#}")))?;
        let deadline = flags.limit.or(pipeline.duration()).unwrap_or(Duration::MAX);
        Ok(Self {
            pipeline,
            run,
            failures: threads.seal(),
            requests,
            threads,
            deadline,
        })
    }

    pub(super) fn time_to_deadline(&self) -> Duration {
        self.deadline
            .saturating_sub(self.threads.control().elapsed())
    }

    pub(super) fn stop_sources(&mut self) {
        if !self.threads.control().stopping() {
            self.threads.stop_sources();
            self.deadline = self.threads.control().elapsed() + P::TIME_TO_DRAIN;
        }
    }

    /// Stops the sources when their time is up, and tells whether the time to drain is up too.
    pub(super) fn is_overdue(&mut self) -> bool {
        if self.time_to_deadline().is_zero() {
            self.stop_sources();
        }
        self.time_to_deadline().is_zero()
    }

    /// Ends the threads that a failed or killed run has left.
    pub(super) fn abort(&self) {
        self.threads.abort();
    }
}

/// Other worker counts, which a user has asked for on the page.
pub(super) struct Request {
    counts: Vec<WorkerCount>,
    reply: Sender<Result<String, String>>,
}

impl Request {
    /// Hands a suggestion to the session's thread, and waits for the new run's id.
    fn pass_on(suggestion: &Suggestion, session: &Sender<Self>) -> anyhow::Result<String> {
        let counts: Vec<_> = suggestion
            .workers()
            .map(|(operator, workers)| WorkerCount {
                operator: operator.to_owned(),
                workers,
            })
            .collect();
        if counts.is_empty() {
            bail!(
                "this command can only change worker counts. A filter changes the results, so it \
                 is for you to add to the pipeline"
            );
        }
        let (reply, answer) = crossbeam_channel::bounded(1);
        match session
            .send(Self { counts, reply })
            .ok()
            .and_then(|()| answer.recv().ok())
        {
            Some(answer) => answer.map_err(anyhow::Error::msg),
            None => bail!("this run is being stopped, or another has taken its place"),
        }
    }

    /// The pipeline that it asks for. If there can be none, the user is told why.
    pub(super) fn accept<P: Pipeline>(self, present: &P) -> Option<(P, Self)> {
        match present.with_workers_and_same_input(&self.counts) {
            Ok(pipeline) => Some((pipeline, self)),
            Err(error) => {
                self.answer(Err(&error));
                None
            }
        }
    }

    pub(super) fn answer(self, started: Result<&str, &anyhow::Error>) {
        // The handler waits for this, and the channel has room for it.
        let _ = self.reply.send(
            started
                .map(str::to_owned)
                .map_err(|error| format!("{error:#}")),
        );
    }
}

impl fmt::Display for Request {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts: Vec<_> = self
            .counts
            .iter()
            .map(|count| format!("{}={}", count.operator, count.workers))
            .collect();
        write!(formatter, "--workers {}", counts.join(","))
    }
}
