//! Tells the shared source which DataFusion it is built for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-cfg=datafusion_55");
}
