//! Scopes and operators in the order in which a tree lists them.

use flowgauge_status::Graph;

/// A scope or an operator, by its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Node {
    Scope(usize),
    Operator(usize),
}

/// Every node with its depth, each scope just before all that it contains. A scope stands where its
/// first operator was declared, so that a pipeline reads from source to sink.
pub(super) fn walk(graph: &Graph) -> Vec<(Node, usize)> {
    // The last list is the top level.
    let mut children: Vec<Vec<Node>> = vec![Vec::new(); graph.scopes.len() + 1];
    let top = graph.scopes.len();
    let mut placed = vec![false; top];
    let operators = graph.operators.iter().enumerate();
    for (position, operator) in operators {
        children[operator.scope.unwrap_or(top)].push(Node::Operator(position));
        let mut unplaced = operator.scope;
        while let Some(scope) = unplaced.filter(|&scope| !placed[scope]) {
            placed[scope] = true;
            unplaced = graph.scopes[scope].parent;
            children[unplaced.unwrap_or(top)].push(Node::Scope(scope));
        }
    }
    for scope in (0..top).filter(|&scope| !placed[scope]) {
        children[graph.scopes[scope].parent.unwrap_or(top)].push(Node::Scope(scope));
    }

    let mut order = Vec::new();
    let mut stack: Vec<(Node, usize)> = children[top].iter().rev().map(|&node| (node, 0)).collect();
    while let Some((node, depth)) = stack.pop() {
        order.push((node, depth));
        if let Node::Scope(scope) = node {
            stack.extend(
                children[scope]
                    .iter()
                    .rev()
                    .map(|&child| (child, depth + 1)),
            );
        }
    }
    order
}
