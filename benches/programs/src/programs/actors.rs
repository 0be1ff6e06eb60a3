//! Two actors on threads come to ask each other at the same moment.
//! Right: a deadlock.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let actors = ["cart", "stock"].map(|id| (run.operator(id), flume::unbounded()));
    for (own, other) in [(0, 1), (1, 0)] {
        let calls = run.link(&actors[own].0, &actors[other].0);
        let (requests, inbox) = (actors[other].1.0.clone(), actors[own].1.1.clone());
        thread(&actors[own].0, move || {
            work(300);
            let (reply_to, answer) = flume::bounded::<()>(1);
            drop(calls.send(|| requests.send(reply_to)));
            drop(calls.reply(|| answer.recv()));
            drop(inbox);
        });
    }
}
