//! loom models of the shared channel ends, by the rules of `models.rs`.
//!
//! Here a `StripedCounts` has room for one stripe, so a second thread already writes the common one.

use crate::models::{Seen, prove, race, slot};
use crate::sync::Site;
use crate::*;

/// The two ends of a channel for 8 messages. The cell's own writers are only there to close it.
fn channel() -> (Counter<()>, Counter<()>, ReceiveWriter, Slot<ChannelCell>) {
    let cell = slot::<ChannelCell>();
    let (_, receiver) = ChannelCell::open(cell.clone(), |counts| counts.messages, 8);
    let end = |side| Counter::new(cell.clone(), side, ());
    (end(Side::Sender), end(Side::Receiver), receiver, cell)
}

fn read(cell: &ChannelCell) -> ChannelReading {
    cell.read(|counts| counts.messages, false).unwrap()
}

/// [`race`] with the threads swapped. A writer loads a list or a cursor before it stores there, which
/// hides a reader's earlier load from loom. A reader that comes second is not hidden.
fn write_first<T: 'static>(write: impl FnOnce(), read: impl FnOnce() -> T + 'static) -> T {
    let reader = loom::thread::spawn(read);
    write();
    reader.join().unwrap()
}

#[test]
fn a_new_stripe_is_whole_when_it_is_found() {
    fn model() -> Seen {
        let (sender, _, _, cell) = channel();
        Some(
            write_first(|| _ = sender.count(1), move || read(&cell))
                .sent
                .messages,
        )
    }
    prove(model, &[0, 1], &[&[Site::StripeStore], &[Site::StripeLoad]]);
}

#[test]
fn threads_that_race_for_a_stripe_lose_no_count() {
    fn model() -> Seen {
        let (sender, _, _, cell) = channel();
        let clone = sender.clone();
        race(move || _ = clone.count(1), || _ = sender.count(2));
        let sent = read(&cell).sent.messages;
        assert!(sent == 3, "broken: {sent} of 3");
        Some(cell.striped(Side::Sender).common.counters.plain.get())
    }
    prove(model, &[1, 2], &[&[Site::StripeStore], &[Site::StripeLoad]]);
}

/// Atomic additions need no ordering to be exact, so there is nothing to weaken.
#[test]
fn threads_past_the_last_stripe_lose_no_count() {
    fn model() -> Seen {
        let (sender, _, _, cell) = channel();
        sender.count(1);
        let (first, second) = (sender.clone(), sender.clone());
        let other = loom::thread::spawn(move || _ = first.count(2));
        let early = race(move || _ = second.count(4), || read(&cell))
            .sent
            .messages;
        other.join().unwrap();
        let sent = read(&cell).sent.messages;
        assert!(sent == 7, "broken: {sent} of 7");
        Some(early)
    }
    prove(model, &[1, 3, 5, 7], &[]);
}

#[test]
fn a_handle_shared_by_reference_points_to_a_whole_stripe() {
    fn model() -> Seen {
        let (sender, _, _, _) = channel();
        let sender = std::sync::Arc::new(sender);
        let shared = sender.clone();
        Some(write_first(|| _ = sender.count(1), move || shared.peek()))
    }
    prove(model, &[0, 1], &[&[Site::CursorStore], &[Site::CursorLoad]]);
}

#[test]
fn a_message_never_shows_without_its_weight() {
    fn model() -> Seen {
        let (sender, _, _, cell) = channel();
        let sent = write_first(|| _ = sender.count_weighed(3, 30), move || read(&cell)).sent;
        assert!(
            sent.messages == 0 || (sent.records, sent.bytes) == (3, 30),
            "broken: {sent:?}"
        );
        Some(sent.messages)
    }
    prove(model, &[0, 1], &[&[Site::CountStore], &[Site::CountLoad]]);
}

#[test]
fn a_permit_is_never_also_a_message() {
    fn model() -> Seen {
        let (sender, _, _, cell) = channel();
        sender.reserve(1);
        let write = move || {
            sender.release(1);
            sender.count(1);
        };
        let reading = race(write, || read(&cell));
        assert!(
            reading.in_flight + reading.queued <= 1,
            "broken: {reading:?}"
        );
        Some(reading.queued)
    }
    // The fence that ends the reading of the counts does the work of their loads here.
    prove(
        model,
        &[0, 1],
        &[&[Site::CountStore], &[Site::CountLoad, Site::ReadEnd]],
    );
}

#[test]
fn a_closed_receiver_has_discarded_nothing_that_it_took() {
    fn model() -> Seen {
        let (sender, receiver, mut closer, cell) = channel();
        sender.count(1);
        let write = move || {
            receiver.count(1);
            closer.close();
        };
        let reading = race(write, || read(&cell));
        assert!(reading.discarded == 0, "broken: {reading:?}");
        Some(reading.receiver_closed.into())
    }
    prove(model, &[0, 1], &[&[Site::CloseStore], &[Site::CloseLoad]]);
}

/// The reader's own arithmetic keeps this, whatever the order.
#[test]
fn a_take_that_is_counted_first_shows_as_sent() {
    fn model() -> Seen {
        let (sender, receiver, _, cell) = channel();
        receiver.count(1);
        let reading = write_first(|| _ = sender.count(1), move || read(&cell));
        assert!(reading.queued == 0, "broken: {reading:?}");
        Some(reading.sent.messages)
    }
    prove(model, &[1], &[]);
}

/// One word needs no ordering, so there is nothing to weaken.
#[test]
fn an_anonymous_wait_that_has_ended_adds_nothing_to_an_open_one() {
    fn model() -> Seen {
        let (_, _, _, cell) = channel();
        cell.begin_anonymous_wait(Side::Sender, 2000);
        cell.begin_anonymous_wait(Side::Sender, 6000);
        let other = cell.clone();
        let end = move || other.end_anonymous_wait(Side::Sender, 2000, 3000);
        Some(race(end, || cell.blocked_waits(10_000)).1)
    }
    prove(model, &[4000, 6000], &[]);
}
