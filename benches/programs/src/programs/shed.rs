//! The driver hands 400 messages a second on with `try_send`. The handler takes 10 ms each, so three in four are lost.
//! Right: `bottleneck` at `handler`, and the refused sends are shown. Knobs: `workers`, `threads=1`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (driver, handler) = (run.operator("driver"), run.operator("handler"));
    let mut outputs = Vec::new();
    for _ in 0..knob("workers", 1) {
        let (sender, mut receiver) = run.link(&driver, &handler).tokio_mpsc::<()>(16);
        outputs.push(sender);
        if knob("threads", 0) == 1 {
            thread(&handler, move || {
                while receiver.blocking_recv().is_some() {
                    work(10);
                    delivered(1);
                }
            });
        } else {
            task(&handler, async move {
                while receiver.recv().await.is_some() {
                    remote(10).await;
                    delivered(1);
                }
            });
        }
    }
    task(&driver, async move {
        let mut socket = Arrivals::per_second(400);
        for output in outputs.iter().cycle() {
            socket.next().await;
            let _ = output.try_send(());
        }
    });
}
