//! Whom a task's wait is charged to.

use std::future::{pending, poll_fn};
use std::task::Poll;

use tokio::sync::{Mutex, Notify, Semaphore, oneshot};

use super::*;

/// For whom the first operator has waited, in milliseconds.
fn waited_for(run: &ManualRun) -> Vec<(u32, u64)> {
    let list = sample(run).operators.remove(0).waited_for;
    Vec::from_iter(
        list.iter()
            .map(|entry| (entry.operator, (entry.nanos + MILLI / 2) / MILLI)),
    )
}

fn listener<'a>(operator: &Operator, notify: &'a Notify) -> Task<'a> {
    spawn(operator, async {
        loop {
            notify.notified().await;
        }
    })
}

#[test]
fn a_wait_goes_to_the_task_or_thread_that_ends_it_and_to_no_other_run() {
    let ((run, [waiter, task, thread]), (_other, [_, stranger, _])) = (start(), start());
    let notify = Notify::new();
    let mut waiter = listener(&waiter, &notify);
    let mut wake_after = |millis, wake: &dyn Fn()| {
        pass(&run, millis);
        wake();
        poll(&mut waiter);
    };
    wake_after(100, &|| finish(&task, async { notify.notify_one() }));
    wake_after(20, &|| {
        on_thread(|| {
            let _worker = thread.enter();
            notify.notify_one();
        })
    });
    wake_after(300, &|| on_thread(|| notify.notify_one()));
    wake_after(400, &|| finish(&stranger, async { notify.notify_one() }));
    assert_eq!(waited_for(&run), [(1, 100), (2, 20)]);
}

#[test]
fn an_open_wait_goes_to_whoever_ended_the_last_and_a_wrong_guess_stops_at_its_end() {
    let (run, [waiter, waker, _]) = start();
    let notify = Notify::new();
    let mut waiter = listener(&waiter, &notify);
    pass(&run, 500);
    assert_eq!(waited_for(&run), []);
    pass(&run, 100);
    finish(&waker, async { notify.notify_one() });
    poll(&mut waiter);
    assert_eq!(waited_for(&run), [(1, 100)]);
    pass(&run, 3000);
    assert_eq!(waited_for(&run), [(1, 3100)]);

    for _ in 0..3 {
        pass(&run, 100);
        notify.notify_one();
        poll(&mut waiter);
        assert_eq!(waited_for(&run), [(1, 3100)]);
    }
}

#[test]
fn short_tasks_on_one_lock_wait_for_their_own_operator() {
    let (run, [export, _, _]) = start();
    let (lock, reply) = (Mutex::new(()), Notify::new());
    let request = || {
        spawn(&export, async {
            let _turn = lock.lock().await;
            reply.notified().await;
        })
    };
    let mut tasks = [request(), request(), request()];
    for task in &mut tasks {
        poll(task);
        pass(&run, 100);
        on_thread(|| reply.notify_one());
        poll(task);
    }
    assert_eq!(waited_for(&run), [(0, 100 + 200)]);
}

#[test]
fn a_permit_that_is_dropped_after_the_last_poll_is_still_the_tasks() {
    let (run, [accept, handle, _]) = start();
    let permits = Semaphore::new(1);
    let permit = permits.try_acquire().unwrap();
    let handler = spawn(
        &handle,
        poll_fn(move |_| {
            let _kept = &permit;
            Poll::Ready(())
        }),
    );
    let _accept = spawn(&accept, async { drop(permits.acquire().await) });
    pass(&run, 100);
    drop(handler);
    assert_eq!(waited_for(&run), [(1, 100)]);
}

#[test]
fn a_task_waits_for_the_task_inside_it_and_that_for_the_innermost_waker() {
    let (run, [parent, outer, inner]) = start();
    let (child, (reply, replied)) = (run.operator("child"), oneshot::channel());
    let _parent = spawn(
        &parent,
        async { replied.await.unwrap() }.in_operator(&child),
    );
    pass(&run, 100);
    finish(
        &outer,
        async { reply.send(()).unwrap() }.in_operator(&inner),
    );
    assert_eq!(waited_for(&run), [(3, 100)]);
    assert_eq!(sample(&run).operators[3].waited_for[0].operator, 2);
}

#[test]
fn a_timer_is_no_wake_by_the_executors_worker_or_by_a_task_that_has_just_ended() {
    let (run, [sleeper, host, child]) = start();
    let _host = host.enter();
    let sleep = async {
        tokio::spawn(async {}.in_operator(&child));
        tokio::time::sleep(Duration::from_millis(50)).await;
    };
    runtime().block_on(async {
        tokio::join!(biased; sleep.in_operator(&sleeper), async { pass(&run, 100) });
    });
    assert_eq!(waited_for(&run), []);
}

#[test]
fn a_join_handle_is_woken_by_its_task_and_a_plain_task_wakes_as_nobody() {
    let (run, [parent, child, stranger]) = start();
    let join = async { tokio::spawn(async {}.in_operator(&child)).await.unwrap() };
    let (reply, replied) = oneshot::channel();
    runtime().block_on(async {
        tokio::join!(biased; join.in_operator(&parent), async { pass(&run, 100) });

        tokio::spawn(async {}.in_operator(&stranger));
        tokio::spawn(async { reply.send(()) });
        let _ = tokio::join!(biased; replied.in_operator(&parent), async { pass(&run, 400) });
    });
    assert_eq!(waited_for(&run), [(1, 100)]);
}

#[test]
fn a_task_is_started_by_the_last_other_operator_that_was_current() {
    let (run, [accept, handle, _]) = start();
    let started_by = || sample(&run).operators[1].started_by;
    let make = || drop(pending::<()>().in_operator(&handle));
    make();
    assert_eq!(started_by(), None);
    finish(&accept, async { make() });
    finish(&handle, async { make() });
    assert_eq!(started_by(), Some(0));
}
