//! Runs that are sent to a collector.

use std::net::{SocketAddr, TcpListener};
use std::time::{Duration, Instant};

use flowgauge::testing::ManualRun;
use flowgauge::{Credit, Error, Run, RunBuilder, ServeError, Size};
use flowgauge_server::{Access, App, Hub, Server};
use serde_json::Value;

use crate::serve::{builder, get, in_own_process};

const PATIENCE: Duration = Duration::from_secs(60);

struct Collector {
    app: App,
    server: Server,
}

impl Collector {
    fn start(address: &str, token: Option<&str>) -> Self {
        let app = App::new(Hub::new());
        app.collect().unwrap();
        let access = Access::new(token, &[]).unwrap();
        let server = Server::start(address, app.clone(), access).unwrap();
        Self { app, server }
    }

    fn address(&self) -> SocketAddr {
        self.server.address()
    }

    #[track_caller]
    fn status_when(&self, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(|| {
            let newest = self.app.hub().snapshots().into_iter().next()?;
            serde_json::to_value(newest.status()).ok().filter(&holds)
        })
    }

    #[track_caller]
    fn report(&self) -> Value {
        self.status_when(|status| status["run"]["state"] == "completed")
    }
}

#[track_caller]
pub(crate) fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        match look() {
            Some(found) => return found,
            None => assert!(began.elapsed() < PATIENCE, "it never came"),
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}

fn sending_to(address: SocketAddr) -> RunBuilder {
    builder()
        .collector(address)
        .interval(Duration::from_millis(10))
}

fn link(run: &Run) -> flowgauge::Link {
    run.link(&run.operator("read"), &run.operator("write"))
}

#[track_caller]
fn warning_of(run: &Run) -> String {
    eventually(|| run.snapshot()?.status().warnings.first().cloned())
}

#[test]
fn the_variables_are_all_that_a_process_needs() {
    let collector = std::env::var_os("IN_OWN_PROCESS")
        .is_none()
        .then(|| Collector::start("0", Some("s3cret")));
    let address = collector
        .as_ref()
        .map(|collector| format!("ws://{}/ingest", collector.address()));
    let store = tempfile::tempdir().unwrap();
    let variables = [
        (
            "FLOWGAUGE_COLLECTOR",
            address.as_deref().unwrap_or_default(),
        ),
        ("FLOWGAUGE_TOKEN", "s3cret"),
        ("FLOWGAUGE_STORE", store.path().to_str().unwrap()),
    ];
    in_own_process(&variables, || {
        let run = Run::builder("etl").end_timeout(PATIENCE).start().unwrap();
        link(&run)
            .probes(Credit::messages(8))
            .0
            .sent(Size::records(5));
        // It leaves the default port, and the store, to the collector.
        assert!(
            matches!(run.server(), Err(ServeError::Collected(page)) if page.starts_with("http://127.0.0.1:"))
        );
    });
    if let Some(collector) = collector {
        assert_eq!(collector.report()["links"][0]["records"], 5);
        assert_eq!(store.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn the_variables_give_the_key_and_name_the_process() {
    let variables = [("FLOWGAUGE_RUN_KEY", "7"), ("FLOWGAUGE_PROCESS", "first")];
    in_own_process(&variables, || {
        let collector = Collector::start("0", None);
        let builder = || sending_to(collector.address());
        let by_variables = builder().start().unwrap();
        by_variables.operator("read");
        collector.status_when(|status| status["operators"][0]["id"] == "read");
        let partner = builder().run_key("7").process("second").start().unwrap();
        partner.operator("write");
        collector.status_when(|status| status["operators"][1]["id"] == "write");
        // A process is in a run only once, so this one begins another.
        let _again = builder().run_key("7").process("first").start().unwrap();
        eventually(|| (collector.app.hub().snapshots().len() == 2).then_some(()));
    });
}

#[test]
fn two_runs_join_the_halves_of_their_channel() {
    in_own_process(&[], || {
        let collector = Collector::start("0", None);
        let start = |name| {
            sending_to(collector.address())
                .run_key("7")
                .process(name)
                .start()
                .unwrap()
        };
        let (first, second) = (start("a"), start("b"));
        let mut sender = link(&first).send_probe(Credit::messages(8));
        let mut receiver = link(&second).receive_probe(Credit::messages(8));
        (0..5).for_each(|_| sender.sent(Size::records(10)));
        (0..2).for_each(|_| receiver.taken(Size::records(10)));
        let status = collector.status_when(|status| status["links"][0]["queued"] == 3);
        assert_eq!(status["links"][0]["utilization"], 0.375);
        (0..3).for_each(|_| receiver.taken(Size::records(10)));
        drop((first, second));
        assert_eq!(collector.report()["operators"][1]["recordsIn"], 50);
        assert_eq!(collector.app.hub().snapshots().len(), 1);
    });
}

#[test]
fn a_collector_that_comes_late_or_starts_again_gets_the_whole_run() {
    in_own_process(&[], || {
        let address = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap();
        let run = sending_to(address).start().unwrap();
        let (mut sender, _receiver) = link(&run).probes(Credit::messages(8));
        sender.sent(Size::records(1));
        assert!(warning_of(&run).contains("could not be reached"));
        for round in 1..=2 {
            let collector = Collector::start(&address.to_string(), None);
            run.operator(format!("round {round}"));
            let status = collector.status_when(|status| status["operators"][1 + round].is_object());
            assert_eq!(status["links"][0]["records"], round);
            assert!(!status["warnings"].to_string().contains("The collector"));
            drop(collector);
            sender.sent(Size::records(1));
        }
        let collector = Collector::start(&address.to_string(), None);
        run.finish();
        assert_eq!(collector.report()["links"][0]["records"], 3);
    });
}

#[test]
fn a_collector_that_never_answers_holds_up_no_sample_and_only_one_end() {
    in_own_process(&[], || {
        let mute = TcpListener::bind("127.0.0.1:0").unwrap();
        let builder = || sending_to(mute.local_addr().unwrap());
        let run = ManualRun::start(builder().end_timeout(Duration::from_millis(300))).unwrap();
        let (mut sender, _receiver) = link(&run).probes(Credit::messages(8));
        let (_connection, _) = mute.accept().unwrap();
        for count in 1..=500 {
            sender.sent(Size::records(1));
            assert_eq!(run.sample()["links"][0]["records"], count);
        }
        run.finish();
        assert_the_next_end_does_not_wait_for(&mute);
    });
}

/// If it waited, it would outlast its connection, which is still open afterwards.
fn assert_the_next_end_does_not_wait_for(mute: &TcpListener) {
    let builder = sending_to(mute.local_addr().unwrap());
    ManualRun::start(builder).unwrap().finish();
    let (mut connection, _) = mute.accept().unwrap();
    connection
        .set_read_timeout(Some(Duration::from_millis(200)))
        .unwrap();
    assert!(std::io::copy(&mut connection, &mut std::io::sink()).is_err());
}

#[test]
fn a_collector_that_falls_silent_holds_up_only_one_end_while_another_run_goes_on() {
    use flowgauge_proto::{Event, IngestMessage, Message, Reply, event::Kind};
    in_own_process(&[], || {
        let mute = TcpListener::bind("127.0.0.1:0").unwrap();
        let builder = || sending_to(mute.local_addr().unwrap());
        let long = ManualRun::start(builder().end_timeout(Duration::from_millis(1))).unwrap();
        let mut socket = tungstenite::accept(mute.accept().unwrap().0).unwrap();
        let welcome = Event {
            kind: Some(Kind::Reply(Reply::default())),
            ..Event::default()
        };
        socket.send(welcome.encode_to_vec().into()).unwrap();
        // The run's thread looks for an answer between two samples.
        let mut pass_two_samples = || {
            for _ in 0..2 {
                long.tick();
                let mut next = || IngestMessage::decode(socket.read().unwrap().into_data());
                while next().unwrap().sample.is_none() {}
            }
        };
        pass_two_samples();
        let short = ManualRun::start(builder().end_timeout(Duration::from_millis(300))).unwrap();
        let _connection = mute.accept().unwrap();
        short.finish();
        pass_two_samples();
        assert_the_next_end_does_not_wait_for(&mute);
    });
}

#[test]
fn a_run_that_the_collector_does_not_take_is_stored_by_its_process() {
    let folder = tempfile::tempdir().unwrap();
    let variables = [("FLOWGAUGE_STORE", folder.path().to_str().unwrap())];
    in_own_process(&variables, || {
        let store = flowgauge_store::Store::locate(None).unwrap();
        let (there, guarded) = (
            Collector::start("0", None),
            Collector::start("0", Some("a")),
        );
        let away = TcpListener::bind("127.0.0.1:0").unwrap().local_addr();
        let mute = TcpListener::bind("127.0.0.1:0").unwrap();
        let end = |builder: RunBuilder| {
            let run = builder.start().unwrap();
            link(&run)
                .probes(Credit::messages(8))
                .0
                .sent(Size::records(5));
            run.finish();
            run.id().to_owned()
        };
        let to = |address: SocketAddr| Run::builder("etl").collector(address).end_timeout(PATIENCE);
        let away = away.unwrap();
        let unstored = [end(to(there.address())), end(to(away).record(false))];
        let stored = [
            end(to(away)),
            end(to(guarded.address())),
            end(to(mute.local_addr().unwrap()).end_timeout(Duration::from_secs(2))),
        ];
        for id in stored {
            let report = eventually(|| {
                let report = store.open(&id).ok()?.report().ok();
                report.filter(|report| report.run.state.as_str() == "completed")
            });
            assert_eq!(report.links[0].records, Some(5));
        }
        assert!(unstored.iter().all(|id| store.open(id).is_err()));
    });
}

#[test]
fn a_refusal_is_a_warning_that_says_what_to_do() {
    in_own_process(&[], || {
        let collector = Collector::start("0", Some("s3cret"));
        let run = sending_to(collector.address())
            .token("wrong-one")
            .start()
            .unwrap();
        let warning = warning_of(&run);
        assert!(
            warning.contains("set FLOWGAUGE_TOKEN") && !warning.contains("wrong-one"),
            "{warning}"
        );

        let engine = Server::start("0", App::new(Hub::new()), Access::default()).unwrap();
        let run = sending_to(engine.address()).start().unwrap();
        assert!(warning_of(&run).contains("send to `flowgauge serve`"));
    });
}

#[test]
fn an_address_that_cannot_be_used_is_an_error() {
    in_own_process(&[], || {
        let error = builder()
            .collector("https://localhost")
            .start()
            .unwrap_err();
        assert!(matches!(
            error,
            Error::Setting {
                name: "collector",
                ..
            }
        ));
        assert!(error.to_string().contains("TLS"));
        assert!(builder().collector("off").serve(false).start().is_ok());
    });
}

#[test]
fn an_engine_can_let_its_own_server_collect() {
    in_own_process(&[], || {
        let host = builder().listen("0").allow_ingest(true).start().unwrap();
        let address = host.server().unwrap().address();
        let part = Run::builder("part")
            .serve(false)
            .collector(address)
            .start()
            .unwrap();
        part.operator("remote");
        eventually(|| {
            get(address, "/metrics", "")
                .contains(r#"operator="remote""#)
                .then_some(())
        });
    });
}
