//! Time for which the process was suspended.

use std::time::Duration;

use flowgauge_proto::Sample;

use super::{MILLI, pass, sample, start};
use crate::switch::lock;
use crate::testing::ManualRun;
use crate::{Activity, Credit, Hold, Unit};

fn suspend(run: &ManualRun, millis: u64) {
    let mut observer = lock(&run.owner.manual);
    let observer = observer.as_mut().unwrap();
    let began = observer.run.clock.now();
    pass(run, millis);
    observer.suspended(began..began + millis * MILLI);
}

fn busy_millis(sample: &Sample, worker: usize) -> u64 {
    sample.workers[worker].times.unwrap().data_nanos / MILLI
}

#[test]
fn a_suspension_is_no_work_no_wait_and_no_age() {
    let (run, [a, b, _]) = start();
    let (sender, _receiver) = run.link(&a, &b).probes(Credit::unbounded(Unit::Messages));
    let (mut blocked, mut busy) = (a.worker(), b.worker());
    blocked.set(Activity::blocked_on(sender.id()));
    busy.begin_step_at(busy.now());
    run.set_holds([Hold::stuck("It waits", Duration::ZERO)]);
    pass(&run, 250);
    assert!(sample(&run).warnings.is_empty());
    for elapsed in [500, 750] {
        pass(&run, 100);
        suspend(&run, 10_000);
        pass(&run, 150);
        let (sample, nanos) = (sample(&run), elapsed * MILLI);
        let [blocked, busy] = [&sample.workers[0], &sample.workers[1]];
        let figures = [
            sample.elapsed_nanos,
            blocked.times.unwrap().blocked_nanos,
            blocked.activity_nanos,
            busy.times.unwrap().data_nanos,
            busy.step_nanos.unwrap(),
            sample.channels[0].blocked_nanos,
            sample.channels[0].observed_nanos,
            sample.holds[0].age_nanos,
        ];
        assert_eq!(figures, [nanos; 8]);
        assert_eq!(sample.warnings.len(), 1);
        assert!(sample.warnings[0].contains("suspended"));
    }
    assert_ne!(run.sample()["verdict"]["kind"], "stalled");

    // The step and the wait that spanned them end, and a step follows that did not.
    blocked.set(Activity::DATA);
    busy.end_step_at(Activity::STARVED, busy.now());
    assert_eq!(sample(&run).operators[1].steps, None);
    busy.begin_step_at(busy.now());
    pass(&run, 250);
    busy.end_step_at(Activity::STARVED, busy.now());
    let last = sample(&run);
    assert_eq!(
        (last.elapsed_nanos / MILLI, busy_millis(&last, 1)),
        (1000, 1000)
    );
    assert_eq!(last.operators[0].blocked_waits, None);
    assert_eq!(last.channels[0].longest_blocked_nanos, 750 * MILLI);
    let steps = last.operators[1].steps.as_ref().unwrap();
    assert_eq!(steps.counts.iter().sum::<u64>(), 1);
    assert!((200 * MILLI..=250 * MILLI).contains(&steps.longest_nanos));
}

#[test]
fn a_worker_that_went_on_before_the_sampler_loses_only_the_suspension() {
    let (run, [a, ..]) = start();
    let mut worker = a.worker();
    worker.set(Activity::STARVED);
    pass(&run, 100);
    worker.set(Activity::DATA);
    pass(&run, 30);
    suspend(&run, 5000);
    pass(&run, 20);
    worker.set(Activity::STARVED);
    pass(&run, 100);
    let mut late_starter = a.worker();
    late_starter.set(Activity::DATA);
    pass(&run, 50);
    let sample = sample(&run);
    assert_eq!([busy_millis(&sample, 0), busy_millis(&sample, 1)], [50, 50]);
    assert_eq!(
        sample.workers[0].times.unwrap().starved_any_nanos,
        250 * MILLI
    );
}

#[test]
fn a_worker_that_reports_late_loses_the_suspension_when_it_reports() {
    let (run, [a, ..]) = start();
    let (lane, mut worker) = (run.lane(), a.worker());
    worker.join(&lane);
    worker.set(Activity::STARVED);
    lane.known_until(lane.now());
    pass(&run, 100);
    suspend(&run, 10_000);
    pass(&run, 100);
    assert_eq!(sample(&run).workers[0].late_nanos, 200 * MILLI);
    pass(&run, 100);
    worker.worked(Duration::from_millis(10_300), lane.now());
    lane.known_until(lane.now());
    let sample = sample(&run);
    assert_eq!(
        (sample.elapsed_nanos / MILLI, busy_millis(&sample, 0)),
        (300, 300)
    );
}

#[test]
fn a_suspension_is_in_no_queue_wait_and_no_latency() {
    let (run, [a, b, _]) = start();
    let (sender, receiver) = run.link(&a, &b).crossbeam(4);
    (0..2).for_each(|_| sender.send(run.stamp()).unwrap());
    pass(&run, 100);
    suspend(&run, 10_000);
    pass(&run, 50);
    receiver.recv().unwrap().finish();
    let later = run.stamp();
    pass(&run, 20);
    later.finish();
    let status = run.sample();
    let (wait, latency) = (&status["links"][0]["queueWait"], &status["run"]["latency"]);
    assert!(
        wait["count"] == 2 && wait["longestSeconds"] == 0.17,
        "{wait}"
    );
    assert!(
        latency["count"] == 1 && latency["longestSeconds"].as_f64() < Some(0.021),
        "{latency}"
    );
}
