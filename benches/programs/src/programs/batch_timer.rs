//! 200 rows a second arrive. `batch` flushes at 500 rows or every 200 ms, and an insert takes 80 ms. No link has a weigher.
//! Right: `input-bound`. The timer is no limit, and more workers gain nothing. Knobs: `workers` of `insert`, `rate`.
use crate::kit::*;
use std::time::Instant;

pub(crate) fn start(run: &Run) {
    let [listen, batch, insert] = ["listen", "batch", "insert"].map(|id| run.operator(id));
    let (rows, for_batch) = run.link(&listen, &batch).crossbeam::<()>(256);
    let (batches, for_insert) = run.link(&batch, &insert).crossbeam::<Vec<()>>(2);
    thread(&listen, move || {
        let mut socket = Arrivals::per_second(knob("rate", 200) as u32);
        loop {
            socket.wait();
            let _ = rows.send(());
        }
    });
    thread(&batch, move || {
        loop {
            let (due, mut held) = (Instant::now() + ms(200), Vec::new());
            while held.len() < 500 && Instant::now() < due {
                held.extend(for_batch.recv_timeout(due.saturating_duration_since(Instant::now())));
            }
            if !held.is_empty() {
                let _ = batches.send(held);
            }
        }
    });
    for _ in 0..knob("workers", 1) {
        let for_insert = for_insert.clone();
        thread(&insert, move || {
            for rows in for_insert {
                work(80);
                delivered(rows.len());
            }
        });
    }
}
