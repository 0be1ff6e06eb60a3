//! A consumer polls a wrapped channel with `try_recv`, and sleeps while it is empty.
//! Right: the run keeps up, or it is said that this cannot be seen. The consumer is not the limit.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, show] = ["read", "show"].map(|id| run.operator(id));
    let (output, input) = (run.link(&read, &show), run.link(&read, &show));
    let (sender, receiver) = std::sync::mpsc::channel::<()>();
    thread(&read, move || {
        let mut events = Arrivals::per_second(100);
        loop {
            events.wait();
            drop(output.send(|| sender.send(())));
        }
    });
    thread(&show, move || {
        loop {
            while input.recv(|| receiver.try_recv()).is_ok() {
                delivered(1);
            }
            work(16);
        }
    });
}
