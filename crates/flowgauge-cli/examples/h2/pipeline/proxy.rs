//! A long wire: a proxy that passes all bytes on after a delay, however many are on their way.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// Reads that can be on their way in one direction.
const ON_THE_WIRE: usize = 1024;

/// Takes one connection at the address that it returns, and leads it to `target`.
pub(super) fn start(target: SocketAddr, delay: Duration) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0")?;
    let address = listener.local_addr()?;
    thread::spawn(move || {
        let (near, far) = (listener.accept()?.0, TcpStream::connect(target)?);
        carry(near.try_clone()?, far.try_clone()?, delay)?;
        carry(far, near, delay)
    });
    Ok(address)
}

fn carry(mut from: TcpStream, mut to: TcpStream, delay: Duration) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (wire, arrivals) = mpsc::sync_channel(ON_THE_WIRE);
    thread::spawn(move || {
        let mut buffer = [0; 16 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && wire
                .send((Instant::now() + delay, buffer[..length].to_vec()))
                .is_ok()
        {}
    });
    thread::spawn(move || {
        for (due, bytes) in arrivals {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&bytes)?;
        }
        to.shutdown(Shutdown::Write)
    });
    Ok(())
}
