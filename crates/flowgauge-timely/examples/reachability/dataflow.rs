//! The computation: each node's distance from the nearest root, kept up to date as edges change.

use differential_dataflow::VecCollection;
use differential_dataflow::operators::Iterate;
use flowgauge_timely::here;

pub(crate) type Node = u32;
pub(crate) type Edge = (Node, Node);

/// The nodes that can be reached, each with its number of hops.
pub(crate) fn distances<'scope>(
    edges: VecCollection<'scope, u64, Edge>,
    roots: VecCollection<'scope, u64, Node>,
) -> VecCollection<'scope, u64, (Node, u32)> {
    let outer = edges.scope();
    let start = here(outer, || roots.map(|root| (root, 0)));
    here(outer, || {
        start.clone().iterate(|scope, known| {
            let (edges, start) = (edges.enter(scope), start.enter(scope));
            let further = here(scope, || {
                known.join_map(edges, |_, hops, to| (*to, hops + 1))
            });
            let offers = here(scope, || further.concat(start));
            here(scope, || {
                offers.reduce(|_, hops, least| least.push((*hops[0].0, 1)))
            })
        })
    })
}

/// The edge with this number in an endless random sequence, which is the same on every worker.
pub(crate) fn random_edge(number: u64, nodes: Node) -> Edge {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

    let bits = BuildHasherDefault::<DefaultHasher>::default().hash_one(number);
    (bits as Node % nodes, (bits >> 32) as Node % nodes)
}
