//! 50 queries a second go to two replicas, and the first answer counts. `far` needs 60 ms, so it is skipped while it is full.
//! Right: every query is answered in 5 ms. It keeps up, although it is fair to say that `far` refuses most copies.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [gateway, near, far] = ["gateway", "near", "far"].map(|id| run.operator(id));
    let replicas = [(&near, 4), (&far, 60)].map(|(replica, cost)| {
        let (queries, mut input) = run
            .link(&gateway, replica)
            .tokio_mpsc::<tokio::sync::mpsc::Sender<()>>(1);
        task(replica, async move {
            while let Some(answer) = input.recv().await {
                remote(cost).await;
                let _ = answer.try_send(());
            }
        });
        queries
    });
    task(&gateway, async move {
        let mut socket = Arrivals::per_second(50);
        loop {
            socket.next().await;
            let (answer, mut first) = tokio::sync::mpsc::channel(2);
            for replica in &replicas {
                let _ = replica.try_send(answer.clone());
            }
            drop(answer);
            if first.recv().await.is_some() {
                delivered(1);
            }
        }
    });
}
