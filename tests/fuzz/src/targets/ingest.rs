use std::{sync::LazyLock, time::Duration};

use fastrand::Rng;
use flowgauge_proto::{Hello, IngestMessage, Message, RunInfo, Sample, Topology, bounded};
use flowgauge_server::merge::{Member, Merge, Merged};
use flowgauge_status::{Pipeline, Status};

use crate::{Target, frames, invariants, mutate, seeds};

/// What several connections send to `/ingest`, in protobuf and JSON: decoded, merged and folded.
pub const INGEST: Target = Target {
    read,
    seeds: || &SEEDS,
    mutate,
    repair: |_| {},
};

const CONNECTIONS: usize = 4;
/// Lower than the server's, so that inputs of this size reach them.
const ROWS: usize = 200;
const ROOM: usize = 400;

#[derive(Message)]
struct Session {
    #[prost(message, repeated, tag = "1")]
    steps: Vec<Step>,
}

#[derive(Clone, Message)]
struct Step {
    #[prost(uint32, tag = "1")]
    connection: u32,
    /// The time that passes before it.
    #[prost(uint32, tag = "2")]
    millis: u32,
    /// A text frame if it begins with a brace. An empty one closes the connection.
    #[prost(bytes = "vec", tag = "3")]
    frame: Vec<u8>,
}

/// The server's way with the messages of one run, on a clock of the input's choosing.
#[derive(Default)]
struct Collector {
    now: Duration,
    run: Option<(Merge, Pipeline)>,
    members: [Option<Member>; CONNECTIONS],
}

impl Collector {
    /// `None` if the connection closes.
    fn take(&mut self, connection: usize, frame: &[u8]) -> Option<()> {
        let decoded = match frame.first()? {
            b'{' => bounded::decode_proto_json(frame, ROWS),
            _ => bounded::decode(frame, ROWS),
        };
        let message: IngestMessage = decoded.ok()?;
        if let Some(hello) = &message.hello {
            self.leave(connection);
            self.members[connection] = Some(self.join(hello)?);
        }
        let (member, (merge, _)) = (self.members[connection]?, self.run.as_mut()?);
        if let Some(topology) = message.topology {
            merge.extend(member, topology, ROOM).ok()?;
        }
        if let Some(sample) = message.sample {
            merge.push(member, sample, self.now).ok()?;
        }
        Some(())
    }

    fn join(&mut self, hello: &Hello) -> Option<Member> {
        match &self.run {
            Some((merge, _)) if merge.knows(hello) || merge.admits(hello, self.now) => {}
            Some(_) => return None,
            None => {
                let merge = Merge::new(hello, self.now).ok()?;
                let (info, settings) = merge.description();
                let fold = Pipeline::new(info.clone(), settings.clone());
                self.run = Some((merge, fold));
            }
        }
        self.run.as_mut()?.0.join(hello, self.now).ok()
    }

    fn leave(&mut self, connection: usize) {
        if let (Some(member), Some((merge, _))) = (self.members[connection].take(), &mut self.run) {
            merge.leave(member, self.now);
        }
    }

    /// Folds the next merged sample. The fold must take whatever the merge has.
    fn advance(&mut self, next: fn(&mut Merge, Duration) -> Option<Merged>) -> Option<Status> {
        let (merge, fold) = self.run.as_mut()?;
        let Merged { topology, sample } = next(merge, self.now)?;
        fold.extend(&topology).unwrap();
        let snapshot = fold.push(&sample).unwrap();
        invariants::snapshot(&snapshot);
        Some(snapshot.status().clone())
    }

    fn has_ended(&self) -> bool {
        (self.run.as_ref()).is_some_and(|(merge, _)| merge.has_ended())
    }
}

fn read(input: &[u8]) -> bool {
    let (mut collector, mut statuses) = (Collector::default(), Vec::new());
    let mut is_taken = true;
    for step in Session::decode(input).unwrap_or_default().steps {
        collector.now += Duration::from_millis(step.millis.into());
        statuses.extend(collector.advance(Merge::poll));
        statuses.drain(..statuses.len().saturating_sub(1));
        if collector.has_ended() {
            break;
        }
        let connection = step.connection as usize % CONNECTIONS;
        if collector.take(connection, &step.frame).is_none() {
            collector.leave(connection);
            is_taken &= step.frame.is_empty();
        }
    }
    statuses.extend(collector.advance(Merge::close));
    let (Some(before), Some(report)) = (statuses.first(), statuses.last()) else {
        return false;
    };
    assert!(report.run.state.has_ended());
    invariants::uses(report, before, input);
    is_taken
}

fn mutate(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut session = Session::decode(input).ok()?;
    let step = random.choice(&mut session.steps)?;
    match random.u8(..16) {
        0 => step.frame.clear(),
        1 => step.connection = random.u32(..CONNECTIONS as u32),
        2 | 3 => step.millis = random.u32(..) >> random.u32(12..32),
        4 | 5 => mutate::rearrange(&mut session.steps, random),
        _ => step.frame = mutate::value(&step.frame, random),
    }
    Some(session.encode_to_vec())
}

/// Each recorded run as two processes send it: one with all senders, and one with all receivers.
/// Halfway through, the first starts again, under its name or without one.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let session = |(number, file): (usize, Vec<u8>)| {
        let name = ["", "senders"][number % 2];
        let parts = [("a", name, true), ("b", "", false), ("c", name, true)];
        let mut timed = Vec::new();
        for (connection, part) in (0..).zip(parts) {
            let mut messages = messages(&file, part);
            let sampled = messages.iter().filter(|(_, one)| one.sample.is_some());
            let times: Vec<u32> = sampled.map(|(millis, _)| *millis).collect();
            let restart = times[(times.len() - 1) / 2];
            messages.retain(|(millis, _)| connection == 1 || *millis <= restart);
            let start = if connection == 2 { restart } else { 0 };
            let end = messages.last().map_or(0, |last| last.0);
            for (millis, message) in messages {
                let frame = match number % 3 == connection as usize {
                    true => serde_json::to_vec(&message).unwrap(),
                    false => message.encode_to_vec(),
                };
                timed.push((start + millis, connection, frame));
            }
            timed.push((start + end, connection, Vec::new()));
        }
        timed.sort_by_key(|(at, ..)| *at);
        let mut before = 0;
        let steps = timed.into_iter().map(|(at, connection, frame)| Step {
            connection,
            millis: at - std::mem::replace(&mut before, at),
            frame,
        });
        let steps = steps.collect();
        Session { steps }.encode_to_vec()
    };
    let files = seeds::run_files().into_iter();
    files.enumerate().map(session).collect()
});

/// The messages of the process with this id, name and side, each with its time in milliseconds.
fn messages(file: &[u8], (id, name, sends): (&str, &str, bool)) -> Vec<(u32, IngestMessage)> {
    let (mut messages, mut millis) = (Vec::new(), 0);
    for (kind, payload) in frames::split(file).unwrap() {
        let mut message = IngestMessage::default();
        match kind {
            frames::RUN => {
                let hello = message.hello.insert(Hello::default());
                let run = hello.run.insert(RunInfo::decode(&*payload).unwrap());
                (run.id, hello.process) = (id.into(), name.into());
                (hello.run_key, hello.host) = ("job".into(), "machine".into());
            }
            frames::TOPOLOGY => {
                let topology = Topology::decode(&*payload).unwrap();
                for channel in &mut message.topology.insert(topology).channels {
                    (channel.sender_remote, channel.receiver_remote) = (!sends, sends);
                }
            }
            frames::SAMPLE => {
                let sample = message.sample.insert(Sample::decode(&*payload).unwrap());
                millis = (sample.elapsed_nanos / 1_000_000) as u32;
            }
            _ => continue,
        }
        messages.push((millis, message));
    }
    messages
}
