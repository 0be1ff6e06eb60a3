//! 200 messages a second arrive, but the input awaits each one's acknowledgement, which takes the output 20 ms.
//! Right: not `input-bound`; `output`'s round trip is the limit, with one in flight. Knobs: `in_flight`, `workers`.
use crate::kit::*;
use tokio::sync::oneshot;

pub(crate) fn start(run: &Run) {
    let (input, output) = (run.operator("input"), run.operator("output"));
    let mut outputs = Vec::new();
    for _ in 0..knob("workers", 1) {
        let (sender, mut receiver) = run
            .link(&input, &output)
            .tokio_mpsc::<oneshot::Sender<()>>(16);
        outputs.push(sender);
        task(&output, async move {
            while let Some(ack) = receiver.recv().await {
                remote(20).await;
                delivered(1);
                let _ = ack.send(());
            }
        });
    }
    let in_flight = knob("in_flight", 1) as usize;
    task(&input, async move {
        let (mut socket, mut open) = (Arrivals::per_second(200), std::collections::VecDeque::new());
        for output in outputs.iter().cycle() {
            socket.next().await;
            let (ack, acked) = oneshot::channel();
            let _ = output.send(ack).await;
            open.push_back(acked);
            if open.len() >= in_flight {
                let _ = open.pop_front().unwrap().await;
            }
        }
    });
}
