//! Tells apart the operators, and the scopes, that share a name.

use std::{collections::HashMap, hash::Hash};

use crate::{
    model::{Graph, GraphOperator, Location, Name, Status},
    words::place,
};

/// Sets each operator's display name, for a report that was read and may have none.
pub fn assign(status: &mut Status) {
    (status.operators.iter_mut()).for_each(|operator| operator.display_name = None);
    let location = |position: usize| status.operators[position].location.as_ref();
    let names = of_operators(&Graph::of(status), location);
    for (operator, name) in status.operators.iter_mut().zip(names) {
        operator.display_name = name;
    }
}

/// Each operator's display name, or `None` where its name is unique already.
///
/// An operator that shares its name gets the first of these that no other operator has:
/// `Map at bfs.rs:16`, `Map in Iterate`, `Map (0.4.2)`.
pub(crate) fn of_operators<'a>(
    graph: &Graph,
    location: impl Fn(usize) -> Option<&'a Location>,
) -> Vec<Option<Name>> {
    let operators = &graph.operators;
    let mut names: Vec<Option<Name>> = vec![None; operators.len()];
    let shared = repeated(operators.iter().map(|operator| &operator.name));
    if shared.is_empty() {
        return names;
    }
    let line = |position: usize| {
        let name = &operators[position].name;
        Some(format!("{name} at {}", place(location(position)?)))
    };
    let scope = |position: usize| {
        let GraphOperator { name, scope, .. } = &operators[position];
        let scope = &graph.scopes[(*scope)?].name;
        (scope != name).then(|| format!("{name} in {scope}"))
    };
    let ways: [&dyn Fn(usize) -> Option<String>; 2] = [&line, &scope];
    for way in ways {
        let mut candidates: Vec<_> = shared.iter().map(|&position| way(position)).collect();
        for ambiguous in repeated(candidates.iter()) {
            candidates[ambiguous] = None;
        }
        for (&position, candidate) in shared.iter().zip(candidates) {
            names[position] = names[position].take().or(candidate.map(Name::from));
        }
    }
    for position in shared {
        let GraphOperator { id, name, .. } = &operators[position];
        names[position].get_or_insert_with(|| with_address(name, id));
    }

    // Another operator may really be named `Map in Iterate`. Then only ids are sure to differ.
    let clashes = |names: &[Option<Name>]| {
        let pairs = names.iter().zip(operators);
        repeated(pairs.map(|(name, operator)| name.as_ref().unwrap_or(&operator.name)))
    };
    for position in clashes(&names) {
        names[position] = Some(operators[position].id.clone());
    }
    if !clashes(&names).is_empty() {
        return operators.iter().map(|it| Some(it.id.clone())).collect();
    }
    names
}

/// Each scope's name, told from the other scopes of its parent. A scope is always shown in its parent.
pub fn of_scopes(graph: &Graph) -> Vec<Name> {
    let scopes = &graph.scopes;
    let mut names: Vec<_> = scopes.iter().map(|scope| scope.name.clone()).collect();
    for position in repeated(scopes.iter().map(|scope| (scope.parent, &scope.name))) {
        names[position] = with_address(&scopes[position].name, &scopes[position].id);
    }
    names
}

/// The name, and the part of the id that does not repeat it: `Map@0.4.2` gives `Map (0.4.2)`.
fn with_address(name: &str, id: &str) -> Name {
    let same = (id.chars().zip(name.chars())).take_while(|(one, other)| one == other);
    let rest = &id[same.map(|(character, _)| character.len_utf8()).sum()..];
    let address = match rest.trim_start_matches(|it: char| !it.is_alphanumeric()) {
        _ if id == name => return name.into(),
        address if !address.is_empty() && address.len() < rest.len() => address,
        _ => id,
    };
    format!("{name} ({address})").into()
}

/// The positions of the keys that occur more than once.
pub(super) fn repeated<K: Eq + Hash>(keys: impl Iterator<Item = K> + Clone) -> Vec<usize> {
    let mut counts: HashMap<K, usize> = HashMap::new();
    (keys.clone()).for_each(|key| *counts.entry(key).or_default() += 1);
    let repeats = keys.enumerate().filter(|(_, key)| counts[key] > 1);
    repeats.map(|(position, _)| position).collect()
}
