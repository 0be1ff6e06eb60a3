//! Times how long a sample of a channel's messages wait in its queue, without touching the messages.
//!
//! A queue gives out its messages in the order in which they came. So a sender that *marks* a message
//! notes its position among all that were sent, and the time. The receiver whose take brings the number
//! taken up to that position adds its own time, and the sampler collects the mark.
//!
//! **The cost.** Each writer of a count has a word `due`, the count up to which it has nothing to do
//! here. Comparing with that word is all that an unmarked message costs.
//!
//! **The choice of messages.** A sender cuts its messages into blocks of `2^level`, and marks one of each
//! block at random, which then has the block's length as its *weight*. So every message counts the same,
//! whether it came in a burst or alone. The level rises with the channel's rate and with the number of
//! marks that wait to be collected, and is 0, for every message, on a slow channel.

use std::sync::OnceLock;

use super::{ChannelCell, Side};
use crate::clock::Clock;
use crate::sync::{Ordering, Site, Word};

/// A `due` that sends the writer's next message down the slow path, where it gets a new `due`.
const SOON: u64 = 0;
/// The `due` of a writer that has nothing to time.
pub(crate) const NEVER: u64 = u64::MAX;

/// A level is stored in this many bits, below a position.
const LEVEL_BITS: u32 = 5;
/// The level at which the ring of marks is full.
const TOP_LEVEL: u64 = 20;
/// One message in 16 million. No channel is fast enough to need a higher level.
const HIGHEST_LEVEL: u64 = 24;

/// In `Mark::taken_at`, with the mark's number: its message is still in the queue.
const WAITING: u64 = 1 << 63;
/// In `Mark::taken_at`: it is unknown when its message was taken, or there was no such message.
const VOID: u64 = u64::MAX;

/// One writer of one end's count.
#[derive(Clone, Copy)]
pub(crate) struct Schedule<'a> {
    /// The messages that it has counted.
    pub(crate) count: u64,
    /// The writer sets it. Any other thread may only change it to [`SOON`].
    pub(crate) due: &'a Word,
    /// A sender's present block: the count at its end, over its level.
    pub(crate) block: &'a Word,
}

impl Schedule<'_> {
    pub(crate) fn wake(self) {
        self.due.set(SOON);
    }
}

#[derive(Debug, Default)]
struct Mark {
    /// The message's position, counted from 1, over its level.
    position: Word,
    sent_at: Word,
    /// A time, [`WAITING`] or [`VOID`]. Only a compare-and-swap ends the waiting.
    taken_at: Word,
}

fn pack(position: u64, level: u64) -> u64 {
    position << LEVEL_BITS | level
}

fn unpack(word: u64) -> (u64, u64) {
    (word >> LEVEL_BITS, word % (1 << LEVEL_BITS))
}

/// A mark that was made before its message was sent. [`Counter::cancel`](crate::Counter::cancel) takes it back.
#[derive(Clone, Copy, Debug)]
pub struct EarlyMark(pub(crate) u64);

/// The wait of one marked message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueWait {
    /// When it entered the queue.
    pub sent_at: u64,
    /// When it left. `None` if it is still waiting.
    pub taken_at: Option<u64>,
    /// How many messages it stands for.
    pub weight: u64,
}

/// The marks of one channel cell. Marks are numbered from 0, and lie in a ring.
#[derive(Debug)]
pub struct QueueTimer {
    clock: Clock,
    capacity: u64,
    /// Allocated at the first mark.
    ring: OnceLock<Box<[Mark]>>,
    /// Not 0 while a sender makes a mark. Another sender does not wait, and marks its next message instead.
    marking: Word,
    /// How many marks have been made.
    made: Word,
    /// How many of them a receiver had seen when it last set its `due`.
    seen: Word,
    /// No mark below this number is still waiting.
    passed: Word,
    /// How many marks the sampler has collected.
    collected: Word,
    /// The least level, which the sampler sets from the channel's rate.
    least_level: Word,
    /// The messages that earlier channels in this cell left untaken.
    untaken: Word,
}

impl QueueTimer {
    /// A timer with room for `capacity` marks.
    pub fn new(clock: Clock, capacity: usize) -> Self {
        Self {
            clock,
            capacity: capacity.max(1) as u64,
            ring: OnceLock::new(),
            marking: Word::default(),
            made: Word::default(),
            seen: Word::default(),
            passed: Word::default(),
            collected: Word::default(),
            least_level: Word::default(),
            untaken: Word::default(),
        }
    }

    /// How many marks it can hold before it begins to mark fewer messages than it was told to.
    pub fn room(&self) -> u64 {
        self.capacity * 3 / 8
    }

    /// One message in this many is marked, or fewer.
    pub fn stride(&self) -> u64 {
        1 << self.least_level.get()
    }

    /// For the sampler: marks at most one message in `stride` from now on.
    pub fn set_stride(&self, cell: &ChannelCell, stride: u64) {
        let level = stride.clamp(1, 1 << HIGHEST_LEVEL).next_power_of_two();
        self.least_level.set(level.ilog2().into());
        // A long block that began in a burst would leave the quiet time after it without a mark. Cutting
        // it short is fair: each of its messages so far has had its chance.
        let level = self.level();
        cell.each_schedule(Side::Sender, |sender| {
            if unpack(sender.block.get()).1 > level {
                sender.wake();
            }
        });
    }

    /// For the sampler: visits each wait that has ended since the last call, and each that goes on.
    pub fn collect(&self, cell: &ChannelCell, mut visit: impl FnMut(QueueWait)) {
        // Pairs with the store in `mark`: who sees a mark counted sees the whole mark.
        let (made, first) = (self.made.acquire(Site::MarkLoad), self.collected.own());
        if made == first {
            return;
        }
        let (is_closed, taken) = (cell.is_receiver_closed(), self.taken(cell));
        let mut collected = first;
        for number in first..made {
            let mark = self.slot(number);
            let (position, level) = unpack(mark.position.get());
            if is_closed || position <= taken {
                // If it is still waiting, then no receiver has noticed its take.
                self.end(number, VOID);
            }
            let taken_at = mark.taken_at.acquire(Site::MarkLoad);
            let wait = |taken_at| QueueWait {
                sent_at: mark.sent_at.get(),
                taken_at,
                weight: 1 << level,
            };
            if taken_at == WAITING | number {
                visit(wait(None));
            } else if number == collected {
                collected += 1;
                if taken_at != VOID {
                    visit(wait(Some(taken_at)));
                }
            }
        }
        // Pairs with the load in `mark`: a slot is used again only after it has been read.
        self.collected.release(Site::MarkStore, collected);
    }

    #[cfg(all(test, flowgauge_loom))]
    pub(crate) fn passed_marks(&self) -> u64 {
        self.passed.get()
    }

    /// A new channel opens in the cell, after others that left `untaken` messages.
    pub(crate) fn reopen(&self, untaken: u64) {
        self.end_all(VOID);
        self.untaken.set(untaken);
    }

    /// The receiver is going away. The messages that it leaves have waited until now.
    pub(crate) fn close(&self) {
        self.end_all(self.clock.now());
    }

    /// A sender that is due has counted a message. Returns whether the message was marked.
    pub(crate) fn sent(&self, cell: &ChannelCell, sender: Schedule<'_>) -> bool {
        self.mark(cell, sender, 0).is_some()
    }

    /// A sender that is due is about to send a message, which `sender` has counted in advance.
    ///
    /// A send to an empty queue may have to wake a receiver, which can take the message before the send
    /// returns. That wait is only seen if the mark is made first. Any other send is marked afterwards,
    /// because it may block, and its message is not in the queue meanwhile.
    pub(crate) fn sending(&self, cell: &ChannelCell, sender: Schedule<'_>) -> Option<EarlyMark> {
        let is_empty = cell.messages(Side::Sender) <= self.taken(cell);
        is_empty.then(|| self.mark(cell, sender, 1).map(EarlyMark))?
    }

    pub(crate) fn cancel(&self, mark: EarlyMark) {
        self.end(mark.0, VOID);
    }

    /// A receiver that is due has counted so many `messages`. Returns the weight of the marked ones.
    pub(crate) fn took(&self, cell: &ChannelCell, receiver: Schedule<'_>, messages: u64) -> u64 {
        // Of two receivers that count at once, one must see both counts.
        Site::TakeFence.fence(Ordering::SeqCst);
        let (taken, made) = (self.taken(cell), self.made.acquire(Site::MarkLoad));
        let (mut number, mut weight, mut now) = (self.passed.get(), 0, None);
        let mut ahead = None;
        while number < made {
            if let Some((position, level)) = self.waiting(number) {
                if position > taken {
                    ahead = Some(position - taken - 1);
                    break;
                }
                // A take that came just as the mark was made has not been noticed, and may be long ago.
                if position + messages <= taken && number >= self.seen.get() {
                    self.end(number, VOID);
                } else if self.end(number, *now.get_or_insert_with(|| self.clock.now())) {
                    weight += 1 << level;
                }
            }
            number += 1;
        }
        self.passed.0.fetch_max(number, Ordering::Relaxed);
        match ahead {
            Some(ahead) => {
                self.seen.0.fetch_max(made, Ordering::Relaxed);
                (receiver.due).set(receiver.count + share_out(cell, receiver, ahead));
            }
            None => {
                receiver.due.set(NEVER);
                // Pairs with the fence in `mark`: the sender sees `NEVER`, or this thread sees the new mark.
                Site::RestFence.fence(Ordering::SeqCst);
                if self.made.get() != made {
                    receiver.wake();
                }
            }
        }
        weight
    }

    /// Marks the sender's newest message if it is the one of its block, and returns the mark's number.
    /// `unsent` is 1 if the cell's count lacks that message so far.
    fn mark(&self, cell: &ChannelCell, sender: Schedule<'_>, unsent: u64) -> Option<u64> {
        if sender.due.get() == SOON && self.begin_block(sender, sender.count - 1) >= sender.count {
            return None;
        }
        if self
            .marking
            .0
            .swap(1, Site::MarkLoad.order(Ordering::Acquire))
            != 0
        {
            return None;
        }
        let (block_end, level) = unpack(sender.block.get());
        let number = self.made.get();
        let has_room = number - self.collected.acquire(Site::MarkLoad) < self.capacity;
        let position = (has_room && !cell.is_receiver_closed()).then(|| {
            let (mark, position) = (self.slot(number), cell.messages(Side::Sender) + unsent);
            // Pairs with the load in `waiting`.
            (mark.position).release(Site::MarkStore, pack(position, level));
            mark.sent_at.set(self.clock.now());
            mark.taken_at.release(Site::MarkStore, WAITING | number);
            self.made.release(Site::MarkStore, number + 1);
            position
        });
        self.marking.release(Site::MarkStore, 0);
        self.begin_block(sender, block_end.max(sender.count));
        let position = position?;

        Site::MarkFence.fence(Ordering::SeqCst);
        cell.each_schedule(Side::Receiver, |receiver| {
            if receiver.due.get() == NEVER {
                receiver.wake();
            }
        });
        if position <= self.taken(cell) {
            // It was taken before its send was counted.
            self.end(number, 0);
        }
        Some(number)
    }

    /// Picks one of the messages after the sender's first `count`, and returns the new `due`.
    fn begin_block(&self, sender: Schedule<'_>, count: u64) -> u64 {
        let level = self.level();
        let due = count + scramble(count ^ self.made.get().rotate_left(32)) % (1 << level);
        sender.block.set(pack(count + (1 << level), level));
        sender.due.set(due);
        due
    }

    /// Past its `room`, the ring thins the marks out ever more, so that no burst or backlog fills it.
    fn level(&self) -> u64 {
        let used = self.made.get().saturating_sub(self.collected.get());
        let crowding = used.saturating_sub(self.room()) * TOP_LEVEL / (self.capacity - self.room());
        crowding.min(TOP_LEVEL).max(self.least_level.get())
    }

    /// The position of the last message that has left the queue.
    fn taken(&self, cell: &ChannelCell) -> u64 {
        cell.messages(Side::Receiver) + self.untaken.get()
    }

    fn slot(&self, number: u64) -> &Mark {
        let new = || (0..self.capacity).map(|_| Mark::default()).collect();
        &self.ring.get_or_init(new)[(number % self.capacity) as usize]
    }

    /// The position and the level of a mark, if it is still waiting.
    fn waiting(&self, number: u64) -> Option<(u64, u64)> {
        let mark = self.slot(number);
        // Who reads the position of the slot's next mark also sees that this one has ended.
        let position = mark.position.acquire(Site::MarkLoad);
        (mark.taken_at.get() == WAITING | number).then(|| unpack(position))
    }

    /// Ends a mark's waiting. Returns false if another thread has done so.
    fn end(&self, number: u64, taken_at: u64) -> bool {
        let (word, release) = (&self.slot(number).taken_at.0, Ordering::Release);
        word.load(Ordering::Relaxed) == WAITING | number
            && (word.compare_exchange(WAITING | number, taken_at, release, Ordering::Relaxed))
                .is_ok()
    }

    fn end_all(&self, taken_at: u64) {
        let made = self.made.acquire(Site::MarkLoad);
        for number in self.passed.0.fetch_max(made, Ordering::Relaxed)..made {
            self.end(number, taken_at);
        }
    }
}

/// How many of the `ahead` messages before the next marked one `receiver` may take unnoticed.
///
/// All receivers together must not be allowed more than `ahead`. A lone receiver gets all of them, and
/// one of several gets half of what the others have not been given.
fn share_out(cell: &ChannelCell, receiver: Schedule<'_>, ahead: u64) -> u64 {
    let each_other = |visit: &mut dyn FnMut(Schedule<'_>)| {
        cell.each_schedule(Side::Receiver, |other| {
            if other.count > 0 && !std::ptr::eq(other.due, receiver.due) {
                visit(other);
            }
        });
    };
    let allowance = |other: Schedule<'_>| other.due.get().saturating_sub(other.count);
    let (mut is_alone, mut given) = (true, 0_u64);
    each_other(&mut |other| (is_alone, given) = (false, given.saturating_add(allowance(other))));
    if given > ahead {
        given = 0;
        each_other(&mut |other| {
            if allowance(other) > 0 {
                other.wake();
            }
        });
    }
    if is_alone { ahead } else { (ahead - given) / 2 }
}

/// SplitMix64's output function. The choice of messages must not follow any rhythm of the program's.
fn scramble(seed: u64) -> u64 {
    let mixed = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
