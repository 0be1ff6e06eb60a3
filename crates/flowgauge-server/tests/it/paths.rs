//! No request reads or writes outside the store.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use flowgauge_report::report::Format;
use flowgauge_server::route_paths;
use flowgauge_status::State;
use flowgauge_store::{
    Store,
    testing::{Recorded, pipeline},
};

use crate::stored::{alone, begin, scratch, send};

/// Every file under `folder`, with its contents.
pub(crate) fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            files.extend(files_in(&path));
        } else if let Ok(bytes) = fs::read(&path) {
            files.insert(path, bytes);
        }
    }
    files
}

#[test]
fn no_route_takes_a_path_for_a_run() {
    let (neighbour, folder) = scratch();
    let mut script = pipeline("private");
    script.info.name = "confidential".into();
    Recorded::new(&neighbour, script).finish_after(1.0, State::Completed);
    let store = Store::new(folder.path().join("store"));
    begin(&store, "a", 0, 100.0).finish_after(1.0, State::Completed);
    let outside = || {
        let mut files = files_in(folder.path());
        files.retain(|path, _| !path.starts_with(store.folder()));
        files
    };
    let (served, before) = (alone(&store), outside());

    let file = neighbour.file("private").unwrap();
    for name in [
        "../../runs/private",
        "../../runs/private.fgrun",
        "..\\..\\runs\\private",
        "a/../../../runs/private",
        "a\0",
        "-",
        file.to_str().unwrap(),
        file.with_extension("").to_str().unwrap(),
    ] {
        let escaped: String = form_urlencoded::byte_serialize(name.as_bytes()).collect();
        let body = serde_json::json!({"baseline": name}).to_string();
        for route in route_paths() {
            let path = route.replace("{id}", &escaped).replace("{*path}", &escaped);
            for query in [format!("run={escaped}"), format!("baseline={escaped}")] {
                for method in ["GET", "POST", "PUT", "DELETE"] {
                    let target = format!("{path}?operator=read&workers=2&{query}");
                    let answer = send(&served, method, &target, &body);
                    let is_found = route.contains('{') && answer.status < 400;
                    assert!(
                        !is_found && answer.status < 500 && !answer.body.contains("confidential"),
                        "{method} {target}: {answer:?}"
                    );
                }
            }
        }
        for target in [
            "/api/status?run=",
            "/api/report?run=",
            "/api/compare?baseline=",
        ] {
            let answer = served.get(&format!("{target}{escaped}"));
            answer.assert_refused(404, "no run");
        }
    }
    assert_eq!(store.settings("etl").0.baseline, None);
    assert_eq!(outside(), before);
}

#[test]
fn a_workflow_of_any_name_keeps_its_settings_inside_the_store() {
    let (_, folder) = scratch();
    let store = Store::new(folder.path().join("outer/store"));
    let served = alone(&store);
    let absolute = folder.path().join("elsewhere");
    let names = [
        "..",
        "../..",
        "../../x",
        "..\\..\\x",
        "a\0b",
        absolute.to_str().unwrap(),
    ];
    for (number, name) in names.into_iter().enumerate() {
        let mut script = pipeline(&number.to_string());
        script.info.name = name.into();
        let run = script.run_for(1.0);
        let report = Format::Json.render(run.status());
        served.hub.publish(run);
        assert_eq!(send(&served, "PUT", "/api/baseline", report).status, 200);
        let download = served.get("/api/report");
        let file_name = download.header("content-disposition").unwrap();
        assert!(!file_name.contains(['/', '\\']), "{file_name}");
    }
    let files = files_in(folder.path());
    assert_eq!(files.len(), 3 * names.len());
    for path in files.keys() {
        let workflows = store.folder().join("workflows");
        assert_eq!(path.ancestors().nth(2), Some(&*workflows));
    }
}
