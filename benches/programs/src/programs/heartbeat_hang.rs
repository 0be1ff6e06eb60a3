//! The 40th call of `lookup` is never answered, and has no timeout. Heartbeats still go out through `publish`, five a second.
//! Right: `stalled`, naming `lookup`, with no workers suggested. Knob: `timeout=1` to give up on a call after 100 ms.
use crate::kit::*;

enum Frame {
    Answer,
    Heartbeat,
}

pub(crate) fn start(run: &Run) {
    let [consume, lookup, heartbeat, publish] =
        ["consume", "lookup", "heartbeat", "publish"].map(|id| run.operator(id));
    let (events, mut for_lookup) = run.link(&consume, &lookup).tokio_mpsc::<()>(32);
    let (answers, mut answered) = run.link(&lookup, &publish).tokio_mpsc::<Frame>(32);
    let (beats, mut beaten) = run.link(&heartbeat, &publish).tokio_mpsc::<Frame>(1);
    task(&consume, async move {
        let mut socket = Arrivals::per_second(100);
        loop {
            socket.next().await;
            let _ = events.send(()).await;
        }
    });
    let patience = if knob("timeout", 0) == 1 {
        100
    } else {
        3_600_000
    };
    task(&lookup, async move {
        for call in 1.. {
            for_lookup.recv().await;
            remote(if call == 40 { patience } else { 3 }).await;
            let _ = answers.send(Frame::Answer).await;
        }
    });
    task(&heartbeat, async move {
        let mut timer = tokio::time::interval(ms(200));
        loop {
            timer.tick().await;
            let _ = beats.send(Frame::Heartbeat).await;
        }
    });
    task(&publish, async move {
        loop {
            let frame = tokio::select! {
                Some(frame) = answered.recv() => frame,
                Some(frame) = beaten.recv() => frame,
            };
            remote(1).await;
            if let Frame::Answer = frame {
                delivered(1);
            }
        }
    });
}
