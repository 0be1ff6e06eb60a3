//! 170 files a second arrive for three `convert` threads, which need 15 ms each. One panics after a second, and the others go on.
//! Right: from then on `convert` is the limit, with two workers.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [watch, convert, upload] = ["watch", "convert", "upload"].map(|id| run.operator(id));

    let (files, for_convert) = run.link(&watch, &convert).crossbeam::<u64>(16);
    let (converted, for_upload) = run.link(&convert, &upload).crossbeam::<u64>(16);
    thread(&watch, move || {
        let mut arrivals = Arrivals::per_second(170);
        for file in 0..u64::MAX {
            arrivals.wait();
            let _ = files.send(file);
        }
    });
    for _ in 0..3 {
        let (for_convert, converted) = (for_convert.clone(), converted.clone());
        thread(&convert, move || {
            for file in for_convert {
                assert!(file != 170, "a corrupt file");
                work(15);
                let _ = converted.send(file);
            }
        });
    }
    thread(&upload, move || {
        for _ in for_upload {
            work(2);
            delivered(1);
        }
    });
}
