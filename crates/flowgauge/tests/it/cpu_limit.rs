//! The bound on the sampler's share of a core.

use std::time::Instant;

use flowgauge::Size;
use serde_json::Value;

use crate::manual::{check, millis, seconds};
use crate::serve::{builder, in_own_process};

#[test]
fn a_sampler_that_is_over_its_limit_says_so_and_still_counts_everything() {
    in_own_process(&[("FLOWGAUGE_CPU_LIMIT", "0.1 %")], || {
        let run = builder().serve(false).interval(millis(10)).start().unwrap();
        let handle = run.operator("handle");
        let mut workers: Vec<_> = (0..20_000).map(|_| handle.worker()).collect();
        let said = "put off, to keep the sampler within 0.1% of a core";
        let began = Instant::now();
        while !run
            .status_json()
            .is_some_and(|status| status.contains(said))
        {
            assert!(began.elapsed() < seconds(120));
            std::thread::sleep(millis(20));
        }
        (workers.iter_mut()).for_each(|worker| worker.input(0, Size::records(1)));
        run.finish();
        let report: Value = serde_json::from_str(&run.status_json().unwrap()).unwrap();
        check!(report["operators"][0], { "recordsIn": 20_000 });
    });
}

#[test]
fn a_limit_out_of_range_is_an_error_that_names_it() {
    for share in [0.0, 5.0, f64::NAN] {
        let error = builder().cpu_limit(share).start().unwrap_err();
        assert!(error.to_string().contains("cpu_limit"), "{error}");
    }
}
