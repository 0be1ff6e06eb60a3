//! The sending process. It keeps the account of each stream's window.

use std::future::poll_fn;
use std::net::SocketAddr;
use std::thread;

use anyhow::Context;
use bytes::Bytes;
use flowgauge::{Activity, Credit, Run, Size, current};
use h2::client::SendRequest;
use tokio::net::TcpStream;
use tokio::runtime::Handle;

use super::{STREAMS, describe, network};

static CHUNK: [u8; 4096] = [b'x'; 4096];
/// With more than any window reserved, a stream's capacity is what is left of its window.
const EVERYTHING: usize = 1 << 20;

pub(crate) fn send(
    run: &Run,
    receiver: SocketAddr,
    goes_on: &(dyn Fn() -> bool + Sync),
) -> anyhow::Result<()> {
    let network = network()?;
    let (client, connection) = network.block_on(async {
        let socket = TcpStream::connect(receiver).await?;
        socket.set_nodelay(true)?;
        anyhow::Ok(h2::client::handshake(socket).await?)
    })?;
    network.spawn(connection);
    thread::scope(|scope| {
        let start = |number| {
            let (client, network) = (client.clone(), &network);
            scope.spawn(move || produce(run, number, client, network, goes_on))
        };
        let workers: Vec<_> = (0..STREAMS).map(start).collect();
        (workers.into_iter()).try_for_each(|worker| worker.join().expect("no worker panics"))
    })
}

fn produce(
    run: &Run,
    number: u32,
    client: SendRequest<Bytes>,
    network: &Handle,
    goes_on: &dyn Fn() -> bool,
) -> anyhow::Result<()> {
    let request = http::Request::post(format!("http://receiver/{number}")).body(())?;
    let (response, mut stream) = network
        .block_on(client.ready())?
        .send_request(request, false)?;
    // The receiver's settings come before its response, so the window has its true size after this.
    let mut answer = network.block_on(response)?.into_body();
    stream.reserve_capacity(EVERYTHING);
    let window = stream.capacity();

    let (operator, link, _) = describe(run, number);
    let mut probe = link.send_probe(Credit::bytes(window as u64).acknowledged());
    let _worker = operator.worker_at(number).enter();
    let mut left = window;
    while goes_on() {
        stream.reserve_capacity(EVERYTHING);
        let capacity = stream.capacity();
        // A WINDOW_UPDATE is the acknowledgement. It does not say what the receiver has queued, so
        // all that has not come back counts as in flight.
        probe.acknowledged(capacity.saturating_sub(left) as u64, 0);
        left = capacity;
        if left < CHUNK.len() {
            let _waiting = current::during(Activity::blocked_on(probe.id()));
            let more = network.block_on(poll_fn(|context| stream.poll_capacity(context)));
            more.context("the receiver has closed the stream")??;
            continue;
        }
        stream.send_data(Bytes::from_static(&CHUNK), false)?;
        probe.sent(Size::bytes(CHUNK.len() as u64));
        left -= CHUNK.len();
    }
    stream.send_data(Bytes::new(), true)?;
    let _waiting = current::during(Activity::blocked_on(probe.id()));
    while network.block_on(answer.data()).transpose()?.is_some() {}
    Ok(())
}
