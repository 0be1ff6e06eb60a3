//! Queries whose runs are sent to a collector.

use std::time::{Duration, Instant};

use flowgauge_datafusion::{Options, WithFlowgauge};
use flowgauge_server::{Access, App, Hub, Server};

use crate::common::BATCH;
use crate::support::{builder, with_numbers};

#[tokio::test(flavor = "multi_thread")]
async fn replicas_that_execute_one_query_at_once_have_a_run_each() {
    let app = App::new(Hub::new());
    app.collect().unwrap();
    let server = Server::start("0", app.clone(), Access::default()).unwrap();
    let (address, began) = (server.address(), Instant::now());
    let mut unread = Vec::new();
    for replica in ["first", "second"] {
        let options = Options::new().start_run(move |query| {
            let run = query.builder(query.name()).collector(address);
            run.process(replica).start().map(Some)
        });
        let session = with_numbers(builder(2, BATCH).with_flowgauge_options(options), 2);
        let query = session.sql("SELECT n FROM many WHERE n > 5").await.unwrap();
        unread.push(query.execute_stream().await.unwrap());
        while app.hub().snapshots().len() < unread.len() {
            assert!(
                began.elapsed() < Duration::from_secs(60),
                "the {replica} has no run"
            );
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    }
    let runs = app.hub().snapshots();
    assert_eq!(runs[0].run().name, runs[1].run().name);
}
