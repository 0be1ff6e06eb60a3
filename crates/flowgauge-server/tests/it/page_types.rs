//! The page's types for the status are generated from the status's declarations, and committed.

use std::{env, fmt::Write, fs, path::Path};

const HEAD: &str = "\
// Generated from crates/flowgauge-status/src/model. Do not edit. To bring it up to date, run
// FLOWGAUGE_REGENERATE=1 cargo test -p flowgauge-server --test it page_types
";

/// The files that declare what the status's JSON contains.
const FILES: [&str; 6] = ["run", "operator", "link", "latency", "detail", "diagnosis"];

fn js_type(rust: &str) -> String {
    let inside = |outer: &str| rust.strip_prefix(outer)?.strip_suffix('>');
    if let Some(value) = inside("Option<") {
        return js_type(value) + " | null";
    }
    if let Some(value) = inside("Box<") {
        return js_type(value);
    }
    if let Some(item) = inside("Vec<") {
        return js_type(item) + "[]";
    }
    if let Some((_, value)) = inside("BTreeMap<").and_then(|pair| pair.split_once(", ")) {
        return format!("Record<string, {}>", js_type(value));
    }
    match rust {
        "bool" => "boolean",
        "u32" | "u64" | "f64" => "number",
        "String" | "Name" | "Unit" => "string",
        "Parameter" => "number | string",
        declared => declared,
    }
    .to_owned()
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap().to_owned();
    words.fold(first, |name, word| {
        name + &word[..1].to_uppercase() + &word[1..]
    })
}

/// The name and the lines of each item that begins with `keyword`.
fn items<'a>(source: &'a str, keyword: &'a str) -> impl Iterator<Item = (&'a str, Vec<&'a str>)> {
    source.split(keyword).skip(1).map(|item| {
        let lines = item.lines().skip(1).map(str::trim);
        let name = item.split(' ').next().unwrap();
        (name, lines.take_while(|line| *line != "}").collect())
    })
}

/// `busy`, in `Busy = "busy",`.
fn spelling(line: &str) -> Option<&str> {
    line.split_once(" = \"")?.1.strip_suffix("\",")
}

fn generate(source: &str) -> String {
    let mut js = HEAD.to_owned();
    for (name, lines) in items(source, "pub struct ") {
        writeln!(js, "\n/**\n * @typedef {{object}} {name}").unwrap();
        for field in lines.iter().filter_map(|line| line.strip_prefix("pub ")) {
            let (name, rest) = field.trim_end_matches(',').split_once(": ").unwrap();
            let rust = rest.split(" =>").next().unwrap();
            writeln!(
                js,
                " * @property {{{}}} {}",
                js_type(rust),
                camel_case(name)
            )
            .unwrap();
        }
        js += " */\n";
    }
    for (name, lines) in items(source, "pub enum ") {
        let values = lines.iter().copied().filter_map(spelling);
        let values: Vec<_> = values.map(|value| format!("{value:?}")).collect();
        if !values.is_empty() {
            writeln!(js, "\n/** @typedef {{{}}} {name} */", values.join(" | ")).unwrap();
        }
    }
    js += "\n/** @type {Record<string, string>} */\nexport const HINT_TITLES = {\n";
    let (_, rules) = items(source, "pub enum ")
        .find(|item| item.0 == "Rule")
        .unwrap();
    for variant in rules.split_inclusive(|line| spelling(line).is_some()) {
        let rule = spelling(variant.last().unwrap()).unwrap();
        if rule != "OTHER" {
            let (title, _) = (variant[0].trim_start_matches("/// ").split_once(": "))
                .unwrap_or_else(|| {
                    panic!("begin the doc comment of {rule} with a title and a colon")
                });
            writeln!(js, "  {rule}: {title:?},").unwrap();
        }
    }
    js + "};\n"
}

#[test]
fn the_pages_types_are_those_of_the_status() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let model = here.join("../flowgauge-status/src/model");
    let read = |name| fs::read_to_string(model.join(name).with_extension("rs")).unwrap();
    let (fresh, committed) = (
        generate(&FILES.map(read).concat()),
        here.join("page/data/status.js"),
    );
    if env::var_os("FLOWGAUGE_REGENERATE").is_some() {
        fs::write(&committed, &fresh).unwrap();
    }
    assert!(
        fs::read_to_string(committed).unwrap() == fresh,
        "page/data/status.js is out of date: its first lines say how to generate it"
    );
}
