//! The committed code is what the `.proto` files generate.

use std::{env, fs, path::Path};

use prost::Message;

#[test]
fn generated_code_is_current() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = here.join("../../proto");
    let mut files: Vec<_> = fs::read_dir(root.join("flowgauge/v1"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    files.sort();
    let descriptors = protox::compile(files, [root]).unwrap_or_else(|error| panic!("{error:?}"));

    let fresh = tempfile::tempdir().unwrap();
    pbjson_build::Builder::new()
        .register_descriptors(&descriptors.encode_to_vec())
        .unwrap()
        .btree_map(["."])
        .ignore_unknown_fields()
        .out_dir(fresh.path())
        .build(&[".flowgauge"])
        .unwrap();
    prost_build::Config::new()
        .btree_map(["."])
        .out_dir(fresh.path())
        .compile_fds(descriptors)
        .unwrap();

    for name in ["flowgauge.v1.rs", "flowgauge.v1.serde.rs"] {
        let committed = here.join("src/generated").join(name);
        let code = fs::read_to_string(fresh.path().join(name)).unwrap();
        if env::var_os("FLOWGAUGE_REGENERATE").is_some() {
            fs::write(&committed, &code).unwrap();
        }
        assert!(
            fs::read_to_string(committed).unwrap() == code,
            "{name} is out of date: run `FLOWGAUGE_REGENERATE=1 cargo test -p flowgauge-proto`"
        );
    }
}
