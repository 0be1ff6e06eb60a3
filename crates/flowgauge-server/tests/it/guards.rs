//! Every route against every guard. The routes come from the server's own list.

use std::net::SocketAddr;

use flowgauge_server::{Access, route_paths};

use crate::support::{Answer, BEARER, Run, Served, request};

pub(crate) const HANDSHAKE: [(&str, &str); 4] = [
    ("Connection", "Upgrade"),
    ("Upgrade", "websocket"),
    ("Sec-WebSocket-Version", "13"),
    ("Sec-WebSocket-Key", "Zmxvd2dhdWdlLXRlc3RzIQ=="),
];

/// Every route, with the methods that it takes. Programs depend on these, so none may go.
const ROUTES: [(&str, &str); 21] = [
    ("/ws", "GET,HEAD"),
    ("/wsapi/workflow-websocket", "GET,HEAD"),
    ("/ingest", "GET,HEAD"),
    ("/api/status", "GET,HEAD"),
    ("/api/apply", "GET,HEAD,POST"),
    ("/api/runs", "GET,HEAD,POST"),
    ("/api/runs/{id}", "DELETE"),
    ("/api/runs/{id}/pin", "PUT,DELETE"),
    ("/api/runs/{id}/file", "GET,HEAD"),
    ("/api/timeline", "GET,HEAD"),
    ("/api/history", "GET,HEAD"),
    ("/api/report", "GET,HEAD"),
    ("/api/compare", "GET,HEAD,POST"),
    ("/api/settings", "GET,HEAD,PUT"),
    ("/api/baseline", "PUT"),
    ("/metrics", "GET,HEAD"),
    ("/", "GET,HEAD"),
    ("/index.html", "GET,HEAD"),
    // These three are the page's own.
    ("/assets/{*path}", "GET,HEAD"),
    ("/api/page", "GET,HEAD"),
    ("/api/forecast", "GET,HEAD"),
];

const METHODS: [&str; 8] = [
    "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE",
];

/// An address for each route of the server's own list.
pub(crate) fn targets() -> impl Iterator<Item = String> {
    (route_paths().into_iter()).map(|path| path.replace(['{', '}', '*'], ""))
}

/// Calls `target` by each method and as a websocket.
pub(crate) fn call_each_way(
    address: SocketAddr,
    target: &str,
    headers: &[(&str, &str)],
    check: impl Fn(Answer),
) {
    for method in METHODS {
        check(request(address, method, target, headers));
    }
    check(request(
        address,
        "GET",
        target,
        &[headers, &HANDSHAKE].concat(),
    ));
}

/// Calls each route, and a path that is none, in each way.
fn call_all(served: &Served, query: &str, headers: &[(&str, &str)], check: impl Fn(Answer)) {
    for path in targets().chain(["/no-such-route".into()]) {
        call_each_way(served.address, &format!("{path}{query}"), headers, &check);
    }
}

#[test]
fn the_routes_and_their_methods_are_the_known_ones() {
    assert_eq!(route_paths(), ROUTES.map(|(path, _)| path));
    let served = Served::new();
    for (target, (_, methods)) in targets().zip(ROUTES) {
        let answer = request(served.address, "TRACE", &target, &[]);
        answer.assert_refused(405, "does not take this method");
        assert_eq!(answer.header("allow"), Some(methods), "{target}");
    }
}

#[test]
fn the_headers_of_a_preflight_open_no_route() {
    let served = Served::with_token(&["https://ui.example"]);
    let headers = [
        ("Origin", "https://ui.example"),
        ("Access-Control-Request-Method", "GET"),
    ];
    call_all(&served, "", &headers, |answer| match answer.status {
        204 => assert!(answer.header("access-control-allow-methods").is_some()),
        _ => answer.assert_refused(401, "token is missing or wrong"),
    });
}

#[test]
fn no_answer_of_any_route_holds_the_token() {
    let served = Served::with_token(&[]);
    served.hub.publish(Run::new("a").tick());
    for query in ["?token=s3cret%2B%2F%3D", "?token=s3cret-mistyped"] {
        call_all(&served, query, &[], |answer| {
            assert!(!format!("{answer:?}").contains("s3cret"), "{answer:?}");
        });
    }
}

/// A route may refuse for reasons of its own. The guards' refusals are counted.
fn assert_all_pass(served: &Served, query: &str, headers: &[(&str, &str)]) {
    served.hub.publish(Run::new("a").tick());
    call_all(served, query, headers, |answer| {
        assert_ne!(answer.status, 401, "{answer:?}")
    });
    let metrics = served.get_with("/metrics", &[BEARER]).body;
    let refusals: Vec<_> = metrics
        .lines()
        .filter(|line| line.starts_with("flowgauge_server_refusals"))
        .collect();
    assert!(
        !refusals.is_empty() && refusals.iter().all(|line| line.ends_with(" 0")),
        "{refusals:?}"
    );
    let socket = served.get_with(&format!("/ws{query}"), &[headers, &HANDSHAKE].concat());
    assert_eq!(socket.status, 101);
}

#[test]
fn every_route_refuses_a_missing_or_wrong_token() {
    let served = Served::with_token(&[]);
    let refused = |answer: Answer| {
        answer.assert_refused(401, "token is missing or wrong");
        assert_eq!(answer.header("set-cookie"), None);
        assert_eq!(answer.header("connection"), Some("close"));
    };
    for query in [
        "",
        "?token=",
        "?token=s3cret",
        "?access-token=s3cret%2B%2F%3Dx",
    ] {
        call_all(&served, query, &[], refused);
    }
    for value in ["Bearer", "Bearer S3CRET+/=", "Basic s3cret+/="] {
        call_all(&served, "", &[("Authorization", value)], refused);
    }
}

#[test]
fn every_route_takes_the_token_in_each_form() {
    let served = Served::with_token(&[]);
    assert_all_pass(&served, "", &[BEARER]);
    assert_all_pass(&served, "", &[("Authorization", "bearer  s3cret+/=")]);
    assert_all_pass(&served, "?token=s3cret%2B%2F%3D", &[]);
    assert_all_pass(&served, "?wid=1&access-token=s3cret+/=", &[]);
}

#[test]
fn opening_the_printed_address_lets_the_page_reach_every_route() {
    let served = Served::with_token(&[]);
    let url = served.server.url();
    let opened = served.get(
        url.strip_prefix(&format!("http://{}", served.address))
            .unwrap(),
    );
    let (cookie, attributes) = opened
        .header("set-cookie")
        .unwrap()
        .split_once(';')
        .unwrap();
    assert!(attributes.contains("HttpOnly") && attributes.contains("SameSite"));
    assert!(!cookie.contains("s3cret"));
    assert_all_pass(
        &served,
        "",
        &[("Cookie", &format!("theme=dünkel; {cookie}; other=1"))],
    );

    let other = Served::with(Access::new(Some("another"), &[]).unwrap(), |_| {});
    assert_eq!(
        other.get_with("/metrics", &[("Cookie", cookie)]).status,
        401
    );
    let cut_short = &cookie[..cookie.len() - 1];
    assert_eq!(
        served.get_with("/metrics", &[("Cookie", cut_short)]).status,
        401
    );
}

#[test]
fn every_route_refuses_a_foreign_host_with_or_without_the_token() {
    for served in [Served::new(), Served::with_token(&["https://ui.example"])] {
        call_all(
            &served,
            "",
            &[BEARER, ("Host", "rebound.example:7464")],
            |answer| {
                answer.assert_refused(403, r#"host "rebound.example:7464" is not allowed"#);
            },
        );
    }
}

#[test]
fn every_route_refuses_a_foreign_origin_with_or_without_the_token() {
    for served in [Served::new(), Served::with_token(&["https://ui.example"])] {
        call_all(
            &served,
            "",
            &[BEARER, ("Origin", "https://other.example")],
            |answer| {
                answer.assert_refused(403, "add it to FLOWGAUGE_ALLOWED_ORIGINS");
                assert_eq!(answer.header("access-control-allow-origin"), None);
            },
        );
    }
}

#[test]
fn every_route_admits_its_own_and_the_allowed_origins() {
    let served = Served::with_token(&["https://ui.example"]);
    assert_all_pass(
        &served,
        "",
        &[BEARER, ("Origin", &format!("http://{}", served.address))],
    );
    assert_all_pass(&served, "", &[BEARER, ("Origin", "https://ui.example")]);
    assert_all_pass(&served, "", &[BEARER, ("Host", "ui.example")]);
}

#[test]
fn every_route_honours_the_request_rate() {
    let served = Served::with(Access::default(), |limits| limits.requests_per_second = 0);
    call_all(&served, "", &[], |answer| {
        answer.assert_refused(429, "requests a second");
        assert_eq!(answer.header("retry-after"), Some("1"));
    });
}
