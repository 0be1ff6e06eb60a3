//! Four `handle` tasks ask a `sessions` actor, which needs 3 ms, and then call a backend for 40 ms. Requests never run out.
//! Right: `handle` is the limit, and 8 tasks give nearly 2×. The actor is a third full. Knob: `workers`.
use tokio::sync::oneshot;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [accept, handle, sessions, respond] =
        ["accept", "handle", "sessions", "respond"].map(|id| run.operator(id));

    let (requests, for_handle) = flume::bounded::<()>(16);
    let (questions, mut for_sessions) = run
        .link(&handle, &sessions)
        .tokio_mpsc::<oneshot::Sender<()>>(16);
    let (responses, mut for_respond) = run.link(&handle, &respond).tokio_mpsc::<()>(16);
    let link = run.link(&accept, &handle);
    task(&accept, async move {
        while link.send_async(requests.send_async(())).await.is_ok() {}
    });
    for _ in 0..knob("workers", 4) {
        let (link, calls) = (run.link(&accept, &handle), run.link(&handle, &sessions));
        let (for_handle, questions, responses) =
            (for_handle.clone(), questions.clone(), responses.clone());
        task(&handle, async move {
            while link.recv_async(for_handle.recv_async()).await.is_ok() {
                let (reply_to, answer) = oneshot::channel();
                let _ = questions.send(reply_to).await;
                let _ = calls.reply_async(answer).await;
                remote(40).waits_as(Activity::awaiting("backend")).await;
                let _ = responses.send(()).await;
            }
        });
    }
    task(&sessions, async move {
        while let Some(reply_to) = for_sessions.recv().await {
            remote(3).await;
            let _ = reply_to.send(());
        }
    });
    task(&respond, async move {
        while for_respond.recv().await.is_some() {
            delivered(1);
        }
    });
}
