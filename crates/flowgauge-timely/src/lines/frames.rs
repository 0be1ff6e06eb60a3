//! Finds, in a backtrace, the line from which the user's program called into the engine.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};

use crate::lock;
use crate::plan::Location;

/// Enough to get out of the allocator, std and the engine's own layers in an unoptimised build.
const MAX_FRAMES: usize = 64;
const ENGINE_CRATES: [&str; 2] = ["timely", "differential-dataflow"];

/// Whose code a function is. A frame has several functions if some were inlined.
enum Origin {
    Engine,
    User(Location),
    /// The standard library, or code without debug information.
    Other,
}

/// The return addresses, the innermost first.
pub(super) fn capture() -> Vec<usize> {
    let mut addresses = Vec::with_capacity(MAX_FRAMES);
    backtrace::trace(|frame| {
        addresses.push(frame.ip().expose_provenance());
        addresses.len() < MAX_FRAMES
    });
    addresses.shrink_to_fit();
    addresses
}

/// The user's line that called into the engine. User code inside the engine's frames is skipped, since
/// that is the user's allocator.
pub(super) fn caller(addresses: &[usize]) -> Option<Location> {
    /// Resolved addresses. There is at most one entry per call site of the program.
    static KNOWN: LazyLock<Mutex<HashMap<usize, Vec<Origin>>>> = LazyLock::new(Mutex::default);
    let (mut known, mut has_passed_engine) = (lock(&KNOWN), false);
    for &address in addresses {
        for origin in known.entry(address).or_insert_with(|| resolve(address)) {
            match origin {
                Origin::Engine => has_passed_engine = true,
                Origin::User(location) if has_passed_engine => return Some(location.clone()),
                _ => {}
            }
        }
    }
    None
}

fn resolve(address: usize) -> Vec<Origin> {
    let mut origins = Vec::new();
    backtrace::resolve(std::ptr::with_exposed_provenance_mut(address), |symbol| {
        let name = symbol
            .name()
            .map(|name| format!("{name:#}"))
            .unwrap_or_default();
        origins.push(match symbol.filename().zip(symbol.lineno()) {
            Some((file, _)) if is_standard_library(file) => Origin::Other,
            Some((file, _)) if is_engine(file) => Origin::Engine,
            Some((file, line)) => Origin::User(Location {
                file: shorten(file),
                line,
                column: symbol.colno().unwrap_or(0),
            }),
            None if name.trim_start_matches('<').starts_with("timely::") => Origin::Engine,
            None => Origin::Other,
        });
    });
    origins
}

fn is_standard_library(file: &Path) -> bool {
    let file = file.to_string_lossy().replace('\\', "/");
    file.starts_with("/rustc/")
        || file.starts_with("library/")
        || file.contains("/rustlib/src/rust/")
}

/// Whether `file` is in the `src` of an engine's crate, whose folder may end in a version.
fn is_engine(file: &Path) -> bool {
    let source = file.ancestors().find(|folder| folder.ends_with("src"));
    let folder = source
        .and_then(Path::parent)
        .and_then(Path::file_name)
        .unwrap_or_default()
        .to_string_lossy();
    let is_version = |rest: &str| {
        rest.strip_prefix('-')
            .is_some_and(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    ENGINE_CRATES
        .iter()
        .filter_map(|name| folder.strip_prefix(name))
        .any(|rest| rest.is_empty() || is_version(rest))
}

/// Makes a path relative to the current directory, so that it matches those of `file!()` and of labels.
fn shorten(file: &Path) -> Arc<str> {
    let here = std::env::current_dir().unwrap_or_default();
    let inside = file
        .strip_prefix(&here)
        .ok()
        .filter(|_| here.parent().is_some());
    inside.unwrap_or(file).to_string_lossy().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crate_that_is_only_named_like_the_engine_is_the_users() {
        for (file, expected) in [
            ("/deps/src/all/timely-0.32.0/src/dataflow/scope.rs", true),
            ("/checkouts/differential-dataflow/src/collection.rs", true),
            ("/code/timely-queries/src/main.rs", false),
            ("/code/timely/queries/src/main.rs", false),
            ("/checkouts/differential-dataflow/examples/bfs.rs", false),
        ] {
            assert_eq!(is_engine(Path::new(file)), expected, "{file}");
        }
    }
}
