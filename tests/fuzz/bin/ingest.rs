//! libFuzzer on [`flowgauge_fuzz::INGEST`].

#![no_main]

flowgauge_fuzz::fuzz!(flowgauge_fuzz::INGEST);
