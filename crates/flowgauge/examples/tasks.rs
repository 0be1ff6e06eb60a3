//! Three stages as tokio tasks, of which the last one waits for a slow database.
//!
//! ```sh
//! cargo run -p flowgauge --example tasks --features tokio,enabled,serve
//! ```
//!
//! While it runs, <http://127.0.0.1:7464> names `store` as the bottleneck, though it is never busy.

use std::time::Duration;

use flowgauge::{Activity, FutureExt, Size};
use tokio::time::sleep;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), flowgauge::Error> {
    let run = flowgauge::Run::builder("tasks").start()?;
    let [listen, batch, store] = ["listen", "batch", "store"].map(|id| run.operator(id));
    let (events, mut from_listen) = run.link(&listen, &batch).tokio_mpsc::<u64>(64);
    let (batches, mut from_batch) = run
        .link(&batch, &store)
        .weigh(|rows: &Vec<u64>| Size::records(rows.len() as u64))
        .tokio_mpsc(4);

    let listening = async move {
        for event in 0..2000 {
            // Stands for a socket.
            sleep(Duration::from_millis(1))
                .waits_as(Activity::OUTSIDE)
                .await;
            events.send(event).await.ok()?;
        }
        Some(())
    };
    let batching = async move {
        let mut rows = Vec::new();
        while from_listen.recv_many(&mut rows, 10).await > 0 {
            batches.send(std::mem::take(&mut rows)).await.ok()?;
        }
        Some(())
    };
    let storing = async move {
        let mut stored = 0;
        while let Some(rows) = from_batch.recv().await {
            sleep(Duration::from_millis(50)).await; // Stands for the database.
            stored += rows.len();
        }
        stored
    };

    tokio::spawn(listening.in_operator(&listen));
    tokio::spawn(batching.in_operator(&batch));
    println!("Stored {} events.", storing.in_operator(&store).await);
    Ok(())
}
