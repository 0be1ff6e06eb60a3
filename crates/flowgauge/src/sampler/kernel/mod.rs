//! What the sampler asks the kernel. An answer that the system does not give is `None`.

pub(super) mod budget;
mod cached;
pub(super) mod cgroup;
pub(super) mod clocksource;
pub(super) mod cores;
pub(super) mod idle;
pub(super) mod suspension;
pub(super) mod syscalls;
pub(super) mod threads;
