//! A send that lost a `select!` lives on unpolled and is given the one slot. The task's next send waits behind it for ever.
//! Right: `deadlock` or `stalled`, naming `client`. `server` is idle, and its queue is empty.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (client, server) = (run.operator("client"), run.operator("server"));
    let (sender, mut receiver) = run.link(&client, &server).tokio_mpsc::<()>(1);
    task(&client, async move {
        loop {
            let request = sender.send(());
            tokio::pin!(request);
            tokio::select! {
                _ = &mut request => {}
                () = remote(100) => drop(sender.send(()).await),
            }
        }
    });
    task(&server, async move {
        for taken in 0.. {
            receiver.recv().await;
            remote(if taken == 40 { 200 } else { 10 }).await;
            delivered(1);
        }
    });
}
