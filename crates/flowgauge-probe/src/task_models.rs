//! The loom models of spare workers, of untimed polls, and of the lives that short tasks add.

use std::sync::Arc;
use std::time::Duration;

use crate::models::{SEQLOCK, Seen, prove, race, slot};
use crate::sync::{Site, Word};
use crate::*;

#[test]
fn a_spare_that_races_with_a_take_has_one_owner() {
    fn model() -> Seen {
        let (spares, threads) = (Arc::new(Spares::default()), ThreadTable::default());
        let [first, second] = [(); 2].map(|()| Some(threads.claim(0)));
        spares.keep(7, first, 1_u64, |_| true);
        let other = Arc::clone(&spares);
        let reuse = move || {
            let value = other.take(7, first).unwrap_or(10);
            other.keep(7, first, value, |_| true);
        };
        let taken = race(reuse, || spares.take(7, second)).unwrap_or(0);
        let all = taken + spares.take_all(|_| true).iter().sum::<u64>();
        assert!(all == 1 || all == 11, "broken: {all}");
        Some(taken)
    }
    prove(model, &[0, 1], &[]);
}

#[test]
fn no_spare_stays_behind_the_end_of_its_run() {
    fn model() -> Seen {
        let shared = Arc::new((Spares::default(), Word::default()));
        let (other, (spares, has_ended)) = (Arc::clone(&shared), &*shared);
        let keep = move || _ = other.0.keep(7, None, (), |()| other.1.get() == 0);
        let taken = race(keep, || {
            has_ended.set(1);
            spares.take_all(|_| true)
        });
        assert!(spares.take_all(|_| true).is_empty(), "broken: one is left");
        Some(taken.len() as u64)
    }
    prove(model, &[0, 1], &[]);
}

#[test]
fn an_untimed_poll_shows_whole_or_not_at_all() {
    fn model() -> Seen {
        let (cell, (clock, manual)) = (slot::<WorkerCell>(), Clock::manual_with_ticks());
        let mut writer = WorkerWriter::new(cell.clone());
        manual.advance(Duration::from_nanos(1));
        writer.start(1);
        (0..32).for_each(|_| _ = writer.count_timed_poll(&clock));
        let begin = move || assert!(writer.begin_untimed_poll(&clock));
        let reading = race(begin, || cell.read(11, &Times::default()))?;
        let seen = (reading.activity.kind(), reading.step_nanos);
        let whole = [
            (ActivityKind::Runnable, None),
            (ActivityKind::Data, Some(10)),
        ];
        assert!(whole.contains(&seen), "broken: {seen:?}");
        Some(reading.step_nanos.unwrap_or(0))
    }
    prove(model, &[0, 10], SEQLOCK);
}

#[test]
fn a_duration_that_joins_another_in_its_bucket_comes_out_once() {
    fn model() -> Seen {
        let histogram = Arc::new(SharedHistogram::<1>::default());
        let drain = |histogram: &SharedHistogram<1>| {
            let mut count = 0;
            histogram.drain(|durations| count += durations.count);
            count
        };
        // This allocates the buckets.
        histogram.add(0, 1, 1);
        drain(&histogram);
        let other = Arc::clone(&histogram);
        let reader = loom::thread::spawn(move || drain(&other));
        (0..2).for_each(|_| histogram.add(0, 1, 1));
        let early = reader.join().unwrap();
        let all = early + drain(&histogram);
        assert!(all == 2, "broken: {all} of 2");
        Some(early)
    }
    prove(
        model,
        &[0, 1, 2],
        &[&[Site::CountStore], &[Site::CountLoad]],
    );
}

#[test]
fn the_first_life_comes_out_once_whoever_ends_first() {
    fn model() -> Seen {
        let lives = Arc::new(Lives::<1>::allocated());
        let drain = |lives: &Lives<1>| {
            let mut count = 0;
            (lives.read()).inspect(|all| all.drain(|durations| count += durations.count));
            count
        };
        let other = Arc::clone(&lives);
        let early = race(
            move || other.add(0, false, 0),
            || {
                lives.add(0, true, 0);
                drain(&lives)
            },
        );
        let all = early + drain(&lives);
        assert!(all == 2, "broken: {all} of 2");
        Some(early)
    }
    prove(model, &[1, 2], &[]);
}

#[test]
fn a_life_that_races_with_a_new_stride_has_the_weight_of_one_of_the_two() {
    fn model() -> Seen {
        let lives = Arc::new(Lives::<1>::allocated());
        // The reader sets a stride only once it has read the first life.
        lives.add(0, true, 0);
        lives.read()?.drain(drop);
        let other = Arc::clone(&lives);
        race(move || other.add(0, true, 0), || lives.set_stride(4));
        let mut found = Vec::new();
        (lives.read()?).drain(|each| found.push((each.count, each.weight)));
        assert!(matches!(found[..], [(1, 1 | 4)]), "broken: {found:?}");
        Some(found[0].1)
    }
    prove(model, &[1, 4], &[]);
}
