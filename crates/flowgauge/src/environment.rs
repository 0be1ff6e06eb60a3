//! Fills in the settings that the builder has left open from the `FLOWGAUGE_*` variables.
//!
//! A variable is set by whoever deploys the host, who cannot see it fail. So a wrong value never stops
//! the host: it gives a warning, and the setting that exposes the least. `FLOWGAUGE_STORE` is read by
//! the store, and the address in `FLOWGAUGE_LISTEN` is checked when the server binds it.

use crate::types::config::{cpu_limit, period};
use crate::types::{Config, Error};

/// A variable whose value cannot be used.
pub(crate) struct WrongVariable {
    pub(crate) error: Error,
    /// What is done without it, as a sentence.
    fallback: &'static str,
}

impl WrongVariable {
    pub(crate) fn warning(&self) -> String {
        format!("{}. {}", self.error, self.fallback)
    }
}

pub(crate) fn read(config: &mut Config) -> Vec<WrongVariable> {
    let mut reader = Reader::default();
    let parse_interval = |text: String| {
        let interval = humantime::parse_duration(&text)
            .map_err(|_| format!("{text:?} is not a duration such as 250ms or 2s"))?;
        period(interval)
    };
    let parse_switch = |text: String| match text.to_ascii_lowercase().as_str() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => Err(format!("{text:?} is neither on nor off")),
    };
    reader.fill(
        &mut config.enabled,
        "FLOWGAUGE_ENABLED",
        "flowgauge stays on.",
        parse_switch,
    );
    let fallback = "The default of 250ms is used.";
    reader.fill(
        &mut config.interval,
        "FLOWGAUGE_INTERVAL",
        fallback,
        parse_interval,
    );
    let parse_limit = |text: String| {
        let share = match text.strip_suffix('%') {
            Some(percent) => percent
                .trim_end()
                .parse()
                .map(|percent: f64| percent / 100.0),
            None => text.parse(),
        };
        cpu_limit(share.map_err(|_| format!("{text:?} is not a share such as 10% or 0.1"))?)
    };
    let fallback = "The default of 5% is used.";
    reader.fill(
        &mut config.cpu_limit,
        "FLOWGAUGE_CPU_LIMIT",
        fallback,
        parse_limit,
    );
    #[cfg(feature = "serve")]
    reader.read_server(config);
    #[cfg(feature = "collector")]
    reader.read_collector(config);
    #[cfg(not(feature = "collector"))]
    reader.fill(
        &mut None,
        "FLOWGAUGE_COLLECTOR",
        "It is ignored.",
        |text| match text.eq_ignore_ascii_case("off") {
            true => Ok(()),
            false => Err("it has no effect without flowgauge's feature `collector`".into()),
        },
    );
    reader.wrong
}

/// Reads only the variables that say who may call a server. With a wrong token, `wanted` is false.
#[cfg(feature = "serve")]
pub(crate) fn read_access(config: &mut Config) -> Vec<WrongVariable> {
    let mut reader = Reader::default();
    reader.read_origins(config);
    reader.read_token(config);
    reader.wrong
}

#[derive(Default)]
struct Reader {
    wrong: Vec<WrongVariable>,
}

impl Reader {
    /// Sets `setting` from the variable `name`, unless the builder has set it or the variable is
    /// empty. Returns false if the variable is wrong.
    fn fill<T>(
        &mut self,
        setting: &mut Option<T>,
        name: &'static str,
        fallback: &'static str,
        parse: impl FnOnce(String) -> Result<T, String>,
    ) -> bool {
        let Some(value) = std::env::var_os(name).filter(|_| setting.is_none()) else {
            return true;
        };
        let parsed = match value.to_str().map(str::trim) {
            Some("") => return true,
            Some(text) => parse(text.to_owned()),
            None => Err("it is not UTF-8".into()),
        };
        match parsed {
            Ok(value) => *setting = Some(value),
            Err(problem) => {
                let error = Error::Setting { name, problem };
                self.wrong.push(WrongVariable { error, fallback });
            }
        }
        setting.is_some()
    }

    #[cfg(feature = "serve")]
    fn read_server(&mut self, config: &mut Config) {
        let options = &mut config.serve;
        if options.wanted == Some(false) {
            return;
        }
        options.listen_is_variable = options.listen.is_none();
        if !self.fill(
            &mut options.listen,
            "FLOWGAUGE_LISTEN",
            "No port is opened.",
            Ok,
        ) {
            options.listen = Some("off".into());
        }
        self.read_origins(config);
    }

    #[cfg(feature = "serve")]
    fn read_origins(&mut self, config: &mut Config) {
        let given = std::mem::take(&mut config.serve.origins);
        let mut origins = Some(given).filter(|given| !given.is_empty());
        let fallback = "No other origin is allowed.";
        self.fill(
            &mut origins,
            "FLOWGAUGE_ALLOWED_ORIGINS",
            fallback,
            |list| {
                let origins = list.split([',', ' ', '\n']).filter(|text| !text.is_empty());
                let origins: Vec<_> = origins.map(str::to_owned).collect();
                flowgauge_server::Access::new(None, &origins).map_err(|error| error.to_string())?;
                Ok(origins)
            },
        );
        config.serve.origins = origins.unwrap_or_default();
    }

    /// The run was meant to be secret, so with a wrong token it is shown to nobody.
    #[cfg(feature = "collector")]
    fn read_token(&mut self, config: &mut Config) {
        let fallback = "The status is neither served nor sent to a collector.";
        let check = |token: String| {
            #[cfg(feature = "serve")]
            flowgauge_server::Access::new(Some(&token), &[]).map_err(|error| error.to_string())?;
            match token.contains(char::is_control) {
                true => Err("the token has a character that cannot be sent".into()),
                false => Ok(token),
            }
        };
        if !self.fill(&mut config.serve.token, "FLOWGAUGE_TOKEN", fallback, check) {
            config.serve.wanted = Some(false);
            config.collector.address = Some("off".into());
        }
    }

    #[cfg(feature = "collector")]
    fn read_collector(&mut self, config: &mut Config) {
        let check = |text: String| {
            if !text.eq_ignore_ascii_case("off") {
                crate::sinks::collector::Remote::parse(&text)?;
            }
            Ok(text)
        };
        let (options, fallback) = (&mut config.collector, "The run is not sent.");
        if !self.fill(&mut options.address, "FLOWGAUGE_COLLECTOR", fallback, check) {
            // With a collector, the process would not have opened the default port either.
            config.serve.listen.get_or_insert_with(|| "off".into());
        }
        self.fill(
            &mut options.key,
            "FLOWGAUGE_RUN_KEY",
            "The run has no key.",
            Ok,
        );
        self.fill(
            &mut options.process,
            "FLOWGAUGE_PROCESS",
            "The process has no name.",
            Ok,
        );
        if config.serve.wanted != Some(false) || options.address.is_some() {
            self.read_token(config);
        }
    }
}
