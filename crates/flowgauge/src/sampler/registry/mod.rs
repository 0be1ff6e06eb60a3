//! Gives each part of a run's topology its position, and announces it to the sampler.

mod first_wake;
mod gauge;
mod keys;
mod operator;
mod run;
mod state;
mod timings;
mod warnings;
mod wrapped;

use std::collections::HashMap;
use std::sync::Arc;

use crossbeam_channel::Sender;
use flowgauge_probe::{LaneCell, List, QueueTimer, Side, Slab};
use flowgauge_proto as proto;

pub(crate) use self::first_wake::{FirstWake, FirstWakeCell};
pub(crate) use self::gauge::GaugeCell;
use self::keys::LinkKey;
pub(crate) use self::keys::{ChannelKey, CompactKey};
pub(crate) use self::operator::{OperatorCore, POLL_THREADS, Role, WorkerRow};
pub(crate) use self::run::RunCore;
pub(crate) use self::state::is_end;
use self::warnings::Warnings;
use self::wrapped::WrappedChannel;
use crate::types::{clip, limits};

/// One addition to the topology. They arrive in the order of their positions, each after its cell
/// has been allocated.
pub(crate) enum Registration {
    Scope(Box<proto::Scope>),
    Operator(Box<proto::Operator>, Arc<OperatorCore>),
    /// With whether its row is for helpers.
    Worker(proto::Worker, bool),
    Link(proto::Link),
    Channel(proto::Channel),
    /// The first call at one end of the wrapped channel at this position.
    WrappedEnd(u32, Side),
    Lane,
    /// With the position of its operator.
    Gauge(u32, Box<proto::GaugeSample>, Arc<GaugeCell>),
    Warning(String),
}

pub(crate) struct Registry {
    announce: Sender<Registration>,
    scopes: HashMap<String, u32>,
    scope_depths: Vec<u32>,
    operators: HashMap<String, Arc<OperatorCore>>,
    workers: usize,
    links: HashMap<LinkKey, u32>,
    channels: usize,
    lanes: usize,
    gauges: usize,
    /// By operator, worker and name. A cell without a writer waits for the next.
    gauge_cells: HashMap<(u32, Option<u32>, String), Vec<Arc<GaugeCell>>>,
    /// The positions of retired channels, which wait for a successor of the same description.
    retired_channels: HashMap<CompactKey, Vec<u32>>,
    wrapped_channels: HashMap<ChannelKey, WrappedChannel>,
    /// By source, target and port: the position of a channel between them.
    any_channel: HashMap<(Option<u32>, Option<u32>, u32), u32>,
    pub(crate) retired_lanes: Vec<u32>,
    warnings: Arc<Warnings>,
}

impl Registry {
    pub(crate) fn new(announce: Sender<Registration>, warnings: Arc<Warnings>) -> Self {
        Self {
            announce,
            scopes: HashMap::new(),
            scope_depths: Vec::new(),
            operators: HashMap::new(),
            workers: 0,
            links: HashMap::new(),
            channels: 0,
            lanes: 0,
            gauges: 0,
            gauge_cells: HashMap::new(),
            retired_channels: HashMap::new(),
            wrapped_channels: HashMap::new(),
            any_channel: HashMap::new(),
            retired_lanes: Vec::new(),
            warnings,
        }
    }

    fn announce(&self, registration: Registration) {
        // It fails once the run has ended, when nothing more is read.
        let _ = self.announce.send(registration);
    }

    /// The position after `count` others, or a warning if that is past the limit.
    fn admit(&self, count: usize, limit: usize, what: &str) -> Option<u32> {
        if count >= limit {
            self.warnings.add(format!(
                "The run has more than {limit} {what}. The rest are left out of all figures."
            ));
            return None;
        }
        Some(count as u32)
    }

    pub(crate) fn add_worker(
        &mut self,
        worker: proto::Worker,
        is_helper: bool,
        run: &RunCore,
    ) -> Option<u32> {
        let position = self.admit(self.workers, limits::WORKERS, "workers")?;
        run.workers.allocate(position);
        run.touched.add_row(position);
        self.workers += 1;
        self.announce(Registration::Worker(worker, is_helper));
        Some(position)
    }

    pub(crate) fn add_lane(&mut self, cells: &Slab<LaneCell>) -> Option<u32> {
        self.retired_lanes.pop().or_else(|| {
            let position = self.admit(self.lanes, limits::LANES, "lanes")?;
            cells.allocate(position);
            self.lanes += 1;
            self.announce(Registration::Lane);
            Some(position)
        })
    }

    fn add_link(&mut self, key: LinkKey) -> Option<u32> {
        if let Some(&position) = self.links.get(&key) {
            return Some(position);
        }
        let link = key.describe()?;
        let position = self.admit(self.links.len(), limits::LINKS, "links")?;
        self.links.insert(key, position);
        self.announce(Registration::Link(link));
        Some(position)
    }

    pub(crate) fn add_channel(
        &mut self,
        key: ChannelKey,
        run: &RunCore,
    ) -> Option<(u32, CompactKey)> {
        if !self.links.contains_key(&key.link) {
            // A link must not be announced for a channel that is then left out.
            self.admit(self.channels, limits::CHANNELS, "channels")?;
        }
        let compact = key.compact(self.add_link(key.link)?);
        if let Some(position) = self.retired_channels.get_mut(&compact).and_then(Vec::pop) {
            run.touched.insert(List::Channels, position);
            return Some((position, compact));
        }
        let position = self.admit(self.channels, limits::CHANNELS, "channels")?;
        run.channels.allocate(position);
        run.touched.add_row(position);
        self.channels += 1;
        self.announce(Registration::Channel(compact.describe()));
        if !key.link.control {
            self.any_channel.entry(key.link.ends()).or_insert(position);
        }
        Some((position, compact))
    }

    pub(crate) fn retire_channel(&mut self, compact: CompactKey, position: u32) {
        self.retired_channels
            .entry(compact)
            .or_default()
            .push(position);
    }
}

impl RunCore {
    /// Declares a scope, and returns its position. Past a limit it returns `parent`, which then gets
    /// the scope's contents.
    pub(crate) fn add_scope(&self, id: &str, name: &str, parent: Option<u32>) -> Option<u32> {
        let (id, mut registry) = (clip(id), self.registry()?);
        if let Some(&position) = registry.scopes.get(&id) {
            return Some(position);
        }
        let depth = parent.map_or(0, |parent| registry.scope_depths[parent as usize]) + 1;
        if depth > limits::SCOPE_DEPTH || registry.scopes.len() >= limits::SCOPES {
            self.warn(format!(
                "The run has more than {} scopes, or nests them more than {} deep. The rest are shown as their parents.",
                limits::SCOPES,
                limits::SCOPE_DEPTH
            ));
            return parent;
        }
        let position = registry.scopes.len() as u32;
        registry.scopes.insert(id.clone(), position);
        registry.scope_depths.push(depth);
        registry.announce(Registration::Scope(Box::new(proto::Scope {
            id,
            name: clip(name),
            parent,
        })));
        Some(position)
    }

    /// Opens a gauge, with the caller as its cell's one writer. Past the limit, the cell is never read.
    pub(crate) fn add_gauge(
        &self,
        operator: &OperatorCore,
        name: &str,
        worker: Option<u32>,
        highest: bool,
    ) -> Arc<GaugeCell> {
        let (Some(operator), Some(mut registry)) = (operator.position, self.registry()) else {
            return Arc::default();
        };
        let key = (operator, worker, clip(name));
        let mut known = registry.gauge_cells.get(&key).into_iter().flatten();
        if let Some(free) = known.find(|cell| cell.claim()) {
            return Arc::clone(free);
        }
        let (cell, count) = (Arc::<GaugeCell>::default(), registry.gauges);
        if registry.admit(count, limits::GAUGES, "gauges").is_some() {
            cell.claim();
            registry.gauges += 1;
            let row = Box::new(proto::GaugeSample {
                name: key.2.clone(),
                worker,
                highest,
                ..Default::default()
            });
            registry.announce(Registration::Gauge(operator, row, Arc::clone(&cell)));
            let cells = registry.gauge_cells.entry(key).or_default();
            cells.push(Arc::clone(&cell));
        }
        cell
    }

    /// Has the waits in a channel's queue timed, if they can be. Call it before the channel is opened.
    pub(crate) fn time_queue(&self, key: ChannelKey, position: Option<u32>) {
        let is_local = !key.sender_remote && !key.receiver_remote;
        if let Some(capacity) = position.and_then(limits::timer_capacity)
            && is_local
            && !key.link.untimed
            && !key.link.control
        {
            let timer = || QueueTimer::new(self.clock.clone(), capacity);
            self.channels.cell(position).add_timer(timer);
        }
    }

    pub(crate) fn declare_link(&self, key: LinkKey) {
        if let Some(mut registry) = self.registry() {
            registry.add_link(key);
        }
    }

    pub(crate) fn add_operator(&self, operator: proto::Operator) -> Arc<OperatorCore> {
        let Some(mut registry) = self.registry() else {
            return Arc::new(OperatorCore::new(operator.id, None));
        };
        if let Some(known) = registry.operators.get(&operator.id) {
            known.state.revive();
            known.touch(self);
            return Arc::clone(known);
        }
        let count = registry.operators.len();
        let position = registry.admit(count, limits::OPERATORS, "operators");
        let core = Arc::new(OperatorCore::new(operator.id.clone(), position));
        if let Some(position) = position {
            self.touched.add_row(position);
            registry
                .operators
                .insert(operator.id.clone(), Arc::clone(&core));
            registry.announce(Registration::Operator(
                Box::new(operator),
                Arc::clone(&core),
            ));
        }
        core
    }
}
