//! Timing threads that work together.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::cpu;

/// A thread's work. It sets up, starts its lap, and tears down after the lap has ended.
pub(crate) type Job<'a> = Box<dyn FnOnce(&Race) + Send + 'a>;

pub(crate) struct Race {
    absent: AtomicUsize,
    marks: Mutex<Vec<Instant>>,
}

/// The timed part of a job, which ends when this is dropped.
pub(crate) struct Lap<'a> {
    race: &'a Race,
    began: Instant,
}

impl Race {
    /// Runs each job on a thread of its own. The time is from the first lap's start to the last's end.
    pub(crate) fn run(jobs: Vec<Job<'_>>) -> Duration {
        let race = &Self {
            absent: jobs.len().into(),
            marks: Mutex::default(),
        };
        thread::scope(|scope| {
            for (index, job) in jobs.into_iter().enumerate() {
                let work = move || {
                    cpu::pin(index);
                    job(race);
                };
                let thread = thread::Builder::new().name(cpu::MEASURING.into());
                thread.spawn_scoped(scope, work).unwrap();
            }
        });
        let marks = race.marks.lock().unwrap();
        *marks.iter().max().unwrap() - *marks.iter().min().unwrap()
    }

    /// Waits for the other jobs. It does not sleep, since waking a processor takes long.
    pub(crate) fn start(&self) -> Lap<'_> {
        self.absent.fetch_sub(1, Ordering::Relaxed);
        while self.absent.load(Ordering::Relaxed) > 0 {
            thread::yield_now();
        }
        Lap {
            race: self,
            began: Instant::now(),
        }
    }
}

impl Drop for Lap<'_> {
    fn drop(&mut self) {
        let marks = [self.began, Instant::now()];
        self.race.marks.lock().unwrap().extend(marks);
    }
}
