//! Accepting connections, and the bounds on each one.

use std::{
    io::{self, IoSlice},
    net::SocketAddr,
    pin::{Pin, pin},
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use axum::{Router, extract::ConnectInfo, http::Request};
use flowgauge_probe::CloseOnFork;
use hyper::{
    server::conn::http1,
    service::{Service, service_fn},
};
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::{TcpListener, TcpStream},
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{sleep, timeout},
};

use crate::{
    Access, App, Limits,
    access::Peer,
    meters::{Meters, Reason},
    routes,
};

/// How many connections past the limit can be told so at once. Further ones are just closed.
const REFUSALS_AT_ONCE: usize = 16;
/// How long a refused client gets to read why. Closing on its unread request would reset it.
const REFUSAL_LINGER: Duration = Duration::from_millis(250);
/// `accept` fails at once while the process has no descriptors left, and must not spin.
const ACCEPT_RETRY: Duration = Duration::from_millis(50);
/// hyper panics on a smaller buffer.
const SMALLEST_HEAD_BYTES: usize = 8192;

pub(super) struct Acceptor {
    router: Router,
    limits: Arc<Limits>,
    meters: Arc<Meters>,
}

impl Acceptor {
    pub(super) fn new(app: &App, access: Access) -> Self {
        Self {
            router: routes::standalone(app.clone(), access),
            limits: Arc::clone(&app.limits),
            meters: Arc::clone(&app.meters),
        }
    }

    /// Never ends.
    pub(super) async fn accept_all(self, listener: CloseOnFork<TcpListener>) {
        let places = Arc::new(Semaphore::new(
            self.limits.connections.min(Semaphore::MAX_PERMITS),
        ));
        let refusals = Arc::new(Semaphore::new(REFUSALS_AT_ONCE));
        loop {
            let Ok((stream, peer)) = listener.accept().await else {
                sleep(ACCEPT_RETRY).await;
                continue;
            };
            let stream = CloseOnFork::new(stream);
            if let Ok(place) = Arc::clone(&places).try_acquire_owned() {
                drop(stream.set_nodelay(true));
                let stream = Counted {
                    stream,
                    _place: place,
                };
                tokio::spawn(serve(
                    stream,
                    peer,
                    self.router.clone(),
                    Arc::clone(&self.limits),
                ));
                continue;
            }
            self.meters.refused(Reason::Connections);
            if let Ok(place) = Arc::clone(&refusals).try_acquire_owned() {
                let stream = Counted {
                    stream,
                    _place: place,
                };
                tokio::spawn(timeout(
                    REFUSAL_LINGER,
                    refuse(stream, self.limits.connections),
                ));
            }
        }
    }
}

/// Speaks HTTP until the client leaves or the connection becomes a websocket.
async fn serve(stream: Counted, peer: SocketAddr, router: Router, limits: Arc<Limits>) {
    let router = TowerToHyperService::new(router);
    let ends = Peer::new(peer, stream.stream.local_addr().ok());
    let service = service_fn(move |mut request: Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        request.extensions_mut().insert(Arc::clone(&ends));
        router.call(request)
    });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limits.handshake)
        .max_buf_size(limits.head_bytes.max(SMALLEST_HEAD_BYTES))
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades();
    // A body that trickles in, or a response that is never read, must not use up a connection for
    // ever. So an old connection is closed after its current request, which has a time limit too.
    let mut connection = pin!(connection);
    if timeout(limits.stuck, connection.as_mut()).await.is_err() {
        connection.as_mut().graceful_shutdown();
        drop(timeout(limits.stuck, connection).await);
    }
}

async fn refuse(mut stream: Counted, limit: usize) -> io::Result<u64> {
    let body = format!(r#"{{"error":"the server has its limit of {limit} connections open"}}"#);
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\ncontent-type: application/json\r\n\
         content-length: {}\r\nretry-after: 1\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes()).await?;
    stream.shutdown().await?;
    tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
}

/// A socket that counts against the connection limit until it closes, also after an upgrade.
struct Counted {
    stream: CloseOnFork<TcpStream>,
    _place: OwnedSemaphorePermit,
}

impl AsyncRead for Counted {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_read(context, buffer)
    }
}

impl AsyncWrite for Counted {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.stream).poll_write(context, buffer)
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffers: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut *self.stream).poll_write_vectored(context, buffers)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut *self.stream).poll_shutdown(context)
    }
}
