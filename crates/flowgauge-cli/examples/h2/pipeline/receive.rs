//! The receiving process. It gives a stream's window back as it takes the stream's data.

use std::net::TcpListener;
use std::thread;

use anyhow::Context;
use bytes::Bytes;
use flowgauge::{Activity, Credit, Run, Size, current};
use h2::RecvStream;
use h2::server::SendResponse;
use tokio::net::TcpStream;
use tokio::runtime::Handle;

use super::{Case, STREAMS, describe, network};

/// Large enough that only the streams' own windows hold anything back.
const CONNECTION_WINDOW: u32 = 16 << 20;

/// Serves one sender, and returns how many bytes it has sent.
pub(crate) fn receive(run: &Run, listener: TcpListener, case: Case) -> anyhow::Result<u64> {
    let (network, (socket, _)) = (network()?, listener.accept()?);
    socket.set_nonblocking(true)?;
    socket.set_nodelay(true)?;
    let mut connection = network.block_on(async {
        let mut settings = h2::server::Builder::new();
        settings.initial_window_size(case.receiver().0);
        settings.initial_connection_window_size(CONNECTION_WINDOW);
        anyhow::Ok(settings.handshake(TcpStream::from_std(socket)?).await?)
    })?;
    let mut streams = Vec::new();
    for _ in 0..STREAMS {
        streams.push(
            network
                .block_on(connection.accept())
                .context("the sender has left")??,
        );
    }
    network.spawn(async move { while connection.accept().await.is_some() {} });
    thread::scope(|scope| {
        let start = |(request, respond)| {
            let network = &network;
            scope.spawn(move || consume(run, request, respond, network, case))
        };
        let workers: Vec<_> = streams.into_iter().map(start).collect();
        (workers
            .into_iter()
            .map(|worker| worker.join().expect("no worker panics")))
        .sum()
    })
}

fn consume(
    run: &Run,
    request: http::Request<RecvStream>,
    mut respond: SendResponse<Bytes>,
    network: &Handle,
    case: Case,
) -> anyhow::Result<u64> {
    let (number, (window, work)) = (request.uri().path()[1..].parse()?, case.receiver());
    let mut stream = request.into_body();
    let mut answer = respond.send_response(http::Response::new(()), false)?;

    let (_, link, operator) = describe(run, number);
    let mut probe = link.receive_probe(Credit::bytes(window.into()).acknowledged());
    let _worker = operator.worker_at(number).enter();
    let mut bytes = 0;
    loop {
        let waiting = current::during(Activity::starved_on(probe.id()));
        let chunk = network.block_on(stream.data()).transpose()?;
        drop(waiting);
        let Some(chunk) = chunk.filter(|chunk| !chunk.is_empty()) else {
            answer.send_data(Bytes::new(), true)?;
            return Ok(bytes);
        };
        probe.taken(Size::bytes(chunk.len() as u64));
        stream.flow_control().release_capacity(chunk.len())?;
        bytes += chunk.len() as u64;
        thread::sleep(work);
    }
}
