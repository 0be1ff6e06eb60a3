//! What operators are called. A link holds only their ids, which an engine may have made up.

use std::collections::HashMap;

use flowgauge_status::{LinkStatus, Name, Status};

#[derive(Default)]
pub(super) struct Labels(HashMap<Name, Name>);

impl Labels {
    pub(super) fn new(status: &Status) -> Self {
        let named = status.operators.iter().filter(|it| !it.name.is_empty());
        Self(named.map(|it| (it.id.clone(), it.name.clone())).collect())
    }

    pub(super) fn of_link(&self, link: &LinkStatus) -> String {
        let mut named = link.to_ref();
        for end in [&mut named.source, &mut named.target] {
            if let Some(name) = self.0.get(end) {
                *end = name.clone();
            }
        }
        named.to_string()
    }
}
