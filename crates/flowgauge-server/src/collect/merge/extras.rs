//! The rows of a process's samples that its topology does not declare: ports, gauges, lanes and pools.

use flowgauge_proto::Sample;

/// The greatest length that each such list has had, since the totals never shrink a list.
#[derive(Debug, Default)]
pub(super) struct Extras {
    /// By worker.
    inputs: Vec<usize>,
    outputs: Vec<usize>,
    /// By operator.
    gauges: Vec<usize>,
    lanes: usize,
    pools: usize,
    total: usize,
}

impl Extras {
    pub(super) fn total(&self) -> usize {
        self.total
    }

    /// By how much `sample` would raise the total.
    pub(super) fn growth(&self, sample: &Sample) -> usize {
        let (workers, operators) = (sample.workers.iter(), sample.operators.iter());
        excess(&self.inputs, workers.clone().map(|row| row.inputs.len()))
            + excess(&self.outputs, workers.map(|row| row.outputs.len()))
            + excess(&self.gauges, operators.map(|row| row.gauges.len()))
            + sample.lanes.len().saturating_sub(self.lanes)
            + sample.pools.len().saturating_sub(self.pools)
    }

    pub(super) fn note(&mut self, sample: &Sample) {
        let growth = self.growth(sample);
        if growth == 0 {
            return;
        }
        let (workers, operators) = (sample.workers.iter(), sample.operators.iter());
        raise(
            &mut self.inputs,
            workers.clone().map(|row| row.inputs.len()),
        );
        raise(&mut self.outputs, workers.map(|row| row.outputs.len()));
        raise(&mut self.gauges, operators.map(|row| row.gauges.len()));
        self.lanes = self.lanes.max(sample.lanes.len());
        self.pools = self.pools.max(sample.pools.len());
        self.total += growth;
    }
}

fn excess(greatest: &[usize], lengths: impl Iterator<Item = usize>) -> usize {
    let greatest = greatest.iter().chain(std::iter::repeat(&0));
    let excesses = lengths.zip(greatest);
    excesses.map(|(now, &most)| now.saturating_sub(most)).sum()
}

fn raise(greatest: &mut Vec<usize>, lengths: impl ExactSizeIterator<Item = usize>) {
    greatest.resize(greatest.len().max(lengths.len()), 0);
    for (most, now) in greatest.iter_mut().zip(lengths) {
        *most = now.max(*most);
    }
}
