//! The counters of each workflow, which outlive its runs and never fall.
//!
//! The ledger remembers how much of each live run it has counted, and adds only what came after that.
//! It looks at a run at each scrape and at the run's end, so a tick of a live run costs nothing here.

use std::{
    collections::{BTreeMap, HashMap},
    time::SystemTime,
};

use flowgauge_status::{Name, Snapshot, State};

use super::{
    counters::{self, RECORDS_IN, Readings},
    subject::Subject,
};

/// The states in which a run can end.
pub(super) const ENDS: [State; 4] = [
    State::Completed,
    State::Failed,
    State::Killed,
    State::Interrupted,
];

/// How many rows are kept beyond those of live runs. A workflow has one, and one for each of its
/// operators and links.
const ROWS_KEPT: usize = 5_000;

#[derive(Default)]
pub(crate) struct Ledger {
    pub(super) workflows: BTreeMap<Name, Workflow>,
    /// How much of each live run is in its workflow's rows, by the run's id.
    pub(super) runs: HashMap<Name, Run>,
    /// How many rows all workflows have together.
    size: usize,
    /// Rises with each look at a run.
    clock: u64,
}

#[derive(Default)]
pub(super) struct Workflow {
    pub(super) rows: Rows,
    /// For each of [`ENDS`], how many runs ended so, and when the last did.
    pub(super) ends: [(u64, Option<SystemTime>); ENDS.len()],
}

pub(super) struct Run {
    workflow: Name,
    pub(super) rows: Rows,
    /// Whether a status of it has had a row that is a sum of ended operators.
    had_sums: bool,
}

impl Run {
    fn of(workflow: &Name) -> Self {
        Self {
            workflow: workflow.clone(),
            rows: Rows::new(),
            had_sums: false,
        }
    }
}

pub(super) type Rows = BTreeMap<Subject, Row>;

/// The counters of one subject, in the order of its list in [`counters`].
#[derive(Default)]
pub(super) struct Row {
    totals: Vec<Total>,
    /// The ledger's clock when a run last had this subject.
    used: u64,
}

#[derive(Clone, Copy, Default)]
struct Total {
    value: f64,
    is_known: bool,
}

impl Row {
    pub(super) fn value(&self, counter: usize) -> Option<f64> {
        let total = self.totals.get(counter)?;
        total.is_known.then_some(total.value)
    }

    fn total(&mut self, counter: usize) -> &mut Total {
        if self.totals.len() <= counter {
            self.totals.resize(counter + 1, Total::default());
        }
        &mut self.totals[counter]
    }

    /// Raises a run's `counted` row to `readings`, and this row by as much.
    fn raise(&mut self, counted: &mut Row, readings: &Readings) {
        // Backwards, so that a new row is allocated once.
        for (counter, reading) in readings.iter().enumerate().rev() {
            let (total, counted) = (self.total(counter), counted.total(counter));
            // A new run may not know a figure yet. That must not hide what earlier runs counted.
            total.is_known = reading.is_some() || total.value > 0.0 && counted.value == 0.0;
            counted.is_known = reading.is_some();
            if let Some(reading) = reading.filter(|reading| *reading > counted.value) {
                total.value += reading - counted.value;
                counted.value = reading;
            }
        }
    }
}

impl Ledger {
    /// Counts what a run has done since the last look at it.
    pub(crate) fn count(&mut self, snapshot: &Snapshot) {
        let run = &snapshot.status().run;
        self.clock += 1;
        let workflow = &mut self.workflows.entry(run.name.clone()).or_default().rows;
        let counted = self.runs.entry(run.id.clone());
        let Run {
            rows: counted,
            had_sums,
            ..
        } = counted.or_insert_with(|| Run::of(&run.name));
        // The operators in a sum are counted one by one, by the run's report at the latest.
        let is_sum = |operator: usize| snapshot.status().operators[operator].stands_for > 0;
        *had_sums |= (0..snapshot.status().operators.len()).any(is_sum);
        let size_before = workflow.len();
        let mut raise = |counted: &mut Rows, subject: Subject, readings: Readings| {
            let row = workflow.entry(subject.clone()).or_default();
            row.used = self.clock;
            row.raise(counted.entry(subject).or_default(), &readings);
        };
        let value = |counted: &Rows, subject: &Subject, counter: usize| {
            let total = counted.get(subject).and_then(|row| row.totals.get(counter));
            total.map_or(0.0, |total| total.value)
        };

        // The status's own figure falls when a sink gains an output. So each present sink adds what it
        // has taken since the last look.
        let mut delivered = value(counted, &Subject::Run, 0);
        let mut is_sink = vec![true; snapshot.graph().operators.len()];
        for link in &snapshot.graph().links {
            is_sink[link.source.index()] = false;
        }
        let operators = counters::of_operators(snapshot).enumerate();
        for (operator, (subject, readings)) in operators.filter(|(operator, _)| !is_sum(*operator))
        {
            if let Some(taken) = readings[RECORDS_IN].filter(|_| is_sink[operator]) {
                delivered += (taken - value(counted, &subject, RECORDS_IN)).max(0.0);
            }
            raise(counted, subject, readings);
        }
        for ((subject, readings), ends) in counters::of_links(snapshot).zip(&snapshot.graph().links)
        {
            if !is_sum(ends.source.index()) && !is_sum(ends.target.index()) {
                raise(counted, subject, readings);
            }
        }
        if *had_sums {
            // A sink may have come and gone between two looks, and only the status's own figure has it.
            delivered = counters::count(run.records).unwrap_or(delivered);
        }
        raise(
            counted,
            Subject::Run,
            vec![run.records.and(Some(delivered))],
        );
        self.size += workflow.len() - size_before;
    }

    /// Counts the last snapshot of a run, which ended `at` that time.
    pub(crate) fn end(&mut self, snapshot: &Snapshot, at: SystemTime) {
        let run = &snapshot.status().run;
        self.count(snapshot);
        self.runs.remove(&run.id);
        if let Some(end) = ENDS.iter().position(|state| *state == run.state)
            && let Some(workflow) = self.workflows.get_mut(&run.name)
        {
            workflow.ends[end] = (workflow.ends[end].0 + 1, Some(at));
        }
        self.trim();
    }

    /// From now on the totals of the run `whole` include those of the run `part`. What was counted of
    /// `part` must not be counted again.
    pub(crate) fn absorb(&mut self, part: &str, whole: &str) {
        let Some(part) = self.runs.remove(part) else {
            return;
        };
        let whole = self.runs.entry(whole.into());
        let whole = &mut whole.or_insert_with(|| Run::of(&part.workflow)).rows;
        for (subject, row) in part.rows {
            let sum = whole.entry(subject).or_default();
            for (counter, total) in row.totals.iter().enumerate() {
                sum.total(counter).value += total.value;
            }
        }
    }

    /// Past the bound, drops the rows that were used longest ago, and never those of a live run. It
    /// frees a quarter of the room at once, so that it is rarely needed.
    fn trim(&mut self) {
        let live: usize = self.runs.values().map(|run| run.rows.len()).sum();
        if self.size <= ROWS_KEPT + live {
            return;
        }
        self.clock += 1;
        for run in self.runs.values() {
            let Some(workflow) = self.workflows.get_mut(&run.workflow) else {
                continue;
            };
            for subject in run.rows.keys() {
                if let Some(row) = workflow.rows.get_mut(subject) {
                    row.used = self.clock;
                }
            }
        }
        // A workflow's own row outlasts those of its operators and links, however many they are.
        let age = |subject: &Subject, row: &Row| (row.used, *subject == Subject::Run);
        let rows = self.workflows.values().flat_map(|workflow| &workflow.rows);
        let ages = rows.map(|(subject, row)| age(subject, row));
        let mut ages: Vec<_> = ages.filter(|&(used, _)| used < self.clock).collect();
        let surplus = ages.len() - ROWS_KEPT * 3 / 4;
        let (_, &mut newest_dropped, _) = ages.select_nth_unstable(surplus - 1);
        self.workflows.retain(|_, workflow| {
            let rows = &mut workflow.rows;
            rows.retain(|subject, row| age(subject, row) > newest_dropped);
            !rows.is_empty()
        });
        self.size = self.workflows.values().map(|kept| kept.rows.len()).sum();
    }
}
