//! One reader's place in the stream of a run.

use std::sync::Arc;

use flowgauge_proto::{GapEvent, event::Kind};

use super::{Event, EventKind};
use crate::{
    model::{Name, State},
    snapshot::Snapshot,
};

/// One reader's cursor. Given the newest snapshot, it yields the events that this reader still needs.
#[derive(Clone, Debug, Default)]
pub struct Feed {
    seen: Option<Seen>,
}

#[derive(Clone, Debug)]
struct Seen {
    run: Name,
    sequence: u64,
    graph_version: u64,
    state: State,
}

impl Feed {
    /// A cursor that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// The events that bring the reader up to `snapshot`, in the order in which to send them: a gap
    /// notice, the topology, the statistics, the flow control, the diagnosis and the run's state.
    ///
    /// The topology and the state are left out if the reader has them. The first snapshot of a run and
    /// a snapshot after a gap give every event. A snapshot that is not newer than the last gives none.
    pub fn advance(&mut self, snapshot: &Arc<Snapshot>) -> Vec<Event> {
        let run = &snapshot.status().run;
        let now = Seen {
            run: run.id.clone(),
            sequence: snapshot.sequence(),
            graph_version: snapshot.graph().version,
            state: run.state,
        };
        let mut events = Vec::new();
        let mut seen = self.seen.as_ref().filter(|seen| seen.run == now.run);
        if let Some(before) = seen {
            if now.sequence <= before.sequence {
                return events;
            }
            let skipped = now.sequence - before.sequence - 1;
            if skipped > 0 {
                let notice = Kind::Gap(GapEvent { skipped });
                events.push(Event::for_one_reader(snapshot, EventKind::Gap, notice));
                seen = None;
            }
        }
        if seen.is_none_or(|seen| seen.graph_version != now.graph_version) {
            events.push(Event::regular(snapshot, EventKind::Topology));
        }
        for kind in [
            EventKind::OperatorStatistics,
            EventKind::FlowControl,
            EventKind::Diagnosis,
        ] {
            events.push(Event::regular(snapshot, kind));
        }
        if seen.is_none_or(|seen| seen.state != now.state) {
            events.push(Event::regular(snapshot, EventKind::RunState));
        }
        self.seen = Some(now);
        events
    }
}
