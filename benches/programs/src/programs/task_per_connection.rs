//! 40 clients send 100 requests a second in all. Each has a task, which reads its socket unmarked and asks one `store` actor.
//! Right: it keeps up, with `store` about a third full. The quiet connections are no bottleneck. Knobs: `rate`, `cost`.
use crate::kit::*;
use tokio::sync::{mpsc, oneshot};

pub(crate) fn start(run: &Run) {
    let (connection, store) = (run.operator("connection"), run.operator("store"));
    let (requests, mut for_store) = run
        .link(&connection, &store)
        .tokio_mpsc::<oneshot::Sender<()>>(32);
    // Plain channels stand for the sockets, and a thread that is no worker stands for the clients.
    let (clients, sockets): (Vec<_>, Vec<_>) =
        (0..40).map(|_| mpsc::unbounded_channel::<()>()).unzip();
    std::thread::spawn(move || {
        let mut pace = Arrivals::per_second(knob("rate", 100) as u32);
        for client in clients.iter().cycle() {
            pace.wait();
            let _ = client.send(());
        }
    });
    for mut socket in sockets {
        let requests = requests.clone();
        task(&connection, async move {
            while socket.recv().await.is_some() {
                let (answer, answered) = oneshot::channel();
                let _ = requests.send(answer).await;
                let _ = answered.await;
                delivered(1);
            }
        });
    }
    let cost = knob("cost", 2);
    task(&store, async move {
        while let Some(answer) = for_store.recv().await {
            remote(cost).await;
            let _ = answer.send(());
        }
    });
}
