//! Credit schemes, from the hooks to the status.

use flowgauge::{Activity, Credit, Size, Unit};

use crate::manual::{check, millis, pair, second, seconds};

#[test]
fn ambers_credit_maps_onto_the_hooks() {
    let (run, up, down) = pair();
    let mut probe = run
        .link(&up, &down)
        .send_probe(Credit::bytes(1000).acknowledged());
    probe.sent(Size::new(6, 600));
    check!(second(&run)["links"], [{
        "unit": "bytes", "maximum": 1000, "inFlight": 600, "queued": 0, "available": 400, "utilization": 0.6,
        "overloaded": false, "records": 6,
    }]);
    probe.acknowledged(600, 500);
    probe.sent(Size::new(3, 300));
    probe.set_stashed(700);
    check!(second(&run)["links"], [{
        "inFlight": 300, "queued": 500, "available": 200, "stashed": 700, "overloaded": true, "channelsOverloaded": 1,
    }]);
    probe.acknowledged(300, 0);
    probe.set_stashed(0);
    probe.set_maximum(4000);
    check!(second(&run)["links"], [{ "inFlight": 0, "queued": 0, "available": 4000, "overloaded": false }]);
    probe.set_overloaded(true);
    check!(second(&run)["links"], [{ "overloaded": true }]);
}

#[test]
fn a_semaphore_and_an_unbounded_queue_map_onto_the_hooks() {
    let (run, up, down) = pair();
    let permits = run.link(&up, &down).probes(Credit::messages(4));
    let queue = run
        .link(&up, &down)
        .port(1)
        .probes(Credit::unbounded(Unit::Records));
    let mut channels = [permits, queue];
    for (sender, receiver) in &mut channels {
        (0..4).for_each(|_| sender.sent(Size::records(10)));
        receiver.taken(Size::records(10));
    }
    check!(second(&run)["links"], [
        { "port": 0, "queued": 3, "available": 1, "utilization": 0.75, "records": 40, "bytes": null },
        { "port": 1, "queued": 30, "available": null, "utilization": null, "maximum": null },
    ]);
}

#[test]
fn control_channels_stay_out_of_pressure_and_counts() {
    let (run, up, down) = pair();
    let _data = run.link(&up, &down).probes(Credit::messages(4));
    let (mut control, _receiver) = run.link(&up, &down).control().probes(Credit::messages(1));
    control.sent(Size::RECORD);
    control.set_overloaded(true);
    let status = second(&run);
    check!(status["links"], [{ "channels": 1, "utilization": 0, "overloaded": false, "messages": 0 }]);
    check!(status["operators"][0], { "recordsOut": 0 });
}

#[test]
fn open_wait_shows_in_every_window() {
    let (run, up, down) = pair();
    let (sender, _receiver) = run.link(&up, &down).probes(Credit::messages(1));
    let mut worker = up.worker();
    worker.set(Activity::blocked_on(sender.id()));
    for elapsed in 1..=60 {
        let status = second(&run);
        check!(status["operators"][0], { "blocked": 1, "blockedWaits": { "longestSeconds": elapsed } });
        check!(status["links"], [{ "blocked": 1, "overloaded": true, "longestBlockedSeconds": elapsed }]);
    }
    worker.set(Activity::DATA);
    let status = second(&run);
    check!(status["operators"][0], { "blocked": 0, "busy": 1 });
    check!(status["links"], [{ "blocked": 0, "overloaded": false, "blockedWaitCount": 1 }]);
}

#[test]
fn open_wait_counts_once_however_often_it_is_read() {
    let (run, up, down) = pair();
    let (sender, _receiver) = run.link(&up, &down).probes(Credit::messages(1));
    let mut worker = up.worker();
    run.advance(seconds(2));
    let wait = worker.during(Activity::blocked_on(sender.id()));
    run.advance(seconds(3));
    check!(run.sample()["links"], [{ "blocked": 0.6 }]);
    assert_eq!(run.status_json(), run.status_json());
    run.advance(seconds(2));
    drop(wait);
    run.advance(seconds(3));
    check!(run.sample()["links"], [{ "blocked": 0.4 }]);
    run.finish();
    check!(run.sample()["links"], [{ "blocked": 0.5 }]);
}

#[test]
fn a_wait_on_several_channels_is_charged_to_each_and_to_no_other() {
    let (run, up, down) = pair();
    let channels =
        [0, 1, 2].map(|port| run.link(&up, &down).port(port).probes(Credit::messages(1)));
    let ids = channels.each_ref().map(|(sender, _)| sender.id());
    let mut worker = up.worker();
    worker.set(Activity::blocked_on_several(&ids[..2]));
    run.advance(millis(250));
    worker.set(Activity::blocked_on_several(&ids[1..]));
    run.advance(millis(250));
    worker.set(Activity::DATA);
    run.advance(millis(500));
    let status = run.sample();
    check!(status["links"], [{ "blocked": 0.25 }, { "blocked": 0.5 }, { "blocked": 0.25 }]);
    check!(status["operators"][0], { "blocked": 0.5 });
}

#[test]
fn starving_on_a_port_or_a_channel_leaves_the_other_inputs_alone() {
    let (run, up, down) = pair();
    let channels = [0, 1].map(|port| run.link(&up, &down).port(port).probes(Credit::messages(1)));
    let mut worker = down.worker();
    worker.set(Activity::starved_on_port(0));
    check!(second(&run)["links"], [{ "starved": 1 }, { "starved": 0 }]);
    worker.set(Activity::starved_on(channels[1].1.id()));
    check!(second(&run)["links"], [{ "starved": 0 }, { "starved": 1 }]);
    worker.set(Activity::STARVED);
    check!(second(&run)["links"], [{ "starved": 1 }, { "starved": 1 }]);
}

#[test]
fn a_dropped_receiver_leaves_no_depth_and_its_successor_starts_empty() {
    let (run, up, down) = pair();
    let link = run.link(&up, &down);
    let (mut sender, receiver) = link.probes(Credit::messages(8));
    (0..7).for_each(|_| sender.sent(Size::RECORD));
    check!(second(&run)["links"], [{ "queued": 7, "discarded": 0 }]);
    drop(receiver);
    check!(second(&run)["links"], [{ "queued": 0, "discarded": 7 }]);
    drop(sender);
    let (mut sender, _receiver) = link.probes(Credit::messages(2));
    sender.sent(Size::RECORD);
    check!(second(&run)["links"], [{ "channels": 1, "queued": 1, "maximum": 2, "discarded": 7, "messages": 8 }]);
}

#[test]
fn a_channel_of_another_run_is_not_mistaken_for_one_of_this() {
    let ((run, up, down), (other, other_up, other_down)) = (pair(), pair());
    let _own = run.link(&up, &down).probes(Credit::messages(1));
    let (foreign, _receiver) = other
        .link(&other_up, &other_down)
        .probes(Credit::messages(1));
    let _misplaced = run.link(&up, &other_down).probes(Credit::messages(1));
    let mut worker = up.worker();
    worker.set(Activity::blocked_on(foreign.id()));
    let status = second(&run);
    check!(status["operators"][0], { "awaiting": 1 });
    check!(status["links"], [{ "blocked": 0, "channels": 1 }]);
    assert!(
        status["warnings"][0]
            .as_str()
            .unwrap()
            .contains("another run")
    );
}

#[test]
fn a_record_on_several_links_counts_once() {
    let (run, up, down) = pair();
    let send = |link: flowgauge::Link| link.probes(Credit::messages(8)).0.sent(Size::records(5));
    let (copier, router, unknown) = (
        run.operator("copier"),
        run.operator("router"),
        run.operator("unknown"),
    );
    for (port, target) in [(0, &up), (1, &down)] {
        send(run.link(&copier, target).source_port(0));
        send(run.link(&router, target).source_port(port));
        send(run.link(&unknown, target));
    }
    check!(second(&run)["operators"], [{}, {}, { "recordsOut": 5 }, { "recordsOut": 10 }, { "recordsOut": null }]);
    unknown.worker().output(0, Size::records(5));
    check!(second(&run)["operators"][4], { "recordsOut": 5 });
}
