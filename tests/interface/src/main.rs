//! Compares a crate's public items and features with their listing. `.ci/checks/interface` calls it.

mod changes;

use std::collections::BTreeSet;
use std::error::Error;
use std::process::ExitCode;
use std::{env, fs};

use changes::Changes;

const USAGE: &str = "usage: check|write|same LISTING MANIFEST RUSTDOC_JSON";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let [mode, listing, manifest, json] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let present = list(manifest, json)?;
    let listed = fs::read_to_string(listing).map_err(|error| format!("{listing}: {error}"))?;
    let listed: BTreeSet<_> = listed.lines().map(str::to_owned).collect();
    // `testing` turns `enabled` on, so its items cannot be there while that is off.
    let applies = |line: &String| mode != "same" || !line.contains("flowgauge::testing");
    let listed = listed.into_iter().filter(applies).collect();

    let Changes { breaks, additions } = Changes::between(&listed, &present);
    if !breaks.is_empty() {
        let breaks = breaks.join("\n");
        return Err(format!("this breaks programs that rely on {listing}:\n{breaks}").into());
    }
    let complaint = match mode.as_str() {
        "write" => {
            let lines: String = present.into_iter().map(|line| line + "\n").collect();
            return Ok(fs::write(listing, lines)?);
        }
        "check" => "lacks these. If they are meant to stay for good, add them with --write",
        "same" => "lacks these, so a program that builds while off may not build while on",
        _ => return Err(USAGE.into()),
    };
    match additions.is_empty() {
        true => Ok(()),
        false => Err(format!("{listing} {complaint}:\n{}", additions.join("\n")).into()),
    }
}

/// One line for each thing that a program can rely on.
fn list(manifest: &str, json: &str) -> Result<BTreeSet<String>, Box<dyn Error>> {
    let manifest: toml::Table = fs::read_to_string(manifest)?.parse()?;
    let features = manifest.get("features").and_then(toml::Value::as_table);
    let features = features.into_iter().flat_map(toml::Table::keys);
    let api = public_api::Builder::from_rustdoc_json(json)
        .omit_blanket_impls(true)
        .include_function_parameter_names(false)
        .build()
        .map_err(|error| {
            format!("public-api cannot read {json} ({error}): does it need an update?")
        })?;
    // Nothing can rely on the lack of a trait, or on one that is unstable.
    let is_promise = |line: &String| {
        ![
            "> !",
            "impl !",
            "::Freeze ",
            "::UnsafeUnpin ",
            "::StructuralPartialEq ",
        ]
        .iter()
        .any(|part| line.starts_with("impl") && line.contains(part))
    };
    let items = api.items().map(ToString::to_string).filter(is_promise);
    Ok(items
        .chain(features.map(|name| format!("feature {name}")))
        .collect())
}
