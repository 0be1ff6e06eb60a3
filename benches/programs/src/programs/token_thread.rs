//! A thread that is no operator puts 50 tokens a second into a plain channel. Four `post` threads take one before each 5 ms call.
//! Right: the flow stops at `post`, which waits for something unseen. More workers gain nothing. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, post] = ["read", "post"].map(|id| run.operator(id));
    let (rows, for_post) = run.link(&read, &post).crossbeam::<()>(32);
    let (refill, tokens) = flume::bounded(2);
    std::thread::spawn(move || {
        loop {
            work(20);
            let _ = refill.try_send(());
        }
    });
    thread(&read, move || {
        loop {
            work(1);
            let _ = rows.send(());
        }
    });
    for _ in 0..knob("workers", 4) {
        let (rows, tokens) = (for_post.clone(), tokens.clone());
        thread(&post, move || {
            for () in rows {
                let _ = tokens.recv();
                work(5);
                delivered(1);
            }
        });
    }
}
