//! The credit hooks on HTTP/2's flow control: the example `h2`, in two processes, under `serve`.

#[path = "../../examples/h2/pipeline/mod.rs"]
mod pipeline;

use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use flowgauge::{Run, RunBuilder};
use serde_json::{Value, json};

use self::pipeline::Case;
use crate::support::{Running, Sandbox, operator};

/// In the sending process, the address of the receiver. It sends until the file `stop` exists.
const SEND_TO: &str = "H2_SEND_TO";

fn builder(process: &str) -> RunBuilder {
    let builder = Run::builder("h2").process(process);
    builder.listen("off").end_timeout(Duration::from_secs(60))
}

/// Runs `case` until its verdict has been `kind` for a second, and gives that status. In the sending
/// process it gives nothing.
fn status_of(case: Case, kind: &str, window: u64) -> Option<Value> {
    if let Ok(address) = std::env::var(SEND_TO) {
        let run = builder("sender").start().unwrap();
        pipeline::send(&run, address.parse().unwrap(), &|| {
            !Path::new("stop").exists()
        })
        .unwrap();
        return None;
    }
    let sandbox = Sandbox::new();
    let mut serve = sandbox.start(&["serve"]);
    let collector = serve.server();
    let run = builder("receiver").collector(&collector.0).start().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = case.way_to(listener.local_addr().unwrap()).unwrap();
    let receiver = std::thread::spawn(move || pipeline::receive(&run, listener, case).unwrap());
    let sender = Running::new(
        Command::new(std::env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .current_dir(sandbox.path(""))
            .env(SEND_TO, address.to_string())
            .env("FLOWGAUGE_COLLECTOR", &collector.0)
            .stdout(Stdio::piped()),
    );

    let status = collector.status_when(|status| {
        let phase = status["phases"].as_array().and_then(|phases| phases.last());
        let seconds = |field| {
            phase
                .and_then(|phase| phase[field].as_f64())
                .unwrap_or_default()
        };
        status["verdict"]["kind"] == kind && seconds("endSeconds") - seconds("startSeconds") >= 1.0
    });
    let link = &status["links"][0];
    assert_eq!(
        [
            &link["unit"],
            &link["channels"],
            &link["maximum"],
            &link["overloaded"]
        ],
        [&json!("bytes"), &json!(2), &json!(2 * window), &json!(true)]
    );

    sandbox.write("stop", "");
    let ended = sender.wait();
    assert_eq!(ended.code, Some(0), "{ended:?}");
    let bytes = receiver.join().unwrap();
    let report = collector.status_when(|status| status["run"]["state"] == "completed");
    assert_eq!(report["links"][0]["bytes"], bytes);
    assert_eq!(operator(&report, "consume")["bytesIn"], bytes);
    Some(status)
}

#[test]
fn a_slow_reader_is_the_bottleneck() {
    if let Some(status) = status_of(Case::SlowReader, "bottleneck", 128 * 1024) {
        assert_eq!(status["verdict"]["operators"], json!(["consume"]));
    }
}

#[test]
fn a_small_window_behind_a_delay_is_link_bound() {
    if let Some(status) = status_of(Case::LongWire, "link-bound", 8 * 1024) {
        let link = json!({"source": "produce", "target": "consume", "port": 0});
        assert_eq!(status["verdict"]["links"], json!([link]));
        assert_eq!(status["verdict"]["operators"], json!([]));
    }
}
