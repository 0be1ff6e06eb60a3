//! The files from which all seeds are made.

use std::{fs, path::Path};

/// Run files that `flowgauge simulate` and `flowgauge demo` wrote.
pub(crate) fn run_files() -> Vec<Vec<u8>> {
    files_in("seeds")
}

pub(crate) fn scenarios() -> Vec<Vec<u8>> {
    files_in("../scenarios")
}

fn files_in(folder: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}
