//! Prints, for each long load, by how many bytes the live heap grows between its first tenth and its end.
//!
//! It is a program of its own because counting allocations would slow the timed variants.

// By path, since `cargo package --workspace` fails on a dependency that is not published.
#[allow(unreachable_pub)]
#[path = "../../../src/heap.rs"]
mod heap;

use std::time::Duration;

use flowgauge::{FutureExt, Run};

use self::heap::{CountingAllocator, heap_bytes};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

const INTERVAL: Duration = Duration::from_millis(10);

/// The heap once the sampler's window has filled, at its lowest over a few samples, since one that
/// is under way holds memory for a moment.
fn settled_heap() -> usize {
    std::thread::sleep(Duration::from_millis(1200));
    let reading = |_| {
        std::thread::sleep(INTERVAL / 3);
        heap_bytes()
    };
    (0..30).map(reading).min().unwrap_or(0)
}

fn report(name: &str, mut tenth: impl FnMut()) {
    tenth();
    let early = settled_heap();
    (1..10).for_each(|_| tenth());
    println!("{} {name}", settled_heap() as i64 - early as i64);
}

fn main() {
    let run = Run::builder("memory")
        .record(false)
        .serve(false)
        .interval(INTERVAL)
        .start()
        .unwrap();
    let (source, target) = (run.operator("source"), run.operator("target"));
    let link = run.link(&source, &target);
    let (crossbeam, from_crossbeam) = link.crossbeam(1024);
    let (std, from_std) = link.std_mpsc(1024);
    let (tokio, mut from_tokio) = link.tokio_mpsc(1024);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();

    report("20M messages of each flavour", || {
        for message in 0..2_000_000_u64 {
            crossbeam.send(message).unwrap();
            std.send(message).unwrap();
            tokio.try_send(message).unwrap();
            from_crossbeam.recv().unwrap();
            from_std.recv().unwrap();
            from_tokio.try_recv().unwrap();
        }
    });
    report(
        "1M senders of each flavour, cloned, used and dropped",
        || {
            // On a new thread each thousand, which may each leave a stripe of counters behind.
            for _ in 0..100 {
                let send = || {
                    for message in 0..1000 {
                        crossbeam.clone().send(message).unwrap();
                        std.clone().send(message).unwrap();
                        tokio.clone().try_send(message).unwrap();
                    }
                };
                std::thread::scope(|scope| scope.spawn(send).join().unwrap());
                assert_eq!(
                    from_crossbeam.try_iter().chain(from_std.try_iter()).count(),
                    2000
                );
                while from_tokio.try_recv().is_ok() {}
            }
        },
    );
    report("1M short tasks, 100 at a time", || {
        runtime.block_on(async {
            for _ in 0..1000 {
                for message in 0..100 {
                    let sender = tokio.clone();
                    tokio::spawn(async move { sender.send(message).await }.in_operator(&source));
                }
                for _ in 0..100 {
                    from_tokio.recv().await.unwrap();
                }
            }
        });
    });
}
