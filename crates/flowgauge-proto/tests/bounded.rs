//! No list escapes the count of rows. The lists come from the `.proto` files.

use std::path::Path;

use flowgauge_proto::{
    IngestMessage,
    bounded::{self, Error},
};
use protox::prost_reflect::{FieldDescriptor, Kind, MessageDescriptor};

/// The way from `IngestMessage` to each list or map in it, at any depth.
fn lists() -> Vec<Vec<FieldDescriptor>> {
    fn inside(message: &MessageDescriptor, way: &[FieldDescriptor]) -> Vec<Vec<FieldDescriptor>> {
        let mut found = Vec::new();
        for field in message.fields() {
            let way = [way, std::slice::from_ref(&field)].concat();
            if let Kind::Message(message) = field.kind() {
                found.extend(inside(&message, &way));
            }
            found.extend((field.is_list() || field.is_map()).then_some(way));
        }
        found
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../proto");
    let mut compiler = protox::Compiler::new([root]).unwrap();
    compiler.open_file("flowgauge/v1/ingest.proto").unwrap();
    let pool = compiler.descriptor_pool();
    let message = pool.get_message_by_name("flowgauge.v1.IngestMessage");
    inside(&message.unwrap(), &[])
}

/// A message with this many entries in the list at the end of `way`, in both encodings.
fn filled(way: &[FieldDescriptor], entries: usize) -> (Vec<u8>, String) {
    let (field, rest) = way.split_first().unwrap();
    let delimited = |bytes: Vec<u8>| {
        let mut encoded = Vec::new();
        prost::encoding::bytes::encode(field.number(), &bytes, &mut encoded);
        encoded
    };
    let repeated = |entry: &str| format!("[{}]", vec![entry; entries].join(","));
    let empty = || delimited(Vec::new()).repeat(entries);
    let (protobuf, json) = match field.kind() {
        _ if !rest.is_empty() => {
            let (protobuf, json) = filled(rest, entries);
            let in_list = field.is_list().then(|| format!("[{json}]"));
            (delimited(protobuf), in_list.unwrap_or(json))
        }
        _ if field.is_map() => {
            let members: Vec<_> = (0..entries).map(|key| format!(r#""{key}":"""#)).collect();
            (empty(), format!("{{{}}}", members.join(",")))
        }
        Kind::Message(_) => (empty(), repeated("{}")),
        Kind::String => (empty(), repeated(r#""""#)),
        Kind::Uint64 => (delimited(vec![1; entries]), repeated(r#""1""#)),
        _ => (delimited(vec![1; entries]), repeated("1")),
    };
    (protobuf, format!(r#"{{"{}":{json}}}"#, field.json_name()))
}

#[test]
fn every_list_but_those_of_numbers_counts_towards_the_limit_in_both_encodings() {
    let lists = lists();
    assert!(lists.len() > 20);
    for way in lists {
        let names: Vec<_> = way.iter().map(FieldDescriptor::name).collect();
        let has_rows = matches!(way.last().unwrap().kind(), Kind::Message(_) | Kind::String);
        let (protobuf, json) = filled(&way, 1000);
        for (limit, is_refused) in [(900, has_rows), (1001, false)] {
            let results: [Result<IngestMessage, _>; 2] = [
                bounded::decode(&protobuf, limit),
                bounded::decode_proto_json(json.as_bytes(), limit),
            ];
            for result in results {
                match result {
                    Err(Error::TooManyRows(_)) => assert!(is_refused, "{names:?}"),
                    other => assert!(other.is_ok() && !is_refused, "{names:?}: {other:?}"),
                }
            }
        }
    }
}

#[test]
fn brackets_in_a_text_are_no_rows() {
    let json = format!(r#"{{"sample": {{"error": "{}"}}}}"#, "[{},".repeat(100));
    assert!(bounded::decode_proto_json::<IngestMessage>(json.as_bytes(), 0).is_ok());
}
