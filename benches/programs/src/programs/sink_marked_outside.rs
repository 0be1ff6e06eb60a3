//! `insert` waits 20 ms for its database, and marks that as the outside world. 200 rows a second are offered, and 50 get through.
//! Right: `insert` is the limit, or it is said that this cannot be seen. A larger queue gains nothing. Knob: `credit`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [consume, insert] = ["consume", "insert"].map(|id| run.operator(id));
    let (rows, mut for_insert) = run
        .link(&consume, &insert)
        .tokio_mpsc::<()>(knob("credit", 16) as usize);
    task(&consume, async move {
        let mut topic = Arrivals::per_second(200);
        loop {
            topic.next().await;
            let _ = rows.send(()).await;
        }
    });
    task(&insert, async move {
        while for_insert.recv().await.is_some() {
            remote(20).waits_as(Activity::OUTSIDE).await;
            delivered(1);
        }
    });
}
