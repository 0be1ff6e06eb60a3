//! The code in the README and in `docs/`. The adapters compile their own pages.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use flowgauge_docs::examples;

examples!("README.md");
examples!("docs/guide.md");
examples!("docs/recipes.md", {
    use std::{sync::Arc, thread};
    use tokio::sync::{Semaphore, mpsc, oneshot};

    fn parse(_: String) {}
    fn shrink(_: &u8) {}
    fn insert(_: u64) {}
    async fn insert_async(_: u64) {}
    async fn parse_all() {}
    async fn respond(_: u64) {}
    async fn get(_: String) {}
    async fn store(_: ()) {}
    let (lines, urls, images): (flume::Receiver<String>, Vec<String>, Vec<u8>) = given();
    let (listener, permits): (tokio::net::TcpListener, Arc<Semaphore>) = given();
    let (request, row, requests): (u64, u64, mpsc::Sender<oneshot::Sender<u64>>) = given();
});
examples!("docs/embedding.md");
examples!("docs/hints.md");
examples!("docs/latency.md", {
    let run: flowgauge::Run = given();
});
examples!("docs/security.md", {
    let token: &str = given();
});
examples!("docs/channels.md", {
    use flowgauge::{Activity, Operator, Run, Size};
    use std::thread;
    use tracing_subscriber::prelude::*;

    struct Line;
    struct Row;
    fn bytes_of(_: &[Row]) -> u64 {
        given()
    }
    let (run, read, parse): (Run, Operator, Operator) = given();
    let (socket, mut buffer): (std::net::UdpSocket, [u8; 64]) = given();
});

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../..")
            .join(path),
    )
    .unwrap()
}

fn pages() -> impl Iterator<Item = String> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs")).unwrap();
    let names = folder.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names
        .filter(|name| name.ends_with(".md"))
        .chain(["README.md".to_owned()])
}

#[test]
fn every_page_with_rust_code_is_compiled() {
    let tests = ["flowgauge", "flowgauge-timely", "flowgauge-datafusion"]
        .map(|name| read(format!("crates/{name}/tests/it/docs.rs")))
        .concat();
    for page in pages().filter(|page| read(page).contains("```rust")) {
        assert!(tests.contains(&format!("examples!({page:?}")), "{page}");
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| -> String {
        let kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        let words: String = heading
            .trim_start_matches('#')
            .chars()
            .filter(kept)
            .collect();
        words.trim().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        let text = read(&page);
        let targets = text.split("](").skip(1);
        let targets = targets.filter_map(|rest| Some(rest.split_once(')')?.0));
        for target in targets.filter(|target| !target.contains("://")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let file = match file {
                "" => page.as_str().into(),
                file => Path::new(&page).with_file_name(file),
            };
            let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
            assert!(root.join(&file).exists(), "{page} links to {target}");
            let is_meant = |line: &str| line.starts_with('#') && anchor(line) == heading;
            assert!(
                heading.is_empty() || read(&file).lines().any(is_meant),
                "{page} links to {target}"
            );
        }
    }
}

#[test]
fn the_manual_names_every_public_item() {
    // These come with traits, and the drop-in channels have the items of the real ones.
    const FAMILIAR: &str = "clone cmp default deref deref_mut drop eq fmt from has_passed hash into_iter next \
        partial_cmp poll recv_timeout source sub add Error Item IntoIter Output Target";
    let manual: String = pages().map(read).collect();
    let code = manual.split("```").enumerate().flat_map(|(index, text)| {
        let is_block = index % 2 == 1;
        text.split('`').skip(usize::from(!is_block)).step_by(2)
    });
    let words = |text| {
        str::split(text, |letter: char| {
            !letter.is_alphanumeric() && letter != '_'
        })
    };
    let named: HashSet<_> = code.chain([FAMILIAR]).flat_map(words).collect();
    for listing in ["flowgauge", "flowgauge-timely", "flowgauge-datafusion"] {
        let listing = read(format!("tests/interface/{listing}.txt"));
        let items = listing.lines().filter_map(|line| {
            let line = line
                .trim_start_matches("#[non_exhaustive] ")
                .strip_prefix("pub ")?;
            let (kind, item) = line.split_once(' ')?;
            let is_item = ["fn", "struct", "enum", "trait", "const", "type"].contains(&kind);
            let is_drop_in = ["crossbeam::", "std_mpsc::", "tokio_mpsc::"]
                .iter()
                .any(|it| item.contains(it));
            // The path ends where the signature, the type or the value begins.
            let path = ["(", ": ", " = "]
                .iter()
                .fold(item, |path, end| path.split(end).next().unwrap());
            let name = path.rsplit("::").next()?.split('<').next()?;
            (is_item && !is_drop_in).then_some(name)
        });
        let missing: Vec<_> = items.filter(|name| !named.contains(name)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
