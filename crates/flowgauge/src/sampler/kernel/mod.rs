//! What the sampler asks the kernel. An answer that the system does not give is `None`.

mod cached;
pub(super) mod cores;
pub(super) mod idle;
