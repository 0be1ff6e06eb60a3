//! Processor sharing: when more threads compute than there are cores, each gets an equal part.

pub(super) struct Processor {
    cores: f64,
    now: u64,
    /// The processor time that a thread would have had by now, if it had always been computing.
    clock: f64,
    /// The workers that compute, each with the `clock` at which it is done.
    jobs: Vec<(usize, f64)>,
}

impl Processor {
    pub(super) fn new(cores: Option<usize>) -> Self {
        Self {
            cores: cores.map_or(f64::INFINITY, |cores| cores as f64),
            now: 0,
            clock: 0.0,
            jobs: Vec::new(),
        }
    }

    pub(super) fn clock(&self) -> u64 {
        self.clock as u64
    }

    /// The part of a core that each computing thread gets.
    fn speed(&self) -> f64 {
        (self.cores / self.jobs.len() as f64).min(1.0)
    }

    pub(super) fn advance_to(&mut self, now: u64) {
        self.clock += (now - self.now) as f64 * self.speed();
        self.now = now;
    }

    pub(super) fn add(&mut self, worker: usize, length: u64) {
        self.jobs.push((worker, self.clock + length as f64));
    }

    pub(super) fn remove(&mut self, worker: usize) {
        if !self.jobs.is_empty() {
            self.jobs.retain(|job| job.0 != worker);
        }
    }

    /// When which worker is done next, unless another begins to compute before that.
    pub(super) fn next_done(&self) -> Option<(u64, usize)> {
        if self.jobs.is_empty() {
            return None;
        }
        let &(worker, done) = self.jobs.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let left = (done - self.clock) / self.speed();
        Some((self.now + left as u64, worker))
    }
}
