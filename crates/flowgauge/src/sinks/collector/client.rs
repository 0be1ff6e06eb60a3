//! The thread that sends one run to its collector, and the mailbox through which the sampler feeds it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::Duration;

use crossbeam_channel::Receiver;
use flowgauge_probe::PerProcess;
use flowgauge_proto::{Hello, IngestMessage, Sample, Topology};
use flowgauge_status::State;

use super::STUCK;
use super::address::Address;
use super::connection::{Connection, Failure};
use crate::sampler::{Log, RunCore};
use crate::switch::lock;
use crate::types::clip;

/// Runs that are being sent at once. Each has a thread and a socket.
const MAX_CLIENTS: usize = 128;
/// The backoff after a failure doubles from the first of these to the second.
const FIRST_BACKOFF: Duration = Duration::from_millis(50);
const LONGEST_BACKOFF: Duration = Duration::from_secs(1);
const BACKOFF_AFTER_REFUSAL: Duration = Duration::from_secs(10);
/// Between samples that are further apart than this, the connection is checked.
const POLL_EVERY: Duration = Duration::from_secs(1);

static LIVE: PerProcess<AtomicUsize> = PerProcess::new(AtomicUsize::default);

/// Containers on one machine have different host names, and the same boot id.
static MACHINE: PerProcess<String> = PerProcess::new(|| {
    let boot_id = std::fs::read_to_string("/proc/sys/kernel/random/boot_id");
    clip(boot_id.unwrap_or_default().trim())
});

static HOST: PerProcess<String> = PerProcess::new(|| {
    let from_kernel = std::fs::read_to_string("/proc/sys/kernel/hostname").ok();
    let variable = |name| std::env::var(name).ok();
    let name = from_kernel.or_else(|| ["HOSTNAME", "COMPUTERNAME"].into_iter().find_map(variable));
    clip(name.unwrap_or_default().trim())
});

/// Its lock is held to move things in and out, and never while the network is used.
#[derive(Default)]
pub(super) struct Mailbox {
    mail: Mutex<Mail>,
    changed: Condvar,
    /// Set before the client's thread says that it is done, if the collector has taken the last sample.
    pub(super) is_confirmed: AtomicBool,
}

#[derive(Default)]
struct Mail {
    /// The limits on a run's topology bound this.
    topology: Vec<Topology>,
    sample: Option<Arc<Sample>>,
    is_closed: bool,
}

impl Mailbox {
    /// Replaces the sample that waits, if one does.
    pub(super) fn put(&self, topology: Option<&Topology>, sample: &Arc<Sample>) {
        let topology = topology.cloned();
        let mut mail = lock(&self.mail);
        mail.topology.extend(topology);
        let _replaced = mail.sample.replace(Arc::clone(sample));
        drop(mail);
        self.changed.notify_one();
    }

    /// Nothing more will come.
    pub(super) fn close(&self) {
        lock(&self.mail).is_closed = true;
        self.changed.notify_one();
    }

    /// Waits for at most `time` until the mailbox is closed or `is_enough` is true, and takes its
    /// contents.
    fn take(&self, time: Duration, is_enough: fn(&Mail) -> bool) -> Mail {
        let waits = |mail: &mut Mail| !mail.is_closed && !is_enough(mail);
        let woken = self
            .changed
            .wait_timeout_while(lock(&self.mail), time, waits);
        let mut mail = woken.unwrap_or_else(PoisonError::into_inner).0;
        Mail {
            topology: std::mem::take(&mut mail.topology),
            sample: mail.sample.take(),
            is_closed: mail.is_closed,
        }
    }
}

/// Counts one client towards `MAX_CLIENTS`, until it is dropped.
struct Permit;

impl Drop for Permit {
    fn drop(&mut self) {
        LIVE.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Starts the client's thread. The returned receiver disconnects when the thread is done.
pub(super) fn start(
    address: Address,
    hello: Hello,
    run: &Arc<RunCore>,
    mailbox: &Arc<Mailbox>,
) -> Result<Receiver<()>, String> {
    let (others, permit) = (LIVE.fetch_add(1, Ordering::Relaxed), Permit);
    if others >= MAX_CLIENTS {
        return Err(format!(
            "{MAX_CLIENTS} other runs of this process are being sent"
        ));
    }
    let (clock, began_at) = (run.clock.clone(), run.began_at);
    let mut client = Client {
        address,
        hello,
        elapsed: Box::new(move || clock.now().saturating_sub(began_at)),
        run: Arc::downgrade(run),
        log: run.log.clone(),
        mailbox: Arc::clone(mailbox),
        topology: Topology::default(),
        unsent: Topology::default(),
        sample: None,
        is_closed: false,
        backoff: FIRST_BACKOFF,
        error: None,
        shown: Vec::new(),
    };
    let (sending, sent) = crossbeam_channel::bounded::<()>(0);
    let send_run = move || {
        let _until_done = (permit, sending);
        let is_sent = catch_unwind(AssertUnwindSafe(|| client.send_run())).unwrap_or(false);
        (client.mailbox.is_confirmed).store(is_sent, Ordering::Relaxed);
    };
    flowgauge_probe::spawn("flowgauge-send", send_run)
        .map_err(|error| format!("its thread did not start ({error})"))?;
    Ok(sent)
}

struct Client {
    address: Address,
    hello: Hello,
    /// The run's age now.
    elapsed: Box<dyn Fn() -> u64 + Send>,
    run: Weak<RunCore>,
    log: Log,
    mailbox: Arc<Mailbox>,
    /// The whole topology, and the part of it that has not been sent over this connection.
    topology: Topology,
    unsent: Topology,
    /// The newest, until it has been sent.
    sample: Option<Arc<Sample>>,
    is_closed: bool,
    backoff: Duration,
    /// The last error that was reported. It is cleared when the collector accepts a hello.
    error: Option<String>,
    /// The errors that are in the process's own status. They are of no use to the collector.
    shown: Vec<String>,
}

impl Client {
    /// Returns whether the collector has it all. After the run's end there is one more try, so that a
    /// collector that is away delays nobody.
    fn send_run(&mut self) -> bool {
        self.hello.host.clone_from(&HOST);
        self.hello.machine.clone_from(&MACHINE);
        loop {
            let is_last_try = self.is_closed;
            let (cause, backoff) = match self.send_over_connection() {
                Ok(()) => return true,
                Err(Failure::Unreachable(cause)) => {
                    (format!("could not be reached: {cause}"), self.backoff)
                }
                Err(Failure::Refused(cause)) => {
                    (format!("refused the run: {cause}"), BACKOFF_AFTER_REFUSAL)
                }
            };
            self.report_failure(format!("The collector at {} {cause}", self.address.remote));
            if is_last_try {
                return false;
            }
            self.backoff = (self.backoff * 2).min(LONGEST_BACKOFF);
            self.read_mailbox(backoff, |_| false);
        }
    }

    /// One connection, from its hello to the last sample.
    fn send_over_connection(&mut self) -> Result<(), Failure> {
        let mut connection = Connection::open(&self.address)?;
        self.hello.elapsed_nanos = (self.elapsed)();
        let mut hello = Some(self.hello.clone());
        self.unsent.clone_from(&self.topology);
        self.read_mailbox(Duration::ZERO, |_| true);
        loop {
            let message = IngestMessage {
                hello: hello.take(),
                topology: Some(std::mem::take(&mut self.unsent))
                    .filter(|new| *new != Topology::default()),
                sample: None,
            };
            let is_last = (self.sample.as_ref())
                .is_some_and(|sample| State::from(sample.state()).has_ended());
            if message != IngestMessage::default() || self.sample.is_some() {
                let bytes = Connection::encode(&message, self.sample.as_deref());
                // A sample is dropped as soon as it is encoded, or the sampler would have to copy it.
                // Only the run's last sample is kept until it is known to have arrived.
                self.sample.take_if(|_| !is_last);
                connection.send(bytes)?;
            }
            let was_accepted = connection.is_accepted;
            match is_last {
                true => connection.finish()?,
                false => connection.poll_replies()?,
            }
            // Only an answer shows that the collector is there. A socket takes writes without it.
            if is_last || connection.is_accepted && !was_accepted {
                (self.backoff, self.error) = (FIRST_BACKOFF, None);
                STUCK.store(false, Ordering::Relaxed);
            }
            if is_last || self.is_closed {
                return Ok(());
            }
            self.read_mailbox(POLL_EVERY, |mail| mail.sample.is_some());
        }
    }

    fn read_mailbox(&mut self, time: Duration, is_enough: fn(&Mail) -> bool) {
        let mail = self.mailbox.take(time, is_enough);
        for new in &mail.topology {
            append(&mut self.topology, new);
            append(&mut self.unsent, new);
        }
        self.is_closed = mail.is_closed;
        self.sample = mail.sample.or(self.sample.take());
        let is_own = |warning: &String| self.shown.contains(warning);
        if let Some(sample) = self
            .sample
            .as_mut()
            .filter(|sample| sample.warnings.iter().any(is_own))
        {
            Arc::make_mut(sample)
                .warnings
                .retain(|warning| !is_own(warning));
        }
    }

    /// Logs `error`. The first few errors also go into the run's status, for a host that has no log.
    fn report_failure(&mut self, error: String) {
        const SHOWN: usize = 3;
        if self.error.replace(error.clone()).as_ref() == Some(&error) {
            return;
        }
        let is_new = self.shown.len() < SHOWN && !self.shown.contains(&error);
        match self
            .run
            .upgrade()
            .filter(|run| is_new && run.end.get().is_none())
        {
            Some(run) => {
                self.shown.push(error.clone());
                run.warn(error);
            }
            None => (self.log).emit(move || tracing::warn!(target: "flowgauge", "{error}")),
        }
    }
}

fn append(topology: &mut Topology, new: &Topology) {
    topology.scopes.extend_from_slice(&new.scopes);
    topology.operators.extend_from_slice(&new.operators);
    topology.workers.extend_from_slice(&new.workers);
    topology.links.extend_from_slice(&new.links);
    topology.channels.extend_from_slice(&new.channels);
}
