//! libFuzzer on [`flowgauge_fuzz::REPORT`].

#![no_main]

flowgauge_fuzz::fuzz!(flowgauge_fuzz::REPORT);
