//! The sink's workers share a limiter of 100 requests a second, though the endpoint could take far more.
//! Right: `send` is the limit, and more workers gain nothing. Knobs: `workers`, `limit`, `threads=1`.
use crate::kit::*;
use std::sync::Mutex;
use std::time::Instant;

pub(crate) fn start(run: &Run) {
    let (read, send) = (run.operator("read"), run.operator("send"));
    let gap = ms(1000) / knob("limit", 100) as u32;
    let next = Arc::new(Mutex::new(Instant::now()));
    let turn = move || {
        let mut next = next.lock().unwrap();
        *next = (*next + gap).max(Instant::now());
        *next
    };
    let mut outputs = Vec::new();
    for _ in 0..knob("workers", 1) {
        let (sender, mut receiver) = run.link(&read, &send).tokio_mpsc::<()>(16);
        outputs.push(sender);
        let turn = turn.clone();
        if knob("threads", 0) == 1 {
            thread(&send, move || {
                while receiver.blocking_recv().is_some() {
                    let _waiting = current::during(Activity::AWAITING);
                    sleep_until(turn());
                    work(1);
                    delivered(1);
                }
            });
        } else {
            task(&send, async move {
                while receiver.recv().await.is_some() {
                    tokio::time::sleep_until(turn().into()).await;
                    remote(1).await;
                    delivered(1);
                }
            });
        }
    }
    thread(&read, move || {
        for output in outputs.iter().cycle() {
            work(1);
            let _ = output.blocking_send(());
        }
    });
}
