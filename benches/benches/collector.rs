//! What a collector costs: 100 processes with 1,000 channels each, half of them inputs. With `--double`,
//! each has twice as many.
//!
//! This process is the collector, with its store and one viewer. A child simulates the others.

use std::net::TcpStream;
use std::process::{Command, ExitCode};
use std::thread::sleep;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use flowgauge_benches::{CountingAllocator, Targets, best_of, heap_bytes, nanos_each};
use flowgauge_proto::*;
use flowgauge_server::{Access, App, Hub, Server};
use flowgauge_store::Store;
use tungstenite::WebSocket;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const PROCESSES: u32 = 100;
const INTERVAL: Duration = Duration::from_millis(250);
const WARM_UP: Duration = Duration::from_secs(3);
/// The store writes a very large run in bursts, so this spans one whole cycle of them.
const MEASURED: Duration = Duration::from_secs(45);
const ROUNDS: u32 = 200;
/// In the child, the collector's address.
const COLLECTOR: &str = "BENCH_COLLECTOR";

/// One worker of each operator of a chain. On each link it sends to every process, and receives from
/// every process, itself included.
fn topology(own: u32) -> Topology {
    let is_double = std::env::args().any(|argument| argument == "--double");
    let links = if is_double { 10 } else { 5 };
    let mut topology = Topology::default();
    for operator in 0..=links {
        topology.operators.push(Operator {
            id: format!("step-{operator}"),
            ..Operator::default()
        });
        topology.workers.push(Worker {
            operator,
            index: own,
        });
    }
    for link in 0..links {
        topology.links.push(Link {
            source: link,
            target: link + 1,
            unit: Unit::Records.into(),
            ..Link::default()
        });
        let channel = |source, target, sends: bool| Channel {
            link,
            source_worker: Some(source),
            target_worker: Some(target),
            sender_remote: !sends,
            receiver_remote: sends,
        };
        (topology.channels).extend((0..PROCESSES).map(|other| channel(own, other, true)));
        (topology.channels).extend((0..PROCESSES).map(|other| channel(other, own, false)));
    }
    topology
}

/// The messages a second on a channel. Each has ten records.
fn rate(channel: &Channel) -> u64 {
    let [source, target] = [channel.source_worker(), channel.target_worker()].map(u64::from);
    100 + (source * 7919 + target * 104_729 + u64::from(channel.link) * 31) % 900
}

/// Every channel moves, and has been waited on at both ends.
fn sample(topology: &Topology, round: u32) -> Sample {
    let nanos = (INTERVAL * round).as_nanos() as u64;
    let worker = WorkerSample {
        state: State::Running.into(),
        starts: 1,
        activity: Activity::Data.into(),
        times: Some(Times {
            data_nanos: nanos / 2,
            blocked_nanos: nanos / 4,
            starved_named_nanos: nanos / 4,
            ..Times::default()
        }),
        ..WorkerSample::default()
    };
    let row = |channel: &Channel| {
        let (messages, waited) = (
            rate(channel) * nanos / 1_000_000_000,
            nanos / 220_000 * rate(channel),
        );
        let mut row = ChannelSample {
            maximum: 10_000,
            observed_nanos: nanos,
            ..ChannelSample::default()
        };
        if !channel.sender_remote {
            (row.sent_messages, row.sent_records, row.sent_bytes) =
                (messages, 10 * messages, 997 * messages);
            (
                row.blocked_nanos,
                row.blocked_waits,
                row.longest_blocked_nanos,
            ) = (waited, messages / 9, waited / 7);
        }
        if !channel.receiver_remote {
            (row.taken_messages, row.taken_records, row.taken_bytes) =
                (messages, 10 * messages, 997 * messages);
            row.starved_nanos = waited;
        }
        row
    };
    Sample {
        sequence: round.into(),
        elapsed_nanos: nanos,
        state: if round < ROUNDS {
            State::Running
        } else {
            State::Completed
        }
        .into(),
        operators: vec![OperatorSample::default(); topology.operators.len()],
        workers: vec![worker; topology.workers.len()],
        channels: topology.channels.iter().map(row).collect(),
        ..Sample::default()
    }
}

fn connect(address: &str, route: &str) -> WebSocket<TcpStream> {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(30)))
        .unwrap();
    tungstenite::client(format!("ws://{address}{route}"), stream)
        .unwrap()
        .0
}

/// The processes take turns, spread evenly over the interval.
fn simulate(address: &str) {
    let mut viewer = connect(address, "/ws");
    std::thread::spawn(move || while viewer.read().is_ok() {});
    let mut processes: Vec<_> = (0..PROCESSES)
        .map(|own| (connect(address, "/ingest"), topology(own)))
        .collect();
    let began = Instant::now();
    for round in 0..=ROUNDS {
        for (own, (socket, topology)) in (0..).zip(&mut processes) {
            let due = began + INTERVAL * round + INTERVAL * own / PROCESSES;
            sleep(due.saturating_duration_since(Instant::now()));
            let run = RunInfo {
                id: own.to_string(),
                name: "exchange".into(),
                ..RunInfo::default()
            };
            let message = IngestMessage {
                hello: (round == 0).then(|| Hello {
                    run: Some(run),
                    run_key: "bench".into(),
                    ..Hello::default()
                }),
                topology: (round == 0).then(|| topology.clone()),
                sample: (round > 0).then(|| sample(topology, round)),
            };
            socket.send(message.encode_to_vec().into()).unwrap();
        }
    }
    for (socket, _) in &mut processes {
        while !socket.read().unwrap().is_close() {}
    }
}

/// The cores that it takes to do nothing with the samples but decode them.
fn cores_to_decode() -> f64 {
    let bytes = sample(&topology(0), ROUNDS / 2).encode_to_vec();
    let decode = || drop(std::hint::black_box(Sample::decode(&*bytes)));
    let [nanos] = best_of(10, [&mut || nanos_each(100, decode)]);
    println!("a sample: {:.0} kB", bytes.len() as f64 / 1e3);
    nanos * f64::from(PROCESSES) / INTERVAL.as_nanos() as f64
}

fn main() -> ExitCode {
    if let Ok(address) = std::env::var(COLLECTOR) {
        simulate(&address);
        return ExitCode::SUCCESS;
    }
    let (decoding, folder) = (cores_to_decode(), tempfile::tempdir().unwrap());
    let store = Store::new(folder.path());
    let app = App::new(Hub::new()).with_store(&store);
    app.collect().unwrap();
    let server = Server::start("0", app.clone(), Access::default()).unwrap();
    let mut others = Command::new(std::env::current_exe().unwrap());
    let mut others = others
        .args(std::env::args().skip(1))
        .env(COLLECTOR, server.address().to_string())
        .spawn()
        .unwrap();
    let newest = || app.hub().snapshots().remove(0);

    sleep(WARM_UP);
    let (cpu, began, first) = (ProcessTime::now(), Instant::now(), newest().sequence());
    let (mut delay, mut heap, mut incomplete) = (0.0_f64, 0, 0);
    while began.elapsed() < MEASURED {
        sleep(Duration::from_millis(20));
        let (snapshot, now) = (newest(), std::time::UNIX_EPOCH.elapsed().unwrap());
        let run = &snapshot.status().run;
        delay =
            delay.max(now.as_secs_f64() - run.started_unix_seconds.unwrap() - run.elapsed_seconds);
        heap = heap.max(heap_bytes());
        incomplete += u32::from(run.records_per_second.is_none());
    }
    let cores = cpu.elapsed().as_secs_f64() / began.elapsed().as_secs_f64();
    let updates = (newest().sequence() - first) as f64 * INTERVAL.div_duration_f64(began.elapsed());
    assert!(others.wait().unwrap().success());
    app.stop_collecting(Duration::from_secs(30));

    let report = store.open(&newest().run().id).unwrap().report().unwrap();
    let sent = |own| {
        sample(&topology(own), ROUNDS)
            .channels
            .iter()
            .map(|row| row.sent_records)
            .sum::<u64>()
    };
    let counted: u64 = report.links.iter().filter_map(|link| link.records).sum();
    let channels: u32 = report.links.iter().map(|link| link.channels).sum();
    println!(
        "{channels} channels, {:.0} MB of heap at most",
        heap as f64 / 1e6
    );
    println!(
        "{:.1} times the {decoding:.3} cores of decoding alone",
        cores / decoding
    );
    let mut targets = Targets::default();
    targets.at_most("cores", cores, 0.5);
    targets.at_least("updates per interval", updates, 0.95);
    targets.at_most(
        "seconds by which the status was behind, at worst",
        delay,
        1.0,
    );
    targets.at_most("looks that found a process missing", incomplete.into(), 0.0);
    let miscounted = counted.abs_diff((0..PROCESSES).map(sent).sum());
    targets.at_most(
        "records miscounted in the stored report",
        miscounted as f64,
        0.0,
    );
    targets.exit_code()
}
