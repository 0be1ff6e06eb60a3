//! What keeps a verdict from flickering.
//!
//! To be named, an operator or a link must pass a strict test. For a short while after it last did, a
//! looser one is enough. Only the strict test is remembered, so a verdict depends on the last few
//! seconds alone, and a real change, which fails both tests, shows without delay.

use super::finding::{Cause, Finding};

/// For how long the looser test applies.
pub(crate) const HOLD_NANOS: u64 = 2_000_000_000;

/// By position, the time until which the looser test applies.
#[derive(Debug, Default)]
pub(crate) struct Holds {
    limiting: Vec<u64>,
    skewed: Vec<u64>,
    links: Vec<u64>,
}

impl Holds {
    pub(crate) fn renew(&mut self, finding: &Finding, now: u64) {
        let renew = |list: &mut Vec<u64>, positions: &[usize]| {
            for &position in positions {
                list.resize(list.len().max(position + 1), 0);
                list[position] = now.saturating_add(HOLD_NANOS);
            }
        };
        match finding.cause {
            Cause::Work => renew(&mut self.limiting, &finding.operators),
            Cause::Skew => {
                renew(&mut self.limiting, &finding.operators);
                renew(&mut self.skewed, &finding.operators);
            }
            Cause::Link => renew(&mut self.links, &finding.links),
            _ => {}
        }
    }

    pub(crate) fn at(&self, now: u64) -> Held<'_> {
        Held {
            limiting: &self.limiting,
            skewed: &self.skewed,
            links: &self.links,
            now,
        }
    }
}

/// Which tests apply at one moment. By default, the strict ones.
#[derive(Clone, Copy, Default)]
pub(crate) struct Held<'a> {
    limiting: &'a [u64],
    skewed: &'a [u64],
    links: &'a [u64],
    now: u64,
}

/// A threshold for the strict test, and one for the looser.
#[derive(Clone, Copy)]
pub(crate) struct Bar {
    pub(crate) strict: f64,
    pub(crate) loose: f64,
}

impl Held<'_> {
    pub(crate) fn limiting(&self, operator: usize, bar: Bar) -> f64 {
        self.pick(self.limiting, operator, bar)
    }

    pub(crate) fn skewed(&self, operator: usize, bar: Bar) -> f64 {
        self.pick(self.skewed, operator, bar)
    }

    pub(crate) fn link(&self, link: usize, bar: Bar) -> f64 {
        self.pick(self.links, link, bar)
    }

    fn pick(&self, list: &[u64], position: usize, bar: Bar) -> f64 {
        if list.get(position).is_some_and(|&until| until > self.now) {
            bar.loose
        } else {
            bar.strict
        }
    }
}
