//! What the kernel says of real threads, all the way to the status.

use std::io::Read;
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use flowgauge::{Credit, Run, Unit};
use serde_json::Value;

#[test]
fn sleeps_without_a_probe_are_told_from_work() {
    let run = Run::builder("test")
        .serve(false)
        .record(false)
        .start()
        .unwrap();
    let [listen, pool, write] = ["listen", "pool", "write"].map(|id| run.operator(id));
    run.link(&listen, &pool)
        .declare(Credit::unbounded(Unit::Messages));
    let (lock, (far, mut near)) = (Mutex::new(()), UnixStream::pair().unwrap());
    let (sender, receiver) = mpsc::channel::<()>();
    let most = |share: &Value| share.as_f64() > Some(0.9);
    std::thread::scope(|threads| {
        let _keep_them_asleep = (lock.lock(), far, sender);
        threads.spawn(|| drop((listen.enter(), near.read(&mut [0]))));
        threads.spawn(move || drop((write.enter(), receiver.recv())));
        for _ in 0..2 {
            threads.spawn(|| drop((pool.enter(), lock.lock())));
        }
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            let json = run.status_json().unwrap_or_default();
            let status: Value = serde_json::from_str(&json).unwrap_or_default();
            let [listen, pool, write] = [0, 1, 2].map(|position| &status["operators"][position]);
            let has_threads = pool["threadIds"].as_array().map(Vec::len) == Some(2);
            let is_right = match std::fs::read("/proc/thread-self/syscall")
                .and(std::fs::read("/proc/thread-self/schedstat"))
            {
                Ok(_) => {
                    most(&listen["starvedOutside"])
                        && most(&write["parked"])
                        && most(&pool["waitsFor"][0]["share"])
                        && pool["waitsFor"][0]["operator"] == "pool"
                }
                Err(_) => most(&pool["busy"]) && pool["busyParts"].is_null(),
            };
            if has_threads && is_right {
                break;
            }
            assert!(Instant::now() < deadline, "{status}");
            std::thread::sleep(Duration::from_millis(20));
        }
    });
}
