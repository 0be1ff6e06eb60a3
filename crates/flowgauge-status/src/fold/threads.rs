//! Which operators take turns on the same threads. A *lane* is one such thread.

use flowgauge_proto::Sample;
use petgraph::unionfind::UnionFind;

use super::{history::Period, index::TopologyIndex, times::higher};
use crate::model::{OperatorId, share};

/// Operators and lanes that are connected through workers form a *set*. A set in which a lane has
/// several workers is a *group*. All lists are empty if no worker has a lane.
#[derive(Debug, Default)]
pub(crate) struct Threads {
    /// Per operator. Groups are numbered from 0 in the order of their first operators.
    groups: Vec<Option<u32>>,
    /// Per lane.
    lane_groups: Vec<Option<u32>>,
    /// Pairs of a worker's row and its lane.
    members: Vec<(u32, u32)>,
    count: usize,
    /// Per operator, unless it has no lane. A set's number is below that of operators and lanes together.
    sets: Vec<Option<usize>>,
    /// Per lane.
    lane_sets: Vec<usize>,
}

pub(crate) fn read(topology: &TopologyIndex, sample: &Sample) -> Threads {
    // A lane's number is input, so it is bounded before it sets the length of a list.
    let limit = sample.lanes.len().max(sample.workers.len());
    let lane_of = |row: u32| {
        sample
            .workers
            .get(row as usize)?
            .lane
            .filter(|&lane| (lane as usize) < limit)
    };
    let members: Vec<_> = (0..sample.workers.len() as u32)
        .filter_map(|row| Some((row, lane_of(row)?)))
        .collect();
    let Some(lanes) = members.iter().map(|&(_, lane)| lane as usize + 1).max() else {
        return Threads::default();
    };
    let mut sharers = vec![0_u32; lanes];
    members
        .iter()
        .for_each(|&(_, lane)| sharers[lane as usize] += 1);

    let operators = topology.operators.len();
    let mut sets = UnionFind::<usize>::new(operators + lanes);
    let (mut shares, mut has_lane) = (vec![false; operators], vec![false; operators]);
    for (position, operator) in topology.operators.iter_enumerated() {
        for lane in operator.workers.iter().filter_map(|&(_, row)| lane_of(row)) {
            sets.union(position.index(), operators + lane as usize);
            has_lane[position.index()] = true;
            shares[position.index()] |= sharers[lane as usize] > 1;
        }
    }
    let roots = sets.into_labeling();
    let mut numbers = vec![None; roots.len()];
    let mut count = 0;
    for position in (0..operators).filter(|&position| shares[position]) {
        numbers[roots[position]].get_or_insert_with(|| {
            count += 1;
            count - 1
        });
    }
    let mut groups: Vec<_> = roots.iter().map(|&root| numbers[root]).collect();
    let lane_groups = groups.split_off(operators);
    Threads {
        groups,
        lane_groups,
        members,
        count: count as usize,
        sets: has_lane
            .iter()
            .zip(&roots)
            .map(|(has_lane, &root)| has_lane.then_some(root))
            .collect(),
        lane_sets: roots[operators..].to_vec(),
    }
}

impl Threads {
    pub(crate) fn group_of(&self, operator: OperatorId) -> Option<u32> {
        *self.groups.get(operator.index())?
    }

    pub(crate) fn set_of(&self, operator: OperatorId) -> Option<usize> {
        *self.sets.get(operator.index())?
    }

    /// Per set, the share of `period` for which its most used lane was on a core.
    ///
    /// While a set has lanes with a silent worker, it is the least share among those lanes instead.
    /// That tells whether the silent worker is computing, however much the other lanes spin.
    pub(crate) fn cpu(&self, period: Period<'_>, whole_run: bool) -> Vec<Option<f64>> {
        let mut is_silent = vec![false; self.lane_sets.len()];
        for &(row, lane) in &self.members {
            is_silent[lane as usize] |= !whole_run && period.silent_seconds(row as usize).is_some();
        }
        let mut shares = vec![None; self.sets.len() + self.lane_sets.len()];
        let mut has_silent_lane = vec![false; shares.len()];
        for (lane, &set) in self.lane_sets.iter().enumerate() {
            let cpu = period.lane_cpu(lane);
            shares[set] = match (is_silent[lane], has_silent_lane[set]) {
                (false, false) => higher(shares[set], cpu),
                (false, true) => shares[set],
                (true, false) => cpu,
                (true, true) => shares[set].into_iter().chain(cpu).reduce(f64::min),
            };
            has_silent_lane[set] |= is_silent[lane];
        }
        shares
    }

    /// Per group, the share of `period` in which its busiest lane worked.
    pub(crate) fn loads(&self, period: Period<'_>) -> Vec<Option<f64>> {
        // By lane: its busy time, and the time for which its live workers have reported.
        let mut lanes = vec![(0.0, None); self.lane_groups.len()];
        for &(row, lane) in &self.members {
            let (busy, reported) = &mut lanes[lane as usize];
            *busy += period.worker(row as usize).busy;
            if period.is_late(row as usize) {
                *reported = higher(*reported, Some(period.reported_nanos(row as usize)));
            }
        }
        let mut busiest = vec![None; self.count];
        for ((busy, reported), group) in lanes.into_iter().zip(&self.lane_groups) {
            if let &Some(group) = group {
                let load = share(busy, reported.unwrap_or(period.nanos()));
                busiest[group as usize] = higher(busiest[group as usize], load);
            }
        }
        busiest
    }
}
