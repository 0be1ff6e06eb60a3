//! The host's 500 websocket clients, each on a thread of the parent.

use std::io::Write;
use std::net::{SocketAddr, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, RwLock, RwLockWriteGuard};
use std::thread::{self, JoinHandle, sleep};
use std::time::{Duration, UNIX_EPOCH};

use flowgauge_proto::{RunStateEvent, State};
use prost::Message as _;
use socket2::{Domain, Socket, Type};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

pub(crate) const READING: usize = 350;
pub(crate) const STUCK: usize = 100;
pub(crate) const RECONNECTING: usize = 50;

/// A `flowgauge.v1.Event`, as far as a reader needs it.
#[derive(prost::Message)]
struct Event {
    #[prost(double, tag = "3")]
    elapsed_seconds: f64,
    #[prost(message, optional, tag = "5")]
    run_state: Option<RunStateEvent>,
    #[prost(message, optional, tag = "8")]
    diagnosis: Option<()>,
}

/// What reading clients have seen.
#[derive(Default)]
pub(crate) struct Readings {
    /// For each update, the seconds from its sample until the next update had arrived. That is the
    /// oldest that a client's picture gets, and a skipped update adds to it.
    pub(crate) ages: Vec<f64>,
    /// The clients that stayed connected, and were told that the run completed.
    pub(crate) saw_the_end: usize,
}

/// What the other clients have met.
#[derive(Default)]
pub(crate) struct Traffic {
    pub(crate) reconnections: u64,
    pub(crate) failed_reconnections: u64,
    /// Stuck clients that the server has dropped, as it does after five minutes. They come back.
    pub(crate) dropped: u64,
}

pub(crate) struct Clients {
    address: SocketAddr,
    run: String,
    /// Those that reconnect read it while they are connected.
    visits: RwLock<()>,
    is_over: AtomicBool,
    reconnections: AtomicU64,
    failed_reconnections: AtomicU64,
    dropped: AtomicU64,
}

impl Clients {
    /// The threads of the readers end with the run.
    pub(crate) fn start(address: SocketAddr, run: &str) -> (Arc<Self>, Vec<JoinHandle<Readings>>) {
        let clients = Arc::new(Self {
            address,
            run: run.to_owned(),
            visits: RwLock::default(),
            is_over: AtomicBool::new(false),
            reconnections: AtomicU64::new(0),
            failed_reconnections: AtomicU64::new(0),
            dropped: AtomicU64::new(0),
        });
        for _ in 0..STUCK {
            let clients = Arc::clone(&clients);
            thread::spawn(move || clients.never_read());
        }
        for seed in 0..RECONNECTING {
            let clients = Arc::clone(&clients);
            thread::spawn(move || clients.reconnect(fastrand::Rng::with_seed(seed as u64)));
        }
        let reader = |_| {
            let socket = clients.connect(&format!("/ws?run={run}")).unwrap();
            thread::spawn(move || read(socket))
        };
        let readers = (0..READING).map(reader).collect();
        (clients, readers)
    }

    /// No client makes a short visit until the guard is dropped.
    pub(crate) fn rest(&self) -> RwLockWriteGuard<'_, ()> {
        self.visits.write().unwrap()
    }

    /// No client connects from now on. Those that are stuck stay.
    pub(crate) fn stop_connecting(&self) -> Traffic {
        self.is_over.store(true, Relaxed);
        let _rest = self.rest();
        Traffic {
            reconnections: self.reconnections.load(Relaxed),
            failed_reconnections: self.failed_reconnections.load(Relaxed),
            dropped: self.dropped.load(Relaxed),
        }
    }

    fn connect(&self, path: &str) -> Option<WebSocket<TcpStream>> {
        self.shake_hands(TcpStream::connect(self.address).ok()?, path)
    }

    fn shake_hands(&self, stream: TcpStream, path: &str) -> Option<WebSocket<TcpStream>> {
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .ok()?;
        let config = WebSocketConfig::default().read_buffer_size(8192);
        let url = format!("ws://{}{path}", self.address);
        let (socket, _) =
            tungstenite::client::client_with_config(url, stream, Some(config)).ok()?;
        Some(socket)
    }

    fn never_read(&self) {
        while !self.is_over.load(Relaxed) {
            // With a small buffer and JSON, the server's own buffer is full within seconds.
            let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
            socket.set_recv_buffer_size(4096).unwrap();
            socket.connect(&self.address.into()).unwrap();
            let path = format!("/ws?format=json&run={}", self.run);
            let mut socket = self.shake_hands(socket.into(), &path).unwrap();
            // Only a write can tell it that it has been dropped.
            while socket.send(Message::Pong(Default::default())).is_ok() {
                sleep(Duration::from_millis(500));
            }
            self.dropped.fetch_add(1, Relaxed);
        }
    }

    fn reconnect(&self, mut random: fastrand::Rng) {
        loop {
            sleep(Duration::from_millis(random.u64(..500)));
            let _visit = self.visits.read().unwrap();
            if self.is_over.load(Relaxed) {
                return;
            }
            match self.visit(&mut random) {
                Some(()) => self.reconnections.fetch_add(1, Relaxed),
                None => self.failed_reconnections.fetch_add(1, Relaxed),
            };
        }
    }

    /// It follows the newest run in any format, and leaves politely or not.
    fn visit(&self, random: &mut fastrand::Rng) -> Option<()> {
        const PATHS: [&str; 4] = [
            "/ws",
            "/ws?format=json",
            "/ws?format=status",
            "/wsapi/workflow-websocket",
        ];
        if random.u8(..10) == 0 {
            let mut stream = TcpStream::connect(self.address).ok()?;
            return stream.write_all(b"GET /ws HTTP/1.1\r\nHost: loc").ok();
        }
        let mut socket = self.connect(random.choice(PATHS)?)?;
        socket.read().ok()?;
        if random.bool() {
            socket.close(None).ok()?;
            while socket.read().is_ok() {}
        }
        Some(())
    }
}

fn read(mut socket: WebSocket<TcpStream>) -> Readings {
    let (mut readings, mut started, mut held) = (Readings::default(), None, None);
    while let Ok(message) = socket.read() {
        let Message::Binary(bytes) = message else {
            continue;
        };
        let event = Event::decode(bytes).unwrap();
        if let Some(run) = &event.run_state {
            started = run.started_unix_seconds;
            if run.state() == State::Completed {
                readings.saw_the_end = 1;
                break;
            }
        }
        // The diagnosis is the last event that every update has.
        if event.diagnosis.is_some()
            && let Some((sampled, started)) = held.replace(event.elapsed_seconds).zip(started)
        {
            let now = UNIX_EPOCH.elapsed().unwrap().as_secs_f64();
            readings.ages.push(now - started - sampled);
        }
    }
    readings
}
