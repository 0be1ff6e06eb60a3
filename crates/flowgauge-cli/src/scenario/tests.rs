use super::*;

const TWO: &str = "[[operator]]\nid = \"read\"\ncost = \"2ms\"\n[[operator]]\nid = \"write\"\n\
                   [[link]]\nfrom = \"read\"\nto = \"write\"\n";

fn parse(text: impl AsRef<[u8]>) -> anyhow::Result<Scenario> {
    Scenario::parse(text.as_ref(), Path::new("dir/plan.toml"))
}

fn count(operator: &str, workers: u32) -> [WorkerCount; 1] {
    [WorkerCount {
        operator: operator.into(),
        workers,
    }]
}

#[test]
fn left_out_keys_have_their_defaults() {
    let scenario = parse(TWO).unwrap();
    assert_eq!((scenario.name.as_str(), scenario.duration), ("plan", None));
    let [read, write] = &scenario.operators[..] else {
        panic!()
    };
    assert!(read.is_source && !write.is_source && write.parallelizable);
    assert_eq!(
        (write.workers, write.cost, write.selectivity),
        (1, Duration::ZERO, 1.0)
    );
    assert_eq!((scenario.links[0].port, scenario.links[0].credit), (0, 8));
}

#[test]
fn the_way_a_file_was_saved_makes_no_difference() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{TWO}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    let forms: [Vec<u8>; 6] = [
        format!("\u{feff}{TWO}").into(),
        TWO.replace('\n', "\r\n").into(),
        TWO.replace('\n', "\r").into(),
        TWO.replace("2ms", "2 ms").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for form in forms {
        assert_eq!(parse(form).unwrap(), parse(TWO).unwrap());
    }
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_with_the_remedy() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = TWO.encode_utf16().flat_map(unit).collect();
        let error = parse(bytes).unwrap_err().to_string();
        assert!(
            error.ends_with("byte order mark: save the file as UTF-8"),
            "{error}"
        );
    }
}

#[test]
fn an_error_names_the_line_and_the_cause() {
    let at_read = |line: &str| TWO.replace("cost = \"2ms\"", line);
    let at_write = |line: &str| TWO.replace("[[link]]", &format!("{line}\n[[link]]"));
    let at_link = |line: &str| format!("{TWO}{line}\n");
    for (text, expected) in [
        (at_read("cots = \"2ms\""), "line 3: unknown key `cots`"),
        (
            at_read("cost = \"fast\""),
            "line 3: `fast` is not a duration",
        ),
        (at_read("cost = 2"), "line 3: 2 is not a duration"),
        (at_read("cost = 2ms"), "line 3: "),
        (
            at_read("workers = 0"),
            "line 3: expected a whole number from 1 to 10000, found 0",
        ),
        (at_read("yield = nan"), "line 3: expected a number from 0"),
        (at_read("rate = -1"), "line 3: expected a number from 0"),
        (
            at_read("change = [{ at = \"1s\" }]"),
            "line 3: this change changes nothing",
        ),
        (
            at_read("change = [{ hang = true }]"),
            "line 3: missing key `at`",
        ),
        (at_read("workers = 10000"), "line 5: too many workers"),
        (at_write("rate = 5"), "line 6: `rate` is for sources only"),
        (
            at_write("change = [{ at = \"1s\", rate = 5 }]"),
            "line 6: `rate` is for sources only",
        ),
        (
            at_write("records = 5"),
            "line 6: `records` is for sources only",
        ),
        (
            at_link("credit = 0"),
            "line 9: expected a whole number from 1",
        ),
        (
            at_link("weights = [0]"),
            "line 9: `weights` needs at least one",
        ),
        (
            at_link("weights = [1, 2]"),
            "line 9: `weights` needs one number per worker of `write`",
        ),
        (
            at_link("credit = 2000000\nlatency = \"1ms\""),
            "line 6: too much credit",
        ),
        (
            at_link("[[link]]\nfrom = \"write\"\nto = \"read\""),
            "line 2: there is no source",
        ),
        (
            TWO.replace("to = \"write\"", "to = \"wirte\""),
            "line 8: unknown operator `wirte`",
        ),
        (
            TWO.replace("id = \"write\"", "id = \"read\""),
            "line 5: the id `read` is already used on line 2",
        ),
        (String::new(), "line 1: there is no operator"),
    ] {
        let message = parse(&text).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("dir/plan.toml, {expected}")),
            "{message}"
        );
    }
    assert!(
        parse("name =\u{a0}'a'")
            .unwrap_err()
            .to_string()
            .contains("U+00A0")
    );
    assert!(
        parse(b"\n\nname = \"caf\xe9\"")
            .unwrap_err()
            .to_string()
            .contains("line 3: this is not UTF-8")
    );
}

#[test]
fn other_worker_counts_pass_the_same_checks() {
    let scenario = parse(TWO).unwrap();
    assert_eq!(
        scenario.with_workers(&count("write", 4)).unwrap().operators[1].workers,
        4
    );

    let refusal = |text: &str, counts: &[WorkerCount]| {
        parse(text)
            .unwrap()
            .with_workers(counts)
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(TWO, &count("score", 2)).contains("unknown operator `score`"));
    assert!(refusal(TWO, &count("write", u32::MAX)).contains("too many workers"));
    assert!(
        refusal(TWO, &[count("read", 600), count("write", 600)].concat())
            .contains("too many channels")
    );
    assert!(
        refusal(&format!("{TWO}weights = [1]"), &count("write", 2))
            .contains("2 workers and 1 weights")
    );
    let sequential = TWO.replace("cost = \"2ms\"", "parallelizable = false");
    assert!(refusal(&sequential, &count("read", 2)).contains("parallelizable = false"));
}
