//! `apply` locks the accounts and then the journal. After half a second `audit` takes them in the other order, and both stop.
//! Right: `deadlock` or `stalled`, naming `apply` and perhaps `audit`, with no workers suggested. Knob: `fixed=1` for one order.
use crate::kit::*;
use std::sync::Mutex;

pub(crate) fn start(run: &Run) {
    let [listen, apply, audit, notify] =
        ["listen", "apply", "audit", "notify"].map(|id| run.operator(id));
    let (payments, for_apply) = run.link(&listen, &apply).std_mpsc::<()>(16);
    let (receipts, for_notify) = run.link(&apply, &notify).std_mpsc::<()>(16);
    let (accounts, journal) = (Arc::new(Mutex::new(())), Arc::new(Mutex::new(())));
    let (first, second) = match knob("fixed", 0) {
        0 => (journal.clone(), accounts.clone()),
        _ => (accounts.clone(), journal.clone()),
    };
    thread(&listen, move || {
        let mut socket = Arrivals::per_second(100);
        loop {
            socket.wait();
            let _ = payments.send(());
        }
    });
    thread(&apply, move || {
        for () in for_apply {
            {
                let _accounts = accounts.lock().unwrap();
                work(2);
                let _journal = journal.lock().unwrap();
                work(1);
            }
            let _ = receipts.send(());
        }
    });
    thread(&audit, move || {
        loop {
            work(500);
            let _first = first.lock().unwrap();
            work(50);
            let _second = second.lock().unwrap();
        }
    });
    thread(&notify, move || {
        for_notify.iter().for_each(|()| delivered(1))
    });
}
