//! What real hosts do to their process: signals, limits, forks, wrong variables and abrupt ends.
//!
//! Each habit is played by a host of its own, in [`player`]. This side provokes it, and checks both
//! that the host came to no harm and that the trouble was real.

mod player;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use flowgauge_benches::Targets;
use flowgauge_status::{State, Status};
use serde::{Deserialize, Serialize};

pub(crate) use self::player::play;
use crate::child::{Child, Role};
use crate::collector::Collector;
use crate::files::Openings;
use crate::pipeline::RECORDS;
use crate::system;

const HOSTS: usize = 10;
/// The most `/metrics` clients that hang up on one host, until a write to one of them has failed.
const HANG_UPS: usize = 200;
/// A tenth of the 2 s for which an end would wait.
const AT_ONCE: Duration = Duration::from_millis(200);
const CAUSE: &str = "the input is missing";

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Habit {
    ResetsSigpipe,
    WaitsForSigterm,
    LimitsFileSize,
    Forks,
    HasWrongVariables,
    Exits,
    ReturnsAnError,
    DropsInARuntime,
    FindsThePortTaken,
}

const HABITS: [(Habit, &str); 9] = [
    (
        Habit::ResetsSigpipe,
        "reset SIGPIPE, with clients that hang up",
    ),
    (Habit::WaitsForSigterm, "block SIGTERM for sigwait"),
    (Habit::LimitsFileSize, "run under ulimit -f"),
    (Habit::Forks, "fork"),
    (Habit::HasWrongVariables, "have wrong variables"),
    (Habit::Exits, "call process::exit"),
    (Habit::ReturnsAnError, "leave through ?"),
    (
        Habit::DropsInARuntime,
        "drop a run in a runtime, with a frozen collector",
    ),
    (Habit::FindsThePortTaken, "find the port taken"),
];

/// What went wrong with one host, if anything did.
type Finding<T = ()> = Result<T, String>;

fn require(holds: bool, fault: &str) -> Finding {
    holds.then_some(()).ok_or_else(|| fault.to_owned())
}

pub(crate) fn hold(folder: &Path, targets: &mut Targets) {
    println!("\nHabits, each with {HOSTS} hosts");
    for (number, (habit, name)) in HABITS.into_iter().enumerate() {
        let mut faults = 0;
        for host in 0..HOSTS {
            let folder = folder.join(format!("{number}-{host}"));
            fs::create_dir_all(&folder).unwrap();
            if let Err(fault) = try_host(habit, &folder) {
                println!("{fault}\n{}", complaints(&folder).trim_end());
                faults += 1;
            }
        }
        targets.at_most(&format!("faults of hosts that {name}"), faults.into(), 0.0);
    }
}

/// What a host has written to stderr.
fn complaints(folder: &Path) -> String {
    fs::read_to_string(folder.join("stderr")).unwrap()
}

fn try_host(habit: Habit, folder: &Path) -> Finding {
    let taken_port = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut collector = (habit == Habit::DropsInARuntime).then(Collector::start);
    let address = (collector.as_ref()).map_or(taken_port.local_addr().unwrap(), |it| it.address);
    let role = Role::Habit(habit, folder.to_owned(), address);
    let mut host = Child::start_with(&role, |command| {
        command.current_dir(folder);
        command.stderr(File::create(folder.join("stderr")).unwrap());
        if habit == Habit::HasWrongVariables {
            command.env("FLOWGAUGE_INTERVAL", "500");
            command.env("FLOWGAUGE_LISTEN", "false");
            command.env("FLOWGAUGE_STORE", "OFF");
        }
    });

    let server: Option<SocketAddr> = host.try_hear().ok_or("the host did not start")?;
    match (habit, server, &mut collector) {
        (Habit::ResetsSigpipe, Some(server), _) => hang_up_until_sigpipe(server, host.id())?,
        (Habit::WaitsForSigterm, ..) => {
            system::send(host.id(), libc::SIGTERM);
            // Any thread that does not block the signal gets the time to take it.
            sleep(Duration::from_millis(100));
        }
        (.., Some(collector)) => {
            let has_the_run = (0..500).any(|_| {
                sleep(Duration::from_millis(20));
                collector.has_the_run()
            });
            require(has_the_run && collector.freeze(), "no collector froze")?;
        }
        _ => {}
    }
    host.end_orders();
    let status = host.exit_status().ok_or("the host hangs")?;
    let expected = i32::from(habit == Habit::ReturnsAnError);
    require(
        status.code() == Some(expected),
        &format!("the host ended with {status}"),
    )?;
    check_what_is_left(habit, folder, server)
}

/// A write raises `SIGPIPE` only once the client's refusal of an earlier write has arrived. So each
/// client leaves at another point of a long answer.
fn hang_up_until_sigpipe(server: SocketAddr, host: u32) -> Finding {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..HANG_UPS {
        let mut client = TcpStream::connect(server).map_err(|_| "the host has died")?;
        let _ = client.write_all(b"GET /metrics HTTP/1.1\r\nHost: localhost\r\n\r\n");
        if random.bool() {
            let _ = client.set_read_timeout(Some(Duration::from_secs(30)));
            let _ = client.read_exact(&mut vec![0; random.usize(1..100_000)]);
        }
        if random.bool() {
            let _ = client.shutdown(Shutdown::Write);
        }
        drop(client);
        sleep(Duration::from_millis(10));
        if system::is_pending_on_a_thread(host, libc::SIGPIPE) {
            return Ok(());
        }
    }
    Err("no write met a client that had hung up".to_owned())
}

fn check_what_is_left(habit: Habit, folder: &Path, server: Option<SocketAddr>) -> Finding {
    let mut files = Openings::default();
    let reports = files.open_all(&folder.join(player::STORE));
    require(files.failures == 0, "a file does not open")?;
    let are_stored = |count: usize, state: State| {
        let is_exact = |report: &Status| {
            let taken = report.operator("fold").and_then(|fold| fold.records_in);
            (report.run.state, taken) == (state, Some(RECORDS))
        };
        let holds = reports.len() == count && reports.iter().all(is_exact);
        require(holds, "the stored runs are not those that ran")
    };
    let said = complaints(folder);
    match habit {
        Habit::LimitsFileSize | Habit::DropsInARuntime => Ok(()),
        Habit::Forks => are_stored(1 + player::FORKS, State::Completed),
        Habit::HasWrongVariables => {
            let names = ["FLOWGAUGE_INTERVAL", "FLOWGAUGE_LISTEN"];
            require(
                names.iter().all(|name| said.contains(name)),
                "a warning is missing",
            )?;
            require(server.is_none(), "a port was opened")?;
            require(
                fs::read_dir(folder).unwrap().count() == 1,
                "a store was made",
            )
        }
        Habit::ReturnsAnError => {
            are_stored(1, State::Failed)?;
            require(
                reports[0].run.error.as_deref() == Some(CAUSE),
                "the cause is lost",
            )
        }
        Habit::FindsThePortTaken => {
            require(
                server.is_none() && said.lines().count() == 1,
                "stderr has not one line",
            )?;
            are_stored(1, State::Completed)
        }
        Habit::ResetsSigpipe | Habit::WaitsForSigterm | Habit::Exits => {
            are_stored(1, State::Completed)
        }
    }
}
