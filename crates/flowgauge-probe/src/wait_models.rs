//! The loom models of slots and of named waits.

use loom::sync::Arc;
use loom::sync::atomic::AtomicBool;

use crate::models::{Seen, prove, race};
use crate::sync::{Ordering, Site};
use crate::{ActivityKind, NamedWaits, PackedActivity, ReadyMark, SlotCell, Target};

const MICRO: u64 = 1000;

#[test]
fn waits_that_race_for_an_entry_get_one_clock_each() {
    fn model() -> Seen {
        let wait = |hash| PackedActivity::on(ActivityKind::Awaiting, Target::Named(hash));
        let time = move |waits: &NamedWaits, hash: u32, micros: u64| {
            assert!(
                waits.add(wait(hash), || hash.to_string()),
                "broken: no room"
            );
            let clock = waits.clock(wait(hash)).expect("broken: no clock");
            clock.begin(0);
            clock.end(micros * MICRO);
        };
        let waits = Arc::<NamedWaits>::default();
        let other = Arc::clone(&waits);
        race(
            move || time(&other, 7, 1),
            || [7, 9].map(|hash| time(&waits, hash, 10)),
        );
        let seen = Vec::from_iter(
            waits
                .iter()
                .map(|(_, name, clock)| (name, clock.read(0, 0).nanos / MICRO)),
        );
        assert!(seen == [("7", 11), ("9", 10)], "broken: {seen:?}");
        Some(seen.len() as u64)
    }
    prove(model, &[2], &[]);
}

#[test]
fn a_wake_that_races_with_a_poll_leaves_no_wait_open_and_ends_none_twice() {
    fn model() -> Seen {
        // loom never reorders two additions, so a plain store stands for the beginning of the wait.
        let has_begun = AtomicBool::new(false);
        let shared = Arc::new((SlotCell::default(), ReadyMark::default(), has_begun));
        shared.1.wait();
        let other = Arc::clone(&shared);
        race(
            move || {
                other.1.wake(&other.0, || {
                    other.2.store(true, Ordering::Relaxed);
                    MICRO
                })
            },
            || {
                shared.1.poll(&shared.0, || {
                    let has_begun = shared.2.load(Ordering::Relaxed);
                    assert!(has_begun, "broken: it ends, and has begun: {has_begun}");
                    3 * MICRO
                });
                let waiters = shared.0.ready.read(3 * MICRO, 0).waiters;
                assert!(waiters <= 1, "broken: {waiters} waits are open");
            },
        );
        let ready = shared.0.ready.read(9 * MICRO, 0);
        assert!(ready.waiters == 0, "broken: a wait is left open");
        Some(ready.nanos / MICRO)
    }
    prove(model, &[0, 2], &[&[Site::ReadyStore], &[Site::ReadyLoad]]);
}
