//! The life of one simulated worker.

use std::time::Duration;

use flowgauge::{Activity, Run, Stamp, current};

use super::cost::CostClock;
use super::inbox::RECORD;
use super::network::Network;
use super::schedule::{Behaviour, Router, Yield};
use super::wiring::Endpoints;
use crate::scenario::{Operator, Scenario};
use crate::session::{Aborted, Control};

/// Which worker this is.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    /// A position in the scenario's operators.
    pub(super) operator: usize,
    /// Its number within that operator.
    pub(super) index: usize,
    /// Its number over all operators.
    pub(super) worker: usize,
}

pub(super) struct Worker<'a> {
    number: usize,
    /// How many records it makes, if it is a source.
    records: u64,
    operator: &'a Operator,
    endpoints: &'a Endpoints,
    network: &'a Network,
    waiter: Waiter<'a>,
    behaviour: Behaviour<'a>,
    output: Yield,
    /// One for each of the worker's outputs.
    routers: Vec<Router<'a>>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(
        scenario: &'a Scenario,
        identity: Identity,
        endpoints: &'a Endpoints,
        network: &'a Network,
        control: &'a Control,
    ) -> Self {
        let operator = &scenario.operators[identity.operator];
        let routers = endpoints.outputs.iter().map(|output| {
            Router::new(
                identity.index,
                output.channels.len(),
                scenario.links[output.link].weights.as_deref(),
            )
        });
        Self {
            number: identity.worker,
            records: (operator.records.unwrap_or(u64::MAX))
                .saturating_add((identity.index < operator.extra_records as usize).into()),
            operator,
            endpoints,
            network,
            waiter: Waiter {
                control,
                cost_clock: CostClock::new(operator.cpu),
            },
            behaviour: Behaviour::new(operator),
            output: Yield::new(operator.selectivity),
            routers: routers.collect(),
        }
    }

    /// Works until its input has ended, and closes its outputs.
    pub(super) fn work(mut self, run: &Run) -> Result<(), Aborted> {
        if self.operator.is_source {
            self.make_records(run)?;
        } else {
            self.take_records()?;
        }
        for (address, _) in self
            .endpoints
            .outputs
            .iter()
            .flat_map(|output| &output.channels)
        {
            self.network.close(self.number, *address);
        }
        Ok(())
    }

    fn make_records(&mut self, run: &Run) -> Result<(), Aborted> {
        let control = self.waiter.control;
        for _ in 0..self.records {
            let arrived = self.waiter.wait(Activity::OUTSIDE, || {
                if control.stopping() {
                    Ok(false)
                } else {
                    self.behaviour
                        .take_arrival(control.elapsed())
                        .map(|()| true)
                }
            })?;
            if !arrived {
                break;
            }
            self.step(|| run.stamp())?;
        }
        Ok(())
    }

    fn take_records(&mut self) -> Result<(), Aborted> {
        let (network, number) = (self.network, self.number);
        for (group, &starved) in self.endpoints.inputs.iter().enumerate() {
            while let Some((port, stamp)) = self.waiter.wait(starved, || {
                network.try_take(number, group).ok_or(WHEN_WOKEN)
            })? {
                current::input(port, RECORD);
                self.step(|| stamp)?;
                network.finished_record(number);
            }
        }
        Ok(())
    }

    /// Works on the record in hand, and sends what it gives. `stamp` is called once the work is done.
    fn step(&mut self, stamp: impl FnOnce() -> Stamp) -> Result<(), Aborted> {
        let _step = current::step();
        let control = self.waiter.control;
        control.check()?;
        loop {
            let now = control.elapsed();
            self.behaviour.advance(now);
            if self.behaviour.panics {
                // A real unwinding, without the panic hook's message about this file.
                std::panic::resume_unwind(Box::new("the scenario says so"));
            }
            if !self.behaviour.hangs {
                break;
            }
            control.nap_until(self.behaviour.next_change())?;
            self.waiter.cost_clock.waited(control.elapsed() - now);
        }
        self.waiter.cost_clock.spend(self.behaviour.cost, control)?;
        let stamp = stamp();
        if !self.routers.is_empty() {
            for _ in 0..self.output.next() {
                self.send(&stamp)?;
            }
        } else if !self.operator.is_source {
            stamp.finish();
        }
        Ok(())
    }

    fn send(&mut self, stamp: &Stamp) -> Result<(), Aborted> {
        for (link, (output, router)) in self
            .endpoints
            .outputs
            .iter()
            .zip(&mut self.routers)
            .enumerate()
        {
            let (address, id) = output.channels[router.next()];
            self.waiter.wait(Activity::blocked_on(id), || {
                self.network.try_send(address, stamp).ok_or(WHEN_WOKEN)
            })?;
            if link == 0 {
                current::output(0, RECORD);
            }
        }
        Ok(())
    }
}

/// The time at which to try again, if another thread will say when.
const WHEN_WOKEN: Duration = Duration::MAX;

struct Waiter<'a> {
    control: &'a Control,
    cost_clock: CostClock,
}

impl Waiter<'_> {
    /// Tries until it succeeds. A failed attempt gives the time for the next, and from the first
    /// failure on the worker's time counts as `activity`.
    fn wait<T>(
        &mut self,
        activity: Activity<'_>,
        mut attempt: impl FnMut() -> Result<T, Duration>,
    ) -> Result<T, Aborted> {
        self.control.check()?;
        let mut again_at = match attempt() {
            Ok(value) => return Ok(value),
            Err(again_at) => again_at,
        };
        let _waiting = current::during(activity);
        let began = self.control.elapsed();
        loop {
            self.control.park_until(again_at)?;
            match attempt() {
                Ok(value) => {
                    self.cost_clock.waited(self.control.elapsed() - began);
                    return Ok(value);
                }
                Err(later) => again_at = later,
            }
        }
    }
}
