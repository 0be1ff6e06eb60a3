//! Which operators share threads.

use std::future::pending;
use std::sync::Barrier;

use super::*;

/// For each operator, its pool's position and threads.
fn pools(run: &ManualRun) -> Vec<Option<(u32, u32)>> {
    let sample = sample(run);
    let with_threads = |pool: u32| (pool, sample.pools[pool as usize].threads);
    Vec::from_iter(
        sample
            .operators
            .iter()
            .map(|row| row.pool.map(with_threads)),
    )
}

#[test]
fn two_runtimes_are_two_pools_also_after_their_threads_have_ended() {
    let (run, [a, b, c]) = start();
    let run_tasks = |operators: &[&Operator]| {
        let runtime = runtime();
        for operator in operators {
            runtime
                .block_on(runtime.spawn(async {}.in_operator(operator)))
                .unwrap();
        }
    };
    run_tasks(&[&a, &c]);
    on_thread(|| run_tasks(&[&b]));
    let expected = [Some((0, 1)), Some((1, 1)), Some((0, 1))];
    assert_eq!(pools(&run), expected);
    assert_eq!(pools(&run), expected);
}

#[test]
fn a_task_that_moves_joins_the_pools_of_its_threads() {
    let (run, [a, b, _]) = start();
    let mut task = Box::pin(pending::<()>().in_operator(&a));
    let mut poll_a = || {
        assert!(
            task.as_mut()
                .poll(&mut Context::from_waker(Waker::noop()))
                .is_pending()
        )
    };
    poll_a();
    let (turn, mut joined) = (Barrier::new(2), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            finish(&b, async {});
            turn.wait();
            turn.wait();
            poll_a();
            joined = pools(&run);
        });
        turn.wait();
        let apart = pools(&run);
        turn.wait();
        assert_eq!(apart, [Some((0, 1)), Some((1, 1)), None]);
    });
    assert_eq!(joined, [Some((0, 2)), Some((0, 2)), None]);
}

#[test]
fn threads_and_tasks_on_a_lane_are_in_no_pool() {
    let (run, [thread, on_lane, _]) = start();
    let _thread = thread.enter();
    let mut worker = on_lane.worker();
    worker.join(&run.lane());
    runtime().block_on(async {}.in_worker(worker));
    assert_eq!(pools(&run), [None; 3]);
}
