//! A client waits for each reply, and wraps that wait as a receive on a link of its own.
//! Right: server, for which more workers gain nothing. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (server, client) = (run.operator("server"), run.operator("client"));
    let (calls, answers) = (run.link(&client, &server), run.link(&server, &client));
    let (requests, inbox) = flume::bounded::<flume::Sender<()>>(8);
    for _ in 0..knob("workers", 1) {
        let (calls, answers, inbox) = (calls.clone(), answers.clone(), inbox.clone());
        thread(&server, move || {
            for reply_to in calls.iter(inbox) {
                work(20);
                drop(answers.send(|| reply_to.send(())));
            }
        });
    }
    thread(&client, move || {
        loop {
            work(1);
            let (reply_to, answer) = flume::bounded(1);
            drop(calls.send(|| requests.send(reply_to)));
            drop(answers.recv(|| answer.recv()));
            delivered(1);
        }
    });
}
