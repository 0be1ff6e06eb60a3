//! What operators are called, for people.
//!
//! An id is unique, but may mean nothing to a reader. A name means something, but one program can have
//! 153 operators named `Distinct`. A *display name* is the name, with just enough added to make it
//! unique. [`OperatorStatus::label`](crate::OperatorStatus::label) gives it, [`abbreviate`] fits it into
//! little room, and [`find`] leads from what a user typed back to the operator.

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
pub struct Labels(HashMap<Name, Name>);

impl Labels {
    /// The display names in `status`.
    pub fn new(status: &Status) -> Self {
        let named = status
            .operators
            .iter()
            .filter(|row| row.label() != &*row.id);
        Self(
            named
                .map(|row| (row.id.clone(), row.label().into()))
                .collect(),
        )
    }

    /// The display name of the operator with this id, or the id if there is no such operator.
    pub fn of<'a>(&'a self, id: &'a str) -> &'a str {
        self.0.get(id).map_or(id, |label| label)
    }

    /// A link as `source → target`, with its port unless that is 0.
    pub fn of_link(&self, link: &LinkRef) -> String {
        LinkRef::new(self.of(&link.source), self.of(&link.target), link.port).to_string()
    }
}
