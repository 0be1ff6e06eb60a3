//! Figures beside their targets.

use std::process::ExitCode;

/// Prints each figure beside its target, and remembers the misses.
#[derive(Debug, Default)]
pub struct Targets {
    misses: u32,
}

impl Targets {
    /// `figure` must not be above `limit`. A figure that is not a number misses.
    pub fn at_most(&mut self, what: &str, figure: f64, limit: f64) {
        self.judge(what, figure, "at most", limit, figure <= limit);
    }

    /// `figure` must not be below `limit`.
    pub fn at_least(&mut self, what: &str, figure: f64, limit: f64) {
        self.judge(what, figure, "at least", limit, figure >= limit);
    }

    /// For a `target` that is known to be missed. The miss is printed, but only a figure above `guard`, which
    /// is the present figure with room for noise, counts as one.
    pub fn guarded(&mut self, what: &str, figure: f64, target: f64, guard: f64) {
        let miss = if figure <= target {
            ""
        } else {
            ", a known miss"
        };
        self.at_most(&format!("{what} (target {target}{miss})"), figure, guard);
    }

    fn judge(&mut self, what: &str, figure: f64, relation: &str, limit: f64, holds: bool) {
        self.misses += u32::from(!holds);
        println!(
            "{} {what}: {figure:.3} ({relation} {limit})",
            if holds { "ok  " } else { "MISS" }
        );
    }

    /// A failure if there was a miss and the command line has `--check`.
    pub fn exit_code(self) -> ExitCode {
        let checked = std::env::args().any(|argument| argument == "--check");
        if checked && self.misses > 0 {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_figure_on_the_wrong_side_misses() {
        let mut targets = Targets::default();
        targets.at_most("on the limit", 1.0, 1.0);
        targets.at_least("above", 2.0, 1.0);
        targets.guarded("as it has been", 1.1, 1.0, 1.2);
        assert_eq!(targets.misses, 0);
        targets.at_most("above", 1.1, 1.0);
        targets.at_least("below", 0.9, 1.0);
        targets.at_most("not a number", f64::NAN, 1.0);
        targets.guarded("worse", 1.3, 1.0, 1.2);
        assert_eq!(targets.misses, 4);
    }
}
