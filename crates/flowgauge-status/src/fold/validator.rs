//! Checks each addition to a run's topology, and keeps it until the next sample.

use std::collections::HashSet;

use flowgauge_proto::Topology;

use super::FoldError;

/// Finding the scope that contains both ends of a link walks this far at most.
const MAX_SCOPE_DEPTH: usize = 1024;

/// The most items in each list of a run's topology: as many as one process can declare.
pub const MOST_ITEMS: [usize; 5] = [100_000, 200_000, 1_000_000, 1_000_000, 2_000_000];

/// A topology as it grows, checked part by part.
#[derive(Debug, Default)]
pub struct TopologyValidator {
    scope_ids: HashSet<Box<str>>,
    scope_depths: Vec<usize>,
    operator_ids: HashSet<Box<str>>,
    workers: usize,
    links: usize,
    channels: usize,
    new: Vec<Topology>,
}

impl TopologyValidator {
    /// Takes all of `topology`, or none of it.
    pub fn admit(&mut self, topology: &Topology) -> Result<(), FoldError> {
        if *topology == Topology::default() {
            return Ok(());
        }
        let (known, added) = (self.lengths(), topology.lengths());
        check_lengths(std::array::from_fn(|list| known[list] + added[list]))?;
        let scope_ids = || topology.scopes.iter().map(|scope| scope.id.as_str());
        let operator_ids = || {
            topology
                .operators
                .iter()
                .map(|operator| operator.id.as_str())
        };
        check_unique("scope", &self.scope_ids, scope_ids())?;
        check_unique("operator", &self.operator_ids, operator_ids())?;
        let depths = self.depths(topology)?;
        self.check_references(topology)?;

        self.scope_ids.extend(scope_ids().map(Box::from));
        self.operator_ids.extend(operator_ids().map(Box::from));
        self.scope_depths.extend(depths);
        self.workers += topology.workers.len();
        self.links += topology.links.len();
        self.channels += topology.channels.len();
        self.new.push(topology.clone());
        Ok(())
    }

    /// What was admitted since the last call.
    pub fn take_new(&mut self) -> Vec<Topology> {
        std::mem::take(&mut self.new)
    }

    /// How many operators, workers and channels there are.
    pub fn rows(&self) -> [usize; 3] {
        [self.operator_ids.len(), self.workers, self.channels]
    }

    fn lengths(&self) -> [usize; 5] {
        let [operators, workers, channels] = self.rows();
        [
            self.scope_ids.len(),
            operators,
            workers,
            self.links,
            channels,
        ]
    }

    fn depths(&self, topology: &Topology) -> Result<Vec<usize>, FoldError> {
        let known = self.scope_depths.len();
        let mut depths = Vec::with_capacity(topology.scopes.len());
        for (position, scope) in (known..).zip(&topology.scopes) {
            let mut depth = 1;
            if let Some(parent) = scope.parent {
                check_exists("scope", position, "scope", parent, position)?;
                let parent = parent as usize;
                depth += self
                    .scope_depths
                    .get(parent)
                    .unwrap_or_else(|| &depths[parent - known]);
            }
            if depth > MAX_SCOPE_DEPTH {
                return Err(FoldError::TooDeep {
                    id: scope.id.clone(),
                    limit: MAX_SCOPE_DEPTH,
                });
            }
            depths.push(depth);
        }
        Ok(depths)
    }

    fn check_references(&self, topology: &Topology) -> Result<(), FoldError> {
        let scopes = self.scope_depths.len() + topology.scopes.len();
        let operators = self.operator_ids.len() + topology.operators.len();
        for (position, operator) in (self.operator_ids.len()..).zip(&topology.operators) {
            if let Some(scope) = operator.scope {
                check_exists("operator", position, "scope", scope, scopes)?;
            }
        }
        for (position, worker) in (self.workers..).zip(&topology.workers) {
            check_exists("worker", position, "operator", worker.operator, operators)?;
        }
        for (position, link) in (self.links..).zip(&topology.links) {
            check_exists("link", position, "operator", link.source, operators)?;
            check_exists("link", position, "operator", link.target, operators)?;
        }
        for (position, channel) in (self.channels..).zip(&topology.channels) {
            check_exists(
                "channel",
                position,
                "link",
                channel.link,
                self.links + topology.links.len(),
            )?;
        }
        Ok(())
    }
}

/// Checks the lengths of a run's lists, in the order of [`Topology::LISTS`].
pub fn check_lengths(lengths: [usize; 5]) -> Result<(), FoldError> {
    match (0..5).find(|&list| lengths[list] > MOST_ITEMS[list]) {
        Some(list) => Err(FoldError::TooMany {
            items: Topology::LISTS[list],
            limit: MOST_ITEMS[list],
        }),
        None => Ok(()),
    }
}

fn check_exists(
    item: &'static str,
    position: usize,
    missing: &'static str,
    named: u32,
    count: usize,
) -> Result<(), FoldError> {
    if (named as usize) < count {
        Ok(())
    } else {
        Err(FoldError::Dangling {
            item,
            position,
            missing,
            named,
        })
    }
}

fn check_unique<'a>(
    item: &'static str,
    known: &HashSet<Box<str>>,
    mut ids: impl Iterator<Item = &'a str>,
) -> Result<(), FoldError> {
    let mut seen = HashSet::new();
    match ids.find(|id| known.contains(*id) || !seen.insert(*id)) {
        Some(id) => Err(FoldError::DuplicateId {
            item,
            id: id.to_owned(),
        }),
        None => Ok(()),
    }
}
