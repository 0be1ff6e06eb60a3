//! Run files and their index, for flowgauge.
