//! The way out to the engine's own event bus.

/// Why a [`Bus`] could not take an event.
pub type BusError = Box<dyn std::error::Error + Send + Sync>;

/// The event bus that the engine already has. Give it to [`RunBuilder::bus`](crate::RunBuilder::bus).
///
/// Each bus is called on a thread of its own, so it harms neither the engine nor other consumers:
///
/// - If it is slow, it skips samples, and gets a [`Gap`](EventKind::Gap) and the whole picture.
/// - If it fails or panics, that is logged, and the next sample brings the whole picture.
/// - After three panics in a row it is not called again for that run.
///
/// ```no_run
/// use flowgauge::{BusError, Event, Run};
/// use std::sync::{Arc, mpsc};
///
/// let (frames, _websocket) = mpsc::sync_channel(64);
/// let bus = move |event: &Event| -> Result<(), BusError> { Ok(frames.try_send(event.to_protobuf())?) };
/// let run = Run::builder("etl").bus(Arc::new(bus)).start()?;
/// # Ok::<(), flowgauge::Error>(())
/// ```
pub trait Bus: Send + Sync + 'static {
    /// Takes one event. A run's events come in order, and its final counts before its end.
    fn publish(&self, event: &Event) -> Result<(), BusError>;
}

impl<F: Fn(&Event) -> Result<(), BusError> + Send + Sync + 'static> Bus for F {
    fn publish(&self, event: &Event) -> Result<(), BusError> {
        self(event)
    }
}

/// What an [`Event`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The operators, scopes and links. It comes first, and again when they change.
    Topology,
    /// Each operator's state, counts and shares of time.
    OperatorStatistics,
    /// Each link's credit and pressure.
    FlowControl,
    /// The verdict, hints and suggestions.
    Diagnosis,
    /// The run's state. An end is the run's last event.
    RunState,
    /// Samples were skipped. The whole picture follows.
    Gap,
}

#[cfg(feature = "enabled")]
impl EventKind {
    /// The match has no wildcard, so a kind that is added to `proto/` must be decided on here.
    fn from_wire(kind: flowgauge_proto::EventKind) -> Option<Self> {
        use flowgauge_proto::EventKind as Wire;
        match kind {
            Wire::Topology => Some(Self::Topology),
            Wire::OperatorStatistics => Some(Self::OperatorStatistics),
            Wire::FlowControl => Some(Self::FlowControl),
            Wire::Diagnosis => Some(Self::Diagnosis),
            Wire::RunState => Some(Self::RunState),
            Wire::Gap => Some(Self::Gap),
            Wire::Detail | Wire::Reply => None,
        }
    }
}

/// One `flowgauge.v1.Event`. Each encoding is made once, for all consumers.
#[derive(Clone)]
pub struct Event {
    #[cfg(feature = "enabled")]
    inner: flowgauge_status::Event,
    kind: EventKind,
}
opaque_debug!(Event);
#[cfg(feature = "enabled")]
unwind_safe!(Event);

impl Event {
    /// `None` for the kinds that only answer a websocket client's request.
    #[cfg(feature = "enabled")]
    pub(crate) fn new(inner: flowgauge_status::Event) -> Option<Self> {
        let kind = EventKind::from_wire(inner.kind())?;
        Some(Self { inner, kind })
    }

    /// What it is about.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The [id](crate::Run::id) of its run.
    pub fn run_id(&self) -> &str {
        on!({ self.inner.snapshot().run().id.as_str() } else { "" })
    }

    /// The event in protobuf's binary encoding, as `/ws` sends it.
    pub fn to_protobuf(&self) -> Vec<u8> {
        on!({ self.inner.protobuf().to_vec() } else { Vec::new() })
    }

    /// The event in proto3 JSON, as `/ws?format=json` sends it.
    pub fn to_json(&self) -> String {
        on!({ String::from_utf8_lossy(&self.inner.json()).into_owned() } else { String::new() })
    }
}
