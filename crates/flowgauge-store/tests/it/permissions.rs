//! Who can use a store's files.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use flowgauge_status::State;

use crate::support::Scratch;

/// Makes every kind of file in the store, and gives the mode of each file and folder in it.
fn modes_after_use(store: &Scratch) -> Vec<(PathBuf, u32)> {
    fn walk(folder: &Path, found: &mut Vec<(PathBuf, u32)>) {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            found.push((path.clone(), path.metadata().unwrap().mode() & 0o777));
            if path.is_dir() {
                walk(&path, found);
            }
        }
    }
    let end = store.begin("a").finish_after(1.0, State::Completed);
    store.set_limit(1_000_000).unwrap();
    store.upload_baseline("etl", end.status()).unwrap();
    assert_eq!(store.ids(&[]), ["a"]);
    store.set_pinned("a", true).unwrap();
    let mut live = store.begin("live");
    live.run_for(1.0);
    let mut found = Vec::new();
    walk(store.folder(), &mut found);
    assert!(found.len() >= 16, "{found:?}");
    found
}

#[track_caller]
fn assert_modes(store: &Scratch, of_folders: u32) {
    for (path, mode) in modes_after_use(store) {
        let expected = of_folders & if path.is_dir() { 0o777 } else { 0o666 };
        assert_eq!(mode, expected, "{path:?} has {mode:o}");
    }
}

#[test]
fn a_new_store_is_private_even_inside_a_shared_folder() {
    let store = Scratch::new();
    let around = store.folder().parent().unwrap();
    fs::set_permissions(around, Permissions::from_mode(0o777)).unwrap();
    assert_modes(&store, 0o700);
    assert_eq!(store.folder().metadata().unwrap().mode() & 0o777, 0o700);
}

#[test]
fn a_store_with_the_permissions_of_a_umask_is_closed_at_its_next_use() {
    let record = |store: &Scratch| drop(store.record("next"));
    let list = |store: &Scratch| drop(store.ids(&[]));
    for (folder, inside) in [(0o755, 0o700), (0o775, 0o770), (0o777, 0o777)] {
        for next_use in [record as fn(&Scratch), list] {
            let store = Scratch::new();
            let (root, own) = (store.folder(), store.folder().join("notes.txt"));
            let mut paths = Vec::from_iter(modes_after_use(&store).into_iter().map(|it| it.0));
            fs::write(&own, "the user's").unwrap();
            paths.extend([root.to_owned(), own.clone()]);
            for path in paths {
                // The files of the run that was live may be gone.
                let _ = fs::set_permissions(path, Permissions::from_mode(folder));
            }
            next_use(&store);
            let mode = |path: &Path| path.metadata().unwrap().mode() & 0o777;
            for name in ["runs", "workflows", "pins", "inbox", "index.sqlite"] {
                assert_eq!(mode(&root.join(name)), inside, "{name}");
            }
            assert_eq!((mode(root), mode(&own)), (folder, folder));
        }
    }
}

#[test]
fn what_a_store_holds_is_shared_as_its_folder_is() {
    for (folder, inside) in [
        (0o755, 0o700),
        (0o1777, 0o700),
        (0o750, 0o750),
        (0o770, 0o770),
        (0o2775, 0o770),
        (0o777, 0o777),
    ] {
        let store = Scratch::new();
        fs::create_dir(store.folder()).unwrap();
        fs::set_permissions(store.folder(), Permissions::from_mode(folder)).unwrap();
        assert_modes(&store, inside);
    }
}
