//! The recorder's thread: takes each run's backlog in turn, and writes it with the lock released.

use std::collections::HashSet;
use std::collections::hash_map::{Entry, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError};
use std::time::Instant;

use super::backlog::Backlog;
use super::quota::Quotas;
use super::writer::RunWriter;
use super::{Plan, Shared};
use crate::error::{Error, Result};

/// Each open run holds a file descriptor of the host's. Past this many, a run waits in memory until
/// it or another ends.
const MOST_OPEN: usize = 128;

struct Job {
    key: u64,
    plan: Arc<Plan>,
    backlog: Backlog,
    ended: bool,
}

pub(super) fn run(shared: &Shared) {
    let mut writers: HashMap<u64, RunWriter> = HashMap::new();
    let mut troubled: HashSet<u64> = HashSet::new();
    let mut quotas = Quotas::default();
    while let Some(mut job) = next_job(shared, &writers) {
        let written = catch_unwind(AssertUnwindSafe(|| {
            write(&mut writers, &mut quotas, &mut job)
        }))
        .unwrap_or_else(|_| Err(Error::Invalid("the recorder panicked".to_owned())));
        if let Err(error) = written {
            troubled.insert(job.key);
            job.backlog.shrink_to(0);
            // A panic in the host's logger must not end this thread.
            let _ = catch_unwind(AssertUnwindSafe(|| shared.warn_once(&job.plan, error)));
        }

        let mut queue = shared.lock();
        if job.ended {
            writers.remove(&job.key);
            queue.runs.remove(&job.key);
            if !troubled.remove(&job.key) {
                queue.warned.remove(job.plan.store.folder());
            }
        } else {
            queue.edit(job.key, |run| {
                let later = std::mem::replace(&mut run.backlog, job.backlog);
                run.backlog.append(later);
            });
        }
        queue.writing = None;
        drop(queue);
        shared.progress.notify_all();
    }
}

/// Waits for a run with something to write. `None` once there can be no more.
fn next_job(shared: &Shared, writers: &HashMap<u64, RunWriter>) -> Option<Job> {
    let mut queue = shared.lock();
    loop {
        let Some(key) = queue.ready.pop_front() else {
            if queue.closed && queue.runs.is_empty() {
                return None;
            }
            queue.is_behind = false;
            shared.progress.notify_all();
            queue = (shared.work.wait(queue)).unwrap_or_else(PoisonError::into_inner);
            continue;
        };
        let has_room = writers.len() < MOST_OPEN || writers.contains_key(&key);
        let job = queue.edit(key, |run| {
            run.ready = false;
            (has_room || run.ended).then(|| Job {
                key,
                plan: run.plan.clone(),
                backlog: std::mem::take(&mut run.backlog),
                ended: run.ended,
            })
        });
        if let Some(job) = job.flatten() {
            queue.writing = Some((key, Instant::now()));
            return Some(job);
        }
    }
}

fn write(writers: &mut HashMap<u64, RunWriter>, quotas: &mut Quotas, job: &mut Job) -> Result<()> {
    let mut writer = match writers.entry(job.key) {
        Entry::Occupied(open) => open,
        Entry::Vacant(free) => free.insert_entry(RunWriter::create(&job.plan, quotas)?),
    };
    let written = writer.get_mut().write(&mut job.backlog);
    if job.ended {
        let closed = writer.remove().close();
        return written.and(closed);
    }
    written
}
