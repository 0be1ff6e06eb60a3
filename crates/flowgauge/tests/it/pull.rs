//! What an engine needs whose operators pull from each other inside async tasks.

use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Bus, BusError, Credit, Event, Run, Unit};

#[test]
fn helper_time_is_self_time_and_no_share() {
    let run = ManualRun::start(Run::builder("test")).unwrap();
    let sort = run.operator("sort");
    let mut worker = sort.worker();
    worker.set(Activity::DATA);
    let began = worker.now();
    run.advance(Duration::from_secs(1));
    sort.add_helper_time(worker.now().since(began) * 2);
    let sort = &run.sample()["operators"][0];
    assert_eq!(
        [&sort["busy"], &sort["busySeconds"], &sort["dataSeconds"]],
        [1.0, 3.0, 3.0]
    );
}

#[test]
fn declared_link_shows_before_its_first_channel() {
    let run = ManualRun::start(Run::builder("test")).unwrap();
    let link = run.link(&run.operator("scan"), &run.operator("sort"));
    let credit = Credit::unbounded(Unit::Messages);
    link.declare(credit);
    assert_eq!(run.sample()["links"][0]["channels"], 0);
    let _channel = link.probes(credit);
    let links = &run.sample()["links"];
    assert_eq!(
        (links.as_array().unwrap().len(), &links[0]["channels"]),
        (1, &1.into())
    );
}

/// It is slow enough that a process which did not wait for it would be gone.
struct Late;

impl Bus for Late {
    fn publish(&self, event: &Event) -> Result<(), BusError> {
        std::thread::sleep(Duration::from_millis(20));
        println!("{}", event.to_json());
        Ok(())
    }
}

#[test]
fn exit_waits_for_a_run_whose_end_did_not() {
    if std::env::var_os("IN_OWN_PROCESS").is_some() {
        let builder = Run::builder("last")
            .bus(Arc::new(Late))
            .end_timeout(Duration::ZERO);
        builder.start().unwrap().fail("the last word");
        std::process::exit(0);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child.envs([
        ("IN_OWN_PROCESS", "1"),
        ("FLOWGAUGE_LISTEN", "off"),
        ("FLOWGAUGE_STORE", "off"),
    ]);
    let output = child
        .args([
            "--nocapture",
            "--exact",
            std::thread::current().name().unwrap(),
        ])
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("the last word"),
        "{output:?}"
    );
}
