//! 400 entries a second arrive. `commit` takes all that are queued, and syncs them in 25 ms however many they are.
//! Right: it keeps up, and would at ten times the rate, although `commit` never rests. Knob: `rate`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [accept, commit] = ["accept", "commit"].map(|id| run.operator(id));
    let (entries, for_commit) = run.link(&accept, &commit).crossbeam::<()>(1024);
    let rate = knob("rate", 400) as u32;
    thread(&accept, move || {
        let mut socket = Arrivals::per_second(rate);
        loop {
            socket.wait();
            let _ = entries.send(());
        }
    });
    thread(&commit, move || {
        while for_commit.recv().is_ok() {
            let group = 1 + for_commit.try_iter().count();
            let _syncing = current::during(Activity::awaiting("fsync"));
            work(25);
            delivered(group);
        }
    });
}
