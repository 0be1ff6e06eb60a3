//! Room that has been set aside.
//!
//! A permit lists its reservation first, so that room is counted as free before another can take it.

use std::borrow::Borrow;
use std::marker::PhantomData;

use tokio::sync::mpsc as real;

use super::Sender;
use crate::meter::Meter;

/// Keeps room for so many messages in flight, until it is dropped.
struct Reservation<M: Borrow<Meter<T>>, T> {
    meter: M,
    messages: usize,
    message: PhantomData<fn(&T)>,
}

impl<M: Borrow<Meter<T>>, T> Reservation<M, T> {
    #[inline]
    fn new(meter: M, messages: usize) -> Self {
        meter.borrow().reserve(messages);
        Self {
            meter,
            messages,
            message: PhantomData,
        }
    }

    /// Ends the reservation.
    #[inline]
    fn release(&mut self) {
        match std::mem::take(&mut self.messages) {
            0 => {}
            messages => self.meter.borrow().release(messages),
        }
    }

    /// Turns the reservation into `message`, whose send cannot fail.
    #[inline]
    fn spend(&mut self, message: T) -> T {
        self.release();
        self.meter.borrow().pass_sent(message)
    }
}

impl<M: Borrow<Meter<T>>, T> Drop for Reservation<M, T> {
    #[inline]
    fn drop(&mut self) {
        self.release();
    }
}

/// Room for one message. See [`tokio::sync::mpsc::Permit`].
pub struct Permit<'a, T> {
    reservation: Reservation<&'a Meter<T>, T>,
    inner: real::Permit<'a, T>,
}

/// Room for several messages. See [`tokio::sync::mpsc::PermitIterator`].
pub struct PermitIterator<'a, T> {
    reservation: Reservation<&'a Meter<T>, T>,
    inner: real::PermitIterator<'a, T>,
}

/// Room for one message, with its sender. See [`tokio::sync::mpsc::OwnedPermit`].
pub struct OwnedPermit<T> {
    reservation: Reservation<Meter<T>, T>,
    inner: real::OwnedPermit<T>,
}

debug_as_inner!(Permit<'_>, PermitIterator<'_>, OwnedPermit);

impl<'a, T> Permit<'a, T> {
    #[inline]
    pub(super) fn new(meter: &'a Meter<T>, inner: real::Permit<'a, T>) -> Self {
        let reservation = Reservation::new(meter, 1);
        Self { reservation, inner }
    }

    /// Sends a message into the room.
    #[inline]
    pub fn send(mut self, message: T) {
        let message = self.reservation.spend(message);
        self.inner.send(message);
    }
}

impl<'a, T> PermitIterator<'a, T> {
    #[inline]
    pub(super) fn new(meter: &'a Meter<T>, inner: real::PermitIterator<'a, T>) -> Self {
        let reservation = Reservation::new(meter, inner.len());
        Self { reservation, inner }
    }
}

impl<'a, T> Iterator for PermitIterator<'a, T> {
    type Item = Permit<'a, T>;

    #[inline]
    fn next(&mut self) -> Option<Permit<'a, T>> {
        let inner = self.inner.next()?;
        self.reservation.messages -= 1;
        let reservation = Reservation {
            messages: 1,
            ..self.reservation
        };
        Some(Permit { reservation, inner })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.inner.size_hint()
    }
}

impl<T> ExactSizeIterator for PermitIterator<'_, T> {}
impl<T> std::iter::FusedIterator for PermitIterator<'_, T> {}

impl<T> OwnedPermit<T> {
    #[inline]
    pub(super) fn new(meter: Meter<T>, inner: real::OwnedPermit<T>) -> Self {
        let reservation = Reservation::new(meter, 1);
        Self { reservation, inner }
    }

    /// Sends a message into the room, and gives the sender back.
    #[inline]
    pub fn send(mut self, message: T) -> Sender<T> {
        let message = self.reservation.spend(message);
        Sender {
            meter: std::mem::replace(&mut self.reservation.meter, Meter::none()),
            inner: self.inner.send(message),
        }
    }

    /// Gives the room up, and the sender back.
    #[inline]
    pub fn release(mut self) -> Sender<T> {
        self.reservation.release();
        Sender {
            meter: std::mem::replace(&mut self.reservation.meter, Meter::none()),
            inner: self.inner.release(),
        }
    }

    /// Whether the two belong to one channel.
    pub fn same_channel(&self, other: &Self) -> bool {
        self.inner.same_channel(&other.inner)
    }

    /// Whether the two belong to one channel.
    pub fn same_channel_as_sender(&self, sender: &Sender<T>) -> bool {
        self.inner.same_channel_as_sender(&sender.inner)
    }
}
