//! How an adapter keeps its own threads and writes away from the host's signals.

/// Does `work` with the calling thread's asynchronous signals blocked. While off it only does `work`.
///
/// This is for adapters. A thread that `work` starts takes no asynchronous signal, like flowgauge's
/// own threads. On Linux, a write in `work` fails rather than raise `SIGPIPE` or `SIGXFSZ`.
///
/// ```
/// let watcher = flowgauge::without_signals(|| std::thread::spawn(|| ()));
/// watcher.join().unwrap();
/// ```
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    on!({ flowgauge_probe::without_signals(work) } else { work() })
}
