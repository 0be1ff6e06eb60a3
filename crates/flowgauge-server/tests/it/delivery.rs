//! Stuck clients, and the last events before the process exits.

use std::{sync::Arc, time::Duration};

use flowgauge_proto::event::Kind;
use flowgauge_server::{Access, Hub, Limits, Server};

use crate::support::{Run, Served, Socket, TIMEOUT, eventually, kinds};

/// Publishes more than the buffers of a client that does not read can hold, and checks that
/// `reader` gets every update. Gives the number of those snapshots that are still in memory.
fn jam(served: &Served, run: &mut Run, reader: &mut Socket) -> usize {
    let mut snapshots = Vec::new();
    let mut bytes = 0;
    while bytes < 4 << 20 {
        let snapshot = run.tick();
        snapshots.push(Arc::downgrade(&snapshot));
        served.hub.publish(snapshot);
        let update = reader.until("diagnosis");
        assert!(!kinds(&update).contains(&"gap"));
        bytes += update
            .iter()
            .map(flowgauge_proto::Message::encoded_len)
            .sum::<usize>();
    }
    snapshots
        .iter()
        .filter(|snapshot| snapshot.strong_count() > 0)
        .count()
}

/// Long names make large events at little cost.
fn bulky_run() -> Run {
    let names: Vec<_> = (0..100).map(|number| format!("{number:0200}")).collect();
    Run::chain(
        "a",
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
        1,
        |_| {},
    )
}

#[test]
fn a_stuck_client_delays_nobody_holds_one_snapshot_and_resumes_with_a_gap_notice() {
    let (served, mut run) = (Served::new(), bulky_run());
    let (mut stuck, mut reader) = (served.socket("/ws"), served.socket("/ws"));
    let alive = jam(&served, &mut run, &mut reader);
    assert!(alive <= 3, "{alive} snapshots are alive");
    let last = run.complete();
    served.hub.publish(Arc::clone(&last));
    reader.until("completed");

    let events = stuck.until("completed");
    let (before, resumed) = events.split_at(events.len() - 6);
    assert_eq!(
        kinds(resumed),
        [
            "gap",
            "topology",
            "statistics",
            "flow",
            "diagnosis",
            "completed"
        ]
    );
    let Some(Kind::Gap(gap)) = &resumed[0].kind else {
        unreachable!()
    };
    assert_eq!(
        before.last().unwrap().sequence + gap.skipped + 1,
        last.sequence()
    );
}

#[test]
fn a_stuck_client_gets_the_end_of_a_run_that_the_hub_has_let_go() {
    let (served, mut run) = (Served::new(), bulky_run());
    let (mut stuck, mut reader) = (served.socket("/ws"), served.socket("/ws"));
    jam(&served, &mut run, &mut reader);
    served.hub.publish(run.complete());
    for number in 0..Hub::ENDED_RUNS_KEPT {
        served
            .hub
            .publish(Run::new(&format!("later-{number}")).complete());
    }
    assert_eq!(served.get("/api/status?run=a").status, 404);
    assert_eq!(stuck.until("completed").last().unwrap().run_id, "a");
}

#[test]
fn a_flush_ends_once_the_last_events_are_written() {
    let (served, mut run) = (Served::new(), Run::long("a", 20, 1));
    assert!(
        served.app.flush(Duration::ZERO),
        "with no clients there is nothing to wait for"
    );
    served.hub.publish(run.tick());
    let mut sockets = [served.socket("/ws"), served.socket("/ws?run=a")];
    for socket in &mut sockets {
        socket.until("running");
    }
    served.hub.publish(run.complete());
    assert!(served.app.flush(TIMEOUT));
    for socket in &mut sockets {
        socket.take_only_what_has_arrived();
        socket.until("completed");
    }
}

#[test]
fn a_flush_gives_up_on_a_stuck_client_at_its_own_deadline_or_at_the_clients() {
    let short = Duration::from_millis(20);
    for (timeout, budget) in [(short, Duration::MAX), (Duration::MAX, short)] {
        let served = Served::with(Access::default(), |limits| limits.flush_budget = budget);
        let (stuck, mut reader) = (served.socket("/ws"), served.socket("/ws"));
        jam(&served, &mut bulky_run(), &mut reader);
        assert!(!served.app.flush(timeout));
        drop(stuck);
        eventually("the flush succeeded", || served.app.flush(timeout));
    }
}

#[test]
fn a_client_that_stays_stuck_is_dropped() {
    // Only the websocket's listener is strict. The two share their meters.
    let (served, mut run, mut limits) = (Served::new(), bulky_run(), Limits::default());
    limits.stuck = Duration::from_millis(200);
    let app = served.app.clone().with_limits(limits);
    let strict = Server::start("0", app, Access::default()).unwrap();
    let mut stuck = None;
    eventually("a handshake was quick enough", || {
        stuck = Socket::try_connect(strict.address(), "/ws?format=json");
        stuck.is_some()
    });
    eventually("the stuck client was dropped", || {
        served.hub.publish(run.tick());
        served
            .get("/metrics")
            .body
            .contains("refusals_total{reason=\"stuck\"} 1")
    });
    assert!(served.app.flush(TIMEOUT));
}

#[test]
fn a_server_that_stops_sends_what_it_owes_and_says_why() {
    let served = Served::new();
    let mut socket = served.socket("/ws");
    socket.assert_quiet();
    served.hub.publish(Run::new("a").complete());
    drop(served);
    socket.until("completed");
    assert_eq!(socket.closing(), (1001, "the server is stopping".into()));
}
