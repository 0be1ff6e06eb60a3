//! `/ws`: the stream of `flowgauge.v1.Event`, and the requests of `request.proto`.

use std::sync::Arc;

use axum::{extract::ws::Message, response::Response};
use flowgauge_proto::{self as proto, Message as _, request::Kind};
use flowgauge_status::{Event, EventKind, Feed, LinkRef, Snapshot};
use flowgauge_store::Subject;

use crate::{
    App, find,
    hub::Follower,
    query::Params,
    refusal::{Refusal, excerpt},
    socket::{Client, Encoding, Gone, Upgrade},
};

/// Detail is encoded for each client apart, so what one client can ask for is bounded.
const DETAIL_SUBJECTS: usize = 64;

pub(super) async fn handle(
    app: App,
    params: Params,
    upgrade: Upgrade,
) -> Result<Response, Refusal> {
    let format = match params.get("format") {
        None | Some("protobuf") => Format::Protobuf,
        Some("json") => Format::Json,
        Some("status") => Format::Status,
        Some(other) => {
            let message = format!(
                "there is no format {}: use protobuf, json or status",
                excerpt(other)
            );
            return Err(Refusal::bad_request(message));
        }
    };
    let follower = app.follow(&params).await?;
    Ok(upgrade.accept(move |client| {
        Session {
            app,
            client,
            format,
            follower,
            feed: Feed::new(),
            subjects: Vec::new(),
        }
        .run()
    }))
}

#[derive(Clone, Copy)]
enum Format {
    Protobuf,
    Json,
    /// Each update is the body of `/api/status`. Replies and detail are as in `Json`.
    Status,
}

impl Format {
    fn encoding(self) -> Encoding {
        match self {
            Self::Protobuf => Encoding::Protobuf,
            Self::Json | Self::Status => Encoding::Json,
        }
    }
}

struct Session {
    app: App,
    client: Client,
    format: Format,
    follower: Follower,
    feed: Feed,
    subjects: Vec<Subject>,
}

impl Session {
    async fn run(mut self) -> Result<(), Gone> {
        loop {
            for published in self.follower.take_new() {
                self.send_update(&published.snapshot).await?;
            }
            if let Some(message) = self.client.next(self.follower.changed()).await? {
                self.answer(message).await?;
            }
        }
    }

    async fn send_update(&mut self, snapshot: &Arc<Snapshot>) -> Result<(), Gone> {
        if let Format::Status = self.format {
            self.send_detail(snapshot).await?;
            return self.client.send_json(snapshot.status_json()).await;
        }
        let mut events = self.feed.advance(snapshot);
        // The detail goes before the state, since the event that ends a run must be its last.
        let state = events.pop_if(|event| event.kind() == EventKind::RunState);
        for event in events {
            self.send(event).await?;
        }
        self.send_detail(snapshot).await?;
        match state {
            Some(event) => self.send(event).await,
            None => Ok(()),
        }
    }

    async fn send_detail(&mut self, snapshot: &Arc<Snapshot>) -> Result<(), Gone> {
        for position in 0..self.subjects.len() {
            let detail = match &self.subjects[position] {
                Subject::Operator(id) => Event::workers(snapshot, id),
                Subject::Link(link) => Event::channels(snapshot, link),
            };
            if let Some(event) = detail {
                self.send(event).await?;
            }
        }
        Ok(())
    }

    async fn send(&mut self, event: Event) -> Result<(), Gone> {
        self.client.send_event(&event, self.format.encoding()).await
    }

    async fn answer(&mut self, message: Message) -> Result<(), Gone> {
        let request = match decode(message) {
            Ok(request) => request,
            Err(cause) => {
                let error = Some(format!(
                    "that is not a flowgauge.v1.Request: {}",
                    excerpt(&cause)
                ));
                return self
                    .reply(proto::Reply {
                        error,
                        ..Default::default()
                    })
                    .await;
            }
        };
        let asks_for_detail = matches!(request.kind, Some(Kind::Detail(_)));
        let mut reply = proto::Reply {
            id: request.id,
            ..Default::default()
        };
        reply.error = match request.kind {
            Some(Kind::Follow(follow)) => self.follow(&follow.run).await.err(),
            Some(Kind::Detail(detail)) => self.set_subjects(detail).err(),
            Some(Kind::ListRuns(_)) => {
                reply.runs = self.app.hub.snapshots().iter().map(listed).collect();
                None
            }
            None => {
                Some("the request has no known kind: use follow, detail or listRuns".to_owned())
            }
        };
        let granted = reply.error.is_none();
        self.reply(reply).await?;
        match self.follower.last().cloned() {
            Some(last) if asks_for_detail && granted => self.send_detail(&last.snapshot).await,
            _ => Ok(()),
        }
    }

    async fn follow(&mut self, run: &str) -> Result<(), String> {
        let found = self.app.follow(&Params::of_run(run)).await;
        self.follower = found.map_err(|refusal| refusal.message().to_owned())?;
        self.feed = Feed::new();
        Ok(())
    }

    fn set_subjects(&mut self, request: proto::DetailRequest) -> Result<(), String> {
        if request.operators.len() + request.links.len() > DETAIL_SUBJECTS {
            return Err(format!(
                "ask for at most {DETAIL_SUBJECTS} operators and links at a time"
            ));
        }
        let operators = request.operators.into_iter().map(Subject::Operator);
        let links = (request.links.into_iter())
            .map(|link| Subject::Link(LinkRef::new(link.source, link.target, link.port)));
        let subjects: Vec<_> = operators.chain(links).collect();
        if let Some(last) = self.follower.last() {
            subjects
                .iter()
                .try_for_each(|subject| find::require(subject, last.snapshot.status()))
                .map_err(|refusal| refusal.message().to_owned())?;
        }
        self.subjects = subjects;
        Ok(())
    }

    async fn reply(&mut self, reply: proto::Reply) -> Result<(), Gone> {
        self.client.send_reply(reply, self.format.encoding()).await
    }
}

fn decode(message: Message) -> Result<proto::Request, String> {
    match message {
        Message::Text(json) => {
            // The size of a message bounds its rows.
            proto::bounded::decode_proto_json(json.as_bytes(), usize::MAX)
                .map_err(|cause| cause.to_string())
        }
        other => proto::Request::decode(other.into_data()).map_err(|cause| cause.to_string()),
    }
}

fn listed(snapshot: &Arc<Snapshot>) -> proto::ListedRun {
    let run = &snapshot.status().run;
    proto::ListedRun {
        id: run.id.to_string(),
        name: run.name.to_string(),
        state: proto::State::from(run.state).into(),
        elapsed_seconds: run.elapsed_seconds,
    }
}
