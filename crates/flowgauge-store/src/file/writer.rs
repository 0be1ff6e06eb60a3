//! Writes a run file. At every moment the file is whole frames, and at most one partial frame.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flowgauge_proto::{Message, RunInfo, Sample, SlowFigures, Topology, bounded};
use flowgauge_status::input::Dormant;

use super::contents::Contents;
use super::frame::{Frame, Kind};
use super::{ROW_LIMIT, preamble, thin};
use crate::disk;
use crate::error::{Context, Error, Result};

/// The one writer of a file. It holds no descriptor between writes: those belong to the host.
#[derive(Debug)]
pub(crate) struct FileWriter {
    /// The store's folder.
    root: PathBuf,
    path: PathBuf,
    contents: Contents,
    /// The frames that no later frame repeats, as they were written: the run, its settings and its
    /// topology. With them a file that was removed can be begun again.
    lasting: Vec<(Frame, Vec<u8>)>,
    /// True after a failed write, which may have left a part of a frame.
    ragged: bool,
}

impl FileWriter {
    /// Makes the file, which appears with its first frames or not at all.
    pub(crate) fn create(
        root: &Path,
        path: PathBuf,
        info: &RunInfo,
        settings: &[u8],
    ) -> Result<Self> {
        let mut writer = Self {
            root: root.to_owned(),
            path,
            contents: Contents::new(),
            lasting: vec![
                Frame::encode(Kind::RUN, &info.encode_to_vec(), None)?,
                Frame::encode(Kind::SETTINGS, settings, None)?,
            ],
            ragged: false,
        };
        if !writer.begin()? {
            let id = info.id.clone();
            return Err(Error::Exists { id });
        }
        Ok(writer)
    }

    /// Makes the file anew if it was removed, with no samples and no phases. Returns whether it did.
    pub(crate) fn restore(&mut self) -> Result<bool> {
        Ok(matches!(self.path.try_exists(), Ok(false)) && self.begin()?)
    }

    /// Returns false if the path is taken.
    fn begin(&mut self) -> Result<bool> {
        let (mut contents, mut bytes) = (Contents::new(), preamble());
        for (frame, encoded) in &self.lasting {
            contents.add(*frame);
            bytes.extend(encoded);
        }
        let mut file = disk::unfinished(&self.root, &self.path)?;
        let written = file.as_file_mut().write_all(&bytes);
        written.context("write", &self.path)?;
        let begun = disk::rename_if_free(file, &self.path)?;
        if begun {
            (self.contents, self.ragged) = (contents, false);
        }
        Ok(begun)
    }

    pub(crate) fn size(&self) -> u64 {
        self.contents.end
    }

    pub(crate) fn last_sample(&self) -> Option<&Frame> {
        self.contents.samples.last()
    }

    /// Adds a frame. After an error the file is as before, and the call may be repeated.
    pub(crate) fn append(&mut self, kind: Kind, payload: &[u8]) -> Result<()> {
        if kind == Kind::TOPOLOGY {
            check_rows::<Topology>(payload)?;
        }
        self.write(Frame::encode(kind, payload, None)?)
    }

    pub(crate) fn append_sample(
        &mut self,
        sample: &Sample,
        slow: &SlowFigures,
        dormant: &Dormant,
    ) -> Result<()> {
        // Two encoded messages in a row read as one with the fields of both, so no copy is needed.
        let addition = Sample {
            slow_figures: Some(slow.clone()),
            ..Sample::default()
        };
        let whole = self.contents.whole_before(self.contents.end);
        let has_them = whole.is_some_and(|whole| whole.sequence >= dormant.since);
        let (kind, mut payload) = match has_them && !dormant.is_empty() {
            true => (
                Kind::PARTIAL_SAMPLE,
                dormant.omit_from(sample).encode_to_vec(),
            ),
            false => (Kind::SAMPLE, sample.encode_to_vec()),
        };
        payload.extend(addition.encode_to_vec());
        check_rows::<Sample>(&payload)?;
        self.write(Frame::encode(kind, &payload, Some(sample))?)
    }

    fn write(&mut self, (frame, bytes): (Frame, Vec<u8>)) -> Result<()> {
        let admitted = self.contents.admits(&frame);
        admitted.map_err(|cause| Error::Invalid(cause.to_owned()))?;
        let written = File::options()
            .write(true)
            .open(&self.path)
            .and_then(|mut file| {
                if self.ragged {
                    file.set_len(self.contents.end)?;
                }
                file.seek(SeekFrom::Start(self.contents.end))?;
                file.write_all(&bytes)
            });
        self.ragged = written.is_err();
        written.context("write", &self.path)?;
        self.contents.add(frame);
        if frame.kind == Kind::TOPOLOGY {
            self.lasting.push((frame, bytes));
        }
        Ok(())
    }

    /// Replaces the file by one with about `budget` bytes of samples, and `phases` as its only frame
    /// of that kind. After an error the file is as before.
    pub(crate) fn thin(&mut self, memory: u64, budget: u64, phases: &[u8]) -> Result<()> {
        let Contents {
            descriptions,
            samples,
            ..
        } = &self.contents;
        let chosen = samples.iter().zip(thin::choose(samples, memory, budget));
        let mut kept: Vec<&Frame> = chosen
            .filter_map(|(frame, keep)| keep.then_some(frame))
            .chain(
                descriptions
                    .iter()
                    .filter(|frame| frame.kind != Kind::PHASES),
            )
            .collect();
        kept.sort_by_key(|frame| frame.offset);
        let (phases_frame, phases) = Frame::encode(Kind::PHASES, phases, None)?;

        let thinned = disk::unfinished(&self.root, &self.path)?;
        let copied = self.copy(&kept, &phases, thinned.as_file());
        copied.context("thin", &self.path)?;
        disk::rename(thinned, &self.path)?;

        let mut contents = Contents::new();
        for frame in kept.into_iter().chain([&phases_frame]) {
            contents.add(*frame);
        }
        self.contents = contents;
        self.ragged = false;
        Ok(())
    }

    fn copy(&self, frames: &[&Frame], tail: &[u8], destination: &File) -> io::Result<()> {
        let mut reader = BufReader::with_capacity(1 << 16, File::open(&self.path)?);
        let mut writer = BufWriter::with_capacity(1 << 16, destination);
        writer.write_all(&preamble())?;
        let mut position = 0;
        let mut bytes = Vec::new();
        for frame in frames {
            reader.seek_relative((frame.offset - position) as i64)?;
            bytes.resize(frame.size() as usize, 0);
            reader.read_exact(&mut bytes)?;
            writer.write_all(&bytes)?;
            position = frame.offset + frame.size();
        }
        writer.write_all(tail)?;
        writer.flush()?;
        // Without this, a power cut after the rename could lose the old file and the new one.
        destination.sync_data()
    }
}

/// One frame that a reader refuses would cost the whole file.
fn check_rows<M: bounded::Counted>(payload: &[u8]) -> Result<()> {
    bounded::check::<M>(payload, ROW_LIMIT)
        .map_err(|cause| Error::Invalid(format!("one frame of the run is too large: {cause}")))
}
