//! A window lets out 2 s of records at once. The sink needs 1.2 s for them, so it keeps up.
//! Right: `input-bound`, and more workers gain no throughput. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, window, sink] = ["listen", "window", "sink"].map(|id| run.operator(id));
    let (events, for_window) = run.link(&listen, &window).crossbeam::<()>(1024);
    let (results, for_sink) = run.link(&window, &sink).crossbeam::<()>(16);
    thread(&listen, move || {
        let mut socket = Arrivals::per_second(100);
        // The first window is already half full, so that three fire within the run.
        (0..150).for_each(|_| drop(events.send(())));
        loop {
            socket.wait();
            let _ = events.send(());
        }
    });
    thread(&window, move || {
        loop {
            let held: Vec<()> = for_window.iter().take(200).collect();
            held.into_iter().for_each(|row| drop(results.send(row)));
        }
    });
    for _ in 0..knob("workers", 1) {
        let for_sink = for_sink.clone();
        thread(&sink, move || {
            for () in for_sink {
                work(6);
                delivered(1);
            }
        });
    }
}
