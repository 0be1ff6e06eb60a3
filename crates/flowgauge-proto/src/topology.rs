//! What the limits on a topology are checked against.

use crate::Topology;

impl Topology {
    /// What its lists hold, in the order of [`Self::lengths`].
    pub const LISTS: [&str; 5] = ["scopes", "operators", "workers", "links", "channels"];

    /// The length of each of its lists.
    pub fn lengths(&self) -> [usize; 5] {
        [
            self.scopes.len(),
            self.operators.len(),
            self.workers.len(),
            self.links.len(),
            self.channels.len(),
        ]
    }

    /// Every id, name, kind and path in it.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let scopes = (self.scopes.iter()).flat_map(|scope| [&scope.id, &scope.name]);
        scopes.chain(self.operators.iter().flat_map(|operator| {
            let file = operator.location.iter().map(|location| &location.file);
            file.chain([&operator.id, &operator.name, &operator.kind, &operator.key])
        }))
    }
}
