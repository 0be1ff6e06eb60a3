//! `encode` needs 15 ms for a record, and does that inside its wrapped send. `ship` needs 2 ms, and the queue to it is always empty.
//! Right: `encode` is the limit, or it is said that this cannot be seen. A larger queue gains nothing. Knob: `credit`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [tail, encode, ship] = ["tail", "encode", "ship"].map(|id| run.operator(id));
    let (lines, for_encode) = run.link(&tail, &encode).crossbeam::<u64>(16);
    let (packets, for_ship) = flume::bounded(knob("credit", 16) as usize);
    let (out, input) = (run.link(&encode, &ship), run.link(&encode, &ship));
    thread(&tail, move || {
        for line in 0.. {
            work(1);
            let _ = lines.send(line);
        }
    });
    let compress = |line| {
        work(15);
        line
    };
    thread(&encode, move || {
        for line in for_encode {
            let _ = out.send(|| packets.send(compress(line)));
        }
    });
    thread(&ship, move || {
        for _ in input.iter(&for_ship) {
            work(2);
            delivered(1);
        }
    });
}
