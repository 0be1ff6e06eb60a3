//! The code in the README and in `docs/`. The adapters compile their own pages.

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
