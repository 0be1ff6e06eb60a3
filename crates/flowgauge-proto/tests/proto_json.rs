//! Every spelling that proto3 JSON allows, and the errors for those that it does not.

use flowgauge_proto::{
    IngestMessage,
    bounded::{decode_proto_json, decode_proto_json_noting},
};

fn read(json: &str) -> Result<IngestMessage, String> {
    decode_proto_json(json.as_bytes(), 1000).map_err(|error| error.to_string())
}

fn sample(fields: &str) -> Result<IngestMessage, String> {
    read(&format!(r#" {{ "sample" : {{{fields}}} }} "#))
}

#[test]
fn other_spellings_read_as_the_canonical_one() {
    for (fields, canonical) in [
        (r#""sequence": 1000.0"#, r#""sequence": "1000""#),
        (r#""sequence": 1e9"#, r#""sequence": "1000000000""#),
        (
            r#""elapsed_nanos": "2.5E9""#,
            r#""elapsedNanos": "2500000000""#,
        ),
        (r#""sequence": -0.0"#, ""),
        (
            r#""sequence": 18446744073709551615"#,
            r#""sequence": "18446744073709551615""#,
        ),
        (
            r#""sequence": null, "error": null, "state": null, "workers": null, "cpu": null"#,
            "",
        ),
        (r#""state": "STATE_OF_LATER", "later": [{"a": [null]}]"#, ""),
        (r#""state": 99"#, ""),
        (r#""state": 2.0"#, r#""state": "STATE_RUNNING""#),
        (
            r#""\u0065rror": "1e3 \"\u00e9\" ]}""#,
            r#""error": "1e3 \"é\" ]}""#,
        ),
        (
            r#""cpu": {"cores": "1.5", "processNanos": null}"#,
            r#""cpu": {"cores": 1.5}"#,
        ),
        (r#""cpu": {"cores": 2}"#, r#""cpu": {"cores": 2.0}"#),
        (
            r#""cpu": {"cores": "Infinity"}"#,
            r#""cpu": {"cores": "Infinity"}"#,
        ),
        (
            r#""workers": [{"channel": 3, "port": null, "stale": null}]"#,
            r#""workers": [{"channel": 3}]"#,
        ),
        (
            r#""operators": [{"threadIds": [1.0,"2",3e0]}]"#,
            r#""operators": [{"threadIds": [1, 2, 3]}]"#,
        ),
    ] {
        let canonical = serde_json::from_str(&format!(r#"{{"sample": {{{canonical}}}}}"#)).unwrap();
        assert_eq!(sample(fields), Ok(canonical), "{fields}");
    }
    let hello =
        read(r#"{"hello": {"events": true, "run": {"labels": {"wid": "7", "cuid": null}}}}"#);
    let hello = hello.unwrap().hello.unwrap();
    assert!(hello.events);
    assert_eq!(
        hello.run.unwrap().labels,
        [("wid".into(), "7".into())].into()
    );
}

#[test]
fn an_error_names_its_field_and_its_value() {
    for (fields, error) in [
        (
            r#""sequence": 1.5"#,
            "sample.sequence: 1.5 is not of this field's type and range",
        ),
        (
            r#""sequence": 18446744073709551616"#,
            "sample.sequence: 18446744073709551616 is not",
        ),
        (r#""sequence": "many""#, r#"sample.sequence: "many" is not"#),
        (
            r#""sequence": true"#,
            "sample.sequence: true is not a number",
        ),
        (r#""error": 7"#, "sample.error: 7 is not a string"),
        (r#""error": "\ud800""#, "sample.error: "),
        (
            r#""workers": {}"#,
            "sample.workers: an object is not a list",
        ),
        (
            r#""workers": [{}, null]"#,
            "sample.workers[1]: null is not an object",
        ),
        (
            r#""workers": [{"stale": "yes"}]"#,
            r#"sample.workers[0].stale: "yes" is not true or false"#,
        ),
        (
            r#""workers": [{"lane": 5e9}]"#,
            "sample.workers[0].lane: 5e9 is not",
        ),
        (
            r#""workers": [{"port": 1, "channel": 1}]"#,
            "sample.workers[0]: channel is given twice",
        ),
        (r#""sequence": 1,"#, "key must be a string at line 1"),
    ] {
        let found = sample(fields).unwrap_err();
        assert!(found.starts_with(error), "{found}");
    }
    assert_eq!(read("[]").unwrap_err(), "a list is not an object");
}

#[test]
fn a_misspelt_enum_value_is_refused_with_the_right_ones() {
    for wrong in [
        "RUNNING",
        "running",
        "state_running",
        "STATE_RUNING",
        "STATE_COMPLETE",
        "STATE_FALIED",
        "STATE_",
        "UNIT_BYTES",
        "",
    ] {
        let error = sample(&format!(r#""state": "{wrong}""#)).unwrap_err();
        let start = format!(r#"sample.state: "{wrong}" is not one of STATE_READY, STATE_RUNNING"#);
        assert!(error.starts_with(&start), "{error}");
    }
    let error = read(r#"{"topology": {"links": [{"unit": "bytes"}]}}"#).unwrap_err();
    assert!(
        error.starts_with("topology.links[0].unit: ") && error.contains("UNIT_BYTES"),
        "{error}"
    );
    assert!(read(r#"{"hello": {"run": {"labels": {"state": "new"}}}}"#).is_ok());
}

#[test]
fn what_a_later_release_may_have_added_is_left_out_and_named() {
    for (fields, unknown) in [
        (r#""state": "STATE_RUNNING", "later": null"#, None),
        (
            r#""state": "STATE_DRAINING""#,
            Some("the value `STATE_DRAINING`"),
        ),
        (
            r#""channels": [{"sentMesages": 1}]"#,
            Some("the field `sentMesages`"),
        ),
    ] {
        let json = format!(r#"{{"sample": {{{fields}}}}}"#);
        let (_, noted) = decode_proto_json_noting::<IngestMessage>(json.as_bytes(), 1000).unwrap();
        assert_eq!(noted.as_deref(), unknown);
    }
}
