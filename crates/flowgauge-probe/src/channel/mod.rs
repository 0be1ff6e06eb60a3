//! A channel's counts and credit, in one half for each of its ends.

pub(crate) mod queue_timer;
pub(crate) mod striped;

use std::sync::OnceLock;

use self::queue_timer::{NEVER, QueueTimer, Schedule};
use self::striped::StripedCounts;
use crate::OnceBox;
use crate::counts::Counts;
use crate::seqlock::Seqlock;
use crate::slab::Slot;
use crate::sync::{Ordering, Site, Word};
use crate::wait_clock::WaitClock;

/// One end of a channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The end that sends, and is blocked when it waits.
    Sender,
    /// The end that takes, and is starved when it waits.
    Receiver,
}

/// What both ends have.
#[derive(Debug, Default)]
#[repr(C)]
struct End {
    messages: Word,
    records: Word,
    bytes: Word,
    closed: Word,
    waits: WaitClock,
}

impl End {
    /// Returns the new number of messages.
    #[inline(always)]
    fn count(&self, records: u64, bytes: u64) -> u64 {
        let add = |word: &Word, more| word.release(Site::CountStore, word.own().wrapping_add(more));
        // Each store pairs with its load in `counts`. Who sees a count sees all that came before it:
        // the rest of this message, and the acknowledgement or the take that made room for it.
        add(&self.bytes, bytes);
        add(&self.records, records);
        let messages = self.messages.own().wrapping_add(1);
        self.messages.release(Site::CountStore, messages);
        messages
    }

    #[inline(always)]
    fn counts(&self) -> Counts {
        Counts {
            messages: self.messages.acquire(Site::CountLoad),
            records: self.records.acquire(Site::CountLoad),
            bytes: self.bytes.acquire(Site::CountLoad),
        }
    }

    fn own_counts(&self) -> Counts {
        Counts {
            messages: self.messages.own(),
            records: self.records.own(),
            bytes: self.bytes.own(),
        }
    }

    fn close(&self) {
        // Pairs with the load in `read`: who sees the end closed sees its last counts.
        self.closed.release(Site::CloseStore, 1);
    }

    /// Whether the end is closed, and its counts. The flag is read first, so a closed end's counts are
    /// final.
    #[inline(always)]
    fn read(&self) -> (bool, Counts) {
        (self.closed.acquire(Site::CloseLoad) != 0, self.counts())
    }
}

#[derive(Debug, Default)]
#[repr(C, align(128))]
struct SendHalf {
    end: End,
    /// Guards an acknowledgement, and the opening of the channel.
    lock: Seqlock,
    acknowledged: Word,
    reported_queued: Word,
    maximum: Word,
    stashed: Word,
    overloaded: Word,
    /// The credit that earlier channels in this cell left untaken when they closed.
    discarded: Word,
    blocked_waits: Word,
    longest_blocked: Word,
    /// The open waits of senders that are not workers. A wait's time is taken out again when it ends.
    anonymous_waits: WaitClock,
    /// Sends that failed because the channel was full.
    refused: Word,
}

#[derive(Debug, Default)]
#[repr(C, align(128))]
struct ReceiveHalf {
    end: End,
    /// What [`Counter`](crate::Counter)s have counted, by [`Side`], on top of the two ends' own counts.
    /// The field is in the receiving half because that has room to spare, on a cache line that the
    /// sampler loads anyway.
    striped: OnceBox<[StripedCounts; 2]>,
    /// Messages that a sender gave up on. The field is here because the sending half is full.
    dropped: Word,
    /// The [`Schedule`]s of the two ends' own writers, by [`Side`]. Both ends read them for each message,
    /// so they are on the half's second cache line, which is seldom written.
    due: [Word; 2],
    blocks: [Word; 2],
    timer: OnceLock<Box<QueueTimer>>,
}

#[cfg(not(flowgauge_loom))]
const _: () = assert!(size_of::<ChannelCell>() == 256);

/// Everything that is known of one channel. A cell is reused, and its totals include its earlier
/// channels.
#[derive(Debug, Default)]
pub struct ChannelCell {
    send: SendHalf,
    receive: ReceiveHalf,
}

/// A channel at one moment. `ChannelSample` in `sample.proto` says what each field means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ChannelReading {
    pub sent: Counts,
    pub taken: Counts,
    pub discarded: u64,
    pub maximum: u64,
    pub in_flight: u64,
    pub queued: u64,
    pub stashed: u64,
    pub overloaded: bool,
    pub sender_closed: bool,
    pub receiver_closed: bool,
}

impl ChannelCell {
    /// Opens a channel in a cell that has no writer. It counts on from the cell's totals, and what
    /// the channel before it left untaken stays discarded.
    ///
    /// `credit` picks the count that the channel's credit is in, here and in [`read`](Self::read).
    pub fn open(
        cell: Slot<Self>,
        credit: impl Fn(Counts) -> u64,
        maximum: u64,
    ) -> (SendWriter, ReceiveWriter) {
        let (send, receive) = (&cell.send, &cell.receive.end);
        let (sent, taken) = (send.end.own_counts(), receive.own_counts());
        let mut untaken = credit(sent).saturating_sub(credit(taken));
        if let Some([sends, takes]) = cell.receive.striped.get() {
            untaken = credit(sends.add_to(sent)).saturating_sub(credit(takes.add_to(taken)));
            sends.forget_reservations();
        }
        if let Some(timer) = cell.timer() {
            let [sent, taken] = [Side::Sender, Side::Receiver].map(|side| cell.messages(side));
            timer.reopen(sent.saturating_sub(taken));
        }
        send.lock.write(|| {
            send.discarded.set(untaken);
            send.acknowledged.set(credit(sent));
            send.maximum.set(maximum);
            for word in [
                &send.reported_queued,
                &send.stashed,
                &send.overloaded,
                &send.end.closed,
                &receive.closed,
            ] {
                word.set(0);
            }
        });
        (SendWriter { cell: cell.clone() }, ReceiveWriter { cell })
    }

    /// The channel now, or `None` if it could not be read.
    ///
    /// For an `acknowledged` channel, the sender's own account gives the queue. Otherwise the queue is
    /// what was sent less what was taken. Those two counts are not read at one instant, but the sends
    /// are read first, so the result is never more than was really queued. That needs each take to be
    /// counted before its room is given back.
    #[inline]
    pub fn read(
        &self,
        credit: impl Fn(Counts) -> u64,
        acknowledged: bool,
    ) -> Option<ChannelReading> {
        match self.receive.striped.get() {
            None => self.read_with(credit, acknowledged, |_, counts| counts),
            Some(striped) => self.read_striped(credit, striped),
        }
    }

    /// Reserved room shows as in flight. It is read last, so that a permit which turns into a
    /// message meanwhile is not counted as both.
    #[inline(never)]
    fn read_striped(
        &self,
        credit: impl Fn(Counts) -> u64,
        striped: &[StripedCounts; 2],
    ) -> Option<ChannelReading> {
        let add_stripes = |side, counts| striped[side as usize].add_to(counts);
        let mut reading = self.read_with(credit, false, add_stripes)?;
        // A send is counted once it has succeeded, by when the message may have been taken.
        let ChannelReading { sent, taken, .. } = &mut reading;
        sent.messages = sent.messages.max(taken.messages);
        sent.records = sent.records.max(taken.records);
        sent.bytes = sent.bytes.max(taken.bytes);
        if !reading.receiver_closed && !reading.sender_closed {
            let room = reading.maximum.saturating_sub(reading.queued);
            reading.in_flight = striped[Side::Sender as usize].reserved().min(room);
        }
        Some(reading)
    }

    /// `total` turns an end's own counts into all that has passed it.
    #[inline(always)]
    fn read_with(
        &self,
        credit: impl Fn(Counts) -> u64,
        acknowledged: bool,
        total: impl Fn(Side, Counts) -> Counts,
    ) -> Option<ChannelReading> {
        let send = &self.send;
        let (mut reading, returned) = send.lock.read(|| {
            let (sender_closed, sent) = send.end.read();
            let sent = total(Side::Sender, sent);
            let (receiver_closed, taken) = self.receive.end.read();
            let taken = total(Side::Receiver, taken);
            let reading = ChannelReading {
                sent,
                taken,
                discarded: send.discarded.get(),
                maximum: send.maximum.get(),
                in_flight: 0,
                queued: send.reported_queued.get(),
                stashed: send.stashed.get(),
                overloaded: send.overloaded.get() != 0,
                sender_closed,
                receiver_closed,
            };
            (reading, send.acknowledged.get())
        })?;
        let sent = credit(reading.sent);
        let untaken = sent
            .saturating_sub(credit(reading.taken))
            .saturating_sub(reading.discarded);
        if reading.receiver_closed {
            (reading.queued, reading.discarded) = (0, reading.discarded + untaken);
        } else if acknowledged && !reading.sender_closed {
            reading.in_flight = sent.saturating_sub(returned);
        } else {
            reading.queued = untaken;
        }
        if reading.sender_closed || reading.receiver_closed {
            (reading.stashed, reading.overloaded) = (0, false);
        }
        reading.overloaded |= reading.stashed > 0;
        Some(reading)
    }

    #[inline]
    pub(crate) fn striped(&self, side: Side) -> &StripedCounts {
        &self.receive.striped.get_or_init(Box::default)[side as usize]
    }

    /// Has the waits in its queue timed from now on. Call it before the cell's first channel is opened.
    pub fn add_timer(&self, new: impl FnOnce() -> QueueTimer) {
        self.receive.timer.get_or_init(|| Box::new(new()));
    }

    /// Its timer, if it was given one.
    #[inline]
    pub fn timer(&self) -> Option<&QueueTimer> {
        self.receive.timer.get().map(Box::as_ref)
    }

    /// How many messages have passed one end.
    pub fn messages(&self, side: Side) -> u64 {
        let mut messages = 0;
        self.each_schedule(side, |writer| messages += writer.count);
        messages
    }

    /// Visits each writer of one end.
    #[inline]
    pub(crate) fn each_schedule(&self, side: Side, mut visit: impl FnMut(Schedule<'_>)) {
        visit(self.own_schedule(side));
        if let Some(striped) = self.receive.striped.get() {
            (striped[side as usize].stripes()).for_each(|stripe| visit(stripe.schedule()));
        }
    }

    #[inline]
    fn own_schedule(&self, side: Side) -> Schedule<'_> {
        Schedule {
            count: self.end(side).messages.get(),
            due: &self.receive.due[side as usize],
            block: &self.receive.blocks[side as usize],
        }
    }

    #[inline(always)]
    fn end(&self, side: Side) -> &End {
        match side {
            Side::Sender => &self.send.end,
            Side::Receiver => &self.receive.end,
        }
    }

    /// Counts one message for an end's own writer, and returns what [`time`](Self::time) does.
    #[inline(always)]
    fn count(&self, side: Side, records: u64, bytes: u64) -> u64 {
        if self.end(side).count(records, bytes) > self.receive.due[side as usize].get() {
            return self.time_own(side);
        }
        0
    }

    #[cold]
    #[inline(never)]
    fn time_own(&self, side: Side) -> u64 {
        self.time(side, self.own_schedule(side), 1)
    }

    /// Does the timing of a `writer` that is due, and has just counted `messages`. Returns 0 if none of
    /// them was timed. Otherwise a receiver gets their weight, and a sender 1.
    pub(crate) fn time(&self, side: Side, writer: Schedule<'_>, messages: u64) -> u64 {
        match (self.timer(), side) {
            (Some(timer), Side::Sender) => timer.sent(self, writer).into(),
            (Some(timer), Side::Receiver) => timer.took(self, writer, messages),
            (None, _) => {
                writer.due.set(NEVER);
                0
            }
        }
    }

    /// Counts a send that failed because the channel was full. Any thread may call it.
    pub fn count_refused(&self) {
        self.send.refused.0.fetch_add(1, Ordering::Relaxed);
    }

    /// Counts refused messages that the sender has given up on. Any thread may call it.
    pub fn count_dropped(&self, messages: u64) {
        self.receive
            .dropped
            .0
            .fetch_add(messages, Ordering::Relaxed);
    }

    /// The refused sends, and the dropped messages, which are never more. `None` if none was refused.
    #[inline(always)]
    pub fn refusals(&self) -> Option<(u64, u64)> {
        let refused = self.send.refused.get();
        (refused != 0).then(|| (refused, self.receive.dropped.get().min(refused)))
    }

    /// Whether the receiving end has been closed.
    pub fn is_receiver_closed(&self) -> bool {
        self.receive.end.closed.get() != 0
    }

    /// The waits of one side.
    #[inline(always)]
    pub fn waits(&self, side: Side) -> &WaitClock {
        &self.end(side).waits
    }

    /// Opens a wait. Any thread may call it, and must end the wait.
    pub fn begin_wait(&self, side: Side, now: u64) {
        self.waits(side).begin(now);
    }

    /// Ends a wait that began at `since`.
    pub fn end_wait(&self, side: Side, since: u64, now: u64) {
        let now = now.max(since);
        self.waits(side).end(now);
        if side == Side::Sender {
            self.send.blocked_waits.0.fetch_add(1, Ordering::Relaxed);
            if now - since > self.send.longest_blocked.get() {
                self.send
                    .longest_blocked
                    .0
                    .fetch_max(now - since, Ordering::Relaxed);
            }
        }
    }

    /// [`begin_wait`](Self::begin_wait) for a thread or task that is not a worker. Such a waiter has no
    /// cell that shows for how long it has waited, so the channel keeps that.
    pub fn begin_anonymous_wait(&self, side: Side, now: u64) {
        self.begin_wait(side, now);
        if side == Side::Sender {
            self.send.anonymous_waits.begin(now);
        }
    }

    /// Ends what [`begin_anonymous_wait`](Self::begin_anonymous_wait) began at `since`.
    pub fn end_anonymous_wait(&self, side: Side, since: u64, now: u64) {
        self.end_wait(side, since, now);
        if side == Side::Sender {
            self.send.anonymous_waits.end(since);
        }
    }

    /// Takes back what [`begin_anonymous_wait`](Self::begin_anonymous_wait) began at `since`.
    #[inline]
    pub fn cancel_anonymous_wait(&self, side: Side, since: u64) {
        self.waits(side).end(since);
        if side == Side::Sender {
            self.send.anonymous_waits.end(since);
        }
    }

    /// The number of blocked waits that have ended, and the length of the longest blocked wait.
    ///
    /// Anonymous waits that are still open at `now` count towards the longest. Only their sum is known,
    /// so several count with their mean.
    #[inline(always)]
    pub fn blocked_waits(&self, now: u64) -> (u64, u64) {
        let open = self.send.anonymous_waits.read(now, 0);
        let mean = open.nanos.checked_div(open.waiters.into()).unwrap_or(0);
        (
            self.send.blocked_waits.get(),
            self.send.longest_blocked.get().max(mean),
        )
    }
}

/// The one writer of a channel's sending half.
#[derive(Debug)]
pub struct SendWriter {
    cell: Slot<ChannelCell>,
}

impl SendWriter {
    /// Counts one message, and returns whether it is timed.
    #[inline(always)]
    pub fn sent(&mut self, records: u64, bytes: u64) -> bool {
        self.cell.count(Side::Sender, records, bytes) != 0
    }

    /// Takes `credit` out of flight, and says what the receiver has queued, as one change.
    #[inline(always)]
    pub fn acknowledged(&mut self, credit: u64, queued: u64) {
        let send = &self.cell.send;
        send.lock.write(|| {
            send.acknowledged.add(credit);
            send.reported_queued.set(queued);
        });
    }

    /// Sets the maximum credit.
    #[inline(always)]
    pub fn set_maximum(&mut self, credit: u64) {
        self.cell.send.maximum.set(credit);
    }

    /// Sets the amount that the sender has stashed for lack of credit.
    #[inline(always)]
    pub fn set_stashed(&mut self, credit: u64) {
        self.cell.send.stashed.set(credit);
    }

    /// Sets the engine's own flag.
    #[inline(always)]
    pub fn set_overloaded(&mut self, overloaded: bool) {
        self.cell.send.overloaded.set(overloaded.into());
    }

    /// The channel's cell.
    pub fn cell(&self) -> &ChannelCell {
        &self.cell
    }

    /// Says that no more will be sent.
    pub fn close(&mut self) {
        self.cell.send.end.close();
    }
}

/// The one writer of a channel's receiving half.
#[derive(Debug)]
pub struct ReceiveWriter {
    cell: Slot<ChannelCell>,
}

impl ReceiveWriter {
    /// Counts one message. If it was timed, this returns how many messages it stands for, and otherwise 0.
    #[inline(always)]
    pub fn taken(&mut self, records: u64, bytes: u64) -> u64 {
        self.cell.count(Side::Receiver, records, bytes)
    }

    /// Says that no more will be taken.
    pub fn close(&mut self) {
        if let Some(timer) = self.cell.timer() {
            timer.close();
        }
        self.cell.receive.end.close();
    }
}
