//! `scan` sends 50 files and joins `upload` without dropping its sender, so the job hangs as it shuts down. The join is not marked.
//! Right: `deadlock` or `stalled`, or it is said that this cannot be seen. No workers help.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [scan, upload] = ["scan", "upload"].map(|id| run.operator(id));
    let (files, for_upload) = run.link(&scan, &upload).crossbeam::<()>(8);
    let uploader = std::thread::spawn(move || {
        let _worker = upload.enter();
        for () in for_upload {
            work(5);
            delivered(1);
        }
    });
    thread(&scan, move || {
        for _ in 0..50 {
            work(1);
            let _ = files.send(());
        }
        let _ = uploader.join();
        drop(files);
    });
}
