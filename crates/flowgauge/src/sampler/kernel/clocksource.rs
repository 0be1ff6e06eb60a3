//! Tells the clock whether Linux still trusts the processor's counter.

use std::time::Duration;

use flowgauge_probe::Clock;

use super::cached::Cached;

/// The kernel takes a counter that it has found unstable off this list.
const SOURCES: &str = "/sys/devices/system/clocksource/clocksource0/available_clocksource";

/// Checks the counter, unless that was done in the last second.
pub(crate) fn check() {
    static CHECKED: Cached<()> = Cached::new(Duration::from_secs(1));
    CHECKED.get(|| {
        let sources = std::fs::read_to_string(SOURCES).unwrap_or_default();
        Clock::real().check_counter(!is_rejected(&sources));
    });
}

/// A system that lists no source has rejected none.
fn is_rejected(sources: &str) -> bool {
    !sources.trim().is_empty() && !sources.contains("tsc")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counter_is_rejected_only_if_the_kernel_lists_others_without_it() {
        assert!(is_rejected("hpet acpi_pm \n"));
        assert!(!is_rejected("kvm-clock tsc acpi_pm \n"));
        assert!(!is_rejected(""));
    }
}
