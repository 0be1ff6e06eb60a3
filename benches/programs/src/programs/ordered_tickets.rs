//! Output keeps its order by tickets: `write` waits for each chunk's own plain channel, which `compress` answers.
//! Right: `compress` alone is the limit, and making it 3× as fast can give 3×. Knob: `cost`.
use crate::kit::*;
use std::sync::mpsc;

pub(crate) fn start(run: &Run) {
    let [read, compress, write] = ["read", "compress", "write"].map(|id| run.operator(id));
    let (jobs, for_compress) = run.link(&read, &compress).crossbeam::<mpsc::Sender<()>>(2);
    let (tickets, for_write) = run.link(&read, &write).crossbeam::<mpsc::Receiver<()>>(2);
    thread(&read, move || {
        loop {
            let (job, ticket) = mpsc::channel();
            let _ = (tickets.send(ticket), jobs.send(job));
        }
    });
    let cost = knob("cost", 30);
    thread(&compress, move || {
        for job in for_compress {
            work(cost);
            let _ = job.send(());
        }
    });
    thread(&write, move || {
        for ticket in for_write {
            let _waiting = current::during(Activity::AWAITING);
            let _ = ticket.recv();
            delivered(1);
        }
    });
}
