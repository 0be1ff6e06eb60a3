//! The subscriber asks the actor about each event and awaits a oneshot. A burst fills its queue, and the actor waits for room.
//! Right: `deadlock` of `actor` and `subscriber`.
use crate::kit::*;
use tokio::sync::oneshot;

pub(crate) fn start(run: &Run) {
    let [network, actor, subscriber] =
        ["network", "actor", "subscriber"].map(|id| run.operator(id));
    let (updates, mut for_actor) = run.link(&network, &actor).tokio_mpsc::<u32>(16);
    let (events, mut for_subscriber) = run.link(&actor, &subscriber).tokio_mpsc::<()>(16);
    let (questions, mut asked) = run
        .link(&subscriber, &actor)
        .port(1)
        .tokio_mpsc::<oneshot::Sender<()>>(16);
    task(&network, async move {
        let mut socket = Arrivals::per_second(50);
        for count in 0.. {
            socket.next().await;
            let _ = updates.send(if count == 25 { 100 } else { 1 }).await;
        }
    });
    task(&actor, async move {
        loop {
            tokio::select! {
                Some(entries) = for_actor.recv() => for _ in 0..entries {
                    let _ = events.send(()).await;
                },
                Some(answer) = asked.recv() => drop(answer.send(())),
            }
        }
    });
    task(&subscriber, async move {
        while for_subscriber.recv().await.is_some() {
            let (answer, answered) = oneshot::channel();
            let _ = questions.send(answer).await;
            let _ = answered.await;
            delivered(1);
        }
    });
}
