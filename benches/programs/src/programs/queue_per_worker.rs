//! Each of four workers has an unbounded channel of its own, behind one wrapped link, and one key is hot.
//! Right: `count` is skewed, and its backlog grows.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, count] = ["read", "count"].map(|id| run.operator(id));
    let link = run.link(&read, &count);
    let queues = [(); 4].map(|()| {
        let (link, (sender, receiver)) = (link.clone(), std::sync::mpsc::channel::<()>());
        thread(&count, move || {
            for () in link.iter(receiver) {
                work(10);
                delivered(1);
            }
        });
        sender
    });
    thread(&read, move || {
        let mut events = Arrivals::per_second(200);
        for key in [0, 0, 1, 0, 0, 2, 0, 0, 3, 0].into_iter().cycle() {
            events.wait();
            drop(link.send(|| queues[key].send(())));
        }
    });
}
