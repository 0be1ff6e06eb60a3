//! The router inside another axum app, and the server beside another runtime.

use std::{
    future::IntoFuture,
    net::{Ipv4Addr, SocketAddr},
};

use axum::{Extension, Router, extract::ConnectInfo, routing::get};
use flowgauge_server::{Access, App, Hub, Limits};
use tokio::{net::TcpListener, runtime::Builder, task::spawn_blocking};

use crate::guards::{call_each_way, targets};
use crate::support::{BEARER, Run, Served, Socket, TIMEOUT, TOKEN, request};

/// Serves `host` on a runtime of one thread, while `test` runs on another.
fn with_host(host: Router, test: impl FnOnce(SocketAddr) + Send + 'static) {
    Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(async {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
            let address = listener.local_addr().unwrap();
            tokio::spawn(axum::serve(listener, host).into_future());
            spawn_blocking(move || test(address)).await.unwrap();
        });
}

fn app_with_a_run() -> App {
    let hub = Hub::new();
    hub.publish(Run::new("a").tick());
    App::new(hub)
}

fn with_token() -> Access {
    Access::new(Some(TOKEN), &[]).unwrap()
}

#[test]
fn it_works_under_a_prefix_and_leaves_the_hosts_routes_alone() {
    let app = app_with_a_run();
    let host = Router::new()
        .route("/health", get(async || "fine"))
        .nest("/ops/nested", app.router(with_token()))
        .nest_service("/ops/service", app.router(with_token()));
    with_host(host, |address| {
        let call = |target: &str, headers: &[_]| request(address, "GET", target, headers);
        assert_eq!(call("/health", &[("Host", "engine.example")]).body, "fine");
        assert_eq!(call("/missing", &[]).status, 404);
        for name in ["nested", "service"] {
            assert_eq!(call(&format!("/ops/{name}/api/status"), &[]).status, 401);
            assert_eq!(
                call(&format!("/ops/{name}/api/status"), &[BEARER]).json()["run"]["id"],
                "a"
            );
            Socket::connect(address, &format!("/ops/{name}/ws?token={TOKEN}")).until("running");
        }
    });
}

#[test]
fn without_a_token_the_caller_must_be_known_to_be_local() {
    let app = app_with_a_run();
    // The peer is only said to have this address. Every connection is on loopback.
    let seen_as = |peer: &str| {
        let peer: SocketAddr = peer.parse().unwrap();
        app.router(Access::default())
            .layer(Extension(ConnectInfo(peer)))
    };
    let host = Router::new()
        .nest("/local", seen_as("[::ffff:127.0.0.1]:1"))
        .nest("/remote", seen_as("192.0.2.7:1"))
        .nest("/unknown", app.router(Access::default()))
        .nest("/login", app.router(Access::default().host_authenticates()));
    with_host(host, |address| {
        let call = |prefix| request(address, "GET", &format!("{prefix}/metrics"), &[]);
        assert_eq!((call("/local").status, call("/login").status), (200, 200));
        call("/remote").assert_refused(403, "need a token");
        call("/unknown").assert_refused(403, "into_make_service_with_connect_info");
    });
}

#[test]
fn every_mounted_route_has_every_guard() {
    let app = app_with_a_run();
    // The peer is only said to have this address. Every connection is on loopback.
    let afar = Extension(ConnectInfo(SocketAddr::from(([192, 0, 2, 7], 1))));
    let host = Router::new()
        .nest("/token", app.router(with_token()))
        .nest_service("/remote", app.router(Access::default()).layer(afar))
        .nest("/login", app.router(Access::default().host_authenticates()));
    with_host(host, |address| {
        for (prefix, headers, status, words) in [
            ("/token", &[][..], 401, "token is missing"),
            ("/remote", &[], 403, "need a token"),
            ("/login", &[("Host", "rebound.example")], 403, "the host"),
            (
                "/login",
                &[("Origin", "https://other.example")],
                403,
                "the origin",
            ),
        ] {
            for path in targets() {
                let target = format!("{prefix}{}", path.trim_end_matches('/'));
                call_each_way(address, &target, headers, |answer| {
                    answer.assert_refused(status, words);
                });
            }
        }
    });
}

#[test]
fn websockets_are_limited_without_the_listener() {
    let mut limits = Limits::default();
    limits.connections = 1;
    let host = app_with_a_run()
        .with_limits(limits)
        .router(Access::default().host_authenticates());
    with_host(host, |address| {
        let _first = Socket::connect(address, "/ws");
        request(address, "GET", "/ws", &crate::guards::HANDSHAKE).assert_refused(503, "limit of 1");
    });
}

#[test]
fn a_flush_on_the_hosts_only_thread_does_not_wait_for_itself() {
    let app = app_with_a_run();
    let router = app.router(Access::default().host_authenticates());
    // Waiting here would outlast the client's own timeout.
    let finish = get(async move || app.flush(2 * TIMEOUT).to_string());
    with_host(router.route("/finish", finish), |address| {
        let _socket = Socket::connect(address, "/ws");
        assert_eq!(request(address, "GET", "/finish", &[]).body, "false");
    });
}

#[test]
fn the_server_starts_serves_and_stops_inside_a_runtime_that_it_cannot_use() {
    // This runtime has no I/O and no timers, and its one thread is held throughout.
    Builder::new_current_thread()
        .build()
        .unwrap()
        .block_on(async {
            assert_eq!(Served::new().get("/metrics").status, 200);
        });
}

#[test]
fn the_page_opens_under_a_prefix_with_or_without_its_final_slash() {
    let app = app_with_a_run();
    let host = Router::new()
        .nest("/ops/nested", app.router(with_token()))
        .nest_service("/ops/service", app.router(with_token()));
    with_host(host, |address| {
        let open = |path: &str| request(address, "GET", &format!("{path}?token={TOKEN}"), &[]);
        for name in ["nested", "service"] {
            let target = format!("./{name}/index.html?token={TOKEN}");
            assert_eq!(
                open(&format!("/ops/{name}")).header("location"),
                Some(target.as_str())
            );
        }
        for path in [
            "/ops/nested/index.html",
            "/ops/service/index.html",
            "/ops/service/",
        ] {
            let page = open(path);
            assert_eq!(
                (page.status, page.header("set-cookie").is_some()),
                (200, true),
                "{path}"
            );
        }
    });
}
