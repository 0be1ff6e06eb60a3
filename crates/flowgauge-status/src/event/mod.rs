//! Snapshots as `flowgauge.v1.Event` messages.

mod feed;
mod messages;

use std::sync::Arc;

use bytes::Bytes;
use flowgauge_proto::{self as proto, Message, detail_event::Subject, event::Kind};

pub use self::feed::Feed;
use crate::{
    model::{LinkRef, ToProto},
    snapshot::{Encodings, Snapshot, to_json},
};
pub use flowgauge_proto::EventKind;

/// One event of a snapshot. It is cheap to make and to clone, and it keeps its snapshot alive.
#[derive(Clone, Debug)]
pub struct Event {
    snapshot: Arc<Snapshot>,
    kind: EventKind,
    /// The content of an event that is for one reader alone.
    own: Option<Arc<(Kind, Encodings)>>,
}

impl Event {
    fn regular(snapshot: &Arc<Snapshot>, kind: EventKind) -> Self {
        Self {
            snapshot: snapshot.clone(),
            kind,
            own: None,
        }
    }

    fn for_one_reader(snapshot: &Arc<Snapshot>, kind: EventKind, content: Kind) -> Self {
        let own = Some(Arc::new((content, Encodings::default())));
        Self {
            snapshot: snapshot.clone(),
            kind,
            own,
        }
    }

    /// The workers of an operator. `None` if there is no such operator.
    pub fn workers(snapshot: &Arc<Snapshot>, operator: &str) -> Option<Self> {
        let detail = proto::DetailEvent {
            workers: snapshot.workers(operator)?.to_proto(),
            subject: Some(Subject::Operator(operator.to_owned())),
            channels: Vec::new(),
        };
        Some(Self::for_one_reader(
            snapshot,
            EventKind::Detail,
            Kind::Detail(detail),
        ))
    }

    /// The channels of a link. `None` if there is no such link.
    pub fn channels(snapshot: &Arc<Snapshot>, link: &LinkRef) -> Option<Self> {
        let detail = proto::DetailEvent {
            channels: snapshot.channels(link)?.to_proto(),
            subject: Some(Subject::Link(link.to_proto())),
            workers: Vec::new(),
        };
        Some(Self::for_one_reader(
            snapshot,
            EventKind::Detail,
            Kind::Detail(detail),
        ))
    }

    /// What the event says.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The snapshot that the event comes from.
    pub fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// The message, built anew on each call.
    pub fn message(&self) -> proto::Event {
        let status = self.snapshot.status();
        let kind = match &self.own {
            Some(own) => own.0.clone(),
            None => messages::content(&self.snapshot, self.kind),
        };
        proto::Event {
            run_id: status.run.id.to_string(),
            sequence: self.snapshot.sequence(),
            elapsed_seconds: status.run.elapsed_seconds,
            kind: Some(kind),
        }
    }

    /// The message in protobuf, encoded once for all readers.
    pub fn protobuf(&self) -> Bytes {
        let encode = || self.message().encode_to_vec().into();
        self.encodings().protobuf.get_or_init(encode).clone()
    }

    /// The message in proto3 JSON, as UTF-8, encoded once for all readers.
    pub fn json(&self) -> Bytes {
        self.encodings()
            .json
            .get_or_init(|| to_json(&self.message()))
            .clone()
    }

    fn encodings(&self) -> &Encodings {
        match &self.own {
            Some(own) => &own.1,
            None => &self.snapshot.encodings[self.kind as usize],
        }
    }
}
