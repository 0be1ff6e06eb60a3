//! What a reader is sent, and in which order.

use flowgauge_proto::{self as proto, Message, event::Kind};
use flowgauge_status::{Event, EventKind, EventKind::*, Feed, State};

use crate::shapes::*;

const WHOLE_PICTURE: [EventKind; 5] = [
    Topology,
    OperatorStatistics,
    FlowControl,
    Diagnosis,
    RunState,
];

fn kinds(events: &[Event]) -> Vec<EventKind> {
    events.iter().map(Event::kind).collect()
}

fn decoded(event: &Event) -> Kind {
    let message = proto::Event::decode(event.protobuf()).unwrap();
    assert_eq!(
        serde_json::from_slice::<proto::Event>(&event.json()).unwrap(),
        message
    );
    message.kind.unwrap()
}

#[test]
fn a_reader_gets_the_whole_picture_once_and_then_what_changes() {
    let (mut script, mut feed) = (Chain::slow_middle().script, Feed::new());
    let snapshot = script.run_for(2.0);
    assert_eq!(kinds(&feed.advance(&snapshot)), WHOLE_PICTURE);
    assert!(feed.advance(&snapshot).is_empty());
    assert_eq!(
        kinds(&feed.advance(&script.tick(0.25))),
        WHOLE_PICTURE[1..4]
    );

    script.topology.workers.push(proto::Worker {
        operator: 0,
        index: 1,
    });
    assert_eq!(
        kinds(&feed.advance(&script.tick(0.25))),
        WHOLE_PICTURE[1..4]
    );
    script.topology.operators.push(proto::Operator {
        id: "late".into(),
        ..Default::default()
    });
    assert_eq!(kinds(&feed.advance(&script.tick(0.25))), WHOLE_PICTURE[..4]);
    assert_eq!(
        kinds(&feed.advance(&long_wire(0.1).tick(0.25))),
        WHOLE_PICTURE
    );
}

#[test]
fn a_slow_reader_is_told_of_the_gap_and_gets_everything() {
    let (mut script, mut feed) = (Chain::slow_middle().script, Feed::new());
    feed.advance(&script.tick(0.25));
    let events = feed.advance(&script.run_for(1.0));
    assert_eq!(
        decoded(&events[0]),
        Kind::Gap(proto::GapEvent { skipped: 3 })
    );
    assert_eq!(kinds(&events[1..]), WHOLE_PICTURE);
}

#[test]
fn pressure_clears_and_final_counts_come_before_any_end() {
    for state in [
        State::Completed,
        State::Failed,
        State::Killed,
        State::Interrupted,
    ] {
        let (mut script, mut feed) = (Chain::slow_middle().script, Feed::new());
        let Kind::FlowControl(live) = decoded(&feed.advance(&script.run_for(2.0))[2]) else {
            panic!()
        };
        assert!(live.links[1].overloaded && live.summary.is_empty());

        let last = if state == State::Interrupted {
            script.interrupt()
        } else {
            script.finish(state)
        };
        let events: Vec<_> = feed.advance(&last).iter().map(decoded).collect();
        let [
            Kind::OperatorStatistics(counts),
            Kind::FlowControl(flow),
            Kind::Diagnosis(diagnosis),
            Kind::RunState(end),
        ] = &events[..]
        else {
            panic!("{events:?}")
        };
        assert_eq!(counts.operators[3].records_in, Some(200));
        assert!(flow.links.is_empty() && flow.summary[1].overloaded);
        let verdict = diagnosis.verdict.as_ref().unwrap();
        match state {
            State::Failed => assert!(verdict.text.starts_with("The run failed")),
            _ => assert_eq!(verdict.operators, ["score"]),
        }
        assert_eq!(State::from(end.state()), state);
    }
}

#[test]
fn an_event_is_encoded_once_for_all_readers() {
    let snapshot = Chain::slow_middle().script.run_for(1.0);
    let [first, second] = [(); 2].map(|()| Feed::new().advance(&snapshot).remove(1));
    assert_eq!(first.protobuf().as_ptr(), second.protobuf().as_ptr());
    assert_eq!(first.json().as_ptr(), second.json().as_ptr());
}

#[test]
fn detail_comes_on_request() {
    let snapshot = fan_out([1.0, 0.1, 0.1, 0.1]).run_for(1.0);
    let Kind::Detail(detail) = decoded(&Event::workers(&snapshot, "score").unwrap()) else {
        panic!()
    };
    assert_eq!(
        (detail.workers.len(), detail.workers[0].busy),
        (4, Some(1.0))
    );
    let link = snapshot.status().links[0].to_ref();
    let Kind::Detail(detail) = decoded(&Event::channels(&snapshot, &link).unwrap()) else {
        panic!()
    };
    assert_eq!(
        (detail.channels.len(), detail.channels[0].queued),
        (4, Some(8))
    );
}
