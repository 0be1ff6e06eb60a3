//! Files change in bursts of 20, twice a second. `debounce` waits for 60 ms of quiet, and then `build` runs for 150 ms.
//! Right: `input-bound`, with `build` 30% busy.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [watch, debounce, build] = ["watch", "debounce", "build"].map(|id| run.operator(id));
    let (events, for_debounce) = run.link(&watch, &debounce).std_mpsc_unbounded::<()>();
    let (builds, for_build) = run.link(&debounce, &build).std_mpsc::<usize>(0);
    thread(&watch, move || {
        let mut editor = Arrivals::per_second(2);
        loop {
            for _ in 0..20 {
                let _ = events.send(());
                work(2);
            }
            editor.wait();
        }
    });
    thread(&debounce, move || {
        while for_debounce.recv().is_ok() {
            let mut changed = 1;
            while for_debounce.recv_timeout(ms(60)).is_ok() {
                changed += 1;
            }
            let _ = builds.send(changed);
        }
    });
    thread(&build, move || {
        for changed in for_build {
            work(150);
            delivered(changed);
        }
    });
}
