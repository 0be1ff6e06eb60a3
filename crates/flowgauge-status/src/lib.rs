//! The pure core of flowgauge: from samples to status.
