//! 100 jobs a second pass through two queues built on a condvar, with nothing but the names. Four `render` threads need 15 ms, and `mail` 3 ms.
//! Right: it keeps up, or it is said that this cannot be seen.
use std::sync::{Condvar, Mutex};

use crate::kit::*;

#[derive(Default)]
struct Queue(Mutex<usize>, Condvar);

impl Queue {
    fn push(&self) {
        *self.0.lock().unwrap() += 1;
        self.1.notify_one();
    }

    fn pop(&self) {
        *self
            .1
            .wait_while(self.0.lock().unwrap(), |count| *count == 0)
            .unwrap() -= 1;
    }
}

pub(crate) fn start(run: &Run) {
    let [accept, render, mail] = ["accept", "render", "mail"].map(|id| run.operator(id));
    let [jobs, letters] = [(); 2].map(|()| Arc::new(Queue::default()));
    for _ in 0..4 {
        let (jobs, letters) = (jobs.clone(), letters.clone());
        thread(&render, move || {
            loop {
                jobs.pop();
                work(15);
                letters.push();
            }
        });
    }
    thread(&mail, move || {
        loop {
            letters.pop();
            work(3);
            delivered(1);
        }
    });
    thread(&accept, move || {
        let mut arrivals = Arrivals::per_second(100);
        loop {
            arrivals.wait();
            jobs.push();
        }
    });
}
