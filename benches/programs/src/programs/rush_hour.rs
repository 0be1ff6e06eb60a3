//! Orders come at 50 a second, and after 1.5 s at 300. Two `enrich` threads need 12 ms each, behind an unbounded channel.
//! Right: it keeps up at first. Then `enrich` is the limit, and its backlog grows. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, enrich, publish] = ["listen", "enrich", "publish"].map(|id| run.operator(id));

    let (orders, for_enrich) = run.link(&listen, &enrich).crossbeam_unbounded::<()>();
    let (enriched, for_publish) = run.link(&enrich, &publish).crossbeam_unbounded::<()>();
    thread(&listen, move || {
        for (rate, count) in [(50, 75), (300, 30_000)] {
            let mut arrivals = Arrivals::per_second(rate);
            for _ in 0..count {
                arrivals.wait();
                let _ = orders.send(());
            }
        }
    });
    for _ in 0..knob("workers", 2) {
        let (for_enrich, enriched) = (for_enrich.clone(), enriched.clone());
        thread(&enrich, move || {
            for () in for_enrich {
                work(12);
                let _ = enriched.send(());
            }
        });
    }
    thread(&publish, move || {
        for () in for_publish {
            work(1);
            delivered(1);
        }
    });
}
