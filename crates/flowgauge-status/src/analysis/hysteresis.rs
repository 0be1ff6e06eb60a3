//! What keeps a verdict from flickering.
//!
//! To be named, an operator or a link must pass a strict test. For a short while after it last did, a
//! looser one is enough. Only the strict test is remembered, so a verdict depends on the last few
//! seconds alone, and a real change, which fails both tests, shows without delay.

use typed_index_collections::TiVec;

use super::finding::{Cause, Finding};
use crate::model::{ByLink, ByOperator, LinkId, OperatorId};

/// For how long the looser test applies.
pub(crate) const HYSTERESIS_NANOS: u64 = 2_000_000_000;

/// By position, the time until which the looser test applies.
#[derive(Debug, Default)]
pub(crate) struct Hysteresis {
    limiting: ByOperator<u64>,
    skewed: ByOperator<u64>,
    links: ByLink<u64>,
}

impl Hysteresis {
    pub(crate) fn renew(&mut self, finding: &Finding, now: u64) {
        fn renew<I: Copy + Into<usize>>(list: &mut TiVec<I, u64>, ids: &[I], now: u64) {
            for position in ids.iter().map(|&id| id.into()) {
                list.resize(list.len().max(position + 1), 0);
                list.raw[position] = now.saturating_add(HYSTERESIS_NANOS);
            }
        }
        match finding.cause {
            Cause::Work => renew(&mut self.limiting, &finding.operators, now),
            Cause::Skew => {
                renew(&mut self.limiting, &finding.operators, now);
                renew(&mut self.skewed, &finding.operators, now);
            }
            Cause::Link => renew(&mut self.links, &finding.links, now),
            _ => {}
        }
    }

    pub(crate) fn at(&self, now: u64) -> Thresholds<'_> {
        Thresholds {
            limiting: &self.limiting.raw,
            skewed: &self.skewed.raw,
            links: &self.links.raw,
            now,
        }
    }
}

/// Which tests apply at one moment. By default, the strict ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Thresholds<'a> {
    limiting: &'a [u64],
    skewed: &'a [u64],
    links: &'a [u64],
    now: u64,
}

/// A threshold for the strict test, and one for the looser.
#[derive(Clone, Copy)]
pub(crate) struct Threshold {
    pub(crate) strict: f64,
    pub(crate) loose: f64,
}

impl Thresholds<'_> {
    pub(crate) fn limiting(&self, operator: OperatorId, threshold: Threshold) -> f64 {
        self.pick(self.limiting, operator.index(), threshold)
    }

    pub(crate) fn skewed(&self, operator: OperatorId, threshold: Threshold) -> f64 {
        self.pick(self.skewed, operator.index(), threshold)
    }

    pub(crate) fn link(&self, link: LinkId, threshold: Threshold) -> f64 {
        self.pick(self.links, link.index(), threshold)
    }

    fn pick(&self, list: &[u64], index: usize, threshold: Threshold) -> f64 {
        if list.get(index).is_some_and(|&until| until > self.now) {
            threshold.loose
        } else {
            threshold.strict
        }
    }
}
