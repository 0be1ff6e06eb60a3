//! The page at 5,000 operators, in a real Chromium: first paint, script time per update, and with
//! `-- --heap` the heap over ten minutes.
//!
//! This serves scripted runs through the real fold and server. tests/browser/benchmark.js opens
//! them, and prints what it measured as JSON.

use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use flowgauge_benches::Targets;
use flowgauge_proto::Scope;
use flowgauge_server::{Access, App, Hub, Server};
use flowgauge_status::testing::{Doing, Script, Stage};
use serde_json::Value;

const OPERATORS: usize = 5_000;
/// Operators per column of the flat graph, and per scope of the nested one.
const GROUP: usize = 100;
const INTERVAL: Duration = Duration::from_millis(250);
const BROWSER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/browser");

fn main() -> ExitCode {
    let installed = Command::new(format!("{BROWSER}/install")).status();
    assert!(
        installed.is_ok_and(|status| status.success()),
        "the browser's driver is not installed"
    );
    let mut targets = Targets::default();
    if std::env::args().any(|argument| argument == "--heap") {
        let figures = measure(Workflow::nested(), "heap", "scopes=open");
        println!("{figures:#}");
        targets.guarded(
            "heap, minutes 9-10 over minutes 2-3",
            number(&figures, "growth"),
            1.05,
            1.08,
        );
        targets.at_most("elements, likewise", number(&figures, "nodeGrowth"), 1.05);
        return targets.exit_code();
    }
    for (name, workflow, view) in [
        ("flat", Workflow::flat(), ""),
        ("nested", Workflow::nested(), ""),
        ("nested, all open", Workflow::nested(), "scopes=open"),
    ] {
        let figures = measure(workflow, "speed", view);
        println!("{name}: {figures}");
        targets.at_most(
            &format!("{name}: first paint, ms"),
            number(&figures, "firstPaintMs"),
            1000.0,
        );
        for zoom in ["fitted", "near"] {
            let update = number(&figures[zoom], "p95Ms");
            targets.at_most(
                &format!("{name}, {zoom}: script per update, 95th percentile, ms"),
                update,
                16.0,
            );
        }
    }
    targets.exit_code()
}

fn number(figures: &Value, name: &str) -> f64 {
    figures[name].as_f64().unwrap_or(f64::NAN)
}

/// Serves the workflow, live and with nothing laid out yet, for as long as the browser measures.
fn measure(mut workflow: Workflow, mode: &str, view: &str) -> Value {
    let hub = Hub::new();
    let server = Server::start("127.0.0.1:0", App::new(hub.clone()), Access::default());
    let server = server.expect("a free port");
    let (stop, stopped) = mpsc::channel::<()>();
    let sampler = std::thread::spawn(move || {
        loop {
            workflow.vary();
            hub.publish(workflow.script.tick(INTERVAL.as_secs_f64()));
            if stopped.recv_timeout(INTERVAL) != Err(RecvTimeoutError::Timeout) {
                return;
            }
        }
    });
    let output = Command::new("node")
        .arg(format!("{BROWSER}/benchmark.js"))
        .args([mode, &format!("{}#{view}", server.url())])
        .stderr(Stdio::inherit())
        .output();
    drop(stop);
    sampler.join().expect("the script is valid");
    serde_json::from_slice(&output.expect("Node.js runs").stdout).expect("the browser measured")
}

struct Workflow {
    script: Script,
    /// Each operator, with its first output channel.
    stages: Vec<(Stage, Option<usize>)>,
    seed: u64,
}

impl Workflow {
    /// 50 columns of 100. Each operator is fed by one or two of the column before.
    fn flat() -> Self {
        let mut workflow = Self::unlinked();
        for target in GROUP..OPERATORS {
            workflow.link(target - GROUP, target);
            if target % GROUP != 0 && workflow.random() < 0.4 {
                workflow.link(target - GROUP - 1, target);
            }
        }
        workflow
    }

    /// 5 scopes of 10 scopes of 100 operators. No two scopes are wired alike, so none shares
    /// another's layout, and each feeds a later one.
    fn nested() -> Self {
        let mut workflow = Self::unlinked();
        let (outer, inner) = (5, OPERATORS / GROUP);
        for number in 0..outer + inner {
            workflow.script.topology.scopes.push(Scope {
                id: format!("scope-{number}"),
                name: String::new(),
                parent: number.checked_sub(outer).map(|inner| inner as u32 / 10),
            });
        }
        for target in 0..OPERATORS {
            let (scope, place) = (target / GROUP, target % GROUP);
            workflow.script.topology.operators[target].scope = Some((outer + scope) as u32);
            if place >= 10 {
                workflow.link(target - 10, target);
                if place % 10 != 0 && workflow.random() < 0.4 {
                    workflow.link(target - 11, target);
                }
            } else if place == 0 && scope >= 5 {
                workflow.link(target - 4 * GROUP - 1, target);
            }
        }
        workflow
    }

    fn unlinked() -> Self {
        let mut script = Script::new("large");
        let stages = (0..OPERATORS)
            .map(|number| (script.stage(&format!("operator-{number}")), None))
            .collect();
        Self {
            script,
            stages,
            seed: 6,
        }
    }

    fn link(&mut self, source: usize, target: usize) {
        let channel = self
            .script
            .connect(self.stages[source].0, self.stages[target].0, 8);
        self.script.flow(channel, 1_000.0);
        self.stages[source].1.get_or_insert(channel);
    }

    /// Changes every operator's figures, and puts pressure on the links of every other one.
    fn vary(&mut self) {
        for number in 0..OPERATORS {
            let (stage, output) = self.stages[number];
            let busy = self.random() * (number % 17 + 1) as f64 / 17.0;
            let wait = output
                .filter(|_| number % 2 == 0)
                .map_or(Doing::StarvedOnAny, Doing::Blocked);
            self.script
                .spend(stage, &[(wait, 1.0 - busy), (Doing::Busy, busy)]);
        }
    }

    /// From 0 to 1, and the same in every run.
    fn random(&mut self) -> f64 {
        self.seed = self
            .seed
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.seed >> 11) as f64 / (1_u64 << 53) as f64
    }
}
