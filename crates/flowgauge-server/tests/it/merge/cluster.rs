//! Scripted processes and a collector, on a clock that the test moves.

use std::{sync::Arc, time::Duration};

use flowgauge_proto::{Hello, RunInfo, Sample};
use flowgauge_server::merge::{Member, Merge};
use flowgauge_status::{
    Pipeline, Snapshot, State, Status,
    testing::{Doing, Script, Stage},
};

/// Time passes in steps of this length, and a process samples at every 25th.
const STEP: Duration = Duration::from_millis(10);
const STEPS: u32 = 25;

/// Sets the fields of each sample that a script does not have, given the seconds since it began.
type Fill = Box<dyn Fn(&mut Sample, f64)>;

pub(super) struct Process {
    pub(super) script: Script,
    pub(super) hello: Hello,
    /// Its clock's seconds in one of the collector's.
    pub(super) speed: f64,
    /// While false, it goes on and sends nothing.
    pub(super) sends: bool,
    pub(super) lives: bool,
    pub(super) fill: Fill,
    pub(super) member: Option<Member>,
    age: u32,
}

impl Process {
    pub(super) fn new(script: Script, id: &str) -> Self {
        let run = RunInfo {
            id: id.into(),
            ..script.info.clone()
        };
        Self {
            script,
            hello: Hello {
                run: Some(run),
                ..Hello::default()
            },
            speed: 1.0,
            sends: true,
            lives: true,
            fill: Box::new(|_, _| {}),
            member: None,
            age: 0,
        }
    }

    pub(super) fn named(mut self, name: &str) -> Self {
        self.hello.process = name.into();
        self
    }
}

/// One side of `read -> write`, each with one worker. Channel 0 is its half of the way between them.
pub(super) fn half(id: &str, sends: bool, credit: u64, rate: f64) -> (Process, Stage) {
    let mut script = Script::new("etl");
    let read = script.stage_of("read", sends.into());
    let write = script.stage_of("write", (!sends).into());
    let channel = script.connect(read, write, credit);
    let declared = &mut script.topology.channels[channel];
    (declared.source_worker, declared.target_worker) = (Some(0), Some(0));
    (declared.sender_remote, declared.receiver_remote) = (!sends, sends);
    let (stage, rates) = if sends {
        (read, [rate, 0.0])
    } else {
        (write, [0.0, rate])
    };
    script.flow_unevenly(channel, rates[0], rates[1]);
    script.spend(stage, &[(Doing::Busy, 0.5), (Doing::Outside, 0.5)]);
    (Process::new(script, id), stage)
}

#[derive(Default)]
pub(super) struct Cluster {
    pub(super) processes: Vec<Process>,
    pub(super) now: Duration,
    collector: Option<(Merge, Pipeline)>,
    /// All that this collector has shown, and the samples behind it.
    pub(super) shown: Vec<Arc<Snapshot>>,
    pub(super) samples: Vec<Sample>,
}

impl Cluster {
    /// A sender and a receiver, which begin at once and sample 130 ms apart.
    pub(super) fn pair(credit: u64, sent: f64, taken: f64) -> Self {
        let mut cluster = Self::default();
        cluster.start(half("a", true, credit, sent).0.named("a"));
        cluster.start(half("b", false, credit, taken).0.named("b"));
        cluster.processes[1].age = 13;
        cluster
    }

    pub(super) fn start(&mut self, process: Process) {
        self.processes.push(process);
        self.connect(self.processes.len() - 1);
    }

    pub(super) fn merge(&mut self) -> &mut Merge {
        &mut self.collector.as_mut().unwrap().0
    }

    pub(super) fn connect(&mut self, number: usize) {
        let (process, now) = (&mut self.processes[number], self.now);
        process.hello.elapsed_nanos = process.script.sample.elapsed_nanos;
        let is_first = self.collector.is_none();
        let (merge, _) = self.collector.get_or_insert_with(|| {
            let merge = Merge::new(&process.hello, now).unwrap();
            let (info, settings) = merge.description();
            let fold = Pipeline::new(info.clone(), settings.clone());
            (merge, fold)
        });
        assert!(is_first || merge.knows(&process.hello) || merge.admits(&process.hello, now));
        let member = merge.join(&process.hello, now).unwrap();
        let topology = process.script.topology.clone();
        merge.extend(member, topology, usize::MAX).unwrap();
        process.member = Some(member);
    }

    pub(super) fn disconnect(&mut self, number: usize) {
        let (member, now) = (self.processes[number].member.take().unwrap(), self.now);
        self.merge().leave(member, now);
    }

    pub(super) fn kill(&mut self, number: usize) {
        self.processes[number].lives = false;
        self.disconnect(number);
    }

    pub(super) fn end(&mut self, number: usize, state: State) {
        let script = &mut self.processes[number].script;
        script.sample.set_state(state.into());
        script.advance(0.0);
        self.send(number);
        self.kill(number);
    }

    pub(super) fn restart_the_collector(&mut self) {
        (self.collector, self.now) = (None, Duration::ZERO);
        (self.shown, self.samples) = Default::default();
        self.processes
            .iter_mut()
            .for_each(|process| process.member = None);
    }

    fn send(&mut self, number: usize) {
        let (process, now) = (&self.processes[number], self.now);
        let Some(member) = process.member.filter(|_| process.sends) else {
            return;
        };
        let mut sample = process.script.sample.clone();
        for (row, channel) in sample
            .channels
            .iter_mut()
            .zip(&process.script.topology.channels)
        {
            // As a sampler does for half of a channel, unless the sender keeps the account.
            let link = &process.script.topology.links[channel.link as usize];
            if channel.receiver_remote && !link.acknowledged {
                (row.queued, row.filled_nanos) = (0, 0);
            }
        }
        let seconds = sample.elapsed_nanos as f64 / 1e9;
        (process.fill)(&mut sample, seconds);
        self.merge().push(member, sample, now).unwrap();
    }

    /// Lets time pass, and gives the statuses that were shown in it.
    pub(super) fn run_for(&mut self, seconds: f64) -> Vec<Status> {
        let before = self.shown.len();
        for _ in 0..(seconds / STEP.as_secs_f64()).round() as u32 {
            self.now += STEP;
            for number in 0..self.processes.len() {
                let process = &mut self.processes[number];
                if process.lives {
                    process.script.advance(STEP.as_secs_f64() * process.speed);
                    process.age += 1;
                    if process.age.is_multiple_of(STEPS) {
                        self.send(number);
                    }
                }
            }
            if let Some((merge, fold)) = &mut self.collector
                && let Some(merged) = merge.poll(self.now)
            {
                fold.extend(&merged.topology).unwrap();
                self.shown.push(fold.push(&merged.sample).unwrap());
                self.samples.push(Sample::clone(&merged.sample));
            }
        }
        let shown = self.shown[before..].iter();
        shown.map(|snapshot| snapshot.status().clone()).collect()
    }

    pub(super) fn status(&self) -> &Status {
        self.shown.last().unwrap().status()
    }

    /// Completes the processes that live, and waits for the report.
    pub(super) fn finish(&mut self) -> Status {
        for number in 0..self.processes.len() {
            if self.processes[number].lives {
                self.end(number, State::Completed);
            }
        }
        self.run_for(12.0);
        assert!(self.merge().has_ended() && self.status().run.state.has_ended());
        self.status().clone()
    }
}
