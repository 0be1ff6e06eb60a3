//! Prints the peak heap of the inputs that cost most for their size, just past each limit and at it.

use std::time::Duration;

use flowgauge_fuzz::frames::{self, Frame};
use flowgauge_proto::*;
use flowgauge_server::merge::Merge;
use flowgauge_status::Pipeline;
use flowgauge_store::Resolved;

const MIB: usize = 1 << 20;
/// The collector's limit.
const ROWS: usize = 500_000;

fn main() {
    let full = 8 * MIB - 16;
    let empty = |number, count| field(number, Vec::new()).repeat(count);
    let counts = field(5, field(4, field(2, vec![1; 2 * full])));
    for (name, message) in [
        ("links", field(2, empty(4, full))),
        ("lanes", field(3, empty(8, full))),
        ("gauges", field(3, field(5, empty(10, full)))),
        ("500,000 operator rows", field(3, empty(5, ROWS))),
        ("numbers", field(3, counts)),
    ] {
        measure(&format!("/ingest: {name}"), message, |bytes| {
            collect(bounded::decode(&bytes, ROWS)?)
        });
    }
    let texts = format!(
        r#"{{"sample":{{"warnings":[{}]}}}}"#,
        list(r#""""#, 5 * MIB)
    );
    measure("/ingest: warnings in JSON", texts.into(), |bytes| {
        collect(bounded::decode_proto_json(&bytes, ROWS)?)
    });
    let (topology, sample) = run([0, 200_000, 0, 0, 0]);
    let largest = IngestMessage {
        topology: Some(topology),
        sample: Some(sample),
        hello: None,
    };
    measure(
        "/ingest: 200,000 operators",
        largest.encode_to_vec(),
        |bytes| collect(bounded::decode(&bytes, ROWS)?),
    );

    let read = |bytes| Ok(Resolved::from_bytes("it", bytes).map(drop)?);
    let many = 32 * MIB - 16;
    let phases = format!(r#"{{"phases":[{}]}}"#, list("{}", 21 * MIB));
    let started = (frames::SAMPLE, Vec::new());
    for (name, frame) in [
        ("links", (frames::TOPOLOGY, empty(4, many))),
        (
            "4,000,000 operators",
            (frames::TOPOLOGY, empty(2, 4_000_000)),
        ),
        (
            "4,000,000 operator rows",
            (frames::SAMPLE, empty(5, 4_000_000)),
        ),
        ("phases", (frames::PHASES, phases.into())),
    ] {
        let is_sample = frame.0 == frames::SAMPLE;
        let frames = [Some(frame), (!is_sample).then(|| started.clone())];
        measure(
            &format!("run file: {name}"),
            file(frames.into_iter().flatten()),
            read,
        );
    }
    let (topology, sample) = run([100_000, 200_000, 1_000_000, 1_000_000, 1_700_000]);
    let largest = [
        (frames::TOPOLOGY, topology.encode_to_vec()),
        (frames::SAMPLE, sample.encode_to_vec()),
    ];
    measure("run file: the largest run", file(largest), read);

    for (key, count) in [
        ("operators", 21 * MIB),
        ("verdicts", 21 * MIB),
        ("verdicts", 2_000_000),
    ] {
        let rest = if key == "operators" {
            ""
        } else {
            r#","operators":[]"#
        };
        let head = r#""schemaVersion":1,"run":{"elapsedSeconds":1}"#;
        let report = format!(r#"{{{head},"{key}":[{}]{rest}}}"#, list("{}", count));
        measure(&format!("report: {count} {key}"), report.into(), read);
    }
}

/// The input itself is not counted.
fn measure(name: &str, input: Vec<u8>, read: impl Fn(Vec<u8>) -> anyhow::Result<()>) {
    let (size, mut outcome) = (input.len() as f64 / MIB as f64, Ok(()));
    let peak = allocation_counter::measure(|| outcome = read(input)).bytes_max / MIB as u64;
    let outcome = outcome.map_or_else(|error| error.to_string(), |()| "taken".into());
    println!("{name:36} {size:6.2} MiB, peak {peak:5} MiB: {outcome:.110}");
}

fn field(number: u32, value: Vec<u8>) -> Vec<u8> {
    let mut encoded = Vec::new();
    prost::encoding::bytes::encode(number, &value, &mut encoded);
    encoded
}

fn list(entry: &str, count: usize) -> String {
    format!("{entry},").repeat(count - 1) + entry
}

fn info() -> RunInfo {
    RunInfo {
        id: "a".into(),
        name: "a".into(),
        ..RunInfo::default()
    }
}

fn file(frames: impl IntoIterator<Item = Frame>) -> Vec<u8> {
    let first = [(frames::RUN, info().encode_to_vec())];
    frames::join(&Vec::from_iter(first.into_iter().chain(frames)), true)
}

/// A run with lists of these lengths, in which nothing has happened.
fn run([scopes, operators, workers, links, channels]: [u32; 5]) -> (Topology, Sample) {
    let scope = |number: u32| Scope {
        id: number.to_string(),
        ..Scope::default()
    };
    let operator = |number: u32| Operator {
        id: number.to_string(),
        ..Operator::default()
    };
    let link = |number| Link {
        source: number % operators,
        target: (number + 1) % operators,
        port: number / operators,
        ..Link::default()
    };
    let topology = Topology {
        scopes: (0..scopes).map(scope).collect(),
        operators: (0..operators).map(operator).collect(),
        workers: vec![Worker::default(); workers as usize],
        links: (0..links).map(link).collect(),
        channels: vec![Channel::default(); channels as usize],
    };
    let sample = Sample {
        operators: vec![OperatorSample::default(); operators as usize],
        workers: vec![WorkerSample::default(); workers as usize],
        channels: vec![ChannelSample::default(); channels as usize],
        ..Sample::default()
    };
    (topology, sample)
}

/// Takes a message as far as a status.
fn collect(message: IngestMessage) -> anyhow::Result<()> {
    let (mut hello, now) = (Hello::default(), Duration::ZERO);
    hello.run = Some(info());
    let mut merge = Merge::new(&hello, now)?;
    let member = merge.join(&hello, now)?;
    merge.extend(member, message.topology.unwrap_or_default(), usize::MAX)?;
    merge.push(member, message.sample.unwrap_or_default(), now)?;
    let mut fold = Pipeline::new(info(), Default::default());
    if let Some(merged) = merge.close(now) {
        fold.extend(&merged.topology)?;
        fold.push(&merged.sample)?;
    }
    Ok(())
}
