//! Building the programs of `benches/overhead`, and asking them.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};

/// Builds the programs that need this feature.
pub(crate) fn build(feature: &str) {
    let status = Command::new(env!("CARGO"))
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["build", "--release", "-p", "flowgauge-overhead"])
        .args(["--features", feature, "--target-dir"])
        .arg(target_directory())
        .status();
    assert!(status.expect("cargo").success(), "the build has failed");
}

fn target_directory() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("..")
}

pub(crate) fn program(name: &str) -> PathBuf {
    target_directory().join("release").join(name)
}

/// A running variant.
pub(crate) struct Subject {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Subject {
    pub(crate) fn start(mut command: Command) -> std::io::Result<Self> {
        let mut process = command
            .env("HOTPATH_METRICS_SERVER_OFF", "true")
            .env_remove("FLOWGAUGE_INTERVAL")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let answers = BufReader::new(process.stdout.take().expect("a pipe"));
        Ok(Self { process, answers })
    }

    /// Nanoseconds, or `None` if the variant has no such case.
    pub(crate) fn ask(&mut self, request: &str) -> Option<f64> {
        let requests = self.process.stdin.as_mut().expect("a pipe");
        writeln!(requests, "{request}").expect("a running variant");
        let mut answer = String::new();
        self.answers.read_line(&mut answer).expect("an answer");
        match answer.trim() {
            "-" => None,
            nanos => Some(
                nanos
                    .parse()
                    .unwrap_or_else(|_| panic!("no answer to {request}")),
            ),
        }
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

/// The instructions that the off build runs per message on one thread, by valgrind. Two lengths are
/// counted, so that starting and ending cancel out.
pub(crate) fn instructions(variant: &str, case: &str) -> std::io::Result<f64> {
    const MESSAGES: u64 = 50_000;
    let report = target_directory().join(format!("release/overhead-{}.out", std::process::id()));
    let count = |messages: u64| {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--tool=cachegrind", "--cache-sim=no"]);
        valgrind.arg(format!("--cachegrind-out-file={}", report.display()));
        valgrind
            .arg(program("overhead-off"))
            .arg(variant)
            .stderr(Stdio::null());
        Subject::start(valgrind)?.ask(&format!("{case} 1 {messages}"));
        let text = std::fs::read_to_string(&report)?;
        std::fs::remove_file(&report)?;
        let total = text
            .lines()
            .find_map(|line| line.strip_prefix("summary:")?.trim().parse::<f64>().ok());
        total.ok_or_else(|| std::io::Error::other("valgrind has written no summary"))
    };
    Ok((count(2 * MESSAGES)? - count(MESSAGES)?) / MESSAGES as f64)
}
