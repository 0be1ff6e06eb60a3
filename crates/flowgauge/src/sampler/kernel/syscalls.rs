//! Reads a thread's `syscall` file: `running`, or a call's number and then its arguments in hexadecimal.

#![cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    allow(dead_code, reason = "no call is known there")
)]

/// What a thread sleeps in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sleep {
    /// Until another thread wakes it. It has the futex's address, unless no other thread can sleep there.
    Parked(Option<u64>),
    Timer,
    Disk,
    /// Until something arrives on a socket, a pipe or a terminal.
    Receive,
    /// Until a socket, a pipe or a terminal takes something.
    Send,
    /// In another call, such as a wait for a child process.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Call {
    Running,
    Restarted,
    Sleep(Sleep),
    /// What it waits for depends on this descriptor.
    Read(u32),
    Write(u32),
}

pub(super) fn parse(line: &str) -> Option<Call> {
    let mut words = line.split_whitespace();
    let number = match words.next()? {
        "running" => return Some(Call::Running),
        // Asleep outside any call, which is in a page fault.
        "-1" => return Some(Call::Sleep(Sleep::Disk)),
        number => number.parse().ok()?,
    };
    let mut argument = || u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok();
    classify(number, [argument()?, argument()?, argument()?])
}

#[cfg(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
fn classify(number: std::ffi::c_long, [first, second, third]: [u64; 3]) -> Option<Call> {
    use libc as c;
    // Arguments of 32 bits come in registers whose upper halves may hold anything.
    let poll = |descriptors: u64| match descriptors as u32 {
        0 => Sleep::Timer,
        _ => Sleep::Receive,
    };
    Some(Call::Sleep(match number {
        c::SYS_restart_syscall => return Some(Call::Restarted),
        c::SYS_read | c::SYS_readv => return Some(Call::Read(first as u32)),
        c::SYS_write | c::SYS_writev => return Some(Call::Write(first as u32)),
        // `thread::park` waits for the value -1, on a word that belongs to its thread alone.
        c::SYS_futex => Sleep::Parked((third as u32 != u32::MAX).then_some(first)),
        c::SYS_nanosleep | c::SYS_clock_nanosleep => Sleep::Timer,
        c::SYS_recvfrom | c::SYS_recvmsg | c::SYS_recvmmsg | c::SYS_accept | c::SYS_accept4 => {
            Sleep::Receive
        }
        c::SYS_epoll_pwait => Sleep::Receive,
        c::SYS_ppoll => poll(second),
        c::SYS_pselect6 => poll(first),
        #[cfg(target_arch = "x86_64")]
        c::SYS_epoll_wait => Sleep::Receive,
        #[cfg(target_arch = "x86_64")]
        c::SYS_poll => poll(second),
        #[cfg(target_arch = "x86_64")]
        c::SYS_select => poll(first),
        c::SYS_sendto | c::SYS_sendmsg | c::SYS_sendmmsg | c::SYS_connect => Sleep::Send,
        c::SYS_pread64 | c::SYS_preadv | c::SYS_pwrite64 | c::SYS_pwritev => Sleep::Disk,
        c::SYS_fsync | c::SYS_fdatasync | c::SYS_msync | c::SYS_syncfs => Sleep::Disk,
        c::SYS_getdents64 | c::SYS_statx | c::SYS_ftruncate | c::SYS_fallocate => Sleep::Disk,
        c::SYS_copy_file_range | c::SYS_io_getevents => Sleep::Disk,
        _ => Sleep::Other,
    }))
}

#[cfg(not(all(
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
)))]
fn classify(_: std::ffi::c_long, _: [u64; 3]) -> Option<Call> {
    None
}

#[cfg(all(
    test,
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_decide_what_a_call_waits_for() {
        let call =
            |number, arguments| parse(&format!("{number} {arguments} 0x0 0x0 0x0 0x7ff0 0x7f00\n"));
        let sleep = |sleep| Some(Call::Sleep(sleep));
        assert_eq!(
            call(libc::SYS_futex, "0x1000 0x89 0x2"),
            sleep(Sleep::Parked(Some(0x1000)))
        );
        assert_eq!(
            call(libc::SYS_futex, "0x1000 0x89 0xffffffff"),
            sleep(Sleep::Parked(None))
        );
        assert_eq!(
            call(libc::SYS_ppoll, "0x1000 0x1 0x0"),
            sleep(Sleep::Receive)
        );
        assert_eq!(call(libc::SYS_ppoll, "0x0 0x0 0x1000"), sleep(Sleep::Timer));
        assert_eq!(
            call(libc::SYS_write, "0x1f 0x1000 0x8"),
            Some(Call::Write(31))
        );
        assert_eq!(call(libc::SYS_wait4, "0x5 0x0 0x0"), sleep(Sleep::Other));
        assert_eq!(parse("-1 0x7ff0 0x7f00\n"), sleep(Sleep::Disk));
        assert_eq!(parse("running\n"), Some(Call::Running));
        assert_eq!((parse(""), parse("0 0x3")), (None, None));
    }
}
