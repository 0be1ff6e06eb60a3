//! One batch in 25 takes a `format` worker 300 ms instead of 10. Order is kept, so the other workers wait behind it.
//! Right: `format`'s stragglers with the ordering. Knobs: `workers`, `credit`, `ordered=0`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, format, train] = ["read", "format", "train"].map(|id| run.operator(id));
    let (workers, credit, ordered) = (
        knob("workers", 4),
        knob("credit", 2) as usize,
        knob("ordered", 1) == 1,
    );
    let lanes = if ordered { workers } else { 1 };
    let (inputs, for_format): (Vec<_>, Vec<_>) = (0..lanes)
        .map(|_| run.link(&read, &format).crossbeam::<u64>(credit))
        .unzip();
    let (outputs, for_train): (Vec<_>, Vec<_>) = (0..lanes)
        .map(|_| run.link(&format, &train).crossbeam::<u64>(credit))
        .unzip();
    for (input, output) in for_format
        .into_iter()
        .zip(outputs)
        .cycle()
        .take(workers as usize)
    {
        thread(&format, move || {
            for batch in input {
                work(if batch % 25 == 24 { 300 } else { 10 });
                let _ = output.send(batch);
            }
        });
    }
    thread(&read, move || {
        for (batch, input) in (0..).zip(inputs.iter().cycle()) {
            work(1);
            let _ = input.send(batch);
        }
    });
    thread(&train, move || {
        for input in for_train.iter().cycle() {
            let _ = input.recv();
            work(3);
            delivered(1);
        }
    });
}
