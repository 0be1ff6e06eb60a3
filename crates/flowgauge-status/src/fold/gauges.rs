//! The figures that an engine defines, by operator and by worker.

use flowgauge_proto::Sample;

use crate::model::{GaugeStatus, Name, OperatorId, ids};

/// The most names that one operator shows.
const MOST_NAMES: usize = 16;

#[derive(Debug)]
struct Contribution {
    operator: OperatorId,
    worker: Option<u32>,
    highest: bool,
    figure: GaugeStatus,
}

/// What each worker contributes to each gauge in one sample, in the order of their operators.
#[derive(Debug, Default)]
pub(crate) struct Gauges(Vec<Contribution>);

impl Gauges {
    pub(crate) fn read(sample: &Sample) -> Self {
        let (mut contributions, mut names) = (Vec::new(), Vec::<Name>::new());
        for (operator, row) in ids(sample.operators.len()).zip(&sample.operators) {
            names.clear();
            for gauge in &row.gauges {
                let name = match names.iter().find(|name| ***name == *gauge.name) {
                    Some(name) => name.clone(),
                    None if names.len() == MOST_NAMES => continue,
                    None => {
                        names.push(gauge.name.as_str().into());
                        names[names.len() - 1].clone()
                    }
                };
                contributions.push(Contribution {
                    operator,
                    worker: gauge.worker,
                    highest: gauge.highest,
                    figure: GaugeStatus {
                        name,
                        value: gauge.value,
                        peak: gauge.peak,
                    },
                });
            }
        }
        Self(contributions)
    }

    pub(crate) fn of_operator(&self, operator: OperatorId) -> Vec<GaugeStatus> {
        combine(self.contributions(operator))
    }

    pub(crate) fn of_worker(&self, operator: OperatorId, index: u32) -> Vec<GaugeStatus> {
        combine(
            self.contributions(operator)
                .filter(|contribution| contribution.worker == Some(index)),
        )
    }

    fn contributions(&self, operator: OperatorId) -> impl Iterator<Item = &Contribution> {
        let first = self
            .0
            .partition_point(|contribution| contribution.operator < operator);
        self.0[first..]
            .iter()
            .take_while(move |contribution| contribution.operator == operator)
    }
}

/// Adds up the contributions by name, or takes the highest. A gauge is unknown only if every
/// contribution to it is unknown.
fn combine<'a>(contributions: impl Iterator<Item = &'a Contribution>) -> Vec<GaugeStatus> {
    let mut figures: Vec<GaugeStatus> = Vec::new();
    for contribution in contributions {
        let by = if contribution.highest {
            u64::max
        } else {
            u64::saturating_add
        };
        let join = |first: Option<u64>, second| first.into_iter().chain(second).reduce(by);
        match figures
            .iter_mut()
            .find(|known| known.name == contribution.figure.name)
        {
            Some(known) => {
                known.value = join(known.value, contribution.figure.value);
                known.peak = join(known.peak, contribution.figure.peak);
            }
            None => figures.push(contribution.figure.clone()),
        }
    }
    figures
}
