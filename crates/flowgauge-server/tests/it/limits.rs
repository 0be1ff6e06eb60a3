//! Each limit refuses clearly, and the server goes on.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use flowgauge_server::Access;

use crate::support::{BEARER, Run, Served, TIMEOUT, TOKEN, eventually, request, request_with_body};

#[test]
fn a_connection_past_the_limit_is_told_so_and_a_freed_place_is_given_out_again() {
    let served = Served::with(Access::default(), |limits| limits.connections = 2);
    let (mut kept, left) = (served.socket("/ws"), served.socket("/ws"));
    served
        .get("/metrics")
        .assert_refused(503, "limit of 2 connections");
    kept.assert_quiet();
    drop(left);
    eventually("the place was free", || {
        served.get("/metrics").status == 200
    });
}

#[test]
fn a_handshake_that_never_ends_is_cut_off() {
    let served = Served::with(Access::default(), |limits| {
        limits.handshake = Duration::from_millis(20)
    });
    for sent in ["", "GET /ws HTTP/1.1\r\nHost: loc"] {
        let mut stream = TcpStream::connect(served.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream.write_all(sent.as_bytes()).unwrap();
        let ending = stream
            .read_to_end(&mut Vec::new())
            .map_err(|error| error.kind());
        assert!(
            matches!(ending, Ok(_) | Err(std::io::ErrorKind::ConnectionReset)),
            "{ending:?}"
        );
    }
}

#[test]
fn an_oversized_head_is_refused() {
    let served = Served::with(Access::default(), |limits| limits.head_bytes = 0);
    assert_eq!(
        served
            .get_with("/metrics", &[("Padding", &"x".repeat(20_000))])
            .status,
        431
    );
    assert_eq!(served.get("/metrics").status, 200);
}

#[test]
fn an_oversized_message_closes_the_socket_with_the_reason() {
    let served = Served::with(Access::default(), |limits| limits.message_bytes = 100);
    for route in ["/ws", "/wsapi/workflow-websocket", "/api/page"] {
        let mut socket = served.socket(route);
        socket.send("x".repeat(101));
        assert_eq!(
            socket.closing(),
            (1009, "a message may have at most 100 bytes".into())
        );
    }
}

#[test]
fn too_many_messages_close_the_socket_with_the_reason() {
    let served = Served::with(Access::default(), |limits| limits.messages_per_second = 0);
    let mut socket = served.socket("/ws");
    socket.send("{}");
    assert_eq!(
        socket.closing(),
        (1008, "more than 0 messages a second".into())
    );
}

#[test]
fn strangers_do_not_use_up_the_request_rate() {
    let access = Access::new(Some(TOKEN), &[]).unwrap();
    let served = Served::with(access, |limits| limits.requests_per_second = 1);
    assert!((0..20).all(|_| served.get("/metrics").status == 401));
    assert_eq!(served.get_with("/metrics", &[BEARER]).status, 200);
}

#[test]
fn an_oversized_body_is_refused_by_each_route_that_takes_one() {
    let served = Served::new();
    served.hub.publish(Run::new("a").tick());
    // These are refused by their announced length, before any of them is sent.
    for (method, route, limit) in [
        ("PUT", "/api/settings", 256 << 10),
        ("PUT", "/api/baseline", 64 << 20),
        ("POST", "/api/compare", 64 << 20),
    ] {
        let length = (limit + 1).to_string();
        request(
            served.address,
            method,
            route,
            &[("Content-Length", &length)],
        )
        .assert_refused(413, &format!("limit of {limit} bytes"));
    }
    let (json, body) = (
        ("Content-Type", "application/json"),
        vec![b' '; (256 << 10) + 1],
    );
    request_with_body(served.address, "POST", "/api/apply", &[json], &body)
        .assert_refused(413, "limit of 262144 bytes");
}

#[test]
fn uploads_wait_for_no_others_and_not_for_ever() {
    let served = Served::new();
    let begin = || {
        let mut stream = TcpStream::connect(served.address).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let head = "POST /api/compare HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\
                    Expect: 100-continue\r\n\r\n";
        stream.write_all(head.as_bytes()).unwrap();
        // The server asks for the body once the upload has its place.
        stream.read_exact(&mut [0; 12]).unwrap();
        stream
    };
    let _both = [begin(), begin()];
    request(served.address, "POST", "/api/compare", &[]).assert_refused(503, "other uploads");

    let hasty = Served::with(Access::default(), |limits| {
        limits.stuck = Duration::from_millis(500);
    });
    request(
        hasty.address,
        "POST",
        "/api/compare",
        &[("Content-Length", "9")],
    )
    .assert_refused(408, "did not arrive in full");
}
