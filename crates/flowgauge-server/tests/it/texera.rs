//! `/wsapi/workflow-websocket`.

use flowgauge_proto::{State, Unit};
use serde_json::json;

use crate::support::{Run, Served};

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
        assert_eq!(socket.json()["state"], name);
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
