//! Libraries, which report into the installed run. A process has one, so this is one test.

use flowgauge::{FutureExt, VerdictKind};

use super::{millis, operator, start};

/// Stands for a library, with one call of each kind.
fn library() {
    let (compress, link) = (
        flowgauge::operator("compress"),
        flowgauge::link("split", "compress"),
    );
    let (sender, receiver) = link.crossbeam(1);
    let (_worker, _helper, _slot) = (compress.enter(), compress.helper(), compress.slot(4));
    sender.send(1).unwrap();
    assert_eq!(
        link.reply(|| link.recv(|| link.send(|| receiver.recv()))),
        Ok(1)
    );
    let task = async { 7 }.in_slot(&compress, 4).in_operator(&compress);
    assert_eq!(futures_util::FutureExt::now_or_never(task), Some(7));
}

#[test]
fn a_library_reports_into_the_installed_run_and_otherwise_into_none() {
    let (first, second) = (start(), start());
    library();
    assert!(first.verdict().is_none());
    assert_eq!(first.sample()["operators"], serde_json::json!([]));

    drop((*first).clone().install());
    library();
    first.advance(millis(1000));
    let status = first.sample();
    assert_eq!(operator(&status, "compress")["slots"]["finished"], 2);
    assert_eq!(operator(&status, "split")["location"]["file"], file!());

    drop((*second).clone().install());
    let _worker = flowgauge::operator("spin").enter();
    let verdicts = [1000, 9000].map(|time| {
        second.advance(millis(time));
        second.tick();
        second.verdict().unwrap()
    });
    assert_eq!(
        verdicts.each_ref().map(|verdict| verdict.kind),
        [VerdictKind::Bottleneck, VerdictKind::Stalled]
    );
    assert_eq!(
        verdicts.each_ref().map(flowgauge::Verdict::is_stuck),
        [false, true]
    );
    assert_eq!(verdicts[1].operators, ["spin"]);
    assert_eq!(verdicts[1].to_string(), second.sample()["verdict"]["text"]);

    second.finish();
    library();
    assert_eq!(second.sample()["operators"].as_array().unwrap().len(), 1);
    assert_eq!(
        first.sample()["links"][0]["messages"],
        status["links"][0]["messages"]
    );
}
