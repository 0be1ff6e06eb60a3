//! `ship` returns on an error after 50 lines. `tail` ignores its failed sends, so every later line is lost.
//! Right: the run does not keep up, since nothing is delivered.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [tail, ship] = ["tail", "ship"].map(|id| run.operator(id));
    let (lines, for_ship) = run.link(&tail, &ship).crossbeam::<u64>(64);
    thread(&tail, move || {
        let mut log = Arrivals::per_second(100);
        for line in 0.. {
            log.wait();
            let _ = lines.send(line);
        }
    });
    thread(&ship, move || {
        for line in for_ship {
            if line == 50 {
                return;
            }
            work(2);
            delivered(1);
        }
    });
}
