//! Three stages on threads, of which the middle one is too slow.
//!
//! ```sh
//! cargo run -p flowgauge --example threads --features crossbeam,enabled,serve
//! ```
//!
//! While it runs, <http://127.0.0.1:7464> names `score` as the bottleneck.

use std::thread;
use std::time::Duration;

fn main() -> Result<(), flowgauge::Error> {
    let run = flowgauge::Run::builder("threads").start()?;
    let [read, score, sum] = ["read", "score", "sum"].map(|id| run.operator(id));
    let (numbers, from_read) = run.link(&read, &score).crossbeam::<u64>(64);
    let (scores, from_score) = run.link(&score, &sum).crossbeam::<u64>(64);

    thread::spawn(move || {
        let _worker = read.enter();
        (0..10_000).try_for_each(|number| numbers.send(number))
    });
    for _ in 0..2 {
        let (score, from_read, scores) = (score.clone(), from_read.clone(), scores.clone());
        thread::spawn(move || {
            let _worker = score.enter();
            from_read.iter().try_for_each(|number| {
                thread::sleep(Duration::from_millis(2)); // Stands for the work.
                scores.send(number % 7)
            })
        });
    }
    drop(scores);

    let _worker = sum.enter();
    println!("The scores add up to {}.", from_score.iter().sum::<u64>());
    Ok(())
}
