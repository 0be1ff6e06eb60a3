//! Files that are cut, damaged, or from the future.

use std::fs;

use flowgauge_proto::{Message, Sample, Topology};
use flowgauge_status::State;
use flowgauge_store::testing::{Recorded, pipeline};
use flowgauge_store::{Error, Replay, Subject};

use crate::support::{Scratch, assert_fails};

const PREAMBLE: usize = 12;
const HEADER: usize = 36;

fn recorded() -> Vec<u8> {
    let store = Scratch::new();
    store.record("a");
    store.bytes("a")
}

fn open(bytes: &[u8]) -> Result<Replay, Error> {
    Replay::from_bytes("the file", bytes.to_vec())
}

/// Each frame, found by the documented layout alone.
fn frames(bytes: &[u8]) -> Vec<&[u8]> {
    let (mut frames, mut rest) = (Vec::new(), &bytes[PREAMBLE..]);
    while !rest.is_empty() {
        let length = u32::from_le_bytes(rest[4..8].try_into().unwrap());
        frames.push(rest.split_off(..HEADER + length as usize).unwrap());
    }
    frames
}

/// An uncompressed frame, made by the documented layout alone.
fn frame(kind: u8, length: u32, payload: &[u8]) -> Vec<u8> {
    let checksum = crc32fast::hash(payload).to_le_bytes();
    let length = length.to_le_bytes();
    let header = [&[kind, 0, 0, 0][..], &length, &length, &[0; 16], &checksum].concat();
    [
        &header[..],
        &crc32fast::hash(&header).to_le_bytes(),
        payload,
    ]
    .concat()
}

#[test]
fn a_file_cut_at_any_byte_opens_up_to_its_last_whole_frame() {
    let bytes = recorded();
    let (mut end, mut elapsed) = (PREAMBLE, None);
    for frame in frames(&bytes) {
        for cut in end..end + frame.len() {
            let Some(elapsed) = elapsed else {
                assert_fails(open(&bytes[..cut]), "ends before its first whole frame");
                continue;
            };
            let run = open(&bytes[..cut]).unwrap().report().unwrap().run;
            assert_eq!(
                (run.state, run.elapsed_seconds),
                (State::Interrupted, elapsed),
                "at {cut}"
            );
            assert_eq!(run.records.unwrap_or(0), (elapsed * 100.0) as u64);
        }
        end += frame.len();
        let nanos = u64::from_le_bytes(frame[20..28].try_into().unwrap());
        elapsed = Some(f64::max(elapsed.unwrap_or(0.0), nanos as f64 / 1e9));
    }
    assert_eq!(
        open(&bytes).unwrap().report().unwrap().run.state,
        State::Completed
    );
    for cut in 0..PREAMBLE {
        assert_fails(open(&bytes[..cut]), "ends before its first whole frame");
    }
}

#[test]
fn a_flipped_bit_anywhere_is_reported_with_the_part_that_is_whole() {
    let bytes = recorded();
    for position in PREAMBLE..bytes.len() {
        let mut flipped = bytes.clone();
        flipped[position] ^= 1 << (position % 8);
        let Err(Error::Damaged { offset, .. }) = open(&flipped) else {
            panic!("byte {position} went unnoticed");
        };
        assert!(offset as usize <= position);
        assert!(offset as usize == PREAMBLE || open(&flipped[..offset as usize]).is_ok());
    }
}

#[test]
fn damaged_and_newer_files_are_explained_and_never_modified() {
    let (store, whole) = (Scratch::new(), recorded());
    store.record("sound");
    let newer = [&whole[..8], &[2, 0, 0, 0], &whole[12..]].concat();
    let damaged = [&whole[..300], b"oops", &whole[304..]].concat();
    let as_text: Vec<u8> = whole
        .iter()
        .copied()
        .filter(|&byte| byte != b'\r')
        .collect();
    let path = store.folder().join("runs/a.fgrun");
    for (bytes, words) in [
        (
            newer,
            "has run file format 2, and this release reads up to format 1",
        ),
        (damaged, "is damaged at byte"),
        (as_text, "is not a flowgauge run file"),
    ] {
        assert_fails(store.import("mail", bytes.as_slice()), words);
        assert_eq!(store.files_in("runs"), 1);
        fs::write(&path, &bytes).unwrap();
        assert_fails(store.open("a"), words);
        let _ = fs::remove_file(store.folder().join("index.sqlite"));
        let page = store.page(&[]);
        assert!(
            page.runs.len() == 1 && page.warnings[0].contains(words),
            "{page:?}"
        );
        assert_eq!(fs::read(&path).unwrap(), bytes);
        store.delete("a").unwrap();
    }
}

#[test]
fn zeros_after_a_power_cut_and_frames_of_later_releases_are_skipped() {
    let bytes = recorded();
    let report = open(&bytes).unwrap().report().unwrap();
    let mut parts = frames(&bytes);
    let unknown = frame(200, 5, b"later");
    parts.insert(3, &unknown);
    let extended = [&bytes[..PREAMBLE], &parts.concat(), &[0; 4096]].concat();
    assert_eq!(open(&extended).unwrap().report().unwrap(), report);
}

#[test]
fn frames_with_sound_checksums_are_still_checked() {
    let bytes = recorded();
    let (parts, start) = (frames(&bytes), &bytes[..PREAMBLE]);
    let samples: Vec<&[u8]> = parts
        .iter()
        .copied()
        .filter(|frame| frame[0] == 3)
        .collect();
    for (tail, words) in [
        (vec![parts[0], &frame(3, u32::MAX, b"")], "limit of 64 MiB"),
        (vec![parts[0], samples[1], samples[0]], "out of order"),
        (vec![parts[0], parts[0]], "named by the first frame"),
        (vec![&frame(1, 6, b"\x0a\x04../a")], "id must be"),
        (vec![parts[0], samples[0]], "is damaged at byte"),
        (vec![parts[0], &frame(3, 1, b"\xff")], "is damaged at byte"),
    ] {
        let file = [start, &tail.concat()].concat();
        assert_fails(open(&file).and_then(|mut replay| replay.report()), words);
    }
}

#[test]
fn a_partial_sample_needs_a_whole_one_that_has_its_rows() {
    let bytes = recorded();
    let parts = frames(&bytes);
    let first_sample = parts.iter().position(|frame| frame[0] == 3).unwrap();
    let partial = |workers: Vec<u32>| {
        let sample = Sample {
            omitted: Some(flowgauge_proto::Omitted {
                workers,
                ..Default::default()
            }),
            ..Sample::default()
        };
        frame(6, sample.encoded_len() as u32, &sample.encode_to_vec())
    };
    let whole = frame(3, 0, &[]);
    let mut later = partial(vec![0, 1]);
    // Its number is 1, in its payload and in its header.
    later = frame(
        6,
        later.len() as u32 - HEADER as u32 + 2,
        &[&later[HEADER..], &[1 << 3, 1]].concat(),
    );
    later[12] = 1;
    let checksum = crc32fast::hash(&later[..32]);
    later[32..HEADER].copy_from_slice(&checksum.to_le_bytes());
    for (tail, words) in [
        (partial(vec![]), "before any whole sample"),
        ([whole, later].concat(), "does not fit the whole sample"),
    ] {
        let file = [&bytes[..PREAMBLE], &parts[..first_sample].concat(), &tail].concat();
        assert_fails(open(&file).and_then(|mut replay| replay.report()), words);
    }
}

#[test]
fn frames_past_a_limit_or_at_odds_with_their_header_are_refused() {
    let bytes = recorded();
    let sound = |kind, payload: &[u8]| frame(kind, payload.len() as u32, payload);
    let topology = |topology: Topology| sound(2, &topology.encode_to_vec());
    let phases = |json: String| sound(5, format!(r#"{{"phases": [{json}]}}"#).as_bytes());
    let mut long_id = Topology::default();
    long_id.operators.push(Default::default());
    long_id.operators[0].id = "x".repeat(4097);
    let many_scopes = Topology {
        scopes: vec![Default::default(); 100_001],
        ..Topology::default()
    };
    // One operator's row, with empty gauges.
    let mut gauges = Vec::new();
    prost::encoding::bytes::encode(5, &[10 << 3 | 2, 0].repeat(4_000_000), &mut gauges);
    // With this many declared, only the limit on any frame's rows is left to refuse the gauges.
    let mut wide = Topology::default();
    wide.operators.resize_with(2000, Default::default);
    for (number, operator) in wide.operators.iter_mut().enumerate() {
        operator.id = number.to_string();
    }
    let ending = Sample {
        state: flowgauge_proto::State::Completed.into(),
        ..Sample::default()
    };
    for (frame, words) in [
        (topology(long_id), "longer than the limit of 4 KiB"),
        (
            topology(many_scopes),
            "more scopes than the limit of 100000",
        ),
        (
            [topology(wide), sound(3, &gauges)].concat(),
            "limit of 4000000 rows",
        ),
        (sound(3, &ending.encode_to_vec()), "differs from its header"),
        (phases(["{}"; 257].join(",")), "more phases than the limit"),
        (phases(["{}"; 10_001].join(",")), "limit of 10000 rows"),
        (
            phases(r#"{"startSeconds": -1}"#.into()),
            "a time that no run",
        ),
    ] {
        let sample = if frame[0] == 3 || frame.ends_with(&gauges) {
            Vec::new()
        } else {
            sound(3, b"")
        };
        let file = [&bytes[..PREAMBLE], frames(&bytes)[0], &frame, &sample].concat();
        assert_fails(open(&file).and_then(|mut replay| replay.report()), words);
    }
}

#[test]
fn a_file_with_a_threshold_out_of_range_is_refused() {
    let store = Scratch::new();
    let mut script = pipeline("odd");
    // By this, an operator with one worker would be skewed.
    script.settings.skew_ratio = 0.5;
    Recorded::new(&store, script).finish_after(1.0, State::Completed);
    assert_fails(
        Replay::from_bytes("odd", store.bytes("odd")).map(drop),
        "the skew ratio is 0.5, and must be a number above 1",
    );
}

/// Asserts that the file is refused, within 100 MB at once and 200 MB in all, and gives the offset.
#[track_caller]
fn assert_refused_cheaply(bytes: &[u8], words: &str) -> usize {
    let mut outcome = None;
    let heap = allocation_counter::measure(|| {
        outcome = open(bytes).and_then(|mut replay| replay.report()).err();
    });
    assert!(
        heap.bytes_max < 100_000_000 && heap.bytes_total < 200_000_000,
        "{heap:?}"
    );
    match outcome {
        Some(Error::Damaged { offset, cause, .. }) if cause.contains(words) => offset as usize,
        other => panic!("{other:?}"),
    }
}

#[test]
fn rows_past_what_is_declared_or_allowed_are_refused_before_they_are_decoded() {
    let empty_rows = include_bytes!("../fixtures/oversized/empty-rows.fgrun");
    assert_refused_cheaply(empty_rows, "more channel rows than the 0");

    let start = [&empty_rows[..PREAMBLE], frames(empty_rows)[0]].concat();
    let file_with = |kind: u8, field: u8| {
        let rows = [field << 3 | 2, 0].repeat(3_000_000);
        [
            start.clone(),
            frame(kind, rows.len() as u32, &rows),
            frame(3, 0, &[]),
        ]
        .concat()
    };
    assert_refused_cheaply(&file_with(2, 2), "operators");
    let lanes = file_with(3, 8);
    assert_refused_cheaply(&lanes[..lanes.len() - HEADER], "limit of 400000 rows");
}

#[test]
fn samples_without_the_declared_rows_are_refused_at_the_third() {
    let bytes = include_bytes!("../fixtures/oversized/empty-samples.fgrun");
    let offset = assert_refused_cheaply(bytes, "the samples lack rows");
    // The run, its settings, its topology and two samples were read, of 103 frames.
    assert_eq!(
        (frames(&bytes[..offset]).len(), frames(bytes).len()),
        (5, 103)
    );
}

#[test]
fn an_answer_folds_few_samples_of_a_large_run_however_dense_they_are() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    (0..600).for_each(|_| drop(run.tick(0.001)));
    run.finish_after(0.0, State::Completed);
    let small = store.bytes("a");
    // 4 MiB more of topology, as one field that no release knows.
    let padding = [&[15 << 3 | 2, 0x80, 0x80, 0x80, 2][..], &vec![0; 4 << 20]].concat();
    let (start, rest) = small.split_at(PREAMBLE + frames(&small)[..2].concat().len());
    let large = [start, &frame(2, padding.len() as u32, &padding), rest].concat();

    let answers = |bytes: &[u8]| {
        let (mut replay, mut records) = (open(bytes).unwrap(), None);
        let heap = allocation_counter::measure(|| records = replay.report().unwrap().run.records);
        let history = replay.history(&Subject::Operator("read".into()), 2000);
        (records, heap.count_total, history.unwrap().seconds.len())
    };
    let (small, large) = (answers(&small), answers(&large));
    assert_eq!((small.0, large.0), (Some(60), Some(60)));
    assert!(large.1 < small.1 / 5, "allocations: {large:?}, {small:?}");
    assert_eq!((small.2, large.2), (600, 64));
}
