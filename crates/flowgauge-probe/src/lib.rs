//! Lock-free cells and the clock of flowgauge.
