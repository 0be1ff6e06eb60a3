//! `dispatch` takes one of 4 permits for each message, and spawns a task of 40 ms that is no operator. Those tasks send to `ack`.
//! Right: the flow stops at `dispatch`, or it is said that this cannot be seen. More permits help, and more of its tasks do not. Knob: `permits`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [poll, dispatch, ack] = ["poll", "dispatch", "ack"].map(|id| run.operator(id));

    let (messages, mut for_dispatch) = run.link(&poll, &dispatch).tokio_mpsc::<()>(16);
    let (done, mut for_ack) = run.link(&dispatch, &ack).tokio_mpsc::<()>(16);
    let permits = Arc::new(tokio::sync::Semaphore::new(knob("permits", 4) as usize));
    task(&poll, async move {
        let mut arrivals = Arrivals::per_second(300);
        while messages.send(()).await.is_ok() {
            arrivals.next().await;
        }
    });
    task(&dispatch, async move {
        while for_dispatch.recv().await.is_some() {
            let (permit, done) = (permits.clone().acquire_owned().await, done.clone());
            tokio::spawn(async move {
                remote(40).await;
                let _ = done.send(()).await;
                drop(permit);
            });
        }
    });
    task(&ack, async move {
        while for_ack.recv().await.is_some() {
            remote(2).await;
            delivered(1);
        }
    });
}
