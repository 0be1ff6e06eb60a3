//! Input never runs out, and a task per request runs behind a plain semaphore of 4.
//! Right: it does not keep up. With 16 permits it is 4× as fast. Knob: `permits`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [accept, handle, reply] = ["accept", "handle", "reply"].map(|id| run.operator(id));
    let (replies, mut for_reply) = run.link(&handle, &reply).tokio_mpsc::<()>(64);
    let permits = Arc::new(tokio::sync::Semaphore::new(knob("permits", 4) as usize));
    task(&accept, async move {
        loop {
            let (permit, replies) = (permits.clone().acquire_owned().await, replies.clone());
            task(&handle, async move {
                remote(50).await;
                let _ = replies.send(()).await;
                drop(permit);
            });
        }
    });
    task(&reply, async move {
        while for_reply.recv().await.is_some() {
            delivered(1);
        }
    });
}
