//! Topologies and samples of the right shape, with numbers that make no sense.

use fastrand::Rng;
use flowgauge_proto::{self as proto, Sample, Topology, worker_sample::WaitsOn};

pub(crate) fn wild(random: &mut Rng) -> u64 {
    match random.u8(..6) {
        0 | 1 => 0,
        2 => random.u64(..10),
        3 => random.u64(..5_000_000_000),
        4 => random.u64(..),
        _ => u64::MAX,
    }
}

pub(crate) fn wild_topology(random: &mut Rng) -> Topology {
    let operators = random.u32(1..6);
    let maybe = |random: &mut Rng, bound: u32| random.bool().then(|| random.u32(..bound));
    let mut topology = Topology::default();
    topology
        .scopes
        .extend([None, Some(0)].map(|parent| proto::Scope {
            id: format!("{parent:?}"),
            parent,
            ..Default::default()
        }));
    for id in 0..operators {
        let kind = ["scan", "join", "filter", ""][random.usize(..4)].into();
        let (scope, scope_self) = (maybe(random, 2), random.u8(..8) == 0);
        topology.operators.push(proto::Operator {
            id: id.to_string(),
            kind,
            scope,
            scope_self,
            ..Default::default()
        });
    }
    for _ in 0..random.u32(..10) {
        topology.workers.push(proto::Worker {
            operator: random.u32(..operators),
            index: random.u32(..3),
        });
    }
    for link in 0..random.u32(..8) {
        topology.links.push(proto::Link {
            source: random.u32(..operators),
            target: random.u32(..operators),
            port: wild(random) as u32,
            source_port: maybe(random, 2),
            unit: random.i32(-1..5),
            unbounded: random.u8(..4) == 0,
            acknowledged: random.bool(),
            control: random.u8(..8) == 0,
            wrapped: random.u8(..4) == 0,
            inferred: random.u8(..6) == 0,
            undirected: random.u8(..6) == 0,
        });
        for _ in 0..random.u32(..3) {
            let (source_worker, target_worker) = (maybe(random, 4), maybe(random, 4));
            let (sender_remote, receiver_remote) = (random.u8(..8) == 0, random.u8(..8) == 0);
            topology.channels.push(proto::Channel {
                link,
                source_worker,
                target_worker,
                sender_remote,
                receiver_remote,
            });
        }
    }
    topology
}

fn wild_worker(random: &mut Rng) -> proto::WorkerSample {
    let mut times = proto::Times::default();
    for nanos in [
        &mut times.data_nanos,
        &mut times.control_nanos,
        &mut times.starved_named_nanos,
        &mut times.starved_any_nanos,
        &mut times.starved_outside_nanos,
        &mut times.blocked_nanos,
        &mut times.awaiting_nanos,
        &mut times.runnable_nanos,
    ] {
        *nanos = wild(random);
    }
    let mut port = || proto::PortSample {
        records: wild(random),
        bytes: wild(random),
        starved_nanos: wild(random),
    };
    proto::WorkerSample {
        inputs: vec![port()],
        outputs: vec![port(), port()],
        state: [2, 2, 2, 4, 99][random.usize(..5)],
        starts: wild(random),
        times: Some(times),
        activity: random.i32(0..9),
        activity_nanos: wild(random),
        waits_on: [
            None,
            Some(WaitsOn::Channel(random.u32(..12))),
            Some(WaitsOn::Port(0)),
        ][random.usize(..3)],
        step_nanos: Some(wild(random)),
        cpu_nanos: Some(wild(random)),
        lane: random.bool().then(|| wild(random) as u32),
        helper: random.u8(..6) == 0,
        ..Default::default()
    }
}

fn wild_channel(random: &mut Rng) -> proto::ChannelSample {
    let mut row = proto::ChannelSample {
        blocked_senders: wild(random) as u32,
        overloaded: random.bool(),
        sender_seen: random.bool(),
        receiver_seen: random.bool(),
        ..Default::default()
    };
    for count in [
        &mut row.sent_messages,
        &mut row.sent_records,
        &mut row.sent_bytes,
        &mut row.taken_messages,
        &mut row.taken_records,
        &mut row.maximum,
        &mut row.in_flight,
        &mut row.queued,
        &mut row.blocked_nanos,
        &mut row.starved_nanos,
        &mut row.blocked_waits,
        &mut row.observed_nanos,
        &mut row.filled_nanos,
        &mut row.overloaded_nanos,
    ] {
        *count = wild(random);
    }
    row
}

pub(crate) fn wild_sample(random: &mut Rng, topology: &Topology) -> Sample {
    let operator = |random: &mut Rng| proto::OperatorSample {
        moved_at_nanos: wild(random),
        steps: Some(proto::Lengths {
            first_bucket: wild(random) as u32,
            counts: vec![wild(random), wild(random)],
            longest_nanos: wild(random),
        }),
        waited_for: (0..random.u32(..12))
            .map(|_| proto::WaitedFor {
                operator: wild(random) as u32,
                nanos: wild(random),
            })
            .collect(),
        started_by: random.bool().then(|| wild(random) as u32),
        pool: random.bool().then(|| wild(random) as u32),
        thread_times: random.bool().then(|| proto::ThreadTimes {
            computing_nanos: wild(random),
            core_wait_nanos: wild(random),
            sleeping_nanos: wild(random),
            disk_nanos: wild(random),
            network_nanos: wild(random),
            parked_nanos: wild(random),
        }),
        thread_ids: vec![wild(random) as u32; random.usize(..70)],
        named_waits: (0..random.u32(..12))
            .map(|_| proto::NamedWait {
                name: random.u8(..4).to_string(),
                nanos: wild(random),
            })
            .collect(),
        slots: (random.u8(..4) == 0).then(|| proto::SlotSample {
            limit: wild(random) as u32,
            in_use: wild(random) as u32,
            held_nanos: wild(random),
            ready_nanos: wild(random),
            finished: wild(random),
            stragglers: wild(random),
            overtaken: wild(random),
        }),
        per_item: random.u8(..4) == 0,
        ..Default::default()
    };
    Sample {
        operators: topology
            .operators
            .iter()
            .map(|_| operator(random))
            .collect(),
        workers: topology
            .workers
            .iter()
            .map(|_| wild_worker(random))
            .collect(),
        channels: topology
            .channels
            .iter()
            .map(|_| wild_channel(random))
            .collect(),
        refusals: (0..random.u32(..5))
            .map(|_| proto::Refusals {
                channel: wild(random) as u32,
                refused: wild(random),
                dropped: wild(random),
            })
            .collect(),
        pools: (0..random.u32(..3))
            .map(|_| proto::PoolSample {
                threads: wild(random) as u32,
            })
            .collect(),
        lanes: (0..random.u32(..3))
            .map(|_| proto::LaneSample {
                cpu_nanos: random.bool().then(|| wild(random)),
                input_wait_nanos: random.bool().then(|| wild(random)),
            })
            .collect(),
        timings: (0..random.u32(..6))
            .map(|_| {
                let mut distribution = || {
                    random.bool().then(|| proto::Distribution {
                        count: wild(random),
                        longest_nanos: wild(random),
                        first_bucket: random.u32(..800),
                        weights: (0..random.u32(..5)).map(|_| wild(random)).collect(),
                    })
                };
                proto::Timing {
                    ended: distribution(),
                    open: distribution(),
                    kind: random.i32(-1..8),
                    position: random.u32(..4),
                }
            })
            .collect(),
        slow_figures: (random.u8(..4) == 0).then(|| proto::SlowFigures {
            timings: vec![proto::RecentTiming {
                kind: random.i32(-1..8),
                position: random.u32(..2),
                figures: Some(proto::Latency {
                    mean_seconds: Some([0.5, -1.0, f64::NAN, 1e300][random.usize(..4)]),
                    ..Default::default()
                }),
            }],
            figures: (0..random.u32(..8))
                .map(|_| proto::SlowFigure {
                    kind: random.i32(-1..8),
                    position: wild(random) as u32,
                    value: [0.5, -1.0, f64::NAN, 1e300][random.usize(..4)],
                })
                .collect(),
        }),
        cpu: Some(wild_cpu(random)),
        processes: (0..random.u32(..4))
            .map(|_| proto::ProcessSample {
                shares_with: wild(random) as u32,
                name: random.u8(..3).to_string(),
                cpu: (random.u8(..4) > 0).then(|| wild_cpu(random)),
                operators: (0..random.u32(..5)).map(|_| random.u32(..7)).collect(),
            })
            .collect(),
        ..Default::default()
    }
}

fn wild_cpu(random: &mut Rng) -> proto::CpuSample {
    proto::CpuSample {
        process_nanos: Some(wild(random)),
        quota: random.bool().then(|| proto::Quota {
            id: wild(random),
            cores: [1.5, -1.0, f64::NAN][random.usize(..3)],
        }),
        idle_nanos: wild(random),
        idle_watched_nanos: wild(random),
        cores: Some([2.0, 0.0, f64::NAN, 1e300][random.usize(..4)]),
    }
}
