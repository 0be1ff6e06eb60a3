//! The sink that sends a run to a collector.
//!
//! The sampler leaves the newest sample in a mailbox, and a thread of the run's own takes it from
//! there. Samples hold totals, so those that the thread never sees are not missed.

mod address;
mod client;
mod connection;
mod remote;
mod stream;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Instant, SystemTime};

use crossbeam_channel::Receiver;
use flowgauge_probe::PerProcess;
use flowgauge_proto::Hello;

use self::address::Address;
use self::client::Mailbox;
pub use self::remote::Remote;
use crate::sampler::{RunCore, Sink, Tick};
use crate::types::{Config, Error, clip, config};

/// Set while a collector has outlasted a flush, so that no later run waits for it.
static STUCK: AtomicBool = AtomicBool::new(false);

/// Tells this process from all others, and from itself after a restart.
static INSTANCE: PerProcess<String> = PerProcess::new(|| {
    let random = config::new_id(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default());
    format!("{}-{}", std::process::id(), &random[..6])
});

/// A run's collector, and the hello to send to it, from settings that have been checked.
pub(super) struct Destination {
    address: Address,
    hello: Hello,
}

impl Destination {
    /// `None` if the run has no collector.
    pub(super) fn of(config: &Config) -> Result<Option<Self>, Error> {
        fn trimmed(setting: &Option<String>) -> Option<&str> {
            setting.as_deref().map(str::trim)
        }
        let options = &config.collector;
        let text = trimmed(&options.address);
        let Some(text) = text.filter(|text| !text.eq_ignore_ascii_case("off")) else {
            return Ok(None);
        };
        let address = Address::parse(text, trimmed(&config.serve.token)).map_err(|problem| {
            Error::Setting {
                name: "collector",
                problem: problem.to_owned(),
            }
        })?;
        let hello = Hello {
            run_key: clip(trimmed(&options.key).unwrap_or_default()),
            process: clip(trimmed(&options.process).unwrap_or_default()),
            instance: INSTANCE.clone(),
            settings: serde_json::to_string(&config.settings).unwrap_or_default(),
            measures_blocked_time: true,
            ..Hello::default()
        };
        Ok(Some(Self { address, hello }))
    }

    /// Where a user can look at the run.
    pub(super) fn page(&self) -> String {
        self.address.remote.to_string()
    }

    /// `config`, with no listener and no store but those that were asked for. Otherwise processes on
    /// one machine would contend for the collector's port, and fill its store with parts of its runs.
    pub(super) fn local_config(&self, config: &Config) -> Config {
        let mut own = config.clone();
        let is_elsewhere = |listen: &String| {
            !Remote::parse(listen).is_ok_and(|own| own.is_at(&self.address.remote))
        };
        let listen = config.serve.listen.clone();
        if listen.filter(is_elsewhere).is_none() && !config.serve.collects {
            own.serve.listen = Some("off".into());
        }
        own.record
            .wanted
            .get_or_insert(config.record.folder.is_some());
        own
    }

    /// Starts the run's thread, which connects at once.
    pub(super) fn open(mut self, run: &Arc<RunCore>) -> Option<CollectorSink> {
        self.hello.run = Some(run.info.clone());
        let mailbox = Arc::<Mailbox>::default();
        let sent = client::start(self.address, self.hello, run, &mailbox)
            .inspect_err(|cause| {
                run.warn(format!("The run is not sent to the collector: {cause}."))
            })
            .ok()?;
        Some(CollectorSink { mailbox, sent })
    }
}

pub(super) struct CollectorSink {
    mailbox: Arc<Mailbox>,
    /// It disconnects once the last sample has been taken, or the thread has given up.
    sent: Receiver<()>,
}

#[cfg(feature = "record")]
impl CollectorSink {
    /// Whether the collector has taken the run's last sample.
    pub(super) fn is_confirmed(&self) -> bool {
        self.mailbox.is_confirmed.load(Ordering::Relaxed)
    }
}

impl Sink for CollectorSink {
    fn accept(&self, tick: &Tick<'_>) {
        self.mailbox.put(tick.topology, tick.sample);
        if tick.snapshot.has_ended() {
            self.mailbox.close();
        }
    }

    fn flush(&self, deadline: Instant) {
        let is_waited_for = !STUCK.load(Ordering::Relaxed) && Instant::now() < deadline;
        if is_waited_for
            && (self.sent.recv_deadline(deadline)).is_err_and(|error| error.is_timeout())
        {
            STUCK.store(true, Ordering::Relaxed);
        }
    }
}

impl Drop for CollectorSink {
    fn drop(&mut self) {
        self.mailbox.close();
    }
}
