//! Eight `query` threads borrow from a pool of three connections, built on a condvar. A query takes 30 ms. No wait is marked.
//! Right: `query` is the limit through its pool, so more workers gain nothing. Knobs: `workers`, `connections`.
use crate::kit::*;
use std::sync::{Condvar, Mutex};

pub(crate) fn start(run: &Run) {
    let [read, query, render] = ["read", "query", "render"].map(|id| run.operator(id));
    let (keys, for_query) = run.link(&read, &query).crossbeam::<()>(16);
    let (rows, for_render) = run.link(&query, &render).crossbeam::<()>(16);
    thread(&read, move || {
        while keys.send(()).is_ok() {
            work(1);
        }
    });
    let pool = Arc::new((Mutex::new(knob("connections", 3)), Condvar::new()));
    for _ in 0..knob("workers", 8) {
        let (for_query, rows, pool) = (for_query.clone(), rows.clone(), pool.clone());
        thread(&query, move || {
            let (free, returned) = &*pool;
            for () in for_query {
                *returned
                    .wait_while(free.lock().unwrap(), |free| *free == 0)
                    .unwrap() -= 1;
                work(30);
                *free.lock().unwrap() += 1;
                returned.notify_one();
                // The rows are decoded after the connection has gone back.
                work(2);
                let _ = rows.send(());
            }
        });
    }
    thread(&render, move || {
        for () in for_render {
            work(2);
            delivered(1);
        }
    });
}
