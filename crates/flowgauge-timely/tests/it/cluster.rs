//! A real cluster of two processes on loopback, seen through a collector.

use std::collections::BTreeMap;
use std::net::TcpListener;
use std::process::{Child, Command, Stdio};

use flowgauge_server::{Access, App, Hub, Server};
use serde_json::{Value, json};
use timely::dataflow::InputHandleVec;
use timely::dataflow::operators::vec::{Filter, Map};
use timely::dataflow::operators::{Concat, ConnectLoop, Exchange, Feedback, Probe};
use timely::worker::Worker;

use crate::program::{list, operator, pass, report_of, until};

const NUMBERS: u64 = 2000;
const WORKERS_EACH: usize = 2;
/// Holds timely's flags in the processes of the cluster.
const ROLE: &str = "CLUSTER_ROLE";

fn collatz(number: u64) -> u64 {
    if number.is_multiple_of(2) {
        number / 2
    } else {
        3 * number + 1
    }
}

/// Follows each number's Collatz sequence down to 1, on another worker at every step.
fn program(worker: &mut Worker) {
    let mut input = InputHandleVec::new();
    worker.dataflow::<u64, _, _>(|scope| {
        let (handle, again) = scope.feedback(1);
        let all = input
            .to_stream(scope)
            .concat(again)
            .exchange(|&number| number / 2);
        let seen = pass(all, "Seen", || {});
        pass(
            seen.clone().filter(|&number| number == 1).exchange(|_| 3),
            "Done",
            || {},
        )
        .probe();
        seen.filter(|&number| number > 1)
            .map(collatz)
            .connect_loop(handle);
    });
    let own = (1..=NUMBERS).skip(worker.index()).step_by(worker.peers());
    own.for_each(|number| input.send(number));
}

/// Ends with the test, however that does.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Each operator's workers and records, and each link's records.
fn counts(report: &Value) -> BTreeMap<String, Value> {
    let operators = list(report, "operators").iter().map(|row| {
        let counts = json!([row["workers"], row["recordsIn"], row["recordsOut"]]);
        (format!("{} {}", row["id"], row["name"]), counts)
    });
    let links = list(report, "links").iter().map(|row| {
        let counts = json!([
            row["records"],
            row["channels"],
            row["queued"],
            row["discarded"]
        ]);
        (
            format!("{} -> {}:{}", row["source"], row["target"], row["port"]),
            counts,
        )
    });
    operators.chain(links).collect()
}

#[test]
fn two_processes_give_the_same_record_counts_as_one() {
    if let Ok(role) = std::env::var(ROLE) {
        let flags = role.lines().map(str::to_owned);
        let workers = timely::execute_from_args(flags, |worker| {
            let _status = flowgauge_timely::attach(worker);
            program(worker);
            while worker.step_or_park(None) {}
        });
        return assert!(workers.unwrap().join().iter().all(Result::is_ok));
    }
    let app = App::new(Hub::new());
    app.collect().unwrap();
    let collector = Server::start("0", app.clone(), Access::default()).unwrap();
    let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let hosts = free.map(|port| format!("{}\n", port.local_addr().unwrap()));
    let hosts_file = format!(
        "{}/hosts-{}",
        env!("CARGO_TARGET_TMPDIR"),
        std::process::id()
    );
    std::fs::write(&hosts_file, hosts.concat()).unwrap();
    let _processes = [0, 1].map(|number| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .args(["--exact", std::thread::current().name().unwrap()])
            .env(
                ROLE,
                format!("-n2\n-p{number}\n-w{WORKERS_EACH}\n-h{hosts_file}"),
            )
            .env("FLOWGAUGE_COLLECTOR", collector.address().to_string())
            .stdout(Stdio::null());
        Process(command.spawn().unwrap())
    });

    let newest = || {
        app.hub()
            .snapshots()
            .first()
            .map(|newest| newest.status_json().to_vec())
    };
    let merged = until(
        || String::from_utf8(newest()?).ok(),
        |status| status["run"]["state"] != "running",
    );
    std::fs::remove_file(hosts_file).unwrap();
    assert_eq!(
        (&merged["run"]["state"], &merged["warnings"]),
        (&json!("completed"), &json!([]))
    );
    assert_eq!(
        counts(&merged),
        counts(&report_of(2 * WORKERS_EACH, program))
    );
    let steps =
        |start| std::iter::successors(Some(start), |&at| (at > 1).then(|| collatz(at))).count();
    assert_eq!(
        operator(&merged, "Seen")["recordsIn"],
        (1..=NUMBERS).map(steps).sum::<usize>()
    );
    assert_eq!(operator(&merged, "Done")["recordsIn"], NUMBERS);
}
