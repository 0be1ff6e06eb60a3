//! The rules of access, and the settings behind them.

use std::net::TcpListener;

use flowgauge_server::{Access, App, Error, Hub, Server};

use crate::support::{BEARER, Served, TOKEN, request};

fn start(address: &str, access: Access) -> Result<Server, Error> {
    Server::start(address, App::new(Hub::new()), access)
}

#[test]
fn an_address_that_others_can_reach_needs_a_token() {
    for address in ["0.0.0.0:0", "[::]:0"] {
        let error = start(address, Access::default()).unwrap_err();
        assert!(matches!(error, Error::TokenNeeded(_)), "{error}");
        assert!(start(address, Access::default().host_authenticates()).is_err());
    }
    let server = start("0.0.0.0:0", Access::new(Some(TOKEN), &[]).unwrap()).unwrap();
    let port = server.address().port();
    assert_eq!(
        server.url(),
        format!("http://127.0.0.1:{port}/?token=s3cret%2B%2F%3D")
    );
}

#[test]
fn addresses_are_read_as_people_write_them() {
    for text in [
        "0",
        ":0",
        " 127.0.0.1:0\r\n",
        "localhost:0",
        "http://127.0.0.1:0/",
    ] {
        assert!(
            start(text, Access::default())
                .unwrap()
                .address()
                .ip()
                .is_loopback(),
            "{text}"
        );
    }
    for text in ["", "127.0.0.1", "127.0.0.1:99999"] {
        let error = start(text, Access::default()).unwrap_err().to_string();
        assert!(error.contains("HOST:PORT"), "{error}");
    }
}

#[test]
fn a_taken_port_is_an_error_and_a_dropped_server_frees_its_port() {
    let served = Served::new();
    let address = served.address;
    let error = start(&address.to_string(), Access::default()).unwrap_err();
    assert!(
        matches!(error, Error::PortTaken(taken) if taken == address),
        "{error}"
    );
    drop(served);
    TcpListener::bind(address).unwrap();
}

#[test]
fn hosts_are_judged_by_their_whole_name() {
    let (open, guarded) = (Served::new(), Served::with_token(&[]));
    for (host, without_token, with_token) in [
        ("localhost:1", 200, 200),
        ("LOCALHOST", 200, 200),
        ("app.localhost:80", 200, 200),
        ("127.0.0.2:7464", 200, 200),
        ("[::1]:7464", 200, 200),
        ("192.0.2.7:7464", 403, 200),
        ("build-box:7464", 403, 200),
        ("localhost.example", 403, 403),
        ("127.0.0.1.example", 403, 403),
        ("other.example@localhost", 403, 403),
        ("localhost:port", 403, 403),
        ("", 403, 403),
    ] {
        let status = |served: &Served| {
            served
                .get_with("/metrics", &[BEARER, ("Host", host)])
                .status
        };
        assert_eq!(
            (status(&open), status(&guarded)),
            (without_token, with_token),
            "{host}"
        );
    }
}

#[test]
fn origins_are_judged_by_scheme_host_and_port() {
    let served = Served::with_token(&[" HTTPS://UI.example:443/", "http://localhost:4200"]);
    for (origin, status) in [
        ("https://ui.example", 200),
        ("http://localhost:4200", 200),
        ("http://localhost:7464", 200),
        ("http://ui.example", 403),
        ("https://ui.example:8443", 403),
        ("https://ui.example.other.example", 403),
        ("http://localhost:3000", 403),
        ("null", 403),
        ("", 403),
    ] {
        let headers = [BEARER, ("Host", "localhost:7464"), ("Origin", origin)];
        let answer = served.get_with("/metrics", &headers);
        assert_eq!(answer.status, status, "{origin}");
        assert_eq!(
            answer.header("access-control-allow-origin"),
            (status == 200).then_some(origin)
        );
    }
}

#[test]
fn a_preflight_from_an_allowed_origin_needs_no_token_and_gets_no_data() {
    let served = Served::with_token(&["https://ui.example"]);
    let preflight = |origin| {
        let headers = [("Origin", origin), ("Access-Control-Request-Method", "GET")];
        request(served.address, "OPTIONS", "/metrics", &headers)
    };
    let answer = preflight("https://ui.example");
    assert_eq!((answer.status, answer.body.as_str()), (204, ""));
    assert!(
        answer
            .header("access-control-allow-headers")
            .unwrap()
            .contains("authorization")
    );
    assert_eq!(preflight("https://other.example").status, 403);
}

#[test]
fn bad_settings_are_named() {
    for origin in [
        "*",
        "ui.example",
        "https://*.example",
        "https://ui.example/app",
        "ftp://a",
    ] {
        let error = Access::new(None, &[origin.to_owned()])
            .unwrap_err()
            .to_string();
        assert!(
            error.contains(origin) && error.contains("is not an origin"),
            "{error}"
        );
    }
    for token in ["", " \n", "two words", "naïve"] {
        assert!(
            matches!(Access::new(Some(token), &[]), Err(Error::Token)),
            "{token:?}"
        );
    }
    let from_a_file = Served::with(Access::new(Some("s3cret+/=\r\n"), &[]).unwrap(), |_| {});
    assert_eq!(from_a_file.get_with("/metrics", &[BEARER]).status, 200);
}

#[test]
fn the_token_shows_in_no_debug_form_and_no_error() {
    let served = Served::with_token(&[]);
    let access = Access::new(Some(TOKEN), &[]).unwrap();
    // The printed address, pasted where an origin or an address to listen on belongs.
    let pasted = served.server.url();
    let as_origin = Access::new(None, std::slice::from_ref(&pasted)).unwrap_err();
    let as_address = start(&pasted, Access::default()).unwrap_err();
    let shown = format!(
        "{access:?} {:?} {as_origin:?} {as_address:?}",
        served.server
    );
    assert!(!shown.contains("s3cret"), "{shown}");
    assert!(as_origin.to_string().contains("/?…"), "{as_origin}");
}
