//! The stages. Each sets up what it needs, measures one pass, and checks that the pass did its job.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Credit, Run};
use flowgauge_proto::{Hello, RunInfo, Sample, Topology};
use flowgauge_report::compare::compare;
use flowgauge_report::layout::Layouter;
use flowgauge_report::report::{self, Format};
use flowgauge_server::merge::Merge;
use flowgauge_server::{Access, App, Hub, Server};
use flowgauge_status::{Change, Event, Feed, Forecast, ForecastError, Settings, Status};
use flowgauge_store::{Plan, Recorder, Store};
use tungstenite::Message;
use tungstenite::protocol::WebSocketConfig;

use crate::meter::Cost;
use crate::shapes::{Case, Shape};

type Stage = (&'static str, fn(&Case) -> Cost);

pub(crate) const STAGES: &[Stage] = &[
    ("declaring, a tick and the end", declare),
    ("the first fold", |case| Cost::of(|| case.fold())),
    ("events in protobuf", |case| {
        events(case, |event| event.protobuf().len())
    }),
    ("events in JSON", |case| {
        events(case, |event| event.json().len())
    }),
    ("merging two large processes", |case| {
        merge(2, &case.topology, &case.samples[0])
    }),
    ("merging many small processes", merge_many),
    ("writing a run file", |case| {
        with_store(|store| Cost::of(|| record(case, store)))
    }),
    ("opening a run file", open),
    ("a report in Markdown", |case| {
        render(case, Format::Markdown)
    }),
    ("a report in text", |case| render(case, Format::Text)),
    ("a report in JSON", |case| render(case, Format::Json)),
    ("a report in HTML", |case| render(case, Format::Html)),
    ("a report in folded stacks", |case| {
        render(case, Format::Folded)
    }),
    ("a report in DOT", |case| render(case, Format::Dot)),
    ("reading a report", read),
    ("diff", diff),
    ("forecast", forecast),
    ("forecast of the fewest workers", fewest_workers),
    ("layout", layout),
    ("the page's first frame", |case| served(case, first_frame)),
    ("Texera's events", |case| served(case, texera)),
    ("/metrics", |case| served(case, metrics)),
];

fn report_of(case: &Case) -> &Status {
    case.snapshots[1].status()
}

fn declare(case: &Case) -> Cost {
    let topology = &case.topology;
    Cost::of(|| {
        let builder = Run::builder("growth").record(false);
        let run = ManualRun::start(builder).expect("the settings are valid");
        let mut scopes: Vec<flowgauge::Scope> = Vec::new();
        for scope in &topology.scopes {
            scopes.push(match scope.parent {
                Some(parent) => scopes[parent as usize].scope(&scope.id, ""),
                None => run.scope(&scope.id, ""),
            });
        }
        let operators = topology
            .operators
            .iter()
            .map(|operator| match operator.scope {
                Some(scope) => scopes[scope as usize].operator(&*operator.id),
                None => run.operator(&*operator.id),
            });
        let operators: Vec<_> = operators.collect();
        let mut workers: Vec<_> = operators.iter().map(|operator| operator.worker()).collect();
        let probes = topology.links.iter().map(|link| {
            let (source, target) = (link.source as usize, link.target as usize);
            let link = run.link(&operators[source], &operators[target]);
            let probes = link.probes(Credit::messages(8));
            workers[source].set(Activity::blocked_on(probes.0.id()));
            probes
        });
        let probes: Vec<_> = probes.collect();
        run.advance(Duration::from_secs(1));
        run.tick();
        drop((workers, probes));
        run.finish();
        let last = run.snapshot().expect("the run was sampled");
        assert!(last.has_ended() && last.status().links.len() == topology.links.len());
    })
}

fn events(case: &Case, encode: fn(&Event) -> usize) -> Cost {
    let snapshot = case.fold();
    Cost::of(|| {
        Feed::new()
            .advance(&snapshot)
            .iter()
            .map(encode)
            .sum::<usize>()
    })
}

/// Each process has one worker of each operator. The merge is polled after each sample.
fn merge(processes: usize, topology: &Topology, sample: &Sample) -> Cost {
    let hello = |number: usize| Hello {
        run: Some(RunInfo {
            id: format!("process-{number}"),
            name: "growth".into(),
            ..RunInfo::default()
        }),
        process: format!("process-{number}"),
        elapsed_nanos: sample.elapsed_nanos,
        ..Hello::default()
    };
    let now = Duration::from_nanos(sample.elapsed_nanos);
    Cost::of(|| {
        let mut merge = Merge::new(&hello(0), now).expect("the hello is valid");
        for number in 0..processes {
            let mut own = topology.clone();
            for worker in &mut own.workers {
                worker.index = number as u32;
            }
            for channel in &mut own.channels {
                channel.source_worker = Some(number as u32);
                channel.target_worker = Some(number as u32);
            }
            let member = merge.join(&hello(number), now).expect("there is room");
            merge
                .extend(member, own, usize::MAX)
                .expect("the topology is valid");
            merge
                .push(member, sample.clone(), now)
                .expect("the sample fits");
            merge.poll(now);
        }
        let last = merge.close(now).expect("there were samples");
        assert_eq!(
            last.sample.workers.len(),
            processes * topology.workers.len()
        );
    })
}

/// Processes of 50 operators, so that the large case has about as many as a collector admits.
fn merge_many(case: &Case) -> Cost {
    const OPERATORS: usize = 50;
    let mut script = case.shape.script(OPERATORS);
    script.advance(1.0);
    merge(
        case.topology.operators.len() / OPERATORS,
        &script.topology,
        &script.sample,
    )
}

fn with_store(measure: impl FnOnce(&Store) -> Cost) -> Cost {
    let folder = tempfile::tempdir().expect("a temporary folder");
    measure(&Store::new(folder.path()))
}

fn record(case: &Case, store: &Store) {
    let recording = Recorder::start().expect("a thread starts").begin(Plan {
        store: store.clone(),
        limit: None,
        info: case.info.clone(),
        settings: Settings::default(),
        warn: Box::new(|warning| panic!("{warning}")),
    });
    recording.extend(case.topology.clone());
    for (sample, snapshot) in case.samples.iter().zip(&case.snapshots) {
        recording.push(sample.clone(), snapshot.clone());
    }
    assert!(
        recording.wait(Duration::from_secs(120)),
        "the disk is stuck"
    );
}

fn open(case: &Case) -> Cost {
    with_store(|store| {
        record(case, store);
        Cost::of(|| {
            let report = store
                .open(&case.info.id)
                .and_then(|mut replay| replay.report());
            assert_eq!(
                report.expect("the file opens").links.len(),
                case.topology.links.len()
            );
        })
    })
}

fn render(case: &Case, format: Format) -> Cost {
    Cost::of(|| format.render_all(report_of(case)))
}

fn read(case: &Case) -> Cost {
    let json = case.snapshots[1].status_json();
    Cost::of(|| report::read(&json).expect("it is a report"))
}

fn diff(case: &Case) -> Cost {
    Cost::of(|| {
        let comparison = compare(report_of(case), report_of(case));
        (comparison.regressions(0.1), comparison.document().to_text())
    })
}

/// A run in deadlock has no forecast, so the ring is taken for one that flows.
fn ask(case: &Case, question: impl FnOnce(&Status) -> Result<Forecast, ForecastError>) -> Cost {
    let mut status = report_of(case).clone();
    if case.shape == Shape::Ring {
        (status.verdict, status.verdicts, status.phases) = Default::default();
        status.run.records_per_second = Some(100.0);
        for operator in &mut status.operators {
            (operator.busy, operator.blocked) = (Some(1.0), Some(0.0));
        }
    }
    Cost::of(|| question(&status).expect("there is a forecast"))
}

fn forecast(case: &Case) -> Cost {
    let operators = case.topology.operators.iter();
    let change = operators.fold(Change::default(), |change, it| change.workers(&*it.id, 2));
    ask(case, |status| flowgauge_status::forecast(status, &change))
}

fn fewest_workers(case: &Case) -> Cost {
    ask(case, |status| {
        let present = status
            .run
            .records_per_second
            .expect("records were delivered");
        flowgauge_status::fewest_workers(status, 2.0 * present)
    })
}

fn layout(case: &Case) -> Cost {
    let shape = case.snapshots[0].graph().as_ref().into();
    Cost::of(|| Layouter::default().layout(&shape, |_| true))
}

/// Measures a client of a new server on loopback, together with that server.
fn served(case: &Case, client: fn(SocketAddr)) -> Cost {
    let hub = Hub::new();
    hub.publish(case.fold());
    let server = Server::start("127.0.0.1:0", App::new(hub), Access::default());
    let server = server.expect("a free port");
    Cost::of(|| client(server.address()))
}

fn connect(address: SocketAddr, route: &str) -> tungstenite::WebSocket<TcpStream> {
    let config = WebSocketConfig::default()
        .max_message_size(None)
        .max_frame_size(None);
    let stream = TcpStream::connect(address).expect("the server listens");
    let url = format!("ws://{address}{route}");
    let (socket, _) = tungstenite::client::client_with_config(url, stream, Some(config))
        .expect("it is a websocket");
    socket
}

fn first_frame(address: SocketAddr) {
    let mut socket = connect(address, "/api/page");
    let view = Message::text(r#"{"scopes": {"base": "open"}}"#);
    socket.send(view).expect("the socket is open");
    while !socket.read().expect("a frame comes").is_binary() {}
}

fn texera(address: SocketAddr) {
    let mut socket = connect(address, "/wsapi/workflow-websocket");
    let has_links = |message: Message| {
        message
            .to_text()
            .is_ok_and(|text| text.contains("\"links\""))
    };
    while !has_links(socket.read().expect("an event comes")) {}
}

fn metrics(address: SocketAddr) {
    let mut stream = TcpStream::connect(address).expect("the server listens");
    let request = "GET /metrics HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n";
    stream
        .write_all(request.as_bytes())
        .expect("the socket is open");
    let mut status = [0; 12];
    stream.read_exact(&mut status).expect("an answer comes");
    assert_eq!(&status, b"HTTP/1.1 200");
    std::io::copy(&mut stream, &mut std::io::sink()).expect("the answer is whole");
}
