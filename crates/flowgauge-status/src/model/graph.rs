//! The logical graph by position: what stays the same from one sample to the next.

use std::collections::HashMap;

use super::{Name, OperatorId, Status};

/// The operators, scopes and links of a run. Positions are those of the lists of its [`Status`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Graph {
    /// Rises whenever an operator, a scope or a link is added or summed up, and not for one worker or channel.
    pub version: u64,
    /// The operators.
    pub operators: Vec<GraphOperator>,
    /// The scopes. A scope comes after its parent.
    pub scopes: Vec<GraphScope>,
    /// The links that carry data.
    pub links: Vec<GraphLink>,
}

/// An operator in a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphOperator {
    /// Its id.
    pub id: Name,
    /// What to show.
    pub name: Name,
    /// The position of the scope that contains it.
    pub scope: Option<usize>,
}

/// A scope in a [`Graph`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GraphScope {
    /// Its id.
    pub id: Name,
    /// What to show.
    pub name: Name,
    /// The position of the scope that contains it, which is below its own.
    pub parent: Option<usize>,
}

/// A link in a [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct GraphLink {
    /// The sending operator.
    pub source: OperatorId,
    /// The receiving operator.
    pub target: OperatorId,
    /// The input port of the target.
    pub port: u32,
    /// Whether nobody declared it, and it was found from which operator wakes which.
    pub inferred: bool,
    /// Whether it is inferred, and the way of the data is unknown.
    pub undirected: bool,
}

impl Graph {
    /// The graph of a report, with version 0.
    ///
    /// A report may have been edited. A link to an operator that it does not list is left out, which
    /// shifts the positions of later links. A scope that is not listed before its use reads as none.
    pub fn of(status: &Status) -> Self {
        let mut graph = Self::default();
        let mut scopes: HashMap<&str, usize> = HashMap::new();
        for (position, scope) in status.scopes.iter().enumerate() {
            graph.scopes.push(GraphScope {
                id: scope.id.clone(),
                name: if scope.name.is_empty() {
                    &scope.id
                } else {
                    &scope.name
                }
                .clone(),
                parent: scope
                    .parent
                    .as_deref()
                    .and_then(|id| scopes.get(id).copied()),
            });
            scopes.entry(&scope.id).or_insert(position);
        }
        let mut operators: HashMap<&str, OperatorId> = HashMap::new();
        for (position, operator) in status.operators_by_id() {
            graph.operators.push(GraphOperator {
                id: operator.id.clone(),
                name: operator.label().into(),
                scope: operator
                    .scope
                    .as_deref()
                    .and_then(|id| scopes.get(id).copied()),
            });
            operators.entry(&operator.id).or_insert(position);
        }
        graph.links.extend(status.links.iter().filter_map(|link| {
            Some(GraphLink {
                source: *operators.get(&*link.source)?,
                target: *operators.get(&*link.target)?,
                port: link.port,
                inferred: link.inferred,
                undirected: link.inferred && link.undirected,
            })
        }));
        graph
    }
}
