//! The demo's pipeline: real work on the user's files, over flowgauge's credit channels.
//!
//! ```text
//! read ─┬─> split ──> count
//!       └─> compress
//! ```

mod files;
mod source;
mod stages;
mod text;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::bail;
use flowgauge::{OperatorSpec, Run};

use self::source::Source;
use self::stages::Totals;
use crate::options::WorkerCount;
use crate::output::one_line;
use crate::session::{Pipeline, Threads};

const OPERATORS: [&str; 4] = ["read", "split", "count", "compress"];
const DEFAULT_WORKERS: [u32; 4] = [1, 2, 2, 1];
const MAX_WORKERS: u32 = 64;
/// Enough to keep a worker fed, and little enough to drain at once.
const CREDIT_BYTES: u64 = 8 * text::CHUNK_BYTES as u64;

pub(crate) struct WordCount {
    source: Arc<Source>,
    /// In the order of `OPERATORS`.
    workers: [u32; 4],
    totals: Arc<Totals>,
}

impl WordCount {
    pub(crate) fn new(paths: Vec<PathBuf>, once: bool) -> Self {
        Self {
            source: Arc::new(Source::new(paths, once)),
            workers: DEFAULT_WORKERS,
            totals: Arc::default(),
        }
    }
}

impl Pipeline for WordCount {
    /// Its work is processor time, which a busy machine is slow to give.
    const TIME_TO_DRAIN: Duration = Duration::from_secs(5);

    fn name(&self) -> &str {
        "demo"
    }

    fn with_workers(&self, counts: &[WorkerCount]) -> anyhow::Result<Self> {
        let mut workers = self.workers;
        for count in counts {
            let Some(position) = OPERATORS.iter().position(|id| *id == count.operator) else {
                bail!(
                    "unknown operator `{}`: the operators are {}",
                    one_line(&count.operator),
                    OPERATORS.join(", ")
                );
            };
            if count.workers > MAX_WORKERS {
                bail!(
                    "`{}` can have at most {MAX_WORKERS} workers",
                    count.operator
                );
            }
            workers[position] = count.workers;
        }
        Ok(Self {
            workers,
            ..Self::new(self.source.paths.clone(), self.source.once)
        })
    }

    fn resizable(&self) -> Vec<&str> {
        OPERATORS.into()
    }

    fn start(&self, run: &Run, threads: &mut Threads) -> anyhow::Result<()> {
        let read = run.operator("read");
        let split = run.operator("split");
        let count = run.operator(OperatorSpec::new("count").kind("aggregate"));
        let compress = run.operator(OperatorSpec::new("compress").kind("sink"));
        let [readers, splitters, counters, compressors] = self.workers;

        // Any worker can take any chunk, but each word belongs to one counting worker.
        let (to_split, chunks_to_split) = run.link(&read, &split).credit_channel(CREDIT_BYTES);
        let (to_compress, chunks_to_compress) =
            run.link(&read, &compress).credit_channel(CREDIT_BYTES);
        let mut to_count = Vec::new();
        for index in 0..counters {
            let (sender, words) = run
                .link(&split, &count)
                .between(None, index)
                .credit_channel(CREDIT_BYTES);
            to_count.push(sender);
            let totals = Arc::clone(&self.totals);
            threads.spawn("count", count.worker_at(index), move |control| {
                stages::count(words, &totals, control)
            })?;
        }
        for index in 0..splitters {
            let (chunks, to_count, totals) = (
                chunks_to_split.clone(),
                to_count.clone(),
                Arc::clone(&self.totals),
            );
            threads.spawn("split", split.worker_at(index), move |control| {
                stages::split(chunks, &to_count, &totals, control)
            })?;
        }
        for index in 0..compressors {
            let (chunks, totals) = (chunks_to_compress.clone(), Arc::clone(&self.totals));
            threads.spawn("compress", compress.worker_at(index), move |control| {
                stages::compress(chunks, &totals, control)
            })?;
        }
        for index in 0..readers {
            let (run, source, outputs) = (
                run.clone(),
                Arc::clone(&self.source),
                [to_split.clone(), to_compress.clone()],
            );
            threads.spawn("read", read.worker_at(index), move |control| {
                source.read(&run, &outputs, control)
            })?;
        }
        Ok(())
    }

    fn result(&self) -> Option<String> {
        self.source.once.then(|| {
            [self.source.omissions(), self.totals.describe()]
                .concat()
                .join("\n")
        })
    }
}
