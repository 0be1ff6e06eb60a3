//! Decides which dormant items share a row, and makes the topology of the smaller run.

use std::{collections::HashMap, hash::Hash};

use flowgauge_proto::{self as proto, Sample, Topology};

use super::{Positions, numbering::Numbering};
use crate::{dormant::Dormant, fold::Sums, model::State, numbers};

/// Fewer ended operators than this from one line are parts of the program, and were not made for a request.
const LEAST_FAMILY: u32 = 16;

pub(super) struct Groups {
    pub(super) topology: Topology,
    pub(super) positions: Positions,
    pub(super) sums: Sums,
}

/// The items of one list, of which those with the same key share a row.
struct Rows {
    /// By item.
    rows: Vec<u32>,
    /// By row: how many items it has, and the first of them.
    counts: Vec<u32>,
    firsts: Vec<u32>,
}

impl Rows {
    /// An item without a key has a row of its own.
    fn by<K: Hash + Eq>(keys: impl Iterator<Item = Option<K>>) -> Self {
        let (mut rows, mut counts, mut firsts) = (Vec::new(), Vec::new(), Vec::new());
        let (mut known, mut last) = (HashMap::new(), None);
        let mut keys = keys.peekable();
        while let Some(key) = keys.next() {
            let next = counts.len() as u32;
            // Items with one key mostly follow each other, and then need no hashing.
            let is_repeated = key.is_some() && keys.peek() == Some(&key);
            let row = match (last, key) {
                (Some(row), _) => row,
                (None, Some(key)) => *known.entry(key).or_insert(next),
                (None, None) => next,
            };
            last = is_repeated.then_some(row);
            if row == next {
                counts.push(0);
                firsts.push(rows.len() as u32);
            }
            counts[row as usize] += 1;
            rows.push(row);
        }
        Self {
            rows,
            counts,
            firsts,
        }
    }

    /// How many items share the row of `item`.
    fn size_at(&self, item: usize) -> u32 {
        self.counts[self.rows[item] as usize]
    }

    fn numbering(&self) -> Numbering {
        let items = self
            .rows
            .iter()
            .map(|&row| (row, self.counts[row as usize] > 1));
        Numbering::new(items, self.counts.len())
    }

    /// From each row to its first item.
    fn inverse(&self) -> Numbering {
        let rows = self.firsts.iter().zip(&self.counts);
        Numbering::new(
            rows.map(|(&first, &count)| (first, count > 1)),
            self.rows.len(),
        )
    }

    /// One item for each row, made from the row's first item and its number of items.
    fn merge<T, U>(&self, items: &[T], make: impl Fn(&T, u32) -> U) -> Vec<U> {
        let rows = self.firsts.iter().zip(&self.counts);
        rows.map(|(&first, &count)| make(&items[first as usize], count))
            .collect()
    }
}

impl Groups {
    /// `sample` has a row for each item of `all`.
    pub(super) fn new(all: Topology, dormant: &Dormant, sample: &Sample) -> Self {
        if dormant.is_empty() {
            return Self {
                topology: all,
                positions: Positions::default(),
                sums: Sums::default(),
            };
        }
        let traits = traits_of_operators(&all, sample);
        let families = Rows::by((0..).zip(&all.operators).map(|(position, operator)| {
            let proto::Operator {
                location,
                kind,
                scope_self,
                ..
            } = operator;
            let key = (location, kind, scope_self, traits[position as usize]);
            dormant.operators.contains(position).then_some(key)
        }));
        let is_in_family = |operator: usize| families.size_at(operator) >= LEAST_FAMILY;
        let (scopes, kept_scopes) = keep_scopes(&all, is_in_family);
        let scope_of = |operator: &proto::Operator| kept_scopes[operator.scope? as usize];
        let operators = Rows::by(
            all.operators
                .iter()
                .enumerate()
                .map(|(position, operator)| {
                    is_in_family(position).then(|| (families.rows[position], scope_of(operator)))
                }),
        );
        let operator_of = |position: u32| operators.rows[position as usize];

        let workers = all.workers.iter().zip(&sample.workers);
        let workers = Rows::by((0..).zip(workers).map(|(position, (worker, row))| {
            let ending = (
                row.state,
                row.helper,
                row.starts > 1,
                row.cpu_nanos.is_some(),
                row.lane,
            );
            (dormant.workers.contains(position)).then_some((operator_of(worker.operator), ending))
        }));
        let moved = |link: &proto::Link| proto::Link {
            source: operator_of(link.source),
            target: operator_of(link.target),
            ..*link
        };
        let links = Rows::by(all.links.iter().map(|link| {
            let is_sum = |end: u32| operators.size_at(end as usize) > 1;
            // A sum has no output ports to tell apart.
            let link_of_sum = proto::Link {
                source_port: None,
                ..moved(link)
            };
            (is_sum(link.source) || is_sum(link.target)).then_some(link_of_sum)
        }));
        let channels = Rows::by((0..).zip(&all.channels).map(|(position, channel)| {
            let link = links.rows[channel.link as usize];
            let key = (link, channel.sender_remote, channel.receiver_remote);
            dormant.channels.contains(position).then_some(key)
        }));

        let topology = Topology {
            operators: operators.merge(&all.operators, |first, count| proto::Operator {
                scope: scope_of(first),
                ..named_for(first, count)
            }),
            workers: workers.merge(&all.workers, |first, _| proto::Worker {
                operator: operator_of(first.operator),
                ..*first
            }),
            links: links.merge(&all.links, |first, _| moved(first)),
            channels: channels.merge(&all.channels, |first, _| proto::Channel {
                link: links.rows[first.link as usize],
                ..*first
            }),
            scopes: (all.scopes.iter().zip(0..))
                .filter(|&(_, position)| !scopes.is_summed(position))
                .map(|(scope, _)| proto::Scope {
                    parent: scope.parent.map(|parent| scopes.of(parent)),
                    ..scope.clone()
                })
                .collect(),
        };
        let status_links = folded(&all.links);
        let true_links =
            Rows::by(status_links.iter().map(|&(source, target, port)| {
                Some((operator_of(source), operator_of(target), port))
            }));
        Self {
            topology,
            positions: Positions {
                scopes,
                operators: operators.numbering(),
                workers: workers.numbering(),
                links: links.numbering(),
                channels: channels.numbering(),
                true_operators: operators.inverse(),
                true_links: true_links.inverse(),
            },
            sums: Sums {
                operators: operators.counts,
                workers: workers.counts,
                channels: channels.counts,
            },
        }
    }
}

/// What operators must have in common for their sum to be read as each of them is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Traits {
    /// As the engine has set it.
    state: i32,
    has_failed: bool,
    was_killed: bool,
    /// For input and for output.
    has_link: [bool; 2],
    counts_ports: [bool; 2],
}

fn traits_of_operators(all: &Topology, sample: &Sample) -> Vec<Traits> {
    let of_row = |row: &proto::OperatorSample| Traits {
        state: row.state,
        has_failed: row.failures > 0,
        ..Traits::default()
    };
    let mut traits: Vec<_> = sample.operators.iter().map(of_row).collect();
    for (worker, row) in all.workers.iter().zip(&sample.workers) {
        let traits = &mut traits[worker.operator as usize];
        traits.was_killed |= State::from(row.state()) == State::Killed;
        for (counts, ports) in traits
            .counts_ports
            .iter_mut()
            .zip([&row.inputs, &row.outputs])
        {
            *counts |= ports.iter().any(|port| port.records > 0);
        }
    }
    for link in all
        .links
        .iter()
        .filter(|link| !link.control && !link.inferred)
    {
        traits[link.target as usize].has_link[0] = true;
        traits[link.source as usize].has_link[1] = true;
    }
    traits
}

/// Leaves out the scopes that hold only operators of families, as a scope for each request does. Also returns,
/// by scope, the new position of the nearest scope that is kept.
fn keep_scopes(
    all: &Topology,
    is_in_family: impl Fn(usize) -> bool,
) -> (Numbering, Vec<Option<u32>>) {
    // By scope: whether all that it holds can go. `None` while it holds nothing.
    let mut goes = vec![None; all.scopes.len()];
    let note = |goes: &mut [Option<bool>], scope: Option<u32>, part_goes: bool| {
        if let Some(scope) = scope {
            *goes[scope as usize].get_or_insert(true) &= part_goes;
        }
    };
    for (position, operator) in all.operators.iter().enumerate() {
        note(&mut goes, operator.scope, is_in_family(position));
    }
    for (position, scope) in all.scopes.iter().enumerate().rev() {
        let part_goes = goes[position] == Some(true);
        note(&mut goes, scope.parent, part_goes);
    }
    let (mut nearest, mut kept) = (Vec::<Option<u32>>::new(), 0);
    for (scope, &goes) in all.scopes.iter().zip(&goes) {
        nearest.push(match goes {
            Some(true) => scope.parent.and_then(|parent| nearest[parent as usize]),
            _ => Some(kept),
        });
        kept += u32::from(goes != Some(true));
    }
    let scopes = nearest.iter().zip(&goes);
    let scopes = scopes.map(|(nearest, &goes)| (nearest.unwrap_or(0), goes == Some(true)));
    (Numbering::new(scopes, kept as usize), nearest)
}

/// The operator that stands for `first` and the others of its row.
fn named_for(first: &proto::Operator, count: u32) -> proto::Operator {
    if count == 1 {
        return first.clone();
    }
    let name = if first.name.is_empty() {
        &first.id
    } else {
        &first.name
    };
    proto::Operator {
        id: format!("{} (and more)", first.id),
        name: format!(
            "{name} and {} more",
            numbers::count(Some(u64::from(count) - 1))
        ),
        ..first.clone()
    }
}

/// The source, target and port of each link that a status has, in its order.
fn folded(links: &[proto::Link]) -> Vec<(u32, u32, u32)> {
    let links = links.iter().filter(|link| !link.control);
    let keys: Vec<_> = links
        .map(|link| (link.source, link.target, link.port))
        .collect();
    Rows::by(keys.iter().map(Some)).merge(&keys, |&key, _| key)
}
