//! Seconds and shares, the units of most figures.

/// `part / whole`, at most 1. Unknown if `whole` is 0.
pub(crate) fn share(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| (part / whole).min(1.0))
}

pub(crate) fn seconds(nanos: f64) -> f64 {
    nanos / 1e9
}
