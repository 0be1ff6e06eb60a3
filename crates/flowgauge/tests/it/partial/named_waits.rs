//! Waits that the program names.

use flowgauge::{Activity, FutureExt, current};
use serde_json::json;

use super::{Runtime, assert_blames, assert_near, millis, operator, start, text};

#[test]
fn the_verdict_and_its_forecast_name_what_an_operator_waits_for() {
    let mut runtime = Runtime::new();
    let (run, timers) = (&runtime.run, runtime.timers.clone());
    let (sender, mut receiver) = run
        .link(&run.operator("read"), &run.operator("store"))
        .tokio_mpsc(4);
    runtime.spawn(
        "read",
        async move { while sender.send(()).await.is_ok() {} },
    );
    runtime.spawn("store", async move {
        while receiver.recv().await.is_some() {
            timers
                .sleep(23)
                .waits_as(Activity::awaiting("postgres"))
                .await;
            timers.sleep(2).waits_as(Activity::awaiting("redis")).await;
        }
    });
    let status = runtime.run_for(3);
    assert_blames(&status, "store");
    for words in [
        "it waits for postgres 92% of the time",
        "if postgres can serve 4 at once",
    ] {
        assert!(text(&status).contains(words), "{}", text(&status));
    }
    let named = &operator(&status, "store")["namedWaits"];
    assert_eq!(
        [&named[0]["name"], &named[1]["name"]],
        ["postgres", "redis"]
    );
    assert_near(&named[1]["share"], 0.08);
    assert_eq!(status["warnings"], json!([]));
}

#[test]
fn a_named_wait_shows_while_it_is_open_and_a_stall_names_it() {
    let run = start();
    let store = run.operator("store");
    let (sender, _receiver) = run.link(&run.operator("read"), &store).crossbeam(1);
    sender.send(()).unwrap();
    let (_worker, _waiting) = (
        store.enter(),
        current::during(Activity::awaiting("postgres")),
    );
    for _ in 0..20 {
        run.advance(millis(250));
        sender.try_send(()).unwrap_err();
        run.tick();
    }
    let status = run.sample();
    assert_eq!(
        operator(&status, "store")["namedWaits"],
        json!([{ "name": "postgres", "share": 1.0 }])
    );
    assert_eq!(status["verdict"]["kind"], "stalled");
    assert!(
        text(&status).contains("waiting for postgres"),
        "{}",
        text(&status)
    );
}

#[test]
fn a_named_wait_is_not_charged_to_the_worker_that_ends_it() {
    let mut runtime = Runtime::new();
    let ((sender, receiver), timers) = (flume::bounded(1), runtime.timers.clone());
    runtime.spawn("driver", async move {
        loop {
            timers.sleep(5).await;
            sender.send_async(()).await.unwrap();
        }
    });
    runtime.spawn("store", async move {
        while receiver
            .recv_async()
            .waits_as(Activity::awaiting("postgres"))
            .await
            .is_ok()
        {}
    });
    let status = runtime.run_for(2);
    assert_eq!(operator(&status, "store")["waitsFor"], json!([]));
    assert_near(&operator(&status, "store")["namedWaits"][0]["share"], 1.0);
}

#[test]
fn names_past_the_limit_are_plain_waits_with_one_warning() {
    let run = start();
    let _worker = run.operator("fetch").enter();
    for host in 0..10 {
        let name = format!("host {host}");
        let _waiting = current::during(Activity::awaiting(&name));
        run.advance(millis(100));
    }
    let status = run.sample();
    let row = operator(&status, "fetch");
    assert!(
        row["awaiting"] == 1.0 && row["namedWaits"].as_array().unwrap().len() == 8,
        "{row}"
    );
    assert_near(&row["namedWaits"][7]["share"], 0.1);
    assert!(
        status["warnings"][0]
            .as_str()
            .unwrap()
            .contains("more than 8 things by name")
    );
}
