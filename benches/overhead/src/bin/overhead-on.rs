//! flowgauge on, the bare channels and the control.

fn main() {
    flowgauge_overhead::serve();
}
