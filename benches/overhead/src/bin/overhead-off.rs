//! flowgauge off, the bare channels and the peers.

fn main() {
    assert_eq!(
        size_of::<flowgauge::Run>(),
        0,
        "this build has flowgauge on"
    );
    flowgauge_overhead::serve();
}
