//! When an operator counts as having moved.

use flowgauge_proto::Activity as Sampled;

use super::*;
use crate::{Credit, Size};

#[test]
fn a_step_is_progress_only_without_links_and_records() {
    let (run, [linked, counting, bare]) = start();
    run.link(&run.operator("source"), &linked)
        .declare(Credit::messages(1));
    let mut workers = [&linked, &counting, &bare].map(Operator::worker);
    workers[1].input(0, Size::RECORD);
    pass(&run, 100);
    run.tick();

    workers.iter_mut().for_each(|worker| drop(worker.step()));
    pass(&run, 100);
    let moved = sample(&run)
        .operators
        .into_iter()
        .map(|row| row.moved_at_nanos / MILLI);
    assert_eq!(Vec::from_iter(moved.take(3)), [100, 100, 200]);
}

/// A send that lost a `select!` lives on unpolled, and is given the channel's one slot.
#[test]
fn a_send_behind_an_unpolled_send_is_blocked_on_an_empty_channel() {
    let (run, [client, server, _]) = start();
    let (sender, mut receiver) = run.link(&client, &server).tokio_mpsc(1);
    sender.try_send(()).unwrap();
    let mut client = spawn(&client, async {
        let mut first = std::pin::pin!(sender.send(()));
        tokio::select! {
            biased;
            _ = &mut first => {}
            () = async {} => sender.send(()).await.unwrap(),
        }
    });
    let _server = spawn(&server, async { while receiver.recv().await.is_some() {} });
    poll(&mut client);
    pass(&run, 1000);

    let sample = sample(&run);
    let activities = Vec::from_iter(sample.workers.iter().map(|row| row.activity()));
    assert_eq!(activities, [Sampled::Blocked, Sampled::StarvedNamed]);
    let row = &sample.channels[0];
    assert_eq!((row.queued, row.in_flight), (0, 0));
    assert_eq!((row.blocked_senders, row.starved_receivers), (1, 1));
}
