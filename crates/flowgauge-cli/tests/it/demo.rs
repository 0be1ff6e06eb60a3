use crate::support::{Sandbox, operator};

#[test]
fn totals_are_those_of_wc_for_any_bytes_and_any_number_of_workers() {
    let sandbox = Sandbox::new();
    sandbox
        .write("data/text", "one two\tthree\r\n".repeat(20_000))
        .write("data/empty", "")
        .write("data/deep/er/unended", "last\x0bword")
        .write("data/latin-1", b"caf\xe9 au\xa0lait\n")
        .write("data/one-word", "x".repeat(300_000))
        .write("data/binary", (0..=255).collect::<Vec<u8>>())
        .write("other", "a b\n");
    for workers in ["read=1", "read=3,split=4,count=5,compress=2"] {
        let ended = sandbox.run(&["demo", "data", "other", "--once", "--workers", workers]);
        assert_eq!(ended.code, Some(0), "{ended:?}");
        assert_eq!(
            ended.stdout.lines().last(),
            Some("20003 lines, 60010 words, 600282 bytes")
        );
    }
}

#[cfg(unix)]
#[test]
fn special_files_and_link_loops_neither_stop_nor_hang_it() {
    use std::os::unix::fs::symlink;

    let sandbox = Sandbox::new();
    sandbox.write("data/text", "a b\n");
    assert!(
        std::process::Command::new("mkfifo")
            .arg(sandbox.path("data/pipe"))
            .status()
            .unwrap()
            .success()
    );
    for (target, link) in [
        (".", "data/here"),
        ("loop", "data/loop"),
        ("nowhere", "dangling"),
        ("data/text", "named"),
    ] {
        symlink(target, sandbox.path(link)).unwrap();
    }
    let ended = sandbox.run(&[
        "demo",
        "--once",
        "data",
        "data/pipe",
        "data/loop",
        "dangling",
        "named",
        "/dev/zero",
    ]);
    assert_eq!(ended.code, Some(0), "{ended:?}");
    assert_eq!(
        ended.stdout.lines().last(),
        Some("2 lines, 4 words, 8 bytes")
    );
    assert!(
        ended.stderr.contains("data/pipe: not a regular file"),
        "{}",
        ended.stderr
    );
}

#[test]
fn with_json_stdout_has_the_report_alone() {
    let ended = Sandbox::new()
        .write("text", "a b c\n")
        .run(&["demo", "text", "--once", "--json"]);
    assert_eq!(
        operator(&ended.report("completed"), "count")["recordsIn"],
        3
    );
    assert!(
        ended.stderr.ends_with("1 lines, 3 words, 6 bytes\n"),
        "{}",
        ended.stderr
    );
}

#[cfg(unix)]
#[test]
fn it_repeats_the_current_folder_until_ctrl_c() {
    let (sandbox, elsewhere) = (Sandbox::new(), Sandbox::new());
    let store = elsewhere.path("store");
    let mut running = sandbox.write("text", "word\n".repeat(10_000)).start(&[
        "demo",
        "--json",
        "--store",
        store.to_str().unwrap(),
    ]);
    running
        .server()
        .status_when(|status| operator(status, "count")["recordsIn"].as_u64() > Some(10_000));
    running.signal("INT");
    let report = running.wait().report("completed");
    assert_eq!(
        operator(&report, "count")["recordsIn"],
        operator(&report, "read")["recordsOut"].as_u64().unwrap() * 10_000
    );
}

#[test]
fn tiny_files_do_not_pile_up_in_a_channel() {
    let ended = Sandbox::new()
        .write("tiny", "a")
        .run(&["demo", "tiny", "--json", "--for", "500ms"]);
    let report = ended.report("completed");
    assert_eq!(
        operator(&report, "compress")["bytesIn"],
        operator(&report, "read")["recordsOut"]
    );
}

#[test]
fn with_nothing_to_read_it_waits_for_the_outside_and_says_so() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.write("data/empty", "").start(&["demo", "data"]);
    let server = running.server();
    server.status_when(|status| operator(status, "read")["starvedOutside"].as_f64() > Some(0.0));
    running.stderr.wait_until_said("nothing to read");
    sandbox.write("data/late", "word");
    server.status_when(|status| operator(status, "count")["recordsIn"].as_u64() > Some(0));
}

#[test]
fn a_missing_path_or_an_unknown_operator_exits_2() {
    Sandbox::new()
        .run(&["demo", "missing"])
        .assert_bad_input("missing");
    Sandbox::new()
        .run(&["demo", "--workers", "score=2"])
        .assert_bad_input("unknown operator `score`");
    Sandbox::new()
        .run(&["demo", "--workers", "split=1000"])
        .assert_bad_input("at most");
}
