//! `list` keeps 4 downloads of 40 ms in a `JoinSet`, and waits for one to end before it starts the next. No slot is counted.
//! Right: `download` is the limit, through that window, and `list` does no work. Knob: `window`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [list, download, index] = ["list", "download", "index"].map(|id| run.operator(id));
    let (pages, mut for_index) = run.link(&download, &index).tokio_mpsc::<()>(16);
    let window = knob("window", 4) as usize;
    task(&list, async move {
        let mut running = tokio::task::JoinSet::new();
        loop {
            if running.len() == window {
                running.join_next().await;
            }
            let pages = pages.clone();
            let page = async move {
                remote(40).await;
                let _ = pages.send(()).await;
            };
            running.spawn(page.in_operator(&download));
        }
    });
    task(&index, async move {
        while for_index.recv().await.is_some() {
            delivered(1);
        }
    });
}
