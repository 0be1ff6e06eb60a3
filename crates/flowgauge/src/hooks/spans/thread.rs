//! The workers that a thread's spans are steps of. They end with the thread, or when it first meets
//! a new run after theirs has ended.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use flowgauge_proto as proto;
use tracing::Metadata;
use tracing::span::Id;

use crate::hooks::stack::{self, Frame, Undo};
use crate::hooks::{LaneCore, WorkerCore};
use crate::sampler::{OperatorCore, Role, RunCore};
use crate::types::{Activity, clip, limits::SPAN_OPERATORS};

/// In a span's extensions: what it is a step of. Each thread makes its own, so that counting the
/// references to one is not contended.
pub(super) struct Target {
    run: Arc<RunCore>,
    operator: Arc<OperatorCore>,
    position: u32,
}

/// Ends its worker when it is dropped. It is empty while the worker is on the thread's stack.
struct OwnedWorker {
    core: Option<Box<WorkerCore>>,
}

impl Drop for OwnedWorker {
    fn drop(&mut self) {
        if let Some(core) = self.core.take() {
            core.end();
        }
    }
}

struct InRun {
    lane: Option<Arc<LaneCore>>,
    run: Arc<RunCore>,
    targets: HashMap<Box<str>, Arc<Target>>,
    /// By operator. There are several only if its spans nest around another operator's.
    idle: HashMap<u32, Vec<OwnedWorker>>,
}

enum Step {
    OfCurrent(Option<Undo>),
    OfOwn {
        frame: Frame,
        worker: OwnedWorker,
        run: u32,
        operator: u32,
    },
}

#[derive(Default)]
struct Thread {
    runs: Vec<InRun>,
    /// The spans that are entered, innermost last.
    open: Vec<(Id, Step)>,
}

thread_local! {
    static THREAD: RefCell<Thread> = RefCell::default();
}

/// `None` while the thread ends.
fn with_thread<T>(edit: impl FnOnce(&mut Thread) -> Option<T>) -> Option<T> {
    THREAD
        .try_with(|thread| edit(&mut *thread.try_borrow_mut().ok()?))
        .ok()?
}

impl Thread {
    fn in_run(&mut self, run: &Arc<RunCore>) -> &mut InRun {
        let known = self.runs.iter().position(|known| known.run.tag == run.tag);
        let place = known.unwrap_or_else(|| {
            self.runs.retain(|known| known.run.end.get().is_none());
            self.runs.push(InRun {
                lane: None,
                run: Arc::clone(run),
                targets: HashMap::new(),
                idle: HashMap::new(),
            });
            self.runs.len() - 1
        });
        &mut self.runs[place]
    }

    fn end(&mut self, step: Step) {
        match step {
            Step::OfCurrent(undo) => undo.into_iter().for_each(Undo::apply),
            Step::OfOwn {
                frame,
                mut worker,
                run,
                operator,
            } => {
                frame.leave(&mut worker.core, |_, _| Some(frame.before));
                if let Some(known) = self.runs.iter_mut().find(|known| known.run.tag == run) {
                    known.idle.entry(operator).or_default().push(worker);
                }
            }
        }
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        while let Some((_, step)) = self.open.pop() {
            self.end(step);
        }
    }
}

/// The operator `id` of `run`, which is declared at `span` if it is new.
pub(super) fn target(run: &Arc<RunCore>, id: &str, span: &Metadata<'_>) -> Option<Arc<Target>> {
    with_thread(|thread| {
        let targets = &mut thread.in_run(run).targets;
        if let Some(target) = targets.get(id) {
            return Some(Arc::clone(target));
        }
        let id = clip(id);
        if let Some(target) = targets.get(id.as_str()) {
            return Some(Arc::clone(target));
        }
        if targets.len() >= SPAN_OPERATORS {
            run.warn(format!(
                "The spans of one thread name more than {SPAN_OPERATORS} operators. The rest are left out."
            ));
            return None;
        }
        let operator = run.add_operator(proto::Operator {
            id: id.clone(),
            location: span.file().map(|file| proto::SourceLocation {
                file: clip(file),
                line: span.line().unwrap_or(0),
                column: 0,
            }),
            ..Default::default()
        });
        let target = Arc::new(Target {
            run: Arc::clone(run),
            position: operator.position?,
            operator,
        });
        targets.insert(id.into(), Arc::clone(&target));
        Some(target)
    })
}

pub(super) fn enter(span: &Id, target: &Target, between: Activity<'_>) {
    with_thread(|thread| {
        let step = if stack::with_current(|core| core.belongs_to(&target.operator)) == Some(true) {
            Step::OfCurrent(Undo::step())
        } else {
            let known = thread.in_run(&target.run);
            let idle = known.idle.get_mut(&target.position).and_then(Vec::pop);
            let mut worker = idle.unwrap_or_else(|| {
                let mut core = WorkerCore::start(&target.run, &target.operator, Role::Worker(None));
                core.join(
                    known
                        .lane
                        .get_or_insert_with(|| LaneCore::open(&target.run, true)),
                );
                core.set(between);
                OwnedWorker { core: Some(core) }
            });
            Step::OfOwn {
                frame: Frame::enter(&mut worker.core, true),
                worker,
                run: target.run.tag,
                operator: target.position,
            }
        };
        thread.open.push((span.clone(), step));
        Some(())
    });
}

pub(super) fn exit(span: &Id) {
    with_thread(|thread| {
        let place = thread.open.iter().rposition(|(open, _)| open == span)?;
        let (_, step) = thread.open.remove(place);
        thread.end(step);
        Some(())
    });
}
