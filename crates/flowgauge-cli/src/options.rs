//! Flags that several commands share. A command takes one with `#[command(flatten)]`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Listen {
    /// Where to serve the page. Port 0 picks a free one. Any address but loopback needs a token
    /// [default: 127.0.0.1:7464]
    #[arg(long = "listen", env = "FLOWGAUGE_LISTEN", value_name = "ADDR")]
    pub(crate) address: Option<String>,
}

#[derive(Clone, clap::Args)]
pub(crate) struct Token {
    /// The secret that clients must present. Other users can read a flag, so prefer the variable
    #[arg(long = "token", env = "FLOWGAUGE_TOKEN", value_name = "TOKEN")]
    pub(crate) secret: Option<String>,
}

impl std::fmt::Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Token").finish_non_exhaustive()
    }
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Interval {
    /// The time between samples, from 10ms to 60s [default: 250ms]
    #[arg(long = "interval", env = "FLOWGAUGE_INTERVAL", value_name = "TIME", value_parser = parse_interval)]
    pub(crate) period: Option<Duration>,
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Store {
    /// The folder of stored runs [default: flowgauge in the user's data folder]
    #[arg(
        long = "store",
        env = "FLOWGAUGE_STORE",
        value_name = "DIR",
        global = true
    )]
    pub(crate) directory: Option<PathBuf>,
}

impl Store {
    pub(crate) fn locate(&self) -> flowgauge_store::Result<flowgauge_store::Store> {
        flowgauge_store::Store::locate(self.directory.as_deref())
    }
}

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct Workers {
    /// Worker counts by operator, such as score=4,parse=2
    #[arg(long = "workers", value_name = "ID=N", value_delimiter = ',')]
    pub(crate) counts: Vec<WorkerCount>,
}

/// One `ID=N` of `--workers`. N is at least 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct WorkerCount {
    pub(crate) operator: String,
    pub(crate) workers: u32,
}

impl FromStr for WorkerCount {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // An operator's id may itself hold `=`.
        let (operator, count) = text
            .rsplit_once('=')
            .map(|(operator, count)| (operator.trim(), count.trim()))
            .filter(|(operator, _)| !operator.is_empty())
            .ok_or("expected an operator's id and a count, such as score=4")?;
        Ok(Self {
            operator: operator.to_owned(),
            workers: parse_workers(count)?,
        })
    }
}

pub(crate) fn parse_workers(count: &str) -> Result<u32, String> {
    (count.parse().ok().filter(|workers| *workers > 0))
        .ok_or_else(|| format!("`{count}` is not a number of workers: use a whole number from 1"))
}

/// The longest duration that is accepted. Adding it to the present time cannot overflow.
const LONGEST_DURATION: Duration = Duration::from_secs(36_525 * 24 * 60 * 60);

/// Reads a duration such as `250ms`, `2 ms`, `1.5s` or `1m 30s`.
pub(crate) fn parse_duration(text: &str) -> Result<Duration, String> {
    // Keyboards and word processors write the space and the micro sign in more than one way.
    let ordinary = text
        .replace(char::is_whitespace, " ")
        .replace(['\u{b5}', '\u{3bc}'], "u");
    match humantime::parse_duration(ordinary.trim()) {
        Ok(duration) if duration <= LONGEST_DURATION => Ok(duration),
        Ok(_) | Err(humantime::DurationError::NumberOverflow) => Err(format!(
            "the duration `{text}` is out of range: use whole nanoseconds, up to 100 years"
        )),
        Err(_) => Err(format!(
            "`{text}` is not a duration: write a number and a unit, such as 500us, 2ms or 1.5s"
        )),
    }
}

fn parse_interval(text: &str) -> Result<Duration, String> {
    let interval = parse_duration(text)?;
    if (Duration::from_millis(10)..=Duration::from_secs(60)).contains(&interval) {
        Ok(interval)
    } else {
        Err("the interval must be from 10ms to 60s".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_people_type_them() {
        for text in [
            "2ms",
            "2 ms",
            " 2ms ",
            "2\u{a0}ms",
            "2000us",
            "2000\u{b5}s",
            "2000\u{3bc}s",
            "0.002s",
        ] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(2)), "{text}");
        }
        for text in ["", "2", "-2ms", "fast", "2,5ms", "999999999999years"] {
            assert!(
                parse_duration(text)
                    .unwrap_err()
                    .contains(&format!("`{text}`")),
                "{text}"
            );
        }
    }

    #[test]
    fn worker_counts_need_an_id_and_a_positive_number() {
        assert_eq!(
            "a=b = 4".parse(),
            Ok(WorkerCount {
                operator: "a=b".into(),
                workers: 4
            })
        );
        for text in ["score", "=4", "score=0", "score=-1", "score=many"] {
            assert!(text.parse::<WorkerCount>().is_err(), "{text}");
        }
    }
}
