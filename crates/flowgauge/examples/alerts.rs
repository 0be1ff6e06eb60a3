//! Six workflows to try alert rules on. One is healthy, and each of the others has one kind of trouble.
//!
//! ```sh
//! cargo run -p flowgauge --example alerts --features enabled,serve,std-mpsc
//! ```
//!
//! Have Prometheus scrape the address that it prints. It ends after 20 minutes.

use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use flowgauge::channel::std_mpsc::Receiver;
use flowgauge::{Activity, Error, Operator, Run, Size, current};

fn main() -> Result<(), Error> {
    let runs = [healthy()?, stuck()?, leaking()?, shedding()?, piling()?];
    match runs[0].server() {
        Ok(server) => println!("http://{}/metrics", server.address()),
        Err(error) => eprintln!("{error}"),
    }
    for _ in 0..600 {
        crash()?;
        sleep(2000);
    }
    Ok(())
}

fn healthy() -> Result<Run, Error> {
    let (run, listen, store) = start("healthy")?;
    let (sender, receiver) = run.link(&listen, &store).std_mpsc_unbounded();
    every(20, listen, move || _ = sender.send(()));
    take(receiver, store, |_| sleep(2));
    Ok(run)
}

/// `store` hangs on its tenth message.
fn stuck() -> Result<Run, Error> {
    let (run, listen, store) = start("stuck")?;
    let (sender, receiver) = run.link(&listen, &store).std_mpsc(8);
    every(20, listen, move || _ = sender.send(()));
    take(receiver, store, |number| {
        sleep(if number < 10 { 2 } else { 3_600_000 })
    });
    Ok(run)
}

/// `store` is too slow, and its queue has no limit.
fn leaking() -> Result<Run, Error> {
    let (run, listen, store) = start("leaking")?;
    let (sender, receiver) = run.link(&listen, &store).std_mpsc_unbounded();
    every(10, listen, move || _ = sender.send(()));
    take(receiver, store, |_| sleep(100));
    Ok(run)
}

/// `store` is too slow, and `listen` drops what does not fit.
fn shedding() -> Result<Run, Error> {
    let (run, listen, store) = start("shedding")?;
    let (sender, receiver) = run.link(&listen, &store).std_mpsc(8);
    every(10, listen, move || _ = sender.try_send(()));
    take(receiver, store, |_| sleep(100));
    Ok(run)
}

/// Each request gets a thread, and they come faster than their shared connection can serve them.
fn piling() -> Result<Run, Error> {
    let (run, listen, store) = start("piling")?;
    let connection = Arc::new(Mutex::new(()));
    every(200, listen, move || {
        let connection = Arc::clone(&connection);
        spawn(store.clone(), move || {
            let _connection = connection.lock();
            sleep(500);
            current::input(0, Size::records(1));
        });
    });
    Ok(run)
}

/// A run that is over before any scrape can see it.
fn crash() -> Result<(), Error> {
    let (run, _, store) = start("crashing")?;
    let outcome = spawn(store, || panic!("this example crashes on purpose")).join();
    let _ = run.finish_with(outcome.map_err(|_| "store has panicked"));
    Ok(())
}

fn start(name: &str) -> Result<(Run, Operator, Operator), Error> {
    let run = Run::builder(name).record(false).start()?;
    let (listen, store) = (run.operator("listen"), run.operator("store"));
    Ok((run, listen, store))
}

/// Stands for a socket on which something arrives at this interval.
fn every(millis: u64, operator: Operator, handle: impl Fn() + Send + 'static) {
    spawn(operator, move || {
        loop {
            let waiting = current::during(Activity::OUTSIDE);
            sleep(millis);
            drop(waiting);
            handle();
        }
    });
}

fn take(receiver: Receiver<()>, operator: Operator, work: fn(usize)) {
    spawn(operator, move || {
        receiver
            .iter()
            .enumerate()
            .for_each(|(number, ())| work(number));
    });
}

fn spawn(operator: Operator, work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    thread::spawn(move || {
        let _worker = operator.enter();
        work();
    })
}

fn sleep(millis: u64) {
    thread::sleep(Duration::from_millis(millis));
}
