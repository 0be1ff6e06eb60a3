//! The adapter over a flowgauge without `enabled`. `tests/suites/datafusion` builds it.

use datafusion::execution::SessionStateBuilder;
use flowgauge_datafusion::WithFlowgauge;

#[test]
fn no_rule_is_installed() {
    let rules = |builder: SessionStateBuilder| builder.build().physical_optimizers().len();
    assert_eq!(rules(SessionStateBuilder::new().with_flowgauge()), rules(SessionStateBuilder::new()));
}
