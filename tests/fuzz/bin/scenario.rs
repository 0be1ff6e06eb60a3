//! libFuzzer on [`flowgauge_fuzz::SCENARIO`].

#![no_main]

flowgauge_fuzz::fuzz!(flowgauge_fuzz::SCENARIO);
