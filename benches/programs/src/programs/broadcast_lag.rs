//! 200 quotes a second are broadcast to two named tasks. `archive` needs 20 ms for each, lags, and so loses three in four.
//! Right: `archive` is the limit, or it is said that this cannot be seen. The run does not keep up.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [feed, chart, archive] = ["feed", "chart", "archive"].map(|id| run.operator(id));
    let (quotes, mut for_chart) = tokio::sync::broadcast::channel::<()>(16);
    let mut for_archive = quotes.subscribe();
    task(&feed, async move {
        let mut socket = Arrivals::per_second(200);
        loop {
            socket.next().await;
            let _ = quotes.send(());
        }
    });
    task(&chart, async move {
        loop {
            let _ = for_chart.recv().await;
        }
    });
    task(&archive, async move {
        loop {
            if for_archive.recv().await.is_ok() {
                remote(20).await;
                delivered(1);
            }
        }
    });
}
