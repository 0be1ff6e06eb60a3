//! Each batch gets a task of its own. 200 come per second and the backend takes 50, so tasks pile up without bound.
//! Right: `bottleneck` at `export`, with a growing backlog.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (listen, export) = (run.operator("listen"), run.operator("export"));
    let (sender, mut receiver) = run.link(&listen, &export).tokio_mpsc::<()>(64);
    task(&listen, async move {
        let mut socket = Arrivals::per_second(200);
        loop {
            socket.next().await;
            let _ = sender.send(()).await;
        }
    });
    let (backend, operator) = (Arc::new(tokio::sync::Mutex::new(())), export.clone());
    task(&export, async move {
        while receiver.recv().await.is_some() {
            let backend = backend.clone();
            task(&operator, async move {
                let _turn = backend.lock().await;
                remote(19).await;
                delivered(1);
            });
        }
    });
}
