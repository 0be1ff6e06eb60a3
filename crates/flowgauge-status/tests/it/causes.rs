//! The figures that say why: who is waited for, what busy time is made of, pools, and refusals.

use flowgauge_proto::{LaneSample, WaitedFor};
use flowgauge_status::testing::{Doing::*, Script};

use crate::shapes::*;

#[test]
fn awaiting_time_is_split_by_whom_it_was_for_in_the_window() {
    let (mut script, read, write, _) = pair();
    script
        .spend(write, &[(AwaitingOperator(read.operator), 1.0)])
        .run_for(2.0);
    let contending = [
        (Busy, 0.1),
        (AwaitingOperator(write.operator), 0.6),
        (Parked, 0.2),
        (Awaiting, 0.1),
    ];
    let status = after(script.spend(write, &contending), 1.0);
    let [read, write] = &status.operators[..] else {
        panic!()
    };
    assert_eq!(
        (write.waits_for.len(), &write.waits_for[0].operator),
        (1, &write.id)
    );
    assert_near(write.waits_for[0].share, 0.6);
    assert_near(write.parked, 0.2);
    assert_near(write.load_with_awaiting, 1.0);
    assert_eq!((read.parked, &read.busy_parts), (None, &None));

    let report = script.report();
    let waits = report.operators[1].waits_for.iter();
    let ids: Vec<_> = waits.map(|wait| &wait.operator).collect();
    assert_eq!(ids, [&read.id, &write.id]);
}

#[test]
fn causes_never_add_up_to_more_than_their_state() {
    let (mut script, _, write, _) = pair();
    script.spend(write, &[(Busy, 0.5), (Awaiting, 0.5)]);
    let claims = [(0, 3_000_000_000), (1, 1_000_000_000), (7, 5)];
    script.sample.operators[1].waited_for = claims
        .map(|(operator, nanos)| WaitedFor { operator, nanos })
        .into();
    let status = after(&mut script, 1.0);
    let shares: Vec<_> = status.operators[1]
        .waits_for
        .iter()
        .map(|wait| wait.share)
        .collect();
    assert_eq!(shares, [0.375, 0.125]);
}

#[test]
fn the_parts_of_busy_time_sum_to_busy() {
    let (mut script, read, _, channel) = pair();
    let day = [
        (Computing, 0.3),
        (WaitingForCore, 0.2),
        (Sleeping, 0.15),
        (OnDisk, 0.1),
        (OnNetwork, 0.08),
        (Busy, 0.07),
        (Blocked(channel), 0.1),
    ];
    let status = after(script.spend(read, &day), 2.0);
    let parts = **status.operators[0].busy_parts.as_ref().unwrap();
    let found = [
        parts.computing,
        parts.core_wait,
        parts.sleeping,
        parts.disk,
        parts.network,
        parts.unknown,
    ];
    found
        .into_iter()
        .zip(day)
        .for_each(|(share, (_, truth))| assert_near(share, truth));
    assert_eq!(status.operators[0].parked, Some(0.0));
}

#[test]
fn refused_sends_show_as_pressure_until_they_stop() {
    let (mut script, _, _, channel) = pair();
    let status = after(
        script.flow(channel, 100.0).refuse(channel, 300.0, 200.0),
        2.0,
    );
    let link = &status.links[0];
    assert_eq!((link.refused, link.dropped), (Some(600), Some(400)));
    assert_eq!(
        (link.refused_per_second, link.dropped_per_second),
        (Some(300.0), Some(200.0))
    );
    assert_eq!(
        (link.pressure, link.overloaded, link.channels_overloaded),
        (Some(0.75), true, 1)
    );
    let status = after(script.refuse(channel, 0.0, 0.0), 1.0);
    let link = &status.links[0];
    assert_eq!(
        (link.refused, link.pressure, link.overloaded),
        (Some(600), Some(0.0), false)
    );
}

#[test]
fn long_steps_are_weighed_by_time_and_only_on_a_pool() {
    let (mut script, _, write, _) = pair();
    script.pool(4, &[write]);
    for row in &mut script.sample.operators {
        Script::add_lengths(&mut row.steps, 0.001, 1000);
    }
    assert_eq!(
        after(&mut script, 0.25).operators[1].long_step_share,
        Some(0.0)
    );
    Script::add_lengths(&mut script.sample.operators[1].steps, 0.1, 10);
    script.sample.workers[write.worker].step_nanos = Some(2_000_000_000);
    let status = after(&mut script, 0.25);
    let [read, write] = &status.operators[..] else {
        panic!()
    };
    assert_eq!((read.pool, read.long_step_share), (None, None));
    assert_eq!((write.pool, write.pool_threads), (Some(0), Some(4)));
    assert!((write.long_step_share.unwrap() - 0.75).abs() < 0.03);
}

#[test]
fn thread_cpu_is_that_of_the_most_used_lane_unless_a_lane_is_silent() {
    let mut script = Script::new("lanes");
    script.stage_of("reduce", 2);
    script.stage("apart");
    for (lane, cpu_nanos) in [900_000_000, 100_000_000].into_iter().enumerate() {
        script.sample.workers[lane].lane = Some(lane as u32);
        script.sample.lanes.push(LaneSample {
            cpu_nanos: Some(cpu_nanos),
            input_wait_nanos: Some(200_000_000),
        });
    }
    let status = after(&mut script, 0.75);
    assert_eq!(
        (
            status.operators[1].thread_cpu,
            status.operators[1].thread_input_wait
        ),
        (None, None)
    );
    let status = after(&mut script, 0.25);
    assert_eq!(
        (
            status.operators[0].thread_cpu,
            status.operators[0].thread_input_wait
        ),
        (Some(0.9), Some(0.4))
    );
    script.sample.workers[1].late_nanos = 800_000_000;
    assert_eq!(script.tick(0.0).status().operators[0].thread_cpu, Some(0.1));
}
