//! `geocode` writes `let _ = enter()`, so its worker ends at once. It needs 15 ms for a row, and the other stages 2 ms.
//! Right: `geocode` is the limit, or it is said that it cannot be seen. It has not finished.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, geocode, write] = ["read", "geocode", "write"].map(|id| run.operator(id));
    let (rows, for_geocode) = run.link(&read, &geocode).crossbeam::<()>(16);
    let (places, for_write) = run.link(&geocode, &write).crossbeam::<()>(16);
    thread(&read, move || {
        loop {
            work(2);
            let _ = rows.send(());
        }
    });
    std::thread::spawn(move || {
        let _ = geocode.enter();
        for row in for_geocode {
            work(15);
            let _ = places.send(row);
        }
    });
    thread(&write, move || {
        for () in for_write {
            work(2);
            delivered(1);
        }
    });
}
