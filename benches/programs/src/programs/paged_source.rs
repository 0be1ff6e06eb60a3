//! `list` asks an API for a page, which takes 120 ms, and sends its 20 items into a channel of 1. `save` takes 6 ms for each.
//! Right: they work by turns, so it is not `input-bound`, and room for a page nearly doubles the flow. Knobs: `credit`, `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (list, save) = (run.operator("list"), run.operator("save"));
    let mut outputs = Vec::new();
    for _ in 0..knob("workers", 1) {
        let (sender, mut receiver) = run
            .link(&list, &save)
            .tokio_mpsc::<()>(knob("credit", 1) as usize);
        outputs.push(sender);
        task(&save, async move {
            while receiver.recv().await.is_some() {
                remote(5).await;
                delivered(1);
            }
        });
    }
    task(&list, async move {
        loop {
            remote(120).await;
            for output in outputs.iter().cycle().take(20) {
                let _ = output.send(()).await;
            }
        }
    });
}
