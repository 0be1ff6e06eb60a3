//! What websocket clients cost: 250 that read, with and without 250 more that never do.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flowgauge_benches::{CountingAllocator, Targets, heap_bytes};
use flowgauge_server::{Access, App, Hub, Server};
use flowgauge_status::testing::{Doing, Script};
use flowgauge_status::{Feed, Snapshot};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const OPERATORS: usize = 1000;
const CLIENTS: usize = 250;
/// Enough updates to fill the socket buffers of a client that does not read.
const FILLING_ROUNDS: usize = 20;
const ROUNDS: usize = 60;

/// A server with a run and its reading clients.
struct Audience {
    script: Script,
    hub: Hub,
    server: Server,
    readers: Vec<TcpStream>,
    /// Tells how much the readers are to get.
    feed: Feed,
}

/// The seconds that one update took, and its size.
struct Round {
    fold: f64,
    publish: f64,
    delivery: f64,
    bytes: u64,
}

impl Audience {
    fn new() -> Self {
        let mut script = Script::new("chain");
        let stages: Vec<_> = (0..OPERATORS)
            .map(|number| script.stage(&format!("step-{number}")))
            .collect();
        for pair in stages.windows(2) {
            let channel = script.connect(pair[0], pair[1], 8);
            script.spend(
                pair[0],
                &[(Doing::Busy, 0.2), (Doing::Blocked(channel), 0.8)],
            );
            script.flow(channel, 100.0).queue(channel, 8);
        }
        let hub = Hub::new();
        let server = Server::start("0", App::new(hub.clone()), Access::default()).unwrap();
        let readers = (0..CLIENTS).map(|_| connect(server.address())).collect();
        Self {
            script,
            hub,
            server,
            readers,
            feed: Feed::new(),
        }
    }

    fn round(&mut self) -> Round {
        let began = Instant::now();
        let snapshot = self.script.tick(0.25);
        let folded = Instant::now();
        self.hub.publish(Arc::clone(&snapshot));
        let published = Instant::now();
        let bytes = self.bytes_on_the_wire(&snapshot);
        for reader in &mut self.readers {
            assert_eq!(
                io::copy(&mut reader.take(bytes), &mut io::sink()).unwrap(),
                bytes
            );
        }
        Round {
            fold: (folded - began).as_secs_f64(),
            publish: (published - folded).as_secs_f64(),
            delivery: folded.elapsed().as_secs_f64(),
            bytes,
        }
    }

    fn bytes_on_the_wire(&mut self, snapshot: &Arc<Snapshot>) -> u64 {
        let with_header = |length| match length {
            0..126 => length + 2,
            126..65536 => length + 4,
            _ => length + 10,
        };
        let events = self.feed.advance(snapshot);
        events
            .iter()
            .map(|event| with_header(event.protobuf().len() as u64))
            .sum()
    }
}

/// A bare socket past the handshake, so that the heap holds nothing of the clients' own.
fn connect(address: SocketAddr) -> TcpStream {
    let mut stream = TcpStream::connect(address).unwrap();
    stream
        .set_read_timeout(Some(Duration::from_secs(30)))
        .unwrap();
    let handshake = "GET /ws HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n\
        Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
        Sec-WebSocket-Key: Zmxvd2dhdWdlLWJlbmNoIQ==\r\n\r\n";
    stream.write_all(handshake.as_bytes()).unwrap();
    let (mut head, mut byte) = (Vec::new(), [0]);
    while !head.ends_with(b"\r\n\r\n") {
        stream.read_exact(&mut byte).unwrap();
        head.extend(byte);
    }
    assert!(
        head.starts_with(b"HTTP/1.1 101"),
        "raise the limit on open files to 4,096"
    );
    stream
}

fn median(rounds: &[Round], figure: fn(&Round) -> f64) -> f64 {
    let mut figures: Vec<_> = rounds.iter().map(figure).collect();
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

fn main() -> ExitCode {
    let (mut alone, mut crowded) = (Audience::new(), Audience::new());
    let mut play = |crowded: &mut Audience, rounds| -> (Vec<_>, Vec<_>) {
        (0..rounds)
            .map(|_| (alone.round(), crowded.round()))
            .unzip()
    };
    play(&mut crowded, FILLING_ROUNDS);
    let without_stuck = heap_bytes() as f64;
    let _stuck: Vec<_> = (0..CLIENTS)
        .map(|_| connect(crowded.server.address()))
        .collect();
    play(&mut crowded, FILLING_ROUNDS);
    let (alone, crowded) = play(&mut crowded, ROUNDS);
    let heap_each = (heap_bytes() as f64 - without_stuck) / CLIENTS as f64;

    let update = crowded[0].bytes as f64;
    println!("an update of {OPERATORS} operators: {:.0} kB", update / 1e3);
    println!("heap per stuck client: {:.1} kB", heap_each / 1e3);
    for (name, rounds) in [("readers alone", &alone), ("with stuck clients", &crowded)] {
        println!(
            "{name}: fold {:.3} ms, publish {:.3} ms, until the last reader has it {:.1} ms",
            median(rounds, |round| round.fold) * 1e3,
            median(rounds, |round| round.publish) * 1e3,
            median(rounds, |round| round.delivery) * 1e3,
        );
    }
    let delivery = |rounds| median(rounds, |round| round.delivery);
    let publish = median(&crowded, |round| round.publish / round.fold);
    let mut targets = Targets::default();
    targets.at_most(
        "delivery with stuck clients over without",
        delivery(&crowded) / delivery(&alone),
        1.25,
    );
    targets.at_most("publishing over folding", publish, 0.25);
    targets.at_most(
        "heap per stuck client over one update",
        heap_each / update,
        0.25,
    );
    targets.exit_code()
}
