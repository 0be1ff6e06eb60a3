//! `/ingest`: one process's part of one run, as the messages of `ingest.proto`.

use std::future::pending;

use axum::{
    extract::ws::{Message, close_code},
    http::StatusCode,
    response::Response,
};
use flowgauge_proto as proto;
use flowgauge_status::Feed;
use tokio::time::{Instant, sleep_until};

use crate::{
    App, Hub,
    collect::{Connection, Refused},
    hub::Follower,
    refusal::Refusal,
    socket::{Client, Encoding, Gone, Upgrade},
};

/// The most that a close frame can say.
const REASON_BYTES: usize = 123;

pub(super) async fn handle(app: App, upgrade: Upgrade) -> Result<Response, Refusal> {
    let Some(Ok(collector)) = app.collector.get() else {
        let message = "this server is inside an engine, and collects nothing: send to `flowgauge \
                       serve`, or have the engine call allow_ingest(true)";
        return Err(Refusal::new(StatusCode::NOT_FOUND, message));
    };
    let (connection, limits) = (Connection::new(collector.clone()), &app.limits);
    let hello_by = Instant::now() + limits.handshake;
    let upgrade = upgrade.allowing(limits.ingest_bytes, limits.ingest_messages_per_second);
    Ok(upgrade.accept(move |client| {
        let session = Session {
            hub: app.hub,
            client,
            connection,
            encoding: Encoding::Protobuf,
            events: None,
            has_ended: false,
        };
        session.run(hello_by)
    }))
}

struct Session {
    hub: Hub,
    client: Client,
    connection: Connection,
    /// Answers are encoded as the first message was.
    encoding: Encoding,
    events: Option<Events>,
    /// Whether the process's last sample has been taken.
    has_ended: bool,
}

/// The status of the whole run, for a process that has asked for it.
struct Events {
    run: String,
    /// Absent until the run's first sample has been merged.
    follower: Option<Follower>,
    feed: Feed,
}

impl Events {
    fn of(run: String) -> Self {
        Self {
            run,
            follower: None,
            feed: Feed::new(),
        }
    }
}

impl Session {
    async fn run(mut self, hello_by: Instant) -> Result<(), Gone> {
        loop {
            let mut published = self.hub.subscribe();
            self.send_events().await?;
            if self.has_ended && self.events.is_none() {
                let reason = "the last sample has been taken";
                return Err(self.client.close(close_code::NORMAL, reason).await);
            }
            let has_joined = self.connection.has_joined();
            if !has_joined && Instant::now() >= hello_by {
                return Err(self
                    .refuse(Refused::permanent("no hello has come in time"))
                    .await);
            }
            let follower = self.events.as_mut().map(|events| events.follower.as_mut());
            let news = async {
                match follower {
                    Some(Some(follower)) => follower.changed().await,
                    Some(None) => drop(published.changed().await),
                    None if has_joined => pending().await,
                    None => sleep_until(hello_by).await,
                }
            };
            if let Some(message) = self.client.next(news).await? {
                self.take(message).await?;
            }
        }
    }

    async fn take(&mut self, message: Message) -> Result<(), Gone> {
        if !self.connection.has_joined() && matches!(message, Message::Text(_)) {
            self.encoding = Encoding::Json;
        }
        let accepted = match self.connection.take(message).await {
            Ok(accepted) => accepted,
            Err(refused) => return Err(self.refuse(refused).await),
        };
        self.has_ended |= accepted.is_last;
        let Some((run, wants_events)) = accepted.joined else {
            return Ok(());
        };
        self.events = wants_events.then(|| Events::of(run.id.clone()));
        self.reply(None, vec![run]).await
    }

    async fn send_events(&mut self) -> Result<(), Gone> {
        let Some(mut events) = self.events.take() else {
            return Ok(());
        };
        let news = loop {
            let find = || Follower::new(&self.hub, Some(&events.run));
            events.follower = events.follower.take().or_else(find);
            let news = events.follower.as_mut().map(Follower::take_new);
            // The run may have become a part of another. Its own end is then no news.
            match self.hub.whole_of(&events.run) {
                Some(run) => events = Events::of(run),
                None => break news.unwrap_or_default(),
            }
        };
        for published in news {
            for event in events.feed.advance(&published.snapshot) {
                self.client.send_event(&event, self.encoding).await?;
            }
            if published.snapshot.has_ended() {
                return Ok(());
            }
        }
        self.events = Some(events);
        Ok(())
    }

    async fn refuse(&mut self, Refused { code, cause }: Refused) -> Gone {
        // A client that does not take the reply still gets the start of it in the close frame.
        let _ = self.reply(Some(cause.clone()), Vec::new()).await;
        let reason = &cause[..cause.floor_char_boundary(REASON_BYTES)];
        self.client.close(code, reason).await
    }

    async fn reply(
        &mut self,
        error: Option<String>,
        runs: Vec<proto::ListedRun>,
    ) -> Result<(), Gone> {
        let reply = proto::Reply { id: 0, error, runs };
        self.client.send_reply(reply, self.encoding).await
    }
}
