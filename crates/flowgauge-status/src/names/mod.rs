//! What operators are called, for people.
//!
//! An id is unique, but may mean nothing to a reader. A name means something, but one program can have
//! 153 operators named `Distinct`. A *display name* is the name, with just enough added to make it
//! unique. [`OperatorStatus::label`](crate::OperatorStatus::label) gives it, [`abbreviate()`] fits it into
//! little room, and [`find()`] leads from what a user typed back to the operator.

mod abbreviate;
mod find;
mod unique;

use std::collections::HashMap;

pub(crate) use self::unique::of_operators;
pub use self::{
    abbreviate::abbreviate,
    find::{LookupError, find},
    unique::{assign, of_scopes},
};
use crate::model::{LinkRef, Name, Status};

/// The display names of a run's operators, by id. Links, phases and verdicts hold only ids.
#[derive(Debug, Default)]
pub struct Labels {
    operators: HashMap<Name, Name>,
    /// The links that are inferred, each with whether it is undirected.
    inferred: HashMap<LinkRef, bool>,
}

impl Labels {
    /// The display names in `status`.
    pub fn new(status: &Status) -> Self {
        let named = status
            .operators
            .iter()
            .filter(|row| row.label() != &*row.id);
        let inferred = status.links.iter().filter(|link| link.inferred);
        Self {
            operators: named
                .map(|row| (row.id.clone(), row.label().into()))
                .collect(),
            inferred: inferred
                .map(|link| (link.to_ref(), link.undirected))
                .collect(),
        }
    }

    /// The same, with each name [cut](abbreviate()) to about `width` characters.
    pub fn abbreviated(status: &Status, width: usize) -> Self {
        let names: Vec<_> = status.operators.iter().map(|row| row.label()).collect();
        let short = status.operators.iter().zip(abbreviate(&names, width));
        Self {
            operators: (short.map(|(row, name)| (row.id.clone(), name.into()))).collect(),
            ..Self::new(status)
        }
    }

    /// The display name of the operator with this id, or the id if there is no such operator.
    pub fn of<'a>(&'a self, id: &'a str) -> &'a str {
        self.operators.get(id).map_or(id, |label| label)
    }

    /// A link as `source → target`, with its port unless that is 0. An inferred link is marked as such,
    /// and has no arrow if the way of its data is unknown.
    pub fn of_link(&self, link: &LinkRef) -> String {
        let (source, target) = (self.of(&link.source), self.of(&link.target));
        match self.inferred.get(link) {
            None => LinkRef::new(source, target, link.port).to_string(),
            Some(false) => format!("{source} → {target} (inferred)"),
            Some(true) => format!("{source} waits for {target} (inferred)"),
        }
    }
}
