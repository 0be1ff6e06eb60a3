//! A wrong `FLOWGAUGE_*` variable gives a warning and the safe default, and never stops the host.

use flowgauge::Run;

use crate::serve::{builder, get, in_own_process, stderr_of_own_process};

/// Starts two runs with the variable `name` set to `value`, and passes each to `check`. The variable
/// must be named once on stderr, and in the first run's status.
fn with_wrong(name: &str, value: &str, check: impl Fn(&Run)) {
    let stderr = stderr_of_own_process(&[("FLOWGAUGE_LISTEN", "0"), (name, value)], || {
        let runs = [(); 2].map(|()| builder().start().unwrap());
        for run in &runs {
            run.finish();
            check(run);
        }
        assert!(runs[0].status_json().unwrap().contains(name));
    });
    if let Some(stderr) = stderr {
        assert_eq!(stderr.lines().count(), 1, "{stderr}");
        assert!(
            stderr.contains(name) && !stderr.contains("s3cret"),
            "{stderr}"
        );
    }
}

#[test]
fn a_wrong_interval_gives_the_default() {
    with_wrong("FLOWGAUGE_INTERVAL", "500", |run| {
        assert!(
            run.status_json()
                .unwrap()
                .contains(r#""intervalSeconds":0.25"#)
        );
    });
}

#[test]
fn a_limit_without_its_percent_sign_is_a_warning() {
    with_wrong("FLOWGAUGE_CPU_LIMIT", "10", |_| {});
}

#[test]
fn a_wrong_address_opens_no_port() {
    with_wrong("FLOWGAUGE_LISTEN", "false", |run| {
        assert!(run.server().is_err())
    });
}

#[test]
fn an_outside_address_without_a_token_opens_no_port() {
    with_wrong("FLOWGAUGE_LISTEN", "0.0.0.0:0", |run| {
        assert!(run.server().is_err())
    });
}

#[test]
fn a_wrong_token_opens_no_port() {
    with_wrong("FLOWGAUGE_TOKEN", "s3cret words", |run| {
        assert!(run.server().is_err())
    });
}

#[test]
fn a_wrong_origin_allows_none() {
    with_wrong("FLOWGAUGE_ALLOWED_ORIGINS", "https://a.example,*", |run| {
        let address = run.server().unwrap().address();
        let answer = get(address, "/api/status", "Origin: https://a.example\r\n");
        assert!(answer.starts_with("HTTP/1.1 403"), "{answer}");
    });
}

#[test]
fn a_wrong_collector_leaves_the_run_to_its_own_process() {
    with_wrong("FLOWGAUGE_COLLECTOR", "https://localhost", |run| {
        assert!(run.server().is_ok())
    });
}

#[test]
fn a_wrong_switch_leaves_flowgauge_on() {
    with_wrong("FLOWGAUGE_ENABLED", "maybe", |run| {
        assert!(run.server().is_ok())
    });
}

#[test]
fn switched_off_it_starts_no_thread_opens_no_port_and_stores_nothing() {
    let variables = [
        ("FLOWGAUGE_ENABLED", "Off"),
        ("FLOWGAUGE_STORE", "store"),
        ("FLOWGAUGE_LISTEN", "0"),
    ];
    let stderr = stderr_of_own_process(&variables, || {
        let folder = tempfile::tempdir().unwrap();
        std::env::set_current_dir(&folder).unwrap();
        let run = builder().record(true).start().unwrap().install();
        let (sender, receiver) = flowgauge::link("read", "parse").credit_channel(8);
        let worker = flowgauge::operator("parse").enter();
        sender.send(7, flowgauge::Size::bytes(1)).unwrap();
        assert_eq!(receiver.recv(), Ok(7));
        worker.fail();
        run.warn("unheard");
        run.finish();
        assert_eq!(run.server().unwrap_err(), flowgauge::ServeError::Off);
        assert_eq!(
            (run.id(), run.verdict(), run.status_json()),
            ("", None, None)
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        #[cfg(target_os = "linux")]
        for thread in std::fs::read_dir("/proc/self/task").unwrap() {
            let name = std::fs::read_to_string(thread.unwrap().path().join("comm")).unwrap();
            assert!(!name.starts_with("flowgauge"), "{name}");
        }
    });
    assert_eq!(stderr.unwrap_or_default(), "");
}

#[test]
fn off_works_in_any_case() {
    let variables = [
        ("FLOWGAUGE_STORE", "OFF"),
        ("FLOWGAUGE_LISTEN", "Off"),
        ("FLOWGAUGE_COLLECTOR", "oFF"),
    ];
    in_own_process(&variables, || {
        let folder = tempfile::tempdir().unwrap();
        std::env::set_current_dir(&folder).unwrap();
        let run = builder().record(true).start().unwrap();
        run.finish();
        assert_eq!(run.server().unwrap_err(), flowgauge::ServeError::Off);
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    });
}
