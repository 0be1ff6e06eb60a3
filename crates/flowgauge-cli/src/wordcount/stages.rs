//! The operators after `read`. The channels report their waits.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use flowgauge::credit::{Receiver, Sender};
use flowgauge::{Size, Stamp, current};

use super::text::{self, Chunk, Ranking, Words};
use crate::output::one_line;
use crate::session::{Aborted, Control};

/// gzip's default.
const COMPRESSION_LEVEL: u8 = 6;

/// What the workers have found. It is read once they have ended.
#[derive(Default)]
pub(super) struct Totals {
    lines: AtomicU64,
    words: AtomicU64,
    bytes: AtomicU64,
    compressed: AtomicU64,
    /// One for each counting worker that has ended.
    rankings: Mutex<Vec<Ranking>>,
}

impl Totals {
    /// Lines of text, the last of them as `wc` counts.
    pub(super) fn describe(&self) -> Vec<String> {
        let [lines, words, bytes, compressed] =
            [&self.lines, &self.words, &self.bytes, &self.compressed]
                .map(|total| total.load(Ordering::Relaxed));
        let mut described = Vec::new();
        if let Some((count, word)) =
            text::most_frequent(&self.rankings.lock().unwrap_or_else(PoisonError::into_inner))
        {
            described.push(format!(
                "Most frequent word: {} (count: {count}).",
                one_line(&String::from_utf8_lossy(word))
            ));
        }
        if bytes > 0 {
            described.push(format!(
                "Compressed size: {:.0}%.",
                100.0 * compressed as f64 / bytes as f64
            ));
        }
        described.push(format!("{lines} lines, {words} words, {bytes} bytes"));
        described
    }
}

fn add(total: &AtomicU64, amount: u64) {
    total.fetch_add(amount, Ordering::Relaxed);
}

pub(super) fn split(
    chunks: Receiver<(Arc<Chunk>, Stamp)>,
    to_count: &[Sender<(Words, Stamp)>],
    totals: &Totals,
    control: &Control,
) -> Result<(), Aborted> {
    for (chunk, stamp) in chunks {
        control.check()?;
        let _step = current::step();
        current::input(0, chunk.content());
        add(&totals.lines, chunk.lines());
        add(&totals.bytes, chunk.bytes.len() as u64);
        for (words, counter) in text::deal(&chunk, to_count.len()).into_iter().zip(to_count) {
            if words.count > 0 {
                let size = Size::new(words.count, words.text.len() as u64);
                counter
                    .send((words, stamp.clone()), size)
                    .map_err(|_| Aborted)?;
            }
        }
    }
    Ok(())
}

pub(super) fn count(
    batches: Receiver<(Words, Stamp)>,
    totals: &Totals,
    control: &Control,
) -> Result<(), Aborted> {
    let mut ranking = Ranking::default();
    for (words, stamp) in batches {
        control.check()?;
        let _step = current::step();
        add(&totals.words, words.count);
        ranking.add(&words);
        stamp.finish();
    }
    totals
        .rankings
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .push(ranking);
    Ok(())
}

pub(super) fn compress(
    chunks: Receiver<(Arc<Chunk>, Stamp)>,
    totals: &Totals,
    control: &Control,
) -> Result<(), Aborted> {
    for (chunk, stamp) in chunks {
        control.check()?;
        let _step = current::step();
        current::input(0, chunk.content());
        add(
            &totals.compressed,
            miniz_oxide::deflate::compress_to_vec(&chunk.bytes, COMPRESSION_LEVEL).len() as u64,
        );
        stamp.finish();
    }
    Ok(())
}
