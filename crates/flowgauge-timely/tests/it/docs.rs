//! The code in the adapter's page.

flowgauge_docs::examples!("docs/timely.md", {
    use differential_dataflow::VecCollection;
    use std::time::Duration;
    use timely::order::Product;

    fn least(_: &u32, _: &[(&u32, isize)], _: &mut Vec<(u32, isize)>) {}
    fn compile(_: &str) {}
    let (config, worker): (timely::Config, &mut timely::worker::Worker) = given();
    let (offers, rule): (VecCollection<'_, u64, (u32, u32)>, &str) = given();
    let scope = offers.scope();
});
