//! One task awaits a row from each of two sources with `join!`, and the first source is the slow one.
//! Right: `prices` is the limit.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [prices, orders, pair] = ["prices", "orders", "pair"].map(|id| run.operator(id));
    let [mut first, mut second] = [(&prices, 10), (&orders, 1)].map(|(source, cost)| {
        let (sender, receiver) = run.link(source, &pair).tokio_mpsc::<()>(4);
        task(source, async move {
            while sender.send(()).await.is_ok() {
                remote(cost).waits_as(Activity::awaiting("postgres")).await;
            }
        });
        receiver
    });
    task(&pair, async move {
        while let (Some(()), Some(())) = tokio::join!(first.recv(), second.recv()) {
            delivered(1);
        }
    });
}
