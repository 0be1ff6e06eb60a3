//! What holds for every command.

use std::net::TcpListener;

use crate::support::{Running, Sandbox};

const BRIEF: &str = "operator = [{ id = 'read', records = 1 }]";

#[test]
fn version_and_completions_go_to_stdout() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run(&["--version"]).stdout,
        format!("flowgauge {}\n", env!("CARGO_PKG_VERSION"))
    );
    assert!(
        sandbox
            .run(&["completions", "bash"])
            .stdout
            .contains("simulate")
    );
}

#[test]
fn a_bad_flag_or_variable_exits_2() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", BRIEF);
    for (flags, words) in [
        (["--interval", "1ms"], "from 10ms to 60s"),
        (["--for", "soon"], "not a duration"),
        (["--listen", "127.0.0.1"], "127.0.0.1"),
        (["--listen", "0.0.0.0:0"], "token"),
    ] {
        sandbox
            .run(&[&["simulate", "s.toml"], &flags[..]].concat())
            .assert_bad_input(words);
    }
    for (name, value) in [
        ("FLOWGAUGE_LISTEN", "false"),
        ("FLOWGAUGE_TOKEN", "two words"),
        ("FLOWGAUGE_ALLOWED_ORIGINS", "*"),
        ("FLOWGAUGE_COLLECTOR", "https://localhost"),
    ] {
        Running::new(sandbox.command(&["simulate", "s.toml"]).env(name, value))
            .wait()
            .assert_bad_input("error");
    }
    let mut command = sandbox.command(&["simulate", "s.toml", "--json"]);
    Running::new(command.env("FLOWGAUGE_INTERVAL", "fast"))
        .wait()
        .assert_bad_input("not a duration");
    let report = Running::new(command.env("FLOWGAUGE_INTERVAL", ""))
        .wait()
        .report("completed");
    assert_eq!(report["run"]["intervalSeconds"], 0.25);
}

#[test]
fn closed_outputs_change_no_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.write("s.toml", BRIEF);
    for (arguments, code) in [
        (&["simulate", "s.toml"][..], 0),
        (&["completions", "zsh"], 0),
        (&["--help"], 0),
        (&["nonsense"], 2),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = sandbox.command(arguments);
        command.stdout(closed.try_clone().unwrap()).stderr(closed);
        assert_eq!(
            Running::new(&mut command).wait().code,
            Some(code),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_taken_port_is_said_and_the_run_goes_on() {
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    let ended = Sandbox::new()
        .write("s.toml", BRIEF)
        .run(&["simulate", "s.toml", "--json", "--listen", &address]);
    ended.report("completed");
    assert!(
        ended.stderr.contains(&address) && ended.stderr.contains("taken"),
        "{}",
        ended.stderr
    );
}
