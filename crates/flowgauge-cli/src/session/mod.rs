//! What `demo` and `simulate` share: running a pipeline from its start to the exit code.
//!
//! A session is one run, and one more for each suggestion that the user applies.

mod execution;
mod progress;
mod threads;

use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::select;
use flowgauge::{Run, ServeError, Server};
use flowgauge_status::State;

use self::execution::{Execution, Request};
use self::progress::Progress;
pub(crate) use self::threads::{Aborted, Control, Threads};
use crate::options::{self, WorkerCount, parse_duration};
use crate::signals::{POLL, Signal, Signals};
use crate::{output, summary, warnings};

/// Something that a session can run, any number of times.
pub(crate) trait Pipeline: Sized {
    /// How long after its sources were stopped a run is killed.
    const TIME_TO_DRAIN: Duration;

    fn name(&self) -> &str;

    /// When its sources stop, unless `--for` says otherwise.
    fn duration(&self) -> Option<Duration> {
        None
    }

    /// A pipeline that has not run yet, with other worker counts.
    fn with_workers(&self, counts: &[WorkerCount]) -> anyhow::Result<Self>;

    /// The same for Apply, where the new run must get the same input as the old one.
    fn with_workers_and_same_input(&self, counts: &[WorkerCount]) -> anyhow::Result<Self> {
        self.with_workers(counts)
    }

    /// The ids of the operators whose worker counts can be changed.
    fn resizable(&self) -> Vec<&str>;

    /// Declares its operators, and starts its threads.
    fn start(&self, run: &Run, threads: &mut Threads) -> anyhow::Result<()>;

    /// What its work came to, once the run has ended.
    fn result(&self) -> Option<String> {
        None
    }
}

#[derive(Debug, clap::Args)]
#[command(
    after_help = "With FLOWGAUGE_COLLECTOR=HOST:PORT, the `flowgauge serve` there shows and stores the run."
)]
pub(crate) struct Flags {
    #[command(flatten)]
    workers: options::Workers,
    /// Stop the sources after this time, and let the run drain
    #[arg(long = "for", value_name = "TIME", value_parser = parse_duration)]
    limit: Option<Duration>,
    /// Keep the page up after the run has ended, until Ctrl-C
    #[arg(long)]
    stay: bool,
    /// Print the closing report as JSON, and nothing else, on stdout
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    listen: options::Listen,
    #[command(flatten)]
    token: options::Token,
    #[command(flatten)]
    interval: options::Interval,
    #[command(flatten)]
    store: options::Store,
}

pub(crate) fn run(pipeline: &impl Pipeline, flags: &Flags) -> anyhow::Result<ExitCode> {
    let pipeline = pipeline
        .with_workers(&flags.workers.counts)
        .context("--workers")?;
    warnings::show();
    let signals = Signals::catch()?;
    let mut execution = Execution::start(pipeline, flags, None)?;
    let has_page = announce(&execution.run);
    let mut session = Session {
        flags,
        signals,
        stay: flags.stay && has_page,
    };
    loop {
        let mut applied = session.supervise(&mut execution);
        let code = session.report(&execution, applied.is_none())?;
        if applied.is_none() && session.stay {
            output::note("The page stays up. Press Ctrl-C to leave.");
            applied = session.linger(&execution);
        }
        let Some((pipeline, request)) = applied else {
            // Websocket clients get a proper close.
            execution.run.server().into_iter().for_each(Server::stop);
            return Ok(code);
        };
        output::note(format_args!(
            "Starting a new run with {}.",
            output::one_line(&request.to_string())
        ));
        let next = Execution::start(pipeline, flags, Some(execution.run.id()));
        request.answer(next.as_ref().map(|next| next.run.id()));
        execution = next?;
    }
}

/// Prints where the page is, and tells whether there is one. If not, the library has warned.
fn announce(run: &Run) -> bool {
    if let Err(ServeError::Collected(page)) = run.server() {
        output::note(format_args!("Workflow status, at the collector: {page}"));
    }
    run.server()
        .map(|server| output::note(format_args!("Workflow status: {}", server.url())))
        .is_ok()
}

struct Session<'a> {
    flags: &'a Flags,
    signals: Signals,
    stay: bool,
}

impl Session<'_> {
    /// Waits for a run's end. Returns the suggestion to apply, if the run was stopped for one.
    fn supervise<P: Pipeline>(&mut self, execution: &mut Execution<P>) -> Option<(P, Request)> {
        let mut progress = Progress::new();
        let (mut applied, mut interrupted) = (None, false);
        loop {
            select! {
                recv(execution.failures) -> failure => {
                    match failure {
                        Ok(cause) => execution.run.fail(&cause),
                        Err(_) => execution.run.finish(),
                    }
                    break;
                }
                recv(execution.requests) -> request => {
                    // Dropping a request refuses it.
                    if let Ok(request) = request && (self.stay || !interrupted) {
                        applied = request.accept(&execution.pipeline).inspect(|_| execution.stop_sources());
                    }
                }
                default(execution.time_to_deadline().min(POLL)) => {}
            }
            let signal = self.signals.take();
            if let Some(signal) = signal {
                applied = None;
                self.stay &= signal == Signal::Interrupt && !interrupted;
                if std::mem::replace(&mut interrupted, true) {
                    execution.run.kill();
                    break;
                }
                output::note("Stopping the sources. Press Ctrl-C again to kill the run.");
                execution.stop_sources();
            }
            if execution.is_overdue() {
                execution.run.kill();
                output::note(format_args!(
                    "The run did not drain within {:?} of its sources being stopped.",
                    P::TIME_TO_DRAIN
                ));
                break;
            }
            if let Some(snapshot) = execution.run.snapshot() {
                progress.show(&snapshot);
            }
        }
        execution.abort();
        applied
    }

    /// Waits after the end, for a signal or for a suggestion to apply.
    fn linger<P: Pipeline>(&self, execution: &Execution<P>) -> Option<(P, Request)> {
        while self.signals.take().is_none() {
            let request = execution.requests.recv_timeout(POLL).ok();
            if let Some(applied) = request.and_then(|request| request.accept(&execution.pipeline)) {
                return Some(applied);
            }
        }
        None
    }

    /// Prints how a run went, and gives the exit code for it. `--json` leaves out a run that made
    /// way for another.
    fn report(
        &self,
        execution: &Execution<impl Pipeline>,
        is_last: bool,
    ) -> anyhow::Result<ExitCode> {
        let snapshot = execution
            .run
            .snapshot()
            .filter(|snapshot| snapshot.has_ended());
        let snapshot = snapshot.context("the run's last sample did not come in time")?;
        let (report, result) = (snapshot.status(), execution.pipeline.result());
        if !self.flags.json {
            output::print(summary::closing(report))?;
            result.map_or(Ok(()), |result| output::print(format_args!("\n{result}")))?;
        } else if is_last {
            output::print_json(report)?;
            result.into_iter().for_each(output::note);
        }
        Ok(if report.run.state == State::Completed {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}
