//! `/wsapi/workflow-websocket`.

use flowgauge_proto::{State, Unit};
use flowgauge_status::testing::Script;
use flowgauge_store::Store;
use serde_json::{Value, json};

use crate::support::{Run, Served, Socket};

const ROUTE: &str = "/wsapi/workflow-websocket?wid=1&uid=1&cuid=1";

#[test]
fn the_events_have_texeras_shape() {
    let served = Served::new();
    served
        .hub
        .publish(Run::chain("a", &["read", "write"], 2, |link| link.port = 1).tick());
    let mut socket = served.socket(ROUTE);
    let statistics = json!({
        "type": "OperatorStatisticsUpdateEvent",
        "operatorStatistics": {
            "read": {
                "operatorState": "Running", "numWorkers": 2,
                "aggregatedInputRowCount": 0, "aggregatedInputSize": 0, "inputPortMetrics": {},
                "aggregatedOutputRowCount": 20, "aggregatedOutputSize": 2000,
                "outputPortMetrics": {"0": 20},
                "aggregatedDataProcessingTime": 500_000_000,
                "aggregatedControlProcessingTime": 0, "aggregatedIdleTime": 1_500_000_000
            },
            "write": {
                "operatorState": "Running", "numWorkers": 2,
                "aggregatedInputRowCount": 20, "aggregatedInputSize": 2000,
                "inputPortMetrics": {"1": 20},
                "aggregatedOutputRowCount": 0, "aggregatedOutputSize": 0, "outputPortMetrics": {},
                "aggregatedDataProcessingTime": 2_000_000_000,
                "aggregatedControlProcessingTime": 0, "aggregatedIdleTime": 0
            }
        }
    });
    assert_eq!(socket.json(), statistics);
    let link = json!({
        "sourceOperatorId": "read", "targetOperatorId": "write", "targetPortId": "1",
        "overloaded": true, "utilization": 0.75,
        "queuedCreditBytes": 1200, "availableCreditBytes": 400, "maxCreditBytes": 1600
    });
    assert_eq!(
        socket.json(),
        json!({"type": "FlowControlStatusUpdateEvent", "links": [link]})
    );
    assert_eq!(
        socket.json(),
        json!({"type": "ExecutionDurationUpdateEvent", "duration": 1000, "isRunning": true})
    );
    assert_eq!(
        socket.json(),
        json!({"type": "WorkflowStateEvent", "state": "Running"})
    );
}

#[test]
fn a_link_that_counts_messages_has_no_byte_fields() {
    let served = Served::new();
    let mut run = Run::chain("a", &["read", "write"], 1, |link| {
        link.set_unit(Unit::Messages)
    });
    served.hub.publish(run.tick());
    let mut socket = served.socket(ROUTE);
    assert!(socket.json()["operatorStatistics"]["write"]["aggregatedInputSize"].is_null());
    let link = &socket.json()["links"][0];
    assert_eq!(link["utilization"], 0.75);
    assert!(!link.to_string().contains("Bytes"), "{link}");
}

#[test]
fn each_end_comes_after_the_final_counts_and_an_empty_overlay() {
    for (end, name) in [
        (State::Completed, "Completed"),
        (State::Failed, "Failed"),
        (State::Killed, "Killed"),
    ] {
        let (served, mut run) = (Served::new(), Run::new("a"));
        served.hub.publish(run.tick());
        let mut socket = served.socket(ROUTE);
        while socket.json()["state"] != "Running" {}
        served.hub.publish(run.sample(end));
        let write = &socket.json()["operatorStatistics"]["write"];
        assert_eq!(write["aggregatedInputRowCount"], 40);
        assert_eq!(
            write["operatorState"] == "Completed",
            end == State::Completed
        );
        assert_eq!(socket.json()["links"], json!([]));
        let clock = socket.json();
        assert_eq!(
            (&clock["duration"], &clock["isRunning"]),
            (&json!(2000), &json!(false))
        );
        assert_eq!(socket.json()["state"], name);
        socket.send(r#"{"type":"HeartBeatRequest"}"#);
        assert_eq!(
            socket.json()["type"] == "WorkflowErrorEvent",
            end == State::Failed
        );
    }
}

#[test]
fn a_heartbeat_is_answered_and_other_requests_are_passed_over() {
    let served = Served::new();
    let mut socket = served.socket(ROUTE);
    assert_eq!(socket.json()["state"], "Uninitialized");
    for request in [
        r#"{"type":"WorkflowPauseRequest"}"#,
        "not JSON",
        r#"{"type":"HeartBeatRequest"}"#,
    ] {
        socket.send(request);
    }
    assert_eq!(socket.json(), json!({"type": "HeartBeatResponse"}));
    served.hub.publish(Run::new("a").tick());
    assert_eq!(socket.json()["type"], "OperatorStatisticsUpdateEvent");
}

fn next_of(socket: &mut Socket, kind: &str) -> Value {
    std::iter::repeat_with(|| socket.json())
        .find(|event| event["type"] == kind)
        .unwrap()
}

#[test]
fn a_failure_is_told_with_its_cause_and_its_operator() {
    use flowgauge_status::State::Failed;
    let (served, mut script) = (Served::new(), Script::new("a"));
    script.info.started_unix_nanos = 1_800_000_000_000_000_000;
    script.stage("read");
    let score = script.stage("score");
    script.tick(2.5);
    script.end_workers(score, Failed).sample.error = "no model\nat score.py:3".to_owned();
    served.hub.publish(script.finish(Failed));
    let error = json!({
        "type": {"name": "EXECUTION_FAILURE"}, "operatorId": "score", "workerId": "",
        "message": "no model", "details": "no model\nat score.py:3",
        "timestamp": {"seconds": 1_800_000_002, "nanos": 500_000_000},
    });
    let mut socket = served.socket(ROUTE);
    assert_eq!(
        next_of(&mut socket, "WorkflowErrorEvent")["fatalErrors"],
        json!([error])
    );

    let mut lost = Script::new("b");
    lost.tick(1.0);
    served.hub.publish(lost.interrupt());
    let error = &next_of(&mut socket, "WorkflowErrorEvent")["fatalErrors"][0];
    assert_eq!(error["operatorId"], "unknown operator");
    assert!(
        error["message"]
            .as_str()
            .unwrap()
            .contains("stopped reporting")
    );
}

#[test]
fn a_tab_gets_only_the_runs_of_its_own_workflow() {
    let folder = tempfile::tempdir().unwrap();
    for stands_alone in [false, true] {
        let served = Served::new();
        if stands_alone {
            let _ = served.app.clone().with_store(&Store::new(folder.path()));
        }
        // Each run's one operator has the run's id.
        let start = |id: &str, name: &str, labels: &[(&str, &str)]| {
            let mut script = Script::new(name);
            script.info.id = id.to_owned();
            script.info.labels = labels
                .iter()
                .map(|&(key, text)| (key.into(), text.into()))
                .collect();
            script.stage(id);
            served.hub.publish(script.tick(1.0));
            script
        };
        let shows = |socket: &mut Socket, id: &str| {
            let event = next_of(socket, "OperatorStatisticsUpdateEvent");
            assert!(event["operatorStatistics"][id].is_object(), "{id}: {event}");
        };
        let tab = |wid| served.socket(&format!("/wsapi/workflow-websocket?wid={wid}&uid=1&cuid=5"));
        let mut first = start("first", "etl", &[("wid", "1")]);
        start("named", "2", &[]);
        start("elsewhere", "etl", &[("wid", "1"), ("cuid", "6")]);
        let [mut one, mut two, mut three] = [1, 2, 3].map(tab);
        shows(&mut one, "first");
        shows(&mut two, "named");
        assert_eq!(three.json()["state"], "Uninitialized");

        served
            .hub
            .publish(first.finish(flowgauge_status::State::Completed));
        shows(&mut one, "first");
        start("third", "etl", &[("wid", "3")]);
        start("again", "etl", &[("wid", "1"), ("cuid", "5")]);
        start("newest", "etl", &[("wid", "4")]);
        shows(&mut one, "again");
        shows(&mut three, "third");
    }
}
