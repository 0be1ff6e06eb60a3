//! `decode` sends each frame to `ocr` (two threads, 24 ms) and to `faces` (5 ms). `merge` takes one result of each, and `store` saves them.
//! Right: `ocr` is the limit, and 4 workers give 2×. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [decode, ocr, faces, merge, store] =
        ["decode", "ocr", "faces", "merge", "store"].map(|id| run.operator(id));

    let (to_ocr, for_ocr) = run.link(&decode, &ocr).crossbeam::<()>(8);
    let (to_faces, for_faces) = run.link(&decode, &faces).crossbeam::<()>(8);
    let (texts, from_ocr) = run.link(&ocr, &merge).crossbeam::<()>(8);
    let (boxes, from_faces) = run.link(&faces, &merge).crossbeam::<()>(8);
    let (merged, for_store) = run.link(&merge, &store).crossbeam::<()>(8);
    thread(&decode, move || {
        while to_ocr.send(()).is_ok() && to_faces.send(()).is_ok() {
            work(2);
        }
    });
    for _ in 0..knob("workers", 2) {
        let (for_ocr, texts) = (for_ocr.clone(), texts.clone());
        thread(&ocr, move || {
            for () in for_ocr {
                work(24);
                let _ = texts.send(());
            }
        });
    }
    thread(&faces, move || {
        for () in for_faces {
            work(5);
            let _ = boxes.send(());
        }
    });
    thread(&merge, move || {
        while from_faces.recv().is_ok() && from_ocr.recv().is_ok() {
            let _ = merged.send(());
        }
    });
    thread(&store, move || {
        for () in for_store {
            work(3);
            delivered(1);
        }
    });
}
