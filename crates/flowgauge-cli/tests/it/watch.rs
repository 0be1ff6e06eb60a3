use std::net::TcpListener;

use serde_json::Value;

use crate::support::{Running, Sandbox, scenario};

#[test]
fn piped_it_prints_plain_lines_or_json_lines() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start(&["simulate", &scenario("deadlock"), "--for", "1h"]);
    let url = engine.server().0;
    sandbox
        .start(&["watch", &url])
        .stdout
        .wait_for("deadlock: ");
    let ended = sandbox.run(&["watch", &url, "--json", "--once"]);
    assert_eq!((ended.code, ended.stdout.lines().count()), (Some(0), 1));
    assert_eq!(
        serde_json::from_str::<Value>(&ended.stdout).unwrap()["run"]["name"],
        "deadlock"
    );
    sandbox
        .run(&["watch", &url, "--run", "unknown"])
        .assert_bad_input("404");
}

#[cfg(unix)]
#[test]
fn it_sees_the_end_of_a_run_and_reconnects_to_the_next_process() {
    let sandbox = Sandbox::new();
    sandbox.write("first.toml", "operator = [{ id = 'read', rate = 0 }]");
    let mut first = sandbox.start(&["simulate", "first.toml"]);
    let server = first.server();
    let mut watch = sandbox.start(&["watch", &server.0]);
    watch.stdout.wait_for("first");
    first.signal("INT");
    first.wait();
    watch.stdout.wait_for("completed");
    watch.stderr.wait_for("Trying again");
    let _second = sandbox.start(&[
        "simulate",
        &scenario("hang"),
        "--for",
        "1h",
        "--listen",
        server.authority(),
    ]);
    watch.stdout.wait_for("hang");
}

#[test]
fn the_token_comes_from_the_printed_address_or_the_environment() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start(&[
        "simulate",
        &scenario("hang"),
        "--for",
        "1h",
        "--token",
        "a+b",
    ]);
    let server = engine.server();
    assert_eq!(sandbox.run(&["watch", "--once", &server.0]).code, Some(0));
    let mut bare = sandbox.command(&["watch", "--once", server.authority()]);
    Running::new(&mut bare)
        .wait()
        .assert_bad_input("needs the right token");
    assert_eq!(
        Running::new(bare.env("FLOWGAUGE_TOKEN", "a+b")).wait().code,
        Some(0)
    );
}

#[test]
fn it_ends_quietly_when_its_reader_goes_away() {
    let sandbox = Sandbox::new();
    let mut engine = sandbox.start(&["simulate", &scenario("hang"), "--for", "1h"]);
    let (_, closed) = std::io::pipe().unwrap();
    let ended = Running::new(
        sandbox
            .command(&["watch", &engine.server().0])
            .stdout(closed),
    )
    .wait();
    assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""));
}

#[test]
fn a_server_that_never_answers_is_an_error_once_the_time_is_up() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = silent.local_addr().unwrap().to_string();
    Sandbox::new()
        .run(&["watch", &address, "--for", "100ms"])
        .assert_bad_input("no status came");
}
