//! The code in the adapter's page.

flowgauge_docs::examples!("docs/datafusion.md", {
    use datafusion::execution::SessionStateBuilder;
    use datafusion::prelude::SessionContext;
});
