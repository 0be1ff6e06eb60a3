//! The figures that an engine defines, by operator and by worker.

use flowgauge_proto::Sample;

use crate::model::{GaugeStatus, Name};

/// The most names that one operator shows.
const NAMES: usize = 16;

#[derive(Debug)]
struct Part {
    operator: usize,
    worker: Option<u32>,
    highest: bool,
    figure: GaugeStatus,
}

/// The parts in one sample, in the order of their operators.
#[derive(Debug, Default)]
pub(crate) struct Gauges(Vec<Part>);

impl Gauges {
    pub(crate) fn read(sample: &Sample) -> Self {
        let (mut parts, mut names) = (Vec::new(), Vec::<Name>::new());
        for (operator, row) in sample.operators.iter().enumerate() {
            names.clear();
            for gauge in &row.gauges {
                let name = match names.iter().find(|name| ***name == *gauge.name) {
                    Some(name) => name.clone(),
                    None if names.len() == NAMES => continue,
                    None => {
                        names.push(gauge.name.as_str().into());
                        names[names.len() - 1].clone()
                    }
                };
                parts.push(Part {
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
        Self(parts)
    }

    pub(crate) fn of_operator(&self, operator: usize) -> Vec<GaugeStatus> {
        combine(self.parts(operator))
    }

    pub(crate) fn of_worker(&self, operator: usize, index: u32) -> Vec<GaugeStatus> {
        combine(
            self.parts(operator)
                .filter(|part| part.worker == Some(index)),
        )
    }

    fn parts(&self, operator: usize) -> impl Iterator<Item = &Part> {
        let first = self.0.partition_point(|part| part.operator < operator);
        self.0[first..]
            .iter()
            .take_while(move |part| part.operator == operator)
    }
}

/// A figure is unknown only if all of its parts are: a worker that has none keeps nothing.
fn combine<'a>(parts: impl Iterator<Item = &'a Part>) -> Vec<GaugeStatus> {
    let mut figures: Vec<GaugeStatus> = Vec::new();
    for part in parts {
        let by = if part.highest {
            u64::max
        } else {
            u64::saturating_add
        };
        let join = |first: Option<u64>, second| first.into_iter().chain(second).reduce(by);
        match figures
            .iter_mut()
            .find(|known| known.name == part.figure.name)
        {
            Some(known) => {
                known.value = join(known.value, part.figure.value);
                known.peak = join(known.peak, part.figure.peak);
            }
            None => figures.push(part.figure.clone()),
        }
    }
    figures
}
