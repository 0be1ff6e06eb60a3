//! A suggestion's way from a client to the engine's handler.

use std::io::Write;
use std::net::{SocketAddr, TcpStream};
use std::sync::{Arc, Barrier, mpsc};
use std::thread;

use flowgauge::{Run, RunBuilder};

use crate::serve::{builder, get, in_own_process};

const BUMP: &str =
    r#"{"kind":"BUMP_WORKERS","operator":"score","workers":4,"togetherWith":{"clean":2}}"#;

/// An ended run, which the server therefore knows, and the server's address.
fn served(builder: RunBuilder) -> (Run, SocketAddr) {
    let run = builder.listen("127.0.0.1:0").start().unwrap();
    run.finish();
    let address = run.server().unwrap().address();
    (run, address)
}

/// The answer's status code and body.
fn post(address: SocketAddr, body: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    let head = "POST /api/apply HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/json";
    stream
        .write_all(format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .unwrap();
    let answer = std::io::read_to_string(stream).unwrap();
    format!(
        "{} {}",
        &answer[9..12],
        answer.split_once("\r\n\r\n").unwrap().1
    )
}

fn is_offered(address: SocketAddr) -> bool {
    get(address, "/api/apply", "").ends_with(r#"{"available":true}"#)
}

#[test]
fn the_handler_gets_well_formed_suggestions_while_the_run_is_held() {
    in_own_process(&[], || {
        let (_plain, address) = served(builder());
        assert!(!is_offered(address));
        assert!(post(address, BUMP).starts_with("404"));

        let (sender, received) = mpsc::channel();
        let (run, _) = served(
            builder()
                .on_apply(move |suggestion| Ok(sender.send(suggestion.clone()).map(|()| None)?)),
        );
        assert!(is_offered(address));
        for malformed in [
            "{",
            "{}",
            &BUMP.replace('4', "0"),
            &BUMP.replace('2', "-2"),
            &BUMP.replace("score", ""),
        ] {
            assert!(post(address, malformed).starts_with("400"), "{malformed}");
        }
        assert_eq!(post(address, BUMP), r#"200 {"run":null}"#);
        let suggestion = received.try_recv().unwrap();
        assert_eq!(
            (suggestion.run_id(), suggestion.kind()),
            (run.id(), "BUMP_WORKERS")
        );
        assert_eq!(
            suggestion.workers().collect::<Vec<_>>(),
            [("score", 4), ("clean", 2)]
        );

        drop(run);
        assert!(!is_offered(address));
        assert_eq!(
            received.try_recv().unwrap_err(),
            mpsc::TryRecvError::Disconnected
        );
    });
}

#[test]
fn a_handler_that_refuses_or_panics_harms_nothing() {
    in_own_process(&[], || {
        let (_run, address) = served(builder().on_apply(
            |suggestion| match suggestion.operator() {
                "score" => panic!("a bug in the engine"),
                _ => Err("no room".into()),
            },
        ));
        for _ in 0..2 {
            assert!(post(address, BUMP).starts_with("500"));
            assert_eq!(
                post(address, &BUMP.replace("score", "read")),
                r#"409 {"error":"no room"}"#
            );
        }
    });
}

#[test]
fn a_slow_handler_holds_up_neither_the_server_nor_the_sampler() {
    in_own_process(&[], || {
        let meeting = Arc::new(Barrier::new(2));
        let in_handler = Arc::clone(&meeting);
        let (_run, address) = served(builder().on_apply(move |_| {
            in_handler.wait();
            in_handler.wait();
            Ok(None)
        }));
        let first = thread::spawn(move || post(address, BUMP));
        meeting.wait();
        assert!(post(address, BUMP).contains("still applying"));
        let (other, _) = served(builder());
        assert!(get(address, "/api/status", "").contains(other.id()));
        meeting.wait();
        assert!(first.join().unwrap().starts_with("200"));
    });
}
