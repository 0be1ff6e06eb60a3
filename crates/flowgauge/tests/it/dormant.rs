//! Runs in which very many workers, channels and operators have ended.

use std::collections::HashMap;
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Credit, Operator, ReceiveProbe, Run, SendProbe, Size, Worker};
use flowgauge_store::Store;
use serde_json::{Value, json};

use crate::manual::{assert_has, check, millis, second, seconds, start};
use crate::serve::{get, in_own_process};

const MANY: usize = 1200;

fn rows<'a>(status: &'a Value, list: &str) -> &'a [Value] {
    status[list].as_array().unwrap()
}

#[track_caller]
fn operator<'a>(status: &'a Value, id: &str) -> &'a Value {
    let found = rows(status, "operators").iter().find(|row| row["id"] == id);
    found.unwrap_or_else(|| panic!("{id} is not listed"))
}

/// The status once what has ended by now is older than the window.
fn settled(run: &ManualRun) -> Value {
    (0..3).for_each(|_| drop(second(run)));
    second(run)
}

/// An operator that takes one record in a millisecond.
fn serve(run: &ManualRun, number: usize) -> Operator {
    let request = run.operator(format!("request-{number}"));
    let mut worker = request.worker();
    worker.set(Activity::DATA);
    worker.input(0, Size::records(1));
    run.advance(millis(1));
    request
}

#[test]
fn ended_operators_are_one_row_while_the_run_is_live_and_each_is_in_its_report() {
    let run = start();
    let _stays = run.operator("accept").worker();
    (0..MANY).for_each(|number| drop(serve(&run, number)));
    assert_eq!(rows(&second(&run), "operators").len(), MANY + 1);

    let live = settled(&run);
    assert_eq!(rows(&live, "operators").len(), 18);
    check!(live["operators"][1], {
        "name": "request-0 and 1,183 more", "standsFor": 1184, "state": "completed",
        "recordsIn": 1184, "busySeconds": 1.184,
    });
    check!(live["operators"][17], { "id": "request-1199", "standsFor": 0 });
    check!(live, { "run": { "records": MANY }, "lines": [{ "operators": MANY }, { "operators": 1 }] });

    run.finish();
    let report = run.sample();
    assert_eq!(rows(&report, "operators").len(), MANY + 1);
    for (number, row) in rows(&report, "operators")[1..].iter().enumerate() {
        check!(row, { "id": format!("request-{number}"), "recordsIn": 1, "busySeconds": 0.001, "standsFor": 0 });
    }
}

#[test]
fn a_few_ended_operators_stay_listed() {
    let run = start();
    (0..400).for_each(|number| drop(serve(&run, number)));
    (0..10).for_each(|_| drop(second(&run)));
    assert_eq!(rows(&second(&run), "operators").len(), 400);
}

#[test]
fn failed_operators_are_not_summed_with_completed_ones() {
    let run = start();
    for number in 0..MANY {
        let request = serve(&run, number);
        match number {
            7 => request.kill(),
            100..200 => request.fail(),
            _ => request.complete(),
        }
    }
    let live = settled(&run);
    check!(operator(&live, "request-7"), { "state": "killed", "standsFor": 0 });
    check!(operator(&live, "request-100 (and more)"), { "state": "failed", "standsFor": 100 });
}

#[test]
fn the_last_stages_of_pipelines_from_one_line_are_not_summed_with_the_others() {
    let run = start();
    for number in 0..MANY / 3 {
        let stages =
            ["read", "parse", "write"].map(|stage| run.operator(format!("{stage}-{number}")));
        for ends in stages.windows(2) {
            let (mut sender, mut receiver) =
                run.link(&ends[0], &ends[1]).probes(Credit::messages(1));
            sender.sent(Size::records(1));
            receiver.taken(Size::records(1));
        }
        stages.iter().for_each(Operator::complete);
    }
    let live = settled(&run);
    check!(live["run"], { "records": MANY / 3 });
    check!(live["links"][1], { "source": "parse-0 (and more)", "target": "write-0 (and more)" });
}

#[test]
fn a_scope_for_each_request_goes_with_its_operators_and_can_come_back() {
    let run = start();
    let server = run.scope("server", "Server");
    let _stays = server.operator("accept").worker();
    let work = |number: usize, step: &str| {
        let scope = server.scope(&format!("request-{number}"), "Request");
        scope.operator(format!("{step}-{number}")).worker()
    };
    (0..MANY).for_each(|number| drop(work(number, "parse")));
    let live = settled(&run);
    assert_eq!(rows(&live, "scopes").len(), 17);
    check!(live["scopes"][0], { "operators": MANY + 1 });
    check!(live["operators"][1], { "scope": "server" });

    let _late = work(5, "reply");
    check!(operator(&second(&run), "reply-5"), { "scope": "request-5", "state": "running" });
}

#[test]
fn an_operator_that_is_declared_again_counts_on() {
    let run = start();
    (0..MANY).for_each(|number| serve(&run, number).complete());
    check!(settled(&run)["operators"][0], { "standsFor": MANY - 16 });
    serve(&run, 3);
    let live = second(&run);
    check!(operator(&live, "request-3"), {
        "recordsIn": 2, "recordsInPerSecond": 1.0 / 1.001, "busySeconds": 0.002, "state": "running",
    });
    check!(live["run"], { "records": MANY + 1 });
}

#[test]
fn a_deadlock_is_still_in_the_report_that_lists_the_ended_operators_again() {
    let run = start();
    (0..MANY).for_each(|number| drop(serve(&run, number)));
    let (one, other) = (run.operator("one"), run.operator("other"));
    let _held = [(&one, &other), (&other, &one)].map(|(from, to)| {
        let (mut sender, receiver) = run.link(from, to).probes(Credit::messages(1));
        sender.sent(Size::records(1));
        let mut worker = from.worker();
        worker.set(Activity::blocked_on(sender.id()));
        (sender, receiver, worker)
    });
    (0..5).for_each(|_| drop(second(&run)));
    let deadlock = json!({ "kind": "deadlock", "operators": ["one", "other"] });
    assert_has(&second(&run)["verdict"], &deadlock);
    run.kill();
    assert_has(&run.sample()["verdict"], &deadlock);
}

#[test]
fn the_counter_of_delivered_records_counts_each_once() {
    in_own_process(&[], || {
        let run = ManualRun::start(Run::builder("requests").listen("127.0.0.1:0")).unwrap();
        let address = run.server().unwrap().address();
        let assert_delivered = |records: usize| {
            let metrics = get(address, "/metrics", "");
            let line = format!("flowgauge_run_records_total{{workflow=\"requests\"}} {records}\n");
            assert!(metrics.contains(&line), "{line}");
        };
        (0..100).for_each(|number| drop(serve(&run, number)));
        second(&run);
        assert_delivered(100);
        (100..MANY).for_each(|number| drop(serve(&run, number)));
        check!(settled(&run)["operators"][0], { "standsFor": MANY - 16 });
        assert_delivered(MANY);
        run.finish();
        assert_delivered(MANY);
    });
}

/// A worker of `handle` with a channel from `accept`, or of an operator of its own.
struct Connection {
    worker: Worker,
    sender: SendProbe,
    receiver: ReceiveProbe,
    operator: String,
}

/// Connections come in waves beside a steady pair of operators, and all change their states at random.
struct Server {
    run: ManualRun,
    random: fastrand::Rng,
    steady: (Worker, SendProbe, ReceiveProbe, Worker),
    open: Vec<Connection>,
    opened: usize,
    /// The records that each operator has taken.
    taken: HashMap<String, u64>,
}

impl Server {
    fn new(store: &Store, seed: u64) -> Self {
        let builder = Run::builder("waves").store(store.folder());
        let run =
            ManualRun::start(builder.store_limit(4_000_000).end_timeout(seconds(60))).unwrap();
        let (read, write) = (run.operator("read"), run.operator("write"));
        let (sender, receiver) = run.link(&read, &write).probes(Credit::messages(1000));
        Self {
            steady: (read.worker(), sender, receiver, write.worker()),
            run,
            random: fastrand::Rng::with_seed(seed),
            open: Vec::new(),
            opened: 0,
            taken: HashMap::new(),
        }
    }

    fn connect(&mut self) {
        self.opened += 1;
        let operator = match self.random.usize(0..50) {
            0 => format!("request-{}", self.random.usize(0..self.opened)),
            1..8 => format!("request-{}", self.opened),
            _ => "handle".to_owned(),
        };
        let (accept, target) = (self.run.operator("accept"), self.run.operator(&operator));
        let (sender, receiver) = self.run.link(&accept, &target).probes(Credit::messages(4));
        let worker = target.worker();
        self.open.push(Connection {
            worker,
            sender,
            receiver,
            operator,
        });
    }

    /// Takes a quarter of a second, at the end of which a part of the connections have closed.
    fn step(&mut self, arrivals: usize, closing: f64) -> Value {
        (0..arrivals).for_each(|_| self.connect());
        for _ in 0..2 {
            for connection in &mut self.open {
                connection.sender.sent(Size::records(1));
                connection.receiver.taken(Size::records(1));
                *self.taken.entry(connection.operator.clone()).or_default() += 1;
                connection.worker.set(match self.random.bool() {
                    true => Activity::DATA,
                    false => Activity::starved_on(connection.receiver.id()),
                });
            }
            let (read, sender, receiver, write) = &mut self.steady;
            (0..3).for_each(|_| sender.sent(Size::records(1)));
            receiver.taken(Size::records(1));
            write.set(Activity::DATA);
            read.set(match self.random.f64() < 0.2 {
                true => Activity::DATA,
                false => Activity::blocked_on(sender.id()),
            });
            self.run.advance(millis(125));
        }
        self.open.retain(|_| self.random.f64() >= closing);
        self.run.sample()
    }
}

/// A replay folds every row of every sample, so it is what the live status must agree with.
#[test]
fn what_is_alive_reads_the_same_as_if_nothing_were_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let mut server = Server::new(&store, 1);
    let mut seen = Vec::new();
    for (arrivals, steps) in [(700, 22), (150, 30), (0, 0)] {
        seen.push(server.step(arrivals, 0.3));
        seen.extend((0..steps).map(|step| server.step(usize::from(step % 5 == 4), 0.9)));
    }
    server.run.advance(millis(1));
    server.run.finish();
    let report = server.run.sample();
    for (id, &records) in &server.taken {
        check!(operator(&report, id), { "recordsIn": records });
    }

    let mut replay = store.open(server.run.id()).unwrap();
    let mut with_sums = 0;
    for live in &seen {
        let moment = Duration::from_secs_f64(live["run"]["elapsedSeconds"].as_f64().unwrap());
        let whole = json!(replay.at(moment).unwrap().status());
        assert_eq!(
            whole["run"]["elapsedSeconds"],
            live["run"]["elapsedSeconds"]
        );
        assert_eq!(whole["run"]["records"], live["run"]["records"]);
        assert_has(
            &live["verdict"]["operators"],
            &whole["verdict"]["operators"],
        );
        let is_sum = |row: &&Value| row["standsFor"] != 0;
        with_sums += usize::from(rows(live, "operators").iter().any(|row| is_sum(&row)));
        for id in ["read", "write", "handle"] {
            let mut expected = operator(&whole, id).clone();
            // It is relative to the hottest row, which may be a sum.
            expected.as_object_mut().unwrap().remove("heat");
            assert_has(operator(live, id), &expected);
        }
        for target in ["write", "handle"] {
            let link = |status| {
                rows(status, "links")
                    .iter()
                    .find(|row| row["target"] == target)
            };
            assert_has(link(live).unwrap(), link(&whole).unwrap());
        }
    }
    assert!(with_sums > 20, "{with_sums}");
    assert_eq!(json!(replay.report().unwrap()), report);
}

#[test]
fn ended_rows_are_stored_once_and_outlast_thinning() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let builder = Run::builder("idle")
        .store(store.folder())
        .interval(seconds(1));
    let run = ManualRun::start(builder.store_limit(1_000_000).end_timeout(seconds(60))).unwrap();
    let _stays = run.operator("accept").worker();
    (0..MANY).for_each(|number| drop(serve(&run, number)));
    for _ in 0..1500 {
        run.advance(seconds(1));
        run.tick();
    }
    run.finish();
    let mut replay = store.open(run.id()).unwrap();
    let stretches = replay.replayable();
    let kept: Duration = stretches.iter().map(|(from, to)| *to - *from).sum();
    assert!(
        (seconds(50)..seconds(1400)).contains(&kept),
        "{stretches:?}"
    );
    let middle = stretches[stretches.len() / 2].0;
    let status = json!(replay.at(middle).unwrap().status());
    check!(operator(&status, "request-0"), { "recordsIn": 1 });
    check!(status["run"], { "records": MANY, "state": "running" });
}
