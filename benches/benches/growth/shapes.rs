//! The graphs, each with one worker to an operator and one channel to a link.

use std::sync::Arc;

use flowgauge_proto::{RunInfo, Sample, Scope, Topology};
use flowgauge_status::testing::{Doing, Script};
use flowgauge_status::{Pipeline, Settings, Snapshot, State, VerdictKind};

const OPERATORS_PER_SCOPE: usize = 10;
const SCOPE_DEPTH: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// The operator in the middle is slow.
    Chain,
    /// The first operator feeds all but the last, and they feed the last, which is slow.
    Fan,
    /// The chain, ten operators to a scope, in towers of scopes that are 50 deep.
    Nested,
    /// Disconnected pairs, each held back by its link, so that there are as many verdicts.
    Pairs,
    /// The chain, closed and in deadlock, so that one verdict names everything.
    Ring,
}

impl Shape {
    pub(crate) const ALL: [Self; 5] = [
        Self::Chain,
        Self::Fan,
        Self::Nested,
        Self::Pairs,
        Self::Ring,
    ];

    fn links(self, operators: usize) -> Vec<(usize, usize)> {
        let last = operators - 1;
        match self {
            Self::Chain | Self::Nested => (0..last).map(|at| (at, at + 1)).collect(),
            Self::Fan => (1..last).flat_map(|at| [(0, at), (at, last)]).collect(),
            Self::Pairs => (0..last).step_by(2).map(|at| (at, at + 1)).collect(),
            Self::Ring => (0..operators)
                .map(|at| (at, (at + 1) % operators))
                .collect(),
        }
    }

    fn verdict(self) -> VerdictKind {
        match self {
            Self::Chain | Self::Fan | Self::Nested => VerdictKind::Bottleneck,
            Self::Pairs => VerdictKind::LinkBound,
            Self::Ring => VerdictKind::Deadlock,
        }
    }

    pub(crate) fn script(self, operators: usize) -> Script {
        let mut script = Script::new("growth");
        let stages: Vec<_> = (0..operators)
            .map(|id| script.stage(&format!("operator-{id}")))
            .collect();
        let mostly = |wait| [(Doing::Busy, 0.2), (wait, 0.8)];
        for (source, target) in self.links(operators) {
            let channel = script.connect(stages[source], stages[target], 8);
            let (blocked, starved) = (Doing::Blocked(channel), Doing::Starved(channel));
            script.flow(channel, if self == Self::Ring { 0.0 } else { 100.0 });
            match self {
                Self::Ring => {
                    _ = script
                        .spend(stages[source], &[(blocked, 1.0)])
                        .queue(channel, 8)
                }
                Self::Pairs => {
                    script.spend(stages[source], &mostly(blocked));
                    script.spend(stages[target], &mostly(starved));
                    script.sample.channels[channel].in_flight = 8;
                }
                _ if self == Self::Fan || source < operators / 2 => {
                    script
                        .spend(stages[source], &mostly(blocked))
                        .queue(channel, 8);
                }
                _ => _ = script.spend(stages[target], &mostly(starved)),
            }
        }
        if self == Self::Nested {
            nest(&mut script.topology);
        }
        script
    }
}

fn nest(topology: &mut Topology) {
    for (scope, operators) in topology
        .operators
        .chunks_mut(OPERATORS_PER_SCOPE)
        .enumerate()
    {
        topology.scopes.push(Scope {
            id: format!("scope-{scope}"),
            name: String::new(),
            parent: (scope % SCOPE_DEPTH > 0).then(|| scope as u32 - 1),
        });
        for operator in operators {
            operator.scope = Some(scope as u32);
        }
    }
}

/// One run of a graph: a sample while it goes on, and its last.
pub(crate) struct Case {
    pub(crate) shape: Shape,
    pub(crate) info: RunInfo,
    pub(crate) topology: Topology,
    pub(crate) samples: [Arc<Sample>; 2],
    /// What the fold makes of each of the samples. The second has the report.
    pub(crate) snapshots: [Arc<Snapshot>; 2],
}

impl Case {
    pub(crate) fn new(shape: Shape, operators: usize) -> Self {
        let mut script = shape.script(operators);
        let (live, first) = (script.tick(1.0), script.sample.clone());
        let ended = script.finish(State::Killed);
        for snapshot in [&live, &ended] {
            assert_eq!(snapshot.status().verdict.kind, shape.verdict(), "{shape:?}");
        }
        Self {
            shape,
            info: script.info,
            topology: script.topology,
            samples: [first, script.sample].map(Arc::new),
            snapshots: [live, ended],
        }
    }

    /// The live snapshot anew, since one keeps each encoding that it has made.
    pub(crate) fn fold(&self) -> Arc<Snapshot> {
        let mut fold = Pipeline::new(self.info.clone(), Settings::default());
        fold.extend(&self.topology).expect("the topology is valid");
        fold.push(&self.samples[0]).expect("the sample fits")
    }
}
