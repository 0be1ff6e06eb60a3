//! Checks a frame against the topology before it, without decoding the frame.
//!
//! Decoding takes memory for each row of a sample, and folding takes time for each row of the
//! topology. A writer gives a sample one row for each that is declared, so both costs follow the
//! size of the run. These checks refuse a small file that only pretends to be a large run.

use flowgauge_proto::{Sample, bounded};
use flowgauge_status::input::{MOST_ITEMS, check_lengths};

/// The field numbers of the lists of a `Topology`, in the order of its `lengths`.
const TOPOLOGY_LISTS: [u32; 5] = [1, 2, 3, 4, 5];

/// The field numbers of the operators, workers and channels of a `Sample`.
const SAMPLE_LISTS: [u32; 3] = [5, 6, 7];

/// Rows of a sample that no topology declares: 100,000 lanes, 200,000 gauges, warnings and the like.
const UNDECLARED_ROWS: usize = 400_000;

/// The most rows that a sample has for one declared item: a worker's 1,024 ports each way, and more.
const ROWS_PER_ITEM: usize = 2100;

/// A sample is hollow if it lacks more than this many of the declared rows.
const MISSING_ROWS: usize = 1000;

/// A sample may lag behind a topology that has just grown, but not again and again.
const MOST_HOLLOW: usize = 2;

/// What a file has declared up to some frame.
#[derive(Debug, Default)]
pub(crate) struct Declared {
    lengths: [usize; 5],
    hollow_samples: usize,
}

impl Declared {
    pub(super) fn add_topology(&mut self, payload: &[u8]) -> Result<(), String> {
        let added = bounded::lengths(payload, TOPOLOGY_LISTS, MOST_ITEMS);
        let added = added.map_err(|cause| cause.to_string())?;
        self.lengths = std::array::from_fn(|list| self.lengths[list] + added[list]);
        check_lengths(self.lengths).map_err(|cause| cause.to_string())
    }

    /// A partial sample is hollow only if it still lacks rows once it has been completed.
    pub(super) fn check_sample(&mut self, payload: &[u8], is_partial: bool) -> Result<(), String> {
        let [_, operators, workers, _, channels] = self.lengths;
        let declared = [operators, workers, channels];
        let rows = bounded::lengths(payload, SAMPLE_LISTS, declared);
        let rows = rows.map_err(|cause| cause.to_string())?;
        for (list, item) in ["operator", "worker", "channel"].into_iter().enumerate() {
            if rows[list] > declared[list] {
                let most = declared[list];
                return Err(format!(
                    "a sample has more {item} rows than the {most} that the topology declares"
                ));
            }
        }
        if !is_partial {
            self.count_if_hollow(rows)?;
        }
        let items: usize = self.lengths.iter().sum();
        let most = UNDECLARED_ROWS.saturating_add(items.saturating_mul(ROWS_PER_ITEM));
        bounded::check::<Sample>(payload, most).map_err(|cause| cause.to_string())
    }

    /// `rows` are a sample's operators, workers and channels.
    pub(super) fn count_if_hollow(&mut self, rows: [usize; 3]) -> Result<(), String> {
        let [_, operators, workers, _, channels] = self.lengths;
        if operators + workers + channels > rows.iter().sum::<usize>() + MISSING_ROWS {
            self.hollow_samples += 1;
        }
        match self.hollow_samples > MOST_HOLLOW {
            true => Err("the samples lack rows that the topology declares".to_owned()),
            false => Ok(()),
        }
    }
}
