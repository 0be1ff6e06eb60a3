//! The `read` operator. Its workers share one walk over the files, and take a file each.

use std::fs::File;
use std::io::Take;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use flowgauge::credit::Sender;
use flowgauge::{Activity, Run, Stamp, current};

use super::files::{self, Skipped, Walk};
use super::text::{CHUNK_BYTES, Chunk, Chunker};
use crate::output::{note, one_line};
use crate::session::{Aborted, Control};

/// The wait after a pass that found only empty files, or none.
const REST: Duration = Duration::from_secs(1);
/// How many skipped paths are named.
const NAMED_SKIPS: u64 = 10;

pub(super) struct Source {
    pub(super) paths: Vec<PathBuf>,
    pub(super) once: bool,
    pass: Mutex<Pass>,
    stopped_early: AtomicBool,
}

struct Pass {
    walk: Walk,
    is_first: bool,
    found_content: bool,
    begins_at: Duration,
    /// Counted in the first pass only, as later ones meet the same paths.
    skipped: u64,
}

enum Next {
    File(PathBuf, Take<File>),
    NotBefore(Duration),
    AskAgain,
    End,
}

impl Source {
    pub(super) fn new(paths: Vec<PathBuf>, once: bool) -> Self {
        let walk = files::walk(paths.clone());
        let pass = Pass {
            walk,
            is_first: true,
            found_content: false,
            begins_at: Duration::ZERO,
            skipped: 0,
        };
        Self {
            paths,
            once,
            pass: Mutex::new(pass),
            stopped_early: AtomicBool::new(false),
        }
    }

    /// One worker's life. Each chunk goes to all outputs.
    pub(super) fn read(
        &self,
        run: &Run,
        outputs: &[Sender<(Arc<Chunk>, Stamp)>],
        control: &Control,
    ) -> Result<(), Aborted> {
        while !control.stopping() {
            match self.next(control.elapsed()) {
                Next::File(path, file) => self.read_file(path, file, run, outputs, control)?,
                Next::NotBefore(time) => {
                    let _waiting = current::during(Activity::OUTSIDE);
                    control.park_until(time)?;
                }
                Next::AskAgain => {}
                Next::End => return Ok(()),
            }
        }
        self.stopped_early.store(true, Ordering::Relaxed);
        Ok(())
    }

    fn read_file(
        &self,
        path: PathBuf,
        file: Take<File>,
        run: &Run,
        outputs: &[Sender<(Arc<Chunk>, Stamp)>],
        control: &Control,
    ) -> Result<(), Aborted> {
        let mut chunker = Chunker::new(file, CHUNK_BYTES);
        while !control.stopping() {
            let _step = current::step();
            let chunk = match chunker.next() {
                Ok(Some(chunk)) => Arc::new(chunk),
                Ok(None) => break,
                Err(error) => {
                    self.pass().skip(Skipped {
                        path,
                        cause: error.to_string(),
                    });
                    break;
                }
            };
            current::output(0, chunk.content());
            let stamp = run.stamp();
            for output in outputs {
                output
                    .send((Arc::clone(&chunk), stamp.clone()), chunk.memory())
                    .map_err(|_| Aborted)?;
            }
        }
        Ok(())
    }

    fn next(&self, now: Duration) -> Next {
        let mut pass = self.pass();
        if now < pass.begins_at {
            return Next::NotBefore(pass.begins_at);
        }
        match pass.walk.next().map(|found| found.and_then(files::open)) {
            Some(Ok((path, length, file))) => {
                pass.found_content |= length > 0;
                return Next::File(path, file);
            }
            Some(Err(skipped)) => pass.skip(skipped),
            None if self.once => return Next::End,
            None => pass.begin_again(files::walk(self.paths.clone()), now),
        }
        Next::AskAgain
    }

    /// Why the totals fall short of all the files, if they do.
    pub(super) fn omissions(&self) -> Vec<String> {
        let skipped = self.pass.try_lock().map_or(0, |pass| pass.skipped);
        let skipped = (skipped > 0).then(|| format!("Paths that were skipped: {skipped}."));
        let stopped = self
            .stopped_early
            .load(Ordering::Relaxed)
            .then(|| "Stopped before all files were read.".to_owned());
        skipped.into_iter().chain(stopped).collect()
    }

    fn pass(&self) -> MutexGuard<'_, Pass> {
        self.pass.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Pass {
    fn skip(&mut self, Skipped { path, cause }: Skipped) {
        if self.is_first {
            self.skipped += 1;
            if self.skipped <= NAMED_SKIPS {
                note(one_line(&format!("Skipped {}: {cause}", path.display())));
            } else if self.skipped == NAMED_SKIPS + 1 {
                note("More paths are skipped, and not named.");
            }
        }
    }

    fn begin_again(&mut self, walk: Walk, now: Duration) {
        if !self.found_content {
            self.begins_at = now + REST;
            if self.is_first {
                note("There is nothing to read yet: the files are empty, or there are none.");
            }
        }
        (self.walk, self.is_first, self.found_content) = (walk, false, false);
    }
}
