//! The parts of a sample that are in the engine's own terms: gauges and holds.

use std::sync::Arc;

use flowgauge_proto::{GaugeSample, Hold, Sample};
use flowgauge_status::input::Dormant;

use super::Scan;
use crate::sampler::{GaugeCell, RunCore};

#[derive(Default)]
pub(super) struct CustomScanner {
    /// Those that have no row yet, each with the position of its operator.
    new: Vec<(u32, GaugeSample, Arc<GaugeCell>)>,
    /// The position of the operator, that of the row within it, and the cell.
    gauges: Vec<(usize, usize, Arc<GaugeCell>)>,
    /// The same for dormant operators.
    dormant: Vec<(usize, usize, Arc<GaugeCell>)>,
}

impl CustomScanner {
    pub(super) fn add(&mut self, operator: u32, row: GaugeSample, cell: Arc<GaugeCell>) {
        self.new.push((operator, row, cell));
    }

    pub(super) fn set_dormant(&mut self, dormant: &Dormant) {
        let all = self.dormant.drain(..).chain(self.gauges.drain(..));
        (self.dormant, self.gauges) =
            all.partition(|gauge| dormant.operators.contains(gauge.0 as u32));
    }

    pub(super) fn scan(&mut self, run: &RunCore, scan: Scan<'_>, sample: &mut Sample) {
        for (operator, row, cell) in self.new.drain(..) {
            let rows = &mut sample.operators[operator as usize].gauges;
            self.gauges.push((operator as usize, rows.len(), cell));
            rows.push(row);
        }
        for (operator, row, cell) in &self.gauges {
            let row = &mut sample.operators[*operator].gauges[*row];
            (row.value, row.peak) = cell.read();
        }

        sample.holds.clear();
        if let Some((set_at, holds)) = run.holds.load().as_deref() {
            // An operator may have been declared after this scan read the topology.
            let operators = sample.operators.len();
            let known = |position: &u32| (*position as usize) < operators;
            sample.holds.extend(holds.iter().map(|hold| {
                Hold {
                    age_nanos: hold
                        .age_nanos
                        .saturating_add(scan.now.saturating_sub(*set_at)),
                    cause: hold.cause.filter(known),
                    victims: hold.victims.iter().copied().filter(known).collect(),
                    ..hold.clone()
                }
            }));
        }
    }
}
