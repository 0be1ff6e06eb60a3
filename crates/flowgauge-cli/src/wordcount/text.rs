//! Cutting a file into chunks that can be counted apart, and counting them.

use std::collections::HashMap;
use std::io::{self, Read};

use flowgauge::Size;

pub(super) const CHUNK_BYTES: usize = 64 << 10;
/// Credit is by buffer, so this bounds how many small files wait in a channel, and with that the
/// time that the run takes to drain.
const SMALLEST_BUFFER: usize = 8 << 10;
/// Longer words are counted, and take no part in the ranking.
const LONGEST_RANKED_WORD: usize = 40;
/// How many different words one worker ranks.
const RANKED_WORDS: usize = 200_000;

/// White space as `wc` has it. `u8::is_ascii_whitespace` leaves out the vertical tab.
fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// A piece of a file. It ends between words, unless one word fills all of it.
#[derive(Debug)]
pub(super) struct Chunk {
    pub(super) bytes: Vec<u8>,
    /// True if the chunk before ended inside a word, and so has counted it.
    continues_word: bool,
}

impl Chunk {
    /// What it holds of its file.
    pub(super) fn content(&self) -> Size {
        Size::bytes(self.bytes.len() as u64)
    }

    /// What it takes of a channel's budget.
    pub(super) fn memory(&self) -> Size {
        Size::bytes(self.bytes.capacity() as u64)
    }

    pub(super) fn lines(&self) -> u64 {
        self.bytes.iter().filter(|&&byte| byte == b'\n').count() as u64
    }

    /// The words that begin in this chunk.
    pub(super) fn words(&self) -> impl Iterator<Item = &[u8]> {
        self.bytes
            .split(|&byte| is_space(byte))
            .skip(self.continues_word.into())
            .filter(|word| !word.is_empty())
    }
}

pub(super) struct Chunker<R> {
    reader: R,
    size: usize,
    /// The beginning of a word, carried over to the next chunk.
    carried: Vec<u8>,
    inside_word: bool,
}

impl<R: Read> Chunker<R> {
    pub(super) fn new(reader: R, size: usize) -> Self {
        Self {
            reader,
            size,
            carried: Vec::new(),
            inside_word: false,
        }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Chunk>> {
        let mut bytes = std::mem::take(&mut self.carried);
        let room = self.size - bytes.len();
        bytes.reserve_exact(room);
        self.reader
            .by_ref()
            .take(room as u64)
            .read_to_end(&mut bytes)?;
        let last_space = bytes.iter().rposition(|&byte| is_space(byte));
        if let Some(last_space) = last_space
            && bytes.len() == self.size
        {
            self.carried = bytes.split_off(last_space + 1);
        }
        bytes.shrink_to(SMALLEST_BUFFER);
        let continues_word = std::mem::replace(&mut self.inside_word, last_space.is_none());
        Ok((!bytes.is_empty()).then_some(Chunk {
            bytes,
            continues_word,
        }))
    }
}

/// Words on their way to one counting worker.
#[derive(Clone, Debug, Default)]
pub(super) struct Words {
    /// The words that are short enough to rank, each followed by a space.
    pub(super) text: Vec<u8>,
    /// All words, the long ones included.
    pub(super) count: u64,
}

/// Deals a chunk's words out, so that equal words go to the same worker.
pub(super) fn deal(chunk: &Chunk, workers: usize) -> Vec<Words> {
    let mut hands = vec![Words::default(); workers];
    for word in chunk.words() {
        let hash = word.iter().fold(0_u32, |hash, &byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x9e37_79b1)
        });
        let hand = &mut hands[(hash >> 16) as usize % workers];
        hand.count += 1;
        if word.len() <= LONGEST_RANKED_WORD {
            hand.text.extend_from_slice(word);
            hand.text.push(b' ');
        }
    }
    hands
}

/// How often each word came.
#[derive(Default)]
pub(super) struct Ranking {
    counts: HashMap<Box<[u8]>, u64>,
    /// How often a word was too long, or found no room.
    left_out: u64,
}

impl Ranking {
    pub(super) fn add(&mut self, words: &Words) {
        let mut ranked = 0;
        for word in words
            .text
            .split(|&byte| byte == b' ')
            .filter(|word| !word.is_empty())
        {
            if let Some(count) = self.counts.get_mut(word) {
                *count += 1;
            } else if self.counts.len() < RANKED_WORDS {
                self.counts.insert(word.into(), 1);
            } else {
                continue;
            }
            ranked += 1;
        }
        self.left_out += words.count - ranked;
    }
}

/// The most frequent word, after its count, if that is known.
pub(super) fn most_frequent(rankings: &[Ranking]) -> Option<(u64, &[u8])> {
    let counts = rankings.iter().flat_map(|ranking| &ranking.counts);
    let (count, word) = counts.map(|(word, count)| (*count, &**word)).max()?;
    // A word that was left out of the ranking could be more frequent still.
    rankings
        .iter()
        .all(|ranking| ranking.left_out <= count)
        .then_some((count, word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunks(text: &[u8], size: usize) -> Vec<Chunk> {
        let mut chunker = Chunker::new(text, size);
        std::iter::from_fn(|| chunker.next().unwrap()).collect()
    }

    #[test]
    fn totals_do_not_depend_on_where_chunks_end() {
        let text = b"one two\x0bthree\r\n\n  a-very-long-word\tcaf\xe9\xa0x\x0c\0 \nlast";
        for size in 1..=text.len() + 1 {
            let chunks = chunks(text, size);
            assert_eq!(
                chunks
                    .iter()
                    .flat_map(|chunk| chunk.bytes.clone())
                    .collect::<Vec<_>>(),
                text
            );
            assert_eq!(chunks.iter().map(Chunk::lines).sum::<u64>(), 3);
            let words = chunks
                .iter()
                .flat_map(|chunk| deal(chunk, 3))
                .map(|words| words.count);
            assert_eq!(words.sum::<u64>(), 7, "chunks of {size}");
        }
    }

    #[test]
    fn equal_words_meet_at_one_worker() {
        let mut rankings = [(); 3].map(|()| Ranking::default());
        for chunk in chunks(b"to be or not to be, to do", 8) {
            rankings
                .iter_mut()
                .zip(deal(&chunk, 3))
                .for_each(|(ranking, words)| ranking.add(&words));
        }
        assert_eq!(most_frequent(&rankings), Some((3, &b"to"[..])));

        rankings[0].add(&Words {
            text: Vec::new(),
            count: 4,
        });
        assert_eq!(most_frequent(&rankings), None);
    }
}
