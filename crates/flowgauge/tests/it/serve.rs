//! The process's server. There is one per process, so each test runs in a process of its own.

use std::future::IntoFuture;
use std::io::{Read, Seek, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::process::{Command, Output};
use std::sync::Arc;
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Error, Mount, Run, RunBuilder, ServeError};

const PATIENCE: Duration = Duration::from_secs(60);

/// Runs the calling test again in a child with these `variables`, where it does `test`.
pub(crate) fn in_own_process(variables: &[(&str, &str)], test: impl FnOnce()) {
    stderr_of_own_process(variables, test);
}

/// As `in_own_process`. Gives what the child wrote to stderr, and `None` in the child.
pub(crate) fn stderr_of_own_process(
    variables: &[(&str, &str)],
    test: impl FnOnce(),
) -> Option<String> {
    let output = output_of_own_process(variables, test)?;
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && said.contains("1 passed"),
        "{output:?}"
    );
    Some(String::from_utf8_lossy(&output.stderr).into_owned())
}

/// As `stderr_of_own_process`, however the child ends.
pub(crate) fn output_of_own_process(
    variables: &[(&str, &str)],
    test: impl FnOnce(),
) -> Option<Output> {
    if std::env::var_os("IN_OWN_PROCESS").is_some() {
        test();
        return None;
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    for name in [
        "FLOWGAUGE_LISTEN",
        "FLOWGAUGE_TOKEN",
        "FLOWGAUGE_COLLECTOR",
        "FLOWGAUGE_ALLOWED_ORIGINS",
    ] {
        child.env_remove(name);
    }
    child
        .envs([("IN_OWN_PROCESS", "1"), ("FLOWGAUGE_STORE", "off")])
        .envs(variables.iter().copied());
    let output = child
        .args(["--exact", std::thread::current().name().unwrap()])
        .output()
        .unwrap();
    Some(output)
}

pub(crate) fn builder() -> RunBuilder {
    Run::builder("etl").record(false).end_timeout(PATIENCE)
}

pub(crate) fn get(address: SocketAddr, target: &str, header: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(
        stream,
        "GET {target} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{header}\r\n"
    )
    .unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

/// Ends `run`, and gives the status code with which `address` answers for it.
fn code_for(run: &Run, address: SocketAddr, header: &str) -> String {
    run.finish();
    get(address, &format!("/api/status?run={}", run.id()), header)[9..12].to_owned()
}

/// What `action` logs.
pub(crate) fn log_of(action: impl FnOnce()) -> String {
    let file = Arc::new(tempfile::tempfile().unwrap());
    let subscriber = tracing_subscriber::fmt()
        .with_writer(Arc::clone(&file))
        .finish();
    tracing::subscriber::with_default(subscriber, action);
    (&*file).rewind().unwrap();
    std::io::read_to_string(&*file).unwrap()
}

#[test]
fn runs_share_the_server_that_the_first_one_started() {
    in_own_process(&[], || {
        let first = builder().listen("127.0.0.1:0").start().unwrap();
        let address = first.server().unwrap().address();
        assert_eq!(first.server().unwrap().url(), format!("http://{address}/"));
        let log = log_of(|| {
            for later in [builder(), builder().listen("localhost:0")] {
                let later = later.start().unwrap();
                assert_eq!(later.server().unwrap().address(), address);
                assert_eq!(code_for(&later, address, ""), "200");
            }
        });
        assert_eq!(log.matches("already listens").count(), 1, "{log}");
        assert_eq!(code_for(&first, address, ""), "200");
        assert!(get(address, "/metrics", "").contains("flowgauge_sampler_tick_seconds_count"));
    });
}

#[test]
fn finishing_a_run_returns_only_once_its_end_has_reached_the_client() {
    in_own_process(&[], || {
        let run = builder().listen(0).start().unwrap();
        let address = run.server().unwrap().address();
        let url = format!("ws://{address}/ws?format=status");
        let (mut socket, _) =
            tungstenite::client(url, TcpStream::connect(address).unwrap()).unwrap();
        run.fail("out of disk");
        socket.get_ref().set_nonblocking(true).unwrap();
        while !socket.read().unwrap().to_string().contains("out of disk") {}
    });
}

#[test]
fn a_stopped_server_closes_its_sockets_and_the_next_run_starts_another() {
    in_own_process(&[], || {
        let server = builder().listen(0).start().unwrap().server().unwrap();
        let (address, stream) = (
            server.address(),
            TcpStream::connect(server.address()).unwrap(),
        );
        let (mut socket, _) = tungstenite::client(format!("ws://{address}/ws"), stream).unwrap();
        server.stop();
        while !socket.read().unwrap().is_close() {}
        let next = builder().listen(0).start().unwrap();
        assert_eq!(code_for(&next, next.server().unwrap().address(), ""), "200");
    });
}

#[test]
fn a_taken_port_is_told_once_and_the_host_goes_on() {
    in_own_process(&[], || {
        let other_program = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = other_program.local_addr().unwrap();
        let log = log_of(|| {
            for _ in 0..3 {
                let run = builder().listen(address).token("s3cret").start().unwrap();
                assert_eq!(run.server().unwrap_err(), ServeError::PortTaken(address));
                run.finish();
                assert!(run.status_json().unwrap().contains("completed"));
            }
            // The listener shows the earlier runs too, so it keeps their token.
            let run = builder().listen(0).start().unwrap();
            let server = run.server().unwrap();
            assert_eq!(code_for(&run, server.address(), ""), "401");
            assert!(!format!("{server:?}").contains("s3cret"));
        });
        assert_eq!(log.matches("WARN").count(), 1, "{log}");
        assert!(
            log.contains("the port is taken") && log.contains("serving"),
            "{log}"
        );
        assert!(!log.contains("s3cret"), "{log}");
    });
}

#[test]
fn without_a_subscriber_a_taken_port_is_one_line_on_stderr() {
    let stderr = stderr_of_own_process(&[], || {
        let other_program = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = other_program.local_addr().unwrap();
        for _ in 0..3 {
            builder().listen(address).start().unwrap().finish();
        }
    });
    if let Some(stderr) = stderr {
        assert_eq!(stderr.lines().count(), 1, "{stderr}");
        assert!(stderr.contains("the port is taken"), "{stderr}");
    }
}

#[test]
fn settings_come_from_the_environment() {
    let variables = [
        ("FLOWGAUGE_LISTEN", "127.0.0.1:0"),
        ("FLOWGAUGE_TOKEN", "s3cret\n"),
        (
            "FLOWGAUGE_ALLOWED_ORIGINS",
            "https://a.example, https://b.example",
        ),
    ];
    in_own_process(&variables, || {
        let run = builder().start().unwrap();
        let server = run.server().unwrap();
        assert!(server.url().ends_with("/?token=s3cret"));
        let from = |origin| format!("Authorization: Bearer s3cret\r\nOrigin: https://{origin}\r\n");
        assert_eq!(code_for(&run, server.address(), ""), "401");
        assert_eq!(code_for(&run, server.address(), &from("b.example")), "200");
        assert_eq!(code_for(&run, server.address(), &from("c.example")), "403");
    });
}

#[test]
fn the_builder_comes_before_the_environment() {
    in_own_process(
        &[("FLOWGAUGE_LISTEN", "OFF"), ("FLOWGAUGE_TOKEN", "")],
        || {
            assert_eq!(
                builder().start().unwrap().server().unwrap_err(),
                ServeError::Off
            );
            let run = builder()
                .listen(0)
                .allow_origin("https://a.example")
                .start()
                .unwrap();
            let address = run.server().unwrap().address();
            assert_eq!(
                code_for(&run, address, "Origin: https://a.example\r\n"),
                "200"
            );
        },
    );
}

#[test]
fn a_wrong_setting_is_an_error_and_leaves_nothing_behind() {
    in_own_process(&[], || {
        for (wrong, cause) in [
            (builder().listen("0.0.0.0:0"), "needs a token"),
            (builder().listen("127.0.0.1").token("first"), "HOST:PORT"),
            (builder().listen(0).token(""), "visible ASCII"),
            (builder().listen(0).allow_origin("*"), "not an origin"),
        ] {
            let error = wrong.start().unwrap_err();
            assert!(
                matches!(error, Error::Setting { .. }) && error.to_string().contains(cause),
                "{error}"
            );
        }
        assert!(
            builder()
                .listen(0)
                .token("second")
                .start()
                .unwrap()
                .server()
                .is_ok()
        );
    });
}

#[test]
fn a_run_that_opts_out_or_wants_another_token_is_not_shown() {
    in_own_process(&[], || {
        let address = builder()
            .listen(0)
            .start()
            .unwrap()
            .server()
            .unwrap()
            .address();
        let hidden = builder().serve(false).start().unwrap();
        let secret = builder().token("s3cret").start().unwrap();
        let manual = ManualRun::start(builder()).unwrap();
        for (run, reason) in [
            (&hidden, ServeError::Off),
            (&secret, ServeError::OtherToken),
            (&manual, ServeError::Off),
        ] {
            assert_eq!(run.server().unwrap_err(), reason);
            assert_eq!(code_for(run, address, ""), "404");
        }
    });
}

#[test]
fn a_mounted_router_shows_the_runs_in_place_of_the_listener() {
    in_own_process(&[("FLOWGAUGE_TOKEN", "s3cret")], || {
        let app = axum::Router::new().nest_service("/status", Mount::new().router().unwrap());
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let address = listener.local_addr().unwrap();
        std::thread::spawn(move || runtime.block_on(axum::serve(listener, app).into_future()));

        let run = builder().start().unwrap();
        assert_eq!(run.server().unwrap_err(), ServeError::Off);
        run.finish();
        assert!(get(address, "/status/api/status", "").starts_with("HTTP/1.1 401"));
        assert!(get(address, "/status/api/status?token=s3cret", "").contains(run.id()));
    });
}
