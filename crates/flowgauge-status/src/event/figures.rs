//! From the figures of a status to their messages.

use flowgauge_proto as proto;

use crate::model::*;

pub(super) fn statistics(status: &Status) -> proto::OperatorStatisticsEvent {
    proto::OperatorStatisticsEvent {
        operators: status.operators.iter().map(operator).collect(),
        scopes: status.scopes.iter().map(scope).collect(),
        window_seconds: status.run.window_seconds.unwrap_or_default(),
        records: status.run.records,
        records_per_second: status.run.records_per_second,
        cpu: Some(proto::CpuStatistics {
            cores: status.cpu.cores,
            used_cores: status.cpu.used_cores,
            seconds: status.cpu.seconds,
            idle_cores: status.cpu.idle_cores,
        }),
        warnings: status.warnings.clone(),
        hot_threshold: status.run.hot_threshold.unwrap_or_default(),
        lines: status.lines.iter().map(line).collect(),
    }
}

fn line(from: &LineStatus) -> proto::LineStatistics {
    proto::LineStatistics {
        file: from.file.to_string(),
        line: from.line,
        operators: from.operators,
        busy_seconds: from.busy_seconds,
    }
}

/// Once the run has ended nothing is under pressure, and the rows are only a summary.
pub(super) fn flow_control(status: &Status) -> proto::FlowControlEvent {
    let rows = status.links.iter().map(link).collect();
    if status.run.state.has_ended() {
        proto::FlowControlEvent {
            links: Vec::new(),
            summary: rows,
        }
    } else {
        proto::FlowControlEvent {
            links: rows,
            summary: Vec::new(),
        }
    }
}

pub(super) fn state(state: State) -> i32 {
    proto::State::from(state).into()
}

pub(super) fn link_ref(link: &LinkRef) -> proto::LinkRef {
    proto::LinkRef {
        source: link.source.to_string(),
        target: link.target.to_string(),
        port: link.port,
    }
}

fn operator(from: &OperatorStatus) -> proto::OperatorStatistics {
    proto::OperatorStatistics {
        id: from.id.to_string(),
        state: state(from.state),
        workers: from.workers,
        live_workers: from.live_workers,
        mean_workers: from.mean_workers,
        records_in: from.records_in,
        records_out: from.records_out,
        bytes_in: from.bytes_in,
        bytes_out: from.bytes_out,
        records_in_per_second: from.records_in_per_second,
        records_out_per_second: from.records_out_per_second,
        busy: from.busy,
        starved: from.starved,
        blocked: from.blocked,
        awaiting: from.awaiting,
        runnable: from.runnable,
        paused: from.paused,
        starved_outside: from.starved_outside,
        busiest_worker: from.busiest_worker,
        busy_seconds: from.busy_seconds,
        data_seconds: from.data_seconds,
        control_seconds: from.control_seconds,
        idle_seconds: from.idle_seconds,
        seconds_per_record: from.seconds_per_record,
        cpu_seconds: from.cpu_seconds,
        cpu_cores: from.cpu_cores,
        quiet_seconds: from.quiet_seconds,
        failures: from.failures,
        thread_group: from.thread_group,
        thread_load: from.thread_load,
        load: from.load,
        gauges: from.gauges.iter().map(gauge).collect(),
        silent_seconds: from.silent_seconds,
        worker_busy: from.worker_busy.clone(),
        inputs: from.inputs.iter().map(port).collect(),
        outputs: from.outputs.iter().map(port).collect(),
        steps: from.steps.map(lengths),
        blocked_waits: from.blocked_waits.map(lengths),
        starved_waits: from.starved_waits.map(lengths),
        heat: Some(heat(from.heat)),
    }
}

fn gauge(from: &GaugeStatus) -> proto::GaugeStatistics {
    proto::GaugeStatistics {
        name: from.name.to_string(),
        value: from.value,
        peak: from.peak,
    }
}

fn port(from: &PortStatus) -> proto::PortStatistics {
    proto::PortStatistics {
        port: from.port,
        records: from.records,
        bytes: from.bytes,
    }
}

fn lengths(from: LengthSummary) -> proto::LengthSummary {
    proto::LengthSummary {
        count: from.count,
        p50_seconds: from.p50_seconds,
        p90_seconds: from.p90_seconds,
        p99_seconds: from.p99_seconds,
        longest_seconds: from.longest_seconds,
    }
}

fn heat(from: Heat) -> proto::HeatScores {
    proto::HeatScores {
        runtime: from.runtime,
        throughput: from.throughput,
        imbalance: from.imbalance,
    }
}

fn scope(from: &ScopeStatus) -> proto::ScopeStatistics {
    proto::ScopeStatistics {
        id: from.id.to_string(),
        state: state(from.state),
        operators: from.operators,
        self_seconds: from.self_seconds,
        inclusive_seconds: from.inclusive_seconds,
        records_in: from.records_in,
        records_out: from.records_out,
        busiest_worker: from.busiest_worker,
        heat: Some(heat(from.heat)),
    }
}

fn link(from: &LinkStatus) -> proto::LinkFlow {
    proto::LinkFlow {
        source: from.source.to_string(),
        target: from.target.to_string(),
        unit: from.unit.unwrap_or_default().into(),
        port: from.port,
        blocked: from.blocked,
        starved: from.starved,
        overloaded: from.overloaded,
        utilization: from.utilization,
        peak_utilization: from.peak_utilization,
        channels: from.channels,
        channels_overloaded: from.channels_overloaded,
        pressure: from.pressure,
        maximum: from.maximum,
        in_flight: from.in_flight,
        queued: from.queued,
        available: from.available,
        stashed: from.stashed,
        discarded: from.discarded,
        messages: from.messages,
        records: from.records,
        bytes: from.bytes,
        messages_per_second: from.messages_per_second,
        records_per_second: from.records_per_second,
        bytes_per_second: from.bytes_per_second,
        backlog_growth_per_second: from.backlog_growth_per_second,
        blocked_wait_count: from.blocked_wait_count,
        longest_blocked_seconds: from.longest_blocked_seconds,
        unbounded: from.unbounded,
    }
}

pub(super) fn worker(from: &WorkerStatus) -> proto::WorkerStatistics {
    proto::WorkerStatistics {
        state: state(from.state),
        activity: from.activity.map(|activity| activity.as_str().to_owned()),
        waits_on: from.waits_on.as_ref().map(link_ref),
        index: from.index,
        gauges: from.gauges.iter().map(gauge).collect(),
        silent_seconds: from.silent_seconds,
        activity_seconds: from.activity_seconds,
        busy: from.busy,
        starved: from.starved,
        blocked: from.blocked,
        awaiting: from.awaiting,
        runnable: from.runnable,
        paused: from.paused,
        busy_seconds: from.busy_seconds,
        records_in: from.records_in,
        records_out: from.records_out,
        cpu_seconds: from.cpu_seconds,
        stale: from.stale,
    }
}

pub(super) fn channel(from: &ChannelStatus) -> proto::ChannelFlow {
    proto::ChannelFlow {
        source_worker: from.source_worker,
        target_worker: from.target_worker,
        blocked: from.blocked,
        starved: from.starved,
        overloaded: from.overloaded,
        utilization: from.utilization,
        maximum: from.maximum,
        in_flight: from.in_flight,
        queued: from.queued,
        stashed: from.stashed,
        messages: from.messages,
        retired: from.retired,
        stale: from.stale,
    }
}
