//! Past each limit the engine goes on, and the view says what it lacks.

use std::io;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};
use flowgauge_status::Status;

use super::*;
use crate::switch::lock;
use crate::testing::ManualRun;
use crate::{Activity, Bus, BusError, Combine, Credit, Event, FutureExt, Hold, Link, Operator};
use crate::{Run, RunBuilder, Size, current};

const LONG: Duration = Duration::from_secs(60);

/// Held by the tests that use up something of the whole process.
static PROCESS: Mutex<()> = Mutex::new(());

fn builder() -> RunBuilder {
    Run::builder("limits").serve(false).record(false)
}

fn pair() -> (ManualRun, Operator, Operator) {
    let run = ManualRun::start(builder()).unwrap();
    let (up, down) = (run.operator("up"), run.operator("down"));
    (run, up, down)
}

fn operators(run: &Run, count: usize) -> Vec<Operator> {
    (0..count).map(|id| run.operator(id.to_string())).collect()
}

fn second(run: &ManualRun) -> Status {
    run.advance(Duration::from_secs(1));
    run.tick();
    run.snapshot().unwrap().status().clone()
}

#[track_caller]
fn assert_warns(status: &Status, words: &str) {
    // The operators of these tests need no links.
    let is_of_a_limit = |warning: &&String| !warning.contains("no link");
    let warnings: Vec<_> = status.warnings.iter().filter(is_of_a_limit).collect();
    assert!(
        warnings.len() == 1 && warnings[0].contains(words),
        "{warnings:?}"
    );
}

/// Sends through several new channels at once, with waits at both ends, and checks what arrives.
fn assert_carries(link: &Link, up: &Operator, down: &Operator) {
    std::thread::scope(|scope| {
        for _ in 0..3 {
            let (sender, receiver) = link.credit_channel(2);
            scope.spawn(move || {
                let _worker = up.enter();
                (0..200).for_each(|number| sender.send(number, Size::bytes(1)).unwrap());
            });
            scope.spawn(move || {
                let _worker = down.enter();
                assert!(receiver.eq(0..200));
            });
        }
    });
}

#[test]
fn operators_past_the_limit_are_left_out_with_their_workers_and_links() {
    let run = ManualRun::start(builder()).unwrap();
    let all = operators(&run, OPERATORS + 1);
    let (first, surplus) = (&all[0], &all[OPERATORS]);
    assert_carries(&run.link(first, surplus), first, surplus);
    surplus.gauge("rows", None, Combine::Sum).set(1);
    run.set_holds([Hold::stuck("Held", LONG).cause(surplus)]);
    let status = second(&run);
    assert_eq!((status.operators.len(), status.links.len()), (OPERATORS, 0));
    assert_warns(&status, &format!("more than {OPERATORS} operators"));
}

#[test]
fn scopes_past_the_limit_are_shown_as_their_parents() {
    let run = ManualRun::start(builder()).unwrap();
    let outer = run.scope("outer", "");
    let inner: Vec<_> = (0..SCOPES)
        .map(|id| outer.scope(&id.to_string(), ""))
        .collect();
    inner[SCOPES - 2].operator("within");
    inner[SCOPES - 1].operator("past");
    let status = second(&run);
    let scope = |id| status.operator(id).unwrap().scope.as_deref().unwrap();
    assert_eq!(
        (scope("within"), scope("past")),
        (&*(SCOPES - 2).to_string(), "outer")
    );
    assert_warns(&status, &format!("more than {SCOPES} scopes"));
}

#[test]
fn workers_past_the_limit_are_left_out_until_a_row_is_free() {
    let (run, up, _) = pair();
    let mut workers: Vec<_> = (0..WORKERS + 2).map(|_| up.worker()).collect();
    for worker in &mut workers {
        let _step = worker.step();
        current::output(0, Size::RECORD);
    }
    let status = second(&run);
    assert_eq!(status.operators[0].workers as usize, WORKERS);
    assert_eq!(status.operators[0].records_out, Some(WORKERS as u64));
    assert_warns(&status, &format!("more than {WORKERS} workers"));

    workers.clear();
    up.worker().output(0, Size::RECORD);
    assert_eq!(
        second(&run).operators[0].records_out,
        Some(WORKERS as u64 + 1)
    );
}

#[test]
fn links_past_the_limit_are_left_out() {
    let (run, up, down) = pair();
    let link = |port: usize| run.link(&up, &down).port(port as u32);
    (0..LINKS).for_each(|port| link(port).declare(Credit::messages(1)));
    assert_carries(&link(LINKS), &up, &down);
    let status = second(&run);
    assert_eq!(status.links.len(), LINKS);
    assert_warns(&status, &format!("more than {LINKS} links"));
}

#[test]
fn inferred_links_past_the_limit_are_left_out() {
    let (run, up, _) = pair();
    let _parent = up.enter();
    for child in operators(&run, INFERRED_LINKS + 1) {
        for _ in 0..3 {
            let task = std::pin::pin!(async {}.in_operator(&child));
            assert!(
                task.poll(&mut Context::from_waker(Waker::noop()))
                    .is_ready()
            );
        }
    }
    let links = second(&run).links;
    assert_eq!(links.len(), INFERRED_LINKS);
    assert!(
        links
            .iter()
            .all(|link| link.inferred && !link.undirected && &*link.source == "up")
    );
}

#[test]
fn channels_past_the_limit_are_left_out_until_a_row_is_free() {
    let (run, up, down) = pair();
    let link = run.link(&up, &down);
    let mut open: Vec<_> = (0..CHANNELS)
        .map(|_| link.credit_channel::<u8>(2))
        .collect();
    assert_carries(&link, &up, &down);
    assert_carries(&run.link(&down, &up), &down, &up);
    let status = second(&run);
    assert_eq!((status.links.len(), status.links[0].messages), (1, Some(0)));
    assert_warns(&status, &format!("more than {CHANNELS} channels"));

    open.truncate(CHANNELS - 3);
    assert_carries(&link, &up, &down);
    assert_eq!(second(&run).links[0].messages, Some(600));
}

#[test]
fn a_worker_on_a_lane_past_the_limit_is_still_counted() {
    let (run, up, _) = pair();
    let _lanes: Vec<_> = (0..LANES).map(|_| run.lane()).collect();
    let (lane, mut worker) = (run.thread_lane(), up.worker());
    worker.join(&lane);
    worker.set(Activity::DATA);
    lane.known_until(lane.now());
    let status = second(&run);
    assert_eq!(status.operators[0].busy, Some(1.0));
    assert_warns(&status, &format!("more than {LANES} lanes"));
}

#[test]
fn gauges_past_the_limit_are_left_out() {
    let (run, up, _) = pair();
    let gauge = |worker| up.gauge("rows", worker as u32, Combine::Sum);
    let mut gauges: Vec<_> = (0..GAUGES + 2).map(gauge).collect();
    gauges.iter_mut().for_each(|gauge| gauge.set(1));
    let status = second(&run);
    assert_eq!(status.operators[0].gauges[0].value, Some(GAUGES as u64));
    assert_warns(&status, &format!("more than {GAUGES} gauges"));
}

#[test]
fn an_operator_shows_its_first_16_names_of_gauges() {
    let (run, up, _) = pair();
    let gauge = |name: u8| up.gauge(&name.to_string(), None, Combine::Sum);
    let _gauges: Vec<_> = (0..20).map(gauge).collect();
    let status = second(&run);
    let names = status.operators[0]
        .gauges
        .iter()
        .map(|gauge| gauge.name.parse());
    assert!(names.eq((0..16).map(Ok)));
}

#[test]
fn the_first_holds_and_victims_are_kept() {
    let run = ManualRun::start(builder()).unwrap();
    let all = operators(&run, VICTIMS + 2);
    let hold = Hold::stuck("Held", LONG).cause(&all[0]).victims(&all[1..]);
    run.set_holds(std::iter::repeat(hold));
    let holds = run.owner.core.holds.load_full().unwrap();
    assert_eq!(holds.1.len(), HOLDS);
    assert!(holds.1[0].victims.iter().copied().eq(1..=VICTIMS as u32));
    assert!(second(&run).verdict.text.contains("Held"));
}

#[test]
fn ports_past_the_limit_are_counted_with_the_last() {
    let (run, up, _) = pair();
    let mut worker = up.worker();
    for port in [1023, 1024, u32::MAX] {
        worker.input(port, Size::RECORD);
        worker.set(Activity::starved_on_port(port));
    }
    let status = second(&run);
    let last = status.operators[0].inputs.last().unwrap();
    assert_eq!((last.port, last.records), (1023, Some(3)));
    assert_eq!(status.operators[0].starved, Some(1.0));
}

#[test]
fn a_tasks_wait_names_its_first_channels() {
    let (run, up, down) = pair();
    let probes = |port| run.link(&up, &down).port(port).probes(Credit::messages(1));
    let open: Vec<_> = (0..=WAIT_REASONS)
        .map(|at| probes(u32::from(at == WAIT_REASONS)))
        .collect();
    let ids: Vec<_> = open.iter().map(|(_, receiver)| receiver.id()).collect();
    let wait = std::future::pending::<()>().waits_as(Activity::starved_on_several(&ids));
    let mut task = std::pin::pin!(wait.in_operator(&down));
    let mut context = Context::from_waker(Waker::noop());
    assert_eq!(task.as_mut().poll(&mut context), Poll::Pending);
    let status = second(&run);
    assert_eq!(status.operators[1].starved, Some(1.0));
    assert!(status.links[0].starved > Some(0.0));
    assert_eq!(status.links[1].starved, Some(0.0));
}

#[cfg(feature = "tracing")]
#[test]
fn the_operators_of_one_threads_spans_are_left_out_past_the_limit() {
    use tracing_subscriber::layer::SubscriberExt;
    let (run, steps) = (
        ManualRun::start(builder()).unwrap(),
        crate::SpanSteps::new(),
    );
    steps.attach(&run);
    tracing::subscriber::with_default(tracing_subscriber::registry().with(steps.layer()), || {
        for id in 0..SPAN_OPERATORS + 2 {
            assert_eq!(
                tracing::info_span!("step", operator = id).in_scope(|| id),
                id
            );
        }
    });
    let status = second(&run);
    assert_eq!(status.operators.len(), SPAN_OPERATORS);
    assert_warns(&status, &format!("more than {SPAN_OPERATORS} operators"));
}

#[test]
fn the_first_different_warnings_are_kept() {
    let (run, ..) = pair();
    (0..100).for_each(|number| run.warn(&(number / 2).to_string()));
    let first = (0..WARNINGS).map(|number| number.to_string());
    assert!(second(&run).warnings.into_iter().eq(first));
}

/// Says what it is given, and then waits until its gate's sender is dropped.
#[derive(Clone)]
struct Gated {
    said: Sender<String>,
    gate: Receiver<()>,
}

impl Gated {
    fn new() -> (Self, Receiver<String>, Sender<()>) {
        let ((said, heard), (closed, gate)) = (unbounded(), unbounded());
        (Self { said, gate }, heard, closed)
    }

    fn take(&self, text: &str) {
        let _ = self.said.send(text.to_owned());
        let _ = self.gate.recv();
    }

    /// Makes it the log of the runs that `start` starts.
    fn as_log<T>(&self, start: impl FnOnce() -> T) -> T {
        let log = self.clone();
        let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::WARN);
        tracing::subscriber::with_default(
            subscriber.with_writer(move || log.clone()).finish(),
            start,
        )
    }
}

impl Bus for Gated {
    fn publish(&self, event: &Event) -> Result<(), BusError> {
        self.take(event.run_id());
        Ok(())
    }
}

impl io::Write for Gated {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.take(&String::from_utf8_lossy(bytes));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_run_past_the_limit_works_unobserved_and_the_log_says_so() {
    let _alone = lock(&PROCESS);
    let start = || builder().end_timeout(LONG).start().unwrap();
    let mut live: Vec<_> = (0..LIVE_RUNS).map(|_| start()).collect();
    let (log, lines, _) = Gated::new();
    let surplus = log.as_log(start);
    let (up, down) = (surplus.operator("up"), surplus.operator("down"));
    assert_carries(&surplus.link(&up, &down), &up, &down);
    surplus.finish();
    assert_eq!(surplus.status_json(), None);
    assert!(lines.recv().unwrap().contains("a run is not observed"));

    live.pop();
    let next = start();
    next.finish();
    assert!(next.status_json().is_some());
}

#[test]
fn a_bus_past_the_limit_gets_no_events() {
    let _alone = lock(&PROCESS);
    let (mut builder, mut heard) = (builder().end_timeout(LONG), Vec::new());
    for (bus, events, _) in (0..=BUSES).map(|_| Gated::new()) {
        builder = builder.bus(Arc::new(bus));
        heard.push(events);
    }
    let run = ManualRun::start(builder).unwrap();
    assert_warns(&second(&run), "A bus gets no events");
    drop(run);
    let served: Vec<_> = heard
        .iter()
        .map(|events| events.iter().count() > 0)
        .collect();
    assert_eq!(served, [&[true; BUSES][..], &[false]].concat());
}

#[test]
fn a_slow_bus_skips_the_runs_past_the_limit_and_the_log_says_so_once() {
    let _alone = lock(&PROCESS);
    let ((bus, events, closed), (log, lines, _)) = (Gated::new(), Gated::new());
    let builder = builder()
        .bus(Arc::new(bus))
        .end_timeout(Duration::from_nanos(1));
    let start = || log.as_log(|| ManualRun::start(builder.clone()).unwrap());
    let first = start();
    first.tick();
    let first_id = events.recv().unwrap();
    let complete = |_| start().id().to_owned();
    let later: Vec<_> = (0..RUNS_BEHIND_A_BUS + 2).map(complete).collect();
    drop((first, closed, builder, log));

    let mut served: Vec<_> = events.iter().filter(|id| *id != first_id).collect();
    served.dedup();
    assert_eq!(served, later[..RUNS_BEHIND_A_BUS]);
    let lines: Vec<_> = lines.iter().collect();
    assert!(
        lines.len() == 1 && lines[0].contains("a bus skips samples"),
        "{lines:?}"
    );
}

#[test]
fn a_slow_log_loses_the_events_past_the_limit_and_holds_up_nobody() {
    let _alone = lock(&PROCESS);
    let (log, lines, closed) = Gated::new();
    let run = log.as_log(|| ManualRun::start(builder()).unwrap());
    let emit = || run.owner.core.log.emit(|| tracing::warn!("an event"));
    emit();
    lines.recv().unwrap();
    (0..2 * LOG_EVENTS).for_each(|_| emit());
    run.warn("Lost to the log.");
    assert_warns(&second(&run), "Lost to the log.");
    drop((closed, run, log));
    // The ends of other tests' runs may have taken a few places.
    assert!((LOG_EVENTS / 2..=LOG_EVENTS).contains(&lines.iter().count()));
}
