//! The source reads a socket, and nobody has marked that wait. 50 records a second arrive.
//! Right: `input-bound`, with `listen` nearly idle and no workers suggested.
use crate::kit::*;
use std::io::{Read, Write};

pub(crate) fn start(run: &Run) {
    let (listen, store) = (run.operator("listen"), run.operator("store"));
    let (sender, receiver) = run.link(&listen, &store).crossbeam::<()>(16);
    let (mut far, mut near) = std::os::unix::net::UnixStream::pair().unwrap();
    std::thread::spawn(move || {
        while far.write_all(b"x").is_ok() {
            work(20);
        }
    });
    thread(&listen, move || {
        while near.read_exact(&mut [0]).is_ok() {
            let _ = sender.send(());
        }
    });
    thread(&store, move || {
        for () in receiver {
            work(2);
            delivered(1);
        }
    });
}
