//! A job of 400 rows through four threads. `parse` needs 10 ms for the first 300 and 2 ms after, and `load` 4 ms and then 10.
//! Right: `parse` is the limit for 3 s and `load` for 1 s. Twice the speed of `parse` gives 1.6×. Knob: `cost`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, parse, check, load] = ["read", "parse", "check", "load"].map(|id| run.operator(id));

    let (lines, for_parse) = run.link(&read, &parse).std_mpsc_unbounded::<u64>();
    let (rows, for_check) = run.link(&parse, &check).std_mpsc::<u64>(4);
    let (checked, for_load) = run.link(&check, &load).std_mpsc::<u64>(4);
    let cost = knob("cost", 10);
    ends_after(400);
    thread(&read, move || {
        for line in 0..400 {
            work(1);
            let _ = lines.send(line);
        }
    });
    thread(&parse, move || {
        for line in for_parse {
            work(if line < 300 { cost } else { cost / 5 });
            let _ = rows.send(line);
        }
    });
    thread(&check, move || {
        for row in for_check {
            work(1);
            let _ = checked.send(row);
        }
    });
    thread(&load, move || {
        for row in for_load {
            work(if row < 300 { 4 } else { 10 });
            delivered(1);
        }
    });
}
