//! libFuzzer on [`flowgauge_fuzz::RUN_FILE`].

#![no_main]

flowgauge_fuzz::fuzz!(flowgauge_fuzz::RUN_FILE);
