//! The engine's job. `read` deals records out to a few `mix` threads, and `fold` takes them back in
//! the same order, so a record that is lost, doubled, changed or overtaken changes the result.

use std::thread;

use flowgauge::{Operator, Run, Size};

/// Jobs repeat after this many.
pub(crate) const JOBS: u64 = 60;
pub(crate) const RECORDS: u64 = 500;
const CAPACITY: usize = 32;

const READ: usize = 0;
const MIX: usize = 1;
const FOLD: usize = 2;

type Sender = Box<dyn Fn(u64) + Send>;
type Receiver = Box<dyn Iterator<Item = u64> + Send>;

pub(crate) fn mix(record: u64) -> u64 {
    (record ^ record >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The default has nothing of flowgauge in it.
#[derive(Default)]
pub(crate) struct Pipeline<'a> {
    observed: Option<(&'a Run, [Operator; 3])>,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn observed_by(run: &'a Run) -> Self {
        let operators = ["read", "mix", "fold"].map(|id| run.operator(id));
        Self {
            observed: Some((run, operators)),
        }
    }

    /// Each job has new threads and channels, and their number and kind depend on `job`.
    pub(crate) fn result_of(&self, job: u64) -> u64 {
        let job = job % JOBS;
        thread::scope(|scope| {
            let (mut dealt, mut mixed) = (Vec::new(), Vec::new());
            for _ in 0..=job % 4 {
                let ((deal, input), (output, take)) =
                    (self.channel(READ, job), self.channel(MIX, job + 1));
                scope.spawn(move || self.work(MIX, || input.map(mix).for_each(output)));
                dealt.push(deal);
                mixed.push(take);
            }
            let read = move || {
                let records = job * RECORDS..(job + 1) * RECORDS;
                (records.zip(dealt.iter().cycle())).for_each(|(record, deal)| deal(record));
            };
            scope.spawn(move || self.work(READ, read));
            self.work(FOLD, || {
                let mut result = 0;
                // A channel that has ended is left out, so that a surplus in another is still seen.
                while !mixed.is_empty() {
                    let mut fold = |record| result = mix(result ^ record);
                    mixed.retain_mut(|take| take.next().map(&mut fold).is_some());
                }
                result
            })
        })
    }

    fn work<T>(&self, stage: usize, work: impl FnOnce() -> T) -> T {
        let _worker = (self.observed.as_ref()).map(|(_, operators)| operators[stage].enter());
        work()
    }

    /// A channel from `stage` to the next.
    fn channel(&self, stage: usize, kind: u64) -> (Sender, Receiver) {
        macro_rules! boxed {
            ($channel:expr $(, $size:expr)?) => {{
                let (sender, receiver) = $channel;
                let send = move |record| sender.send(record $(, $size)?).unwrap();
                (Box::new(send), Box::new(receiver.into_iter()))
            }};
        }
        let Some((run, operators)) = &self.observed else {
            return boxed!(crossbeam_channel::bounded(CAPACITY));
        };
        // A link has one unit of credit, so each kind has a port of its own.
        let port = (kind % 3) as u32;
        let link = run
            .link(&operators[stage], &operators[stage + 1])
            .port(port);
        match port {
            0 => boxed!(link.crossbeam(CAPACITY)),
            1 => boxed!(link.std_mpsc(CAPACITY)),
            _ => boxed!(link.credit_channel(8 * CAPACITY as u64), Size::bytes(8)),
        }
    }
}
