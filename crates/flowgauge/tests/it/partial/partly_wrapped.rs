//! Links of which only some calls are wrapped, or that stand for several channels.

use flowgauge::{Activity, FutureExt, Link};
use flowgauge_status::Change;
use serde_json::{Value, json};

use super::{Runtime, assert_blames, assert_near, operator, text};

fn link(runtime: &Runtime) -> Link {
    let run = &runtime.run;
    run.link(&run.operator("read"), &run.operator("write"))
}

/// Every `gap` ms, `read` sends a message in a wrapped call to each of the next `burst` of `senders`.
fn feed(runtime: &mut Runtime, gap: u64, burst: usize, senders: Vec<flume::Sender<()>>) {
    let (link, timers) = (link(runtime), runtime.timers.clone());
    runtime.spawn("read", async move {
        let mut senders = senders.iter().cycle();
        loop {
            timers.sleep(gap).waits_as(Activity::OUTSIDE).await;
            for sender in senders.by_ref().take(burst) {
                link.send_async(sender.send_async(())).await.unwrap();
            }
        }
    });
}

/// A worker of `write` that takes one message in a wrapped call and up to `more` in bare ones, in `cost` ms.
fn consume(runtime: &mut Runtime, receiver: flume::Receiver<()>, more: usize, cost: u64) {
    let (link, timers) = (link(runtime), runtime.timers.clone());
    runtime.spawn("write", async move {
        while link.recv_async(receiver.recv_async()).await.is_ok() {
            receiver.try_iter().take(more).for_each(drop);
            let work = timers.sleep(cost);
            work.waits_as(Activity::awaiting("postgres")).await;
        }
    });
}

#[track_caller]
fn assert_warns_of(status: &Value, calls: &str) {
    let link = &status["links"][0];
    assert_eq!(
        json!([link["queued"], link["queueWait"]]),
        json!([null, null])
    );
    let warning = format!("Some {calls} are probably not wrapped");
    assert!(status["warnings"].to_string().contains(&warning));
}

#[test]
fn receives_that_are_not_wrapped_are_no_backlog() {
    for (workers, cost) in [(1, 4), (3, 25), (1, 40)] {
        let (mut runtime, (sender, receiver)) = (Runtime::new(), flume::bounded(32));
        feed(&mut runtime, 21, 8, vec![sender]);
        (0..workers).for_each(|_| consume(&mut runtime, receiver.clone(), 7, cost));
        let status = runtime.run_for(4);
        assert_warns_of(&status, "receives");
        assert_eq!(operator(&status, "write")["recordsIn"], Value::Null);
        match cost {
            40 => assert_blames(&status, "write"),
            _ => assert!(text(&status).ends_with("takes all that is sent is not seen.")),
        }
    }
}

#[test]
fn a_receiver_that_never_pauses_does_not_keep_up_with_sends_that_are_not_wrapped() {
    let (mut runtime, (sender, receiver)) = (Runtime::new(), flume::bounded(32));
    feed(&mut runtime, 200, 1, vec![sender.clone()]);
    runtime.spawn_unnamed(async move { while sender.send_async(()).await.is_ok() {} });
    consume(&mut runtime, receiver, 0, 5);
    let status = runtime.run_for(3);
    assert_warns_of(&status, "sends");
    assert_blames(&status, "write");
    let more = Change::default().workers("write", 4);
    assert_near(&json!(runtime.forecast(&more).1), 4.0);
}

#[test]
fn one_channel_whose_calls_are_all_wrapped_keeps_its_figures_however_it_fills() {
    // Bursts that drift against the samples, a queue that grows, and one that fills and then blocks.
    for (gap, burst, capacity) in [(240, 150, 1000), (1, 3, 100_000), (1, 3, 1500)] {
        let (mut runtime, (sender, receiver)) = (Runtime::new(), flume::bounded(capacity));
        feed(&mut runtime, gap, burst, vec![sender]);
        (0..2).for_each(|_| consume(&mut runtime, receiver.clone(), 0, 1));
        let status = runtime.run_for(8);
        assert_eq!(status["links"][0]["queued"], receiver.len());
        assert!(status["links"][0]["queueWait"].is_object());
        assert_eq!(status["warnings"], json!([]));
    }
}

#[test]
fn a_channel_for_each_worker_has_a_backlog_and_no_queue_wait() {
    let mut runtime = Runtime::new();
    let channels = [(); 3].map(|()| flume::unbounded());
    let senders = [0, 0, 1, 0, 0, 2].map(|worker| channels[worker].0.clone());
    feed(&mut runtime, 5, 1, senders.into());
    (channels.iter()).for_each(|channel| consume(&mut runtime, channel.1.clone(), 0, 10));
    let status = runtime.run_for(4);
    let queued: usize = channels.iter().map(|channel| channel.1.len()).sum();
    assert_eq!(status["links"][0]["queued"], queued);
    assert_eq!(status["links"][0]["queueWait"], Value::Null);
    assert_eq!(status["verdict"]["kind"], "skew", "{}", text(&status));
}

#[test]
fn a_backlog_in_a_channel_that_is_read_later_is_shown_again_once_it_is_taken() {
    let mut runtime = Runtime::new();
    let [first, second] = [(); 2].map(|()| flume::unbounded());
    feed(&mut runtime, 7, 2, vec![first.0, second.0]);
    let (link, timers) = (link(&runtime), runtime.timers.clone());
    runtime.spawn("write", async move {
        for round in 0.. {
            link.recv_async(first.1.recv_async()).await.unwrap();
            while round > 300 && link.recv(|| second.1.try_recv()).is_ok() {}
            timers.sleep(1).await;
        }
    });
    assert_warns_of(&runtime.run_for(2), "receives");
    let status = runtime.run_for(1);
    assert_eq!(status["warnings"], json!([]));
    assert!(status["links"][0]["queued"].as_u64() < Some(3));
    // The 300 that were left count in this second, and none from before it.
    let rate = &operator(&status, "write")["recordsInPerSecond"];
    assert!((500.0..600.0).contains(&rate.as_f64().unwrap()), "{rate}");
}

#[test]
fn work_inside_a_wrapped_send_is_not_blamed_on_the_link() {
    let (mut runtime, (sender, receiver)) = (Runtime::new(), flume::bounded(16));
    let (link, timers) = (link(&runtime), runtime.timers.clone());
    runtime.spawn("read", async move {
        loop {
            let send = async {
                timers.sleep(15).await;
                sender.send(())
            };
            link.send_async(send).await.unwrap();
        }
    });
    consume(&mut runtime, receiver, 0, 2);
    let status = runtime.run_for(3);
    assert_eq!(status["verdict"]["kind"], "none", "{}", text(&status));
    assert!(status["warnings"].to_string().contains("holds work too"));
    assert!(!status["hints"].to_string().contains("it is blocked"));
}

#[test]
fn a_worker_that_hangs_behind_bare_receives_is_in_no_deadlock_with_its_sender() {
    let (mut runtime, (sender, receiver)) = (Runtime::new(), flume::bounded(4));
    feed(&mut runtime, 10, 1, vec![sender]);
    runtime.spawn("write", async move {
        for _ in 0..20 {
            receiver.recv_async().await.unwrap();
        }
        std::future::pending().await
    });
    let status = runtime.run_for(5);
    assert_eq!(status["verdict"]["kind"], "stalled");
    assert!(
        text(&status).contains("a call that never returns"),
        "{}",
        text(&status)
    );
}

#[test]
fn a_wait_for_a_reply_leaves_the_figures_of_a_drop_in_channel() {
    let mut runtime = Runtime::new();
    let ((requests, mut inbox), calls) = (link(&runtime).tokio_mpsc(4), link(&runtime));
    let timers = runtime.timers.clone();
    runtime.spawn("read", async move {
        loop {
            let (reply_to, reply) = tokio::sync::oneshot::channel();
            requests.send(reply_to).await.unwrap();
            calls.reply_async(reply).await.unwrap();
        }
    });
    runtime.spawn("write", async move {
        while let Some(reply_to) = inbox.recv().await {
            timers.sleep(10).await;
            reply_to.send(()).unwrap();
        }
    });
    let status = runtime.run_for(2);
    let link = &status["links"][0];
    assert_eq!(json!([link["messages"], link["maximum"]]), json!([200, 4]));
    assert_eq!(
        operator(&status, "read")["waitsFor"][0]["operator"],
        "write"
    );
    assert_blames(&status, "write");
}
