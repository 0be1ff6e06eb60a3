//! Running the command, and talking to it while it runs.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use serde_json::Value;

/// Only a test that has failed waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

/// A working folder with a store in it.
pub(crate) struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_flowgauge"));
        command.args(arguments).current_dir(self.0.path());
        command
            .env("FLOWGAUGE_STORE", self.path("store"))
            .env("FLOWGAUGE_LISTEN", "127.0.0.1:0");
        command
            .env("FLOWGAUGE_INTERVAL", "50ms")
            .env_remove("FLOWGAUGE_TOKEN")
            .env_remove("FLOWGAUGE_COLLECTOR");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub(crate) fn start(&self, arguments: &[&str]) -> Running {
        Running::new(&mut self.command(arguments))
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Ended {
        self.start(arguments).wait()
    }
}

/// The path of a file in tests/scenarios.
pub(crate) fn scenario(name: &str) -> String {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("../../tests/scenarios/{name}.toml"))
        .display()
        .to_string()
}

/// What a process writes to one of its outputs.
pub(crate) struct Lines {
    coming: Receiver<String>,
    seen: String,
}

impl Lines {
    fn of(stream: Option<impl Read + Send + 'static>) -> Self {
        let (sender, coming) = crossbeam_channel::unbounded();
        if let Some(stream) = stream {
            std::thread::spawn(move || {
                BufReader::new(stream)
                    .lines()
                    .try_for_each(|line| sender.send(line.unwrap()))
            });
        }
        Self {
            coming,
            seen: String::new(),
        }
    }

    /// The next line that holds `words`.
    #[track_caller]
    pub(crate) fn wait_for(&mut self, words: &str) -> String {
        let deadline = Instant::now() + TIMEOUT;
        while let Ok(line) = self.coming.recv_deadline(deadline) {
            self.seen += &format!("{line}\n");
            if line.contains(words) {
                return line;
            }
        }
        panic!("no line with {words:?} in\n{}", self.seen)
    }

    /// Waits for a line that holds `words`, unless an earlier wait has passed over one.
    #[track_caller]
    pub(crate) fn wait_until_said(&mut self, words: &str) {
        if !self.seen.contains(words) {
            self.wait_for(words);
        }
    }

    fn all(&mut self) -> String {
        self.coming
            .iter()
            .fold(std::mem::take(&mut self.seen), |all, line| {
                all + &line + "\n"
            })
    }
}

pub(crate) struct Running {
    child: Child,
    pub(crate) stdout: Lines,
    pub(crate) stderr: Lines,
}

impl Running {
    pub(crate) fn new(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self {
            stdout: Lines::of(child.stdout.take()),
            stderr: Lines::of(child.stderr.take()),
            child,
        }
    }

    /// The server whose address it has printed.
    pub(crate) fn server(&mut self) -> Server {
        let line = self.stderr.wait_for("http://");
        Server(
            line[line.find("http://").unwrap()..]
                .split(' ')
                .next()
                .unwrap()
                .to_owned(),
        )
    }

    #[cfg(unix)]
    pub(crate) fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(
            Command::new("sh")
                .args(["-c", &kill])
                .status()
                .unwrap()
                .success()
        );
    }

    pub(crate) fn wait(mut self) -> Ended {
        let status = eventually("the process exits", || self.child.try_wait().unwrap());
        Ended {
            code: status.code(),
            stdout: self.stdout.all(),
            stderr: self.stderr.all(),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[derive(Debug)]
pub(crate) struct Ended {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Ended {
    /// All of stdout as a report, of a run that ended in `state` with the exit code for that.
    #[track_caller]
    pub(crate) fn report(&self, state: &str) -> Value {
        let report: Value =
            serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no report: {self:?}"));
        assert_eq!(report["run"]["state"], state, "{}", self.stderr);
        assert_eq!(
            self.code,
            Some((state != "completed").into()),
            "{}",
            self.stderr
        );
        report
    }

    #[track_caller]
    pub(crate) fn assert_bad_input(&self, words: &str) {
        assert!(
            self.code == Some(2) && self.stdout.is_empty() && self.stderr.contains(words),
            "{self:?}"
        );
    }
}

/// The address of a page.
pub(crate) struct Server(pub(crate) String);

impl Server {
    pub(crate) fn authority(&self) -> &str {
        self.0.split('/').nth(2).unwrap()
    }

    pub(crate) fn request(&self, method: &str, target: &str, body: &str) -> (u16, Value) {
        let mut stream = TcpStream::connect(self.authority()).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let head = format!(
            "{method} {target} HTTP/1.1\r\nHost: {}\r\nConnection: close",
            self.authority()
        );
        let request = format!(
            "{head}\r\nContent-Type: application/json\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let answer = std::io::read_to_string(stream).unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        (
            head.split(' ').nth(1).unwrap().parse().unwrap(),
            serde_json::from_str(body).unwrap(),
        )
    }

    /// The first status of the newest run for which `holds` is true.
    #[track_caller]
    pub(crate) fn status_when(&self, holds: impl Fn(&Value) -> bool) -> Value {
        eventually("the status is as expected", || {
            match self.request("GET", "/api/status", "") {
                (200, status) if holds(&status) => Some(status),
                _ => None,
            }
        })
    }
}

pub(crate) fn operator<'a>(status: &'a Value, id: &str) -> &'a Value {
    let operators = status["operators"].as_array().unwrap();
    operators
        .iter()
        .find(|operator| operator["id"] == id)
        .unwrap_or(&Value::Null)
}

/// For an effect that has no event to wait on.
#[track_caller]
fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < TIMEOUT, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}
