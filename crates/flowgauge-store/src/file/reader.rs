//! Reads a run file, which may be cut short or still growing. It never writes.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flowgauge_proto::bounded::{self, Counted};
use flowgauge_proto::{RunInfo, Sample, Topology};
use flowgauge_status::input::{restore_omitted, rows};
use serde::de::DeserializeOwned;

use super::contents::Contents;
use super::declared::Declared;
use super::frame::{Frame, HEADER_BYTES, Kind};
use super::{ID_RULE, MAGIC, PREAMBLE_BYTES, ROW_LIMIT, VERSION, is_valid_id};
use crate::Cancel;
use crate::error::{Context, Error, Result};

/// The most rows in a frame of settings or phases.
const JSON_ROW_LIMIT: usize = 10_000;

/// The most bytes of a text in a topology. A status repeats an id for each of its links.
const TEXT_LIMIT: usize = 4096;

/// Bounds a row of the list of runs.
const RUN_INFO_LIMIT: u32 = 1 << 20;

/// One answer folds as many samples as make up this many bytes, within the two bounds below. The
/// lower bound is twice what a status needs at the default interval.
const FOLD_BYTES: u64 = 256 << 20;
const FEWEST_FOLDS: u64 = 64;
const MOST_FOLDS: u64 = 1 << 16;

#[derive(Debug)]
enum Source {
    File(File),
    Memory(Cursor<Vec<u8>>),
}

trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

impl Source {
    fn at(&mut self, offset: u64) -> io::Result<&mut dyn ReadSeek> {
        let source: &mut dyn ReadSeek = match self {
            Self::File(file) => file,
            Self::Memory(bytes) => bytes,
        };
        source.seek(SeekFrom::Start(offset))?;
        Ok(source)
    }
}

/// An open run file, every whole frame of which has passed its checksum.
#[derive(Debug)]
pub(crate) struct RunFile {
    /// What messages call the file. For one on disk, its path.
    path: PathBuf,
    source: Source,
    contents: Contents,
    info: RunInfo,
    /// The whole sample that last completed a partial one, with its offset.
    whole: Option<(u64, Sample)>,
    /// Looked at before each payload is read.
    pub(crate) cancel: Cancel,
}

impl RunFile {
    /// Opens `path`, which messages call `name`. Only a file named by its path can catch up.
    pub(crate) fn open(path: &Path, name: &Path) -> Result<Self> {
        let file = File::open(path).context("read", name)?;
        Self::new(name.to_owned(), Source::File(file))
    }

    pub(crate) fn from_bytes(name: &str, bytes: Vec<u8>) -> Result<Self> {
        Self::new(name.into(), Source::Memory(Cursor::new(bytes)))
    }

    fn new(path: PathBuf, source: Source) -> Result<Self> {
        let mut file = Self {
            path,
            source,
            contents: Contents::new(),
            info: RunInfo::default(),
            whole: None,
            cancel: Cancel::default(),
        };
        file.check_preamble()?;
        file.scan()?;
        let Some(&first) = file.contents.descriptions.first() else {
            return Err(Error::CutAtStart { name: file.name() });
        };
        if first.payload_bytes > RUN_INFO_LIMIT {
            let cause = "the run's name and labels are larger than the limit of 1 MiB";
            return Err(file.damaged(first.offset, cause));
        }
        file.info = file.decode(&first, |_| Ok(()))?;
        if !is_valid_id(&file.info.id) {
            return Err(file.damaged(first.offset, ID_RULE));
        }
        Ok(file)
    }

    /// Takes in what was written since. Returns false if another file has taken this one's path, as
    /// after thinning, or it was cut short, and must be opened anew.
    pub(crate) fn catch_up(&mut self) -> Result<bool> {
        if let Source::File(file) = &self.source {
            let identity = |metadata: fs::Metadata| (metadata.len(), metadata.modified().ok());
            let named = fs::metadata(&self.path).context("read", &self.path)?;
            let opened = file.metadata().context("read", &self.path)?;
            // A write between the two readings also makes them differ, which only costs time.
            if opened.len() < self.contents.end || identity(named) != identity(opened) {
                return Ok(false);
            }
            self.scan()?;
        }
        Ok(true)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The size of the file, with a frame that was cut.
    pub(crate) fn size(&self) -> Option<u64> {
        match &self.source {
            Source::File(file) => file.metadata().ok().map(|metadata| metadata.len()),
            Source::Memory(bytes) => Some(bytes.get_ref().len() as u64),
        }
    }

    pub(crate) fn info(&self) -> &RunInfo {
        &self.info
    }

    pub(crate) fn samples(&self) -> &[Frame] {
        &self.contents.samples
    }

    /// How many of its samples one answer may fold. Folding takes time for all that is declared, however
    /// small the sample, so a small file could otherwise hold hours of work.
    pub(crate) fn most_folds(&self) -> usize {
        let (topology, sample) = (self.contents.topology_bytes, self.contents.largest_sample);
        let affordable = FOLD_BYTES / topology.max(sample.into()).max(1);
        affordable.clamp(FEWEST_FOLDS, MOST_FOLDS) as usize
    }

    /// The frames of one kind, samples excepted, that begin within `offsets`.
    pub(crate) fn frames(&self, kind: Kind, offsets: std::ops::Range<u64>) -> Vec<Frame> {
        let all = &self.contents.descriptions;
        all[all.partition_point(|frame| frame.offset < offsets.start)..]
            .iter()
            .take_while(|frame| frame.offset < offsets.end)
            .filter(|frame| frame.kind == kind)
            .copied()
            .collect()
    }

    pub(crate) fn topology(&mut self, frame: &Frame, declared: &mut Declared) -> Result<Topology> {
        let topology: Topology = self.decode(frame, |payload| declared.add_topology(payload))?;
        if topology.texts().any(|text| text.len() > TEXT_LIMIT) {
            let cause = "an id, name, kind or path is longer than the limit of 4 KiB";
            return Err(self.damaged(frame.offset, cause));
        }
        Ok(topology)
    }

    pub(crate) fn sample(&mut self, frame: &Frame, declared: &mut Declared) -> Result<Sample> {
        let is_partial = frame.kind == Kind::PARTIAL_SAMPLE;
        let sample = self.decode(frame, |payload| declared.check_sample(payload, is_partial))?;
        if !frame.describes(&sample) {
            return Err(self.damaged(frame.offset, "a sample differs from its header"));
        }
        match self.contents.whole_before(frame.offset) {
            Some(&whole) if is_partial => self.complete(frame, sample, &whole, declared),
            _ => Ok(sample),
        }
    }

    /// Gives the `partial` sample in `frame` the rows that it lacks.
    fn complete(
        &mut self,
        frame: &Frame,
        partial: Sample,
        whole: &Frame,
        declared: &mut Declared,
    ) -> Result<Sample> {
        let earlier = match self.whole.take() {
            Some((offset, earlier)) if offset == whole.offset => earlier,
            // The topology may have grown since, so it may lack rows, as a partial sample does.
            _ => self.decode(whole, |payload| declared.check_sample(payload, true))?,
        };
        let (_, earlier) = self.whole.insert((whole.offset, earlier));
        let misfit = "a partial sample does not fit the whole sample before it".to_owned();
        let sample = restore_omitted(partial, earlier).ok_or(misfit);
        let checked =
            sample.and_then(|sample| declared.count_if_hollow(rows(&sample)).map(|()| sample));
        checked.map_err(|cause| self.damaged(frame.offset, cause))
    }

    /// Whether its whole topology, and each of its samples, has at most `limit` rows, and no more
    /// bytes than that many rows need.
    #[cfg(feature = "reports")]
    pub(crate) fn is_within(&mut self, limit: usize) -> Result<bool> {
        const BYTES_PER_ROW: usize = 160;
        let is_large = |bytes: usize| bytes > limit.saturating_mul(BYTES_PER_ROW);
        let (mut rows, mut bytes) = (0, 0);
        let mut declared = Declared::default();
        for frame in self.frames(Kind::TOPOLOGY, 0..u64::MAX) {
            bytes += frame.payload_bytes as usize;
            if is_large(bytes) || self.exceeds::<Topology>(&frame, limit - rows)? {
                return Ok(false);
            }
            rows += self
                .topology(&frame, &mut declared)?
                .lengths()
                .iter()
                .sum::<usize>();
        }
        for frame in self.samples().to_vec() {
            if is_large(frame.payload_bytes as usize) || self.exceeds::<Sample>(&frame, limit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[cfg(feature = "reports")]
    fn exceeds<M: Counted>(&mut self, frame: &Frame, limit: usize) -> Result<bool> {
        match bounded::check::<M>(&self.payload(frame)?, limit) {
            Ok(()) => Ok(false),
            Err(bounded::Error::TooManyRows(_)) => Ok(true),
            Err(cause) => Err(self.damaged(frame.offset, cause)),
        }
    }

    pub(crate) fn json<T: DeserializeOwned>(&mut self, frame: &Frame) -> Result<T> {
        let decoded = bounded::decode_json(&self.payload(frame)?, JSON_ROW_LIMIT);
        decoded.map_err(|cause| self.damaged(frame.offset, cause))
    }

    pub(crate) fn damaged(&self, offset: u64, cause: impl Display) -> Error {
        damaged(&self.path, offset, cause)
    }

    fn name(&self) -> String {
        self.path.display().to_string()
    }

    fn check_preamble(&mut self) -> Result<()> {
        let mut preamble = Vec::new();
        self.source
            .at(0)
            .and_then(|source| {
                source
                    .take(PREAMBLE_BYTES as u64)
                    .read_to_end(&mut preamble)
            })
            .context("read", &self.path)?;
        let name = self.name();
        let (magic, version) = preamble.split_at(preamble.len().min(MAGIC.len()));
        if !MAGIC.starts_with(magic) {
            return Err(Error::NotARunFile { name });
        }
        match version.try_into().map(u32::from_le_bytes) {
            Err(_) => Err(Error::CutAtStart { name }),
            Ok(0) => Err(Error::NotARunFile { name }),
            Ok(version) if version > VERSION => Err(Error::Newer {
                name,
                version,
                newest: VERSION,
            }),
            Ok(_) => Ok(()),
        }
    }

    /// Adds the whole frames that follow the known ones.
    fn scan(&mut self) -> Result<()> {
        let path = &self.path;
        let source = self.source.at(self.contents.end).context("read", path)?;
        let mut reader = BufReader::with_capacity(1 << 16, source);
        let mut header = [0; HEADER_BYTES];
        let mut stored = Vec::new();
        while fill(&mut reader, &mut header).context("read", path)? {
            let offset = self.contents.end;
            // A power cut can leave a file longer than what reached the disk. The rest reads as 0.
            if header == [0; HEADER_BYTES] && only_zeros(&mut reader).context("read", path)? {
                break;
            }
            let fault = |cause| damaged(path, offset, cause);
            let frame = Frame::parse(&header, offset).map_err(fault)?;
            // The buffer grows with what is there, and not with what the header claims.
            stored.clear();
            let mut payload = reader.by_ref().take(frame.stored_bytes.into());
            payload.read_to_end(&mut stored).context("read", path)?;
            if payload.limit() > 0 {
                break;
            }
            frame.verify(&stored).map_err(fault)?;
            self.contents.admits(&frame).map_err(fault)?;
            self.contents.add(frame);
        }
        Ok(())
    }

    fn payload(&mut self, frame: &Frame) -> Result<Vec<u8>> {
        self.cancel.check()?;
        let mut stored = vec![0; frame.stored_bytes as usize];
        self.source
            .at(frame.offset + HEADER_BYTES as u64)
            .and_then(|source| source.read_exact(&mut stored))
            .context("read", &self.path)?;
        let payload = frame.unpack(stored);
        payload.map_err(|cause| self.damaged(frame.offset, cause))
    }

    fn decode<M: Counted>(
        &mut self,
        frame: &Frame,
        check: impl FnOnce(&[u8]) -> Result<(), String>,
    ) -> Result<M> {
        let payload = self.payload(frame)?;
        check(&payload).map_err(|cause| self.damaged(frame.offset, cause))?;
        let decoded = bounded::decode(&payload, ROW_LIMIT);
        decoded.map_err(|cause| self.damaged(frame.offset, cause))
    }
}

/// The name of the workflow whose run file `source` is. Only the first frame is read.
pub fn workflow_in(mut source: impl Read) -> Option<String> {
    let (mut preamble, mut header) = ([0; PREAMBLE_BYTES], [0; HEADER_BYTES]);
    source.read_exact(&mut preamble).ok()?;
    source.read_exact(&mut header).ok()?;
    let frame = Frame::parse(&header, PREAMBLE_BYTES as u64).ok()?;
    if frame.kind != Kind::RUN || frame.stored_bytes.max(frame.payload_bytes) > RUN_INFO_LIMIT {
        return None;
    }
    let mut stored = vec![0; frame.stored_bytes as usize];
    source.read_exact(&mut stored).ok()?;
    let info: RunInfo = bounded::decode(&frame.unpack(stored).ok()?, ROW_LIMIT).ok()?;
    Some(info.name)
}

fn damaged(path: &Path, offset: u64, cause: impl Display) -> Error {
    Error::Damaged {
        name: path.display().to_string(),
        offset,
        cause: cause.to_string(),
    }
}

/// Fills a buffer, or returns false if the file ends first.
fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match reader.read_exact(buffer) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(false),
        read => read.map(|()| true),
    }
}

fn only_zeros(reader: &mut impl io::BufRead) -> io::Result<bool> {
    let other = reader.bytes().find(|byte| !matches!(byte, Ok(0)));
    Ok(other.transpose()?.is_none())
}
