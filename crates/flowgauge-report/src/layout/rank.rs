//! Which column each box goes in.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;

/// Ranks `count` boxes from 0, so that every edge leads to a higher rank unless it closes a cycle.
///
/// The edge that closes a cycle is the one that returns to a box met earlier on the way from the
/// sources. In a dataflow that is the feedback edge, which a reader expects to point backwards.
pub(super) fn ranks(count: usize, edges: &[(usize, usize)]) -> Vec<usize> {
    let mut successors = vec![Vec::new(); count];
    let mut inputs = vec![0_usize; count];
    for &(from, to) in edges.iter().filter(|(from, to)| from != to) {
        successors[from].push(to);
        inputs[to] += 1;
    }
    let sources = (0..count).filter(|&index| inputs[index] == 0);
    let finished = postorder(&successors, sources.chain(0..count));

    let mut finish = vec![0; count];
    for (position, &index) in finished.iter().enumerate() {
        finish[index] = position;
    }
    inputs.fill(0);
    for (from, targets) in successors.iter_mut().enumerate() {
        targets.retain(|&to| finish[to] < finish[from]);
        targets.iter().for_each(|&to| inputs[to] += 1);
    }

    let mut ranks = vec![0; count];
    for &from in finished.iter().rev() {
        for &to in &successors[from] {
            ranks[to] = ranks[to].max(ranks[from] + 1);
        }
    }
    // A side input belongs next to what it feeds, and not in the first column.
    for &from in &finished {
        let nearest = successors[from].iter().map(|&to| ranks[to]).min();
        if let Some(nearest) = nearest
            && successors[from].len() >= inputs[from]
        {
            ranks[from] = nearest - 1;
        }
    }
    ranks
}

/// The vertices that `roots` reach, in depth-first postorder. Successors are visited as listed.
pub(super) fn postorder(
    successors: &[Vec<usize>],
    roots: impl Iterator<Item = usize>,
) -> Vec<usize> {
    let mut graph = DiGraph::<(), (), usize>::with_capacity(successors.len(), 0);
    successors.iter().for_each(|_| _ = graph.add_node(()));
    for (from, targets) in successors.iter().enumerate() {
        graph.extend_with_edges(targets.iter().map(|&to| (from, to)));
    }
    let mut search = DfsPostOrder::empty(&graph);
    let mut finished = Vec::with_capacity(successors.len());
    for root in roots {
        search.move_to(NodeIndex::new(root));
        finished.extend(std::iter::from_fn(|| search.next(&graph)).map(NodeIndex::index));
    }
    finished
}

#[cfg(test)]
mod tests {
    use super::postorder;

    /// The order decides which link of a loop points backwards, and so what a user sees.
    #[test]
    fn successors_are_visited_as_listed_and_each_vertex_once() {
        let successors = [vec![1, 3, 2, 1], vec![2, 1], vec![0], vec![2], vec![3]];
        assert_eq!(postorder(&successors, 0..5), [2, 1, 3, 0, 4]);
    }
}
