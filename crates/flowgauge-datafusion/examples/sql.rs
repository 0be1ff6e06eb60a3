//! Runs one query over CSV or Parquet files, and shows it live on flowgauge's page.
//!
//! ```sh
//! cargo run --release -p flowgauge-datafusion --example sql -- "SELECT count(*) FROM trips" trips.parquet
//! ```

use std::error::Error;
use std::io::{Write, stdout};
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clap::Parser;
use datafusion::arrow::util::pretty::pretty_format_batches_with_schema;
use datafusion::common::TableReference;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{
    CsvReadOptions, DataFrame, ParquetReadOptions, SessionConfig, SessionContext,
};
use flowgauge::Run;
use flowgauge_datafusion::{Options, WithFlowgauge};
use futures_util::TryStreamExt;
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const BAD_INPUT: u8 = 2;

/// Runs one SQL query over CSV or Parquet files, and shows it live on flowgauge's page.
///
/// It exits with 0 if the query completed, 1 if it failed or was cancelled, and 2 on bad input.
#[derive(Clone, Parser)]
#[command(name = "sql")]
struct Arguments {
    /// The query
    sql: String,
    /// .csv, .tsv or .parquet files. Each is a table: data/trips.csv is `trips`
    files: Vec<PathBuf>,
    /// Print the closing report, and only that, on stdout
    #[arg(long)]
    json: bool,
    /// Keep the page up after the query, until Ctrl-C
    #[arg(long)]
    stay: bool,
    /// Keep the query's literals in the names of operators and in errors
    #[arg(long)]
    literals: bool,
    /// The run's name [default: query- and a checksum of the plan]
    #[arg(long)]
    name: Option<String>,
    /// DataFusion's target_partitions [default: the number of cores]
    #[arg(long, value_name = "N")]
    partitions: Option<NonZeroU16>,
    /// The most rows to print
    #[arg(long, value_name = "N", default_value_t = 100)]
    rows: usize,
    /// Where the page is served, or off [default: FLOWGAUGE_LISTEN, or 127.0.0.1:7464]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The time between samples [default: FLOWGAUGE_INTERVAL, or 250ms]
    #[arg(long, value_parser = humantime::parse_duration)]
    interval: Option<Duration>,
    /// Where the run is stored, or off [default: FLOWGAUGE_STORE, or the user's data folder]
    #[arg(long, value_name = "DIR")]
    store: Option<PathBuf>,
}

/// The query's run, once it has begun.
type Started = Arc<Mutex<Option<Run>>>;

fn main() -> Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let code = runtime
        .block_on(run(Arguments::parse()))
        .unwrap_or_else(|error| {
            eprintln!("error: {}", printable(&error.to_string()));
            ExitCode::from(BAD_INPUT)
        });
    // After Ctrl-C, an operator that hangs must not keep the process alive.
    runtime.shutdown_background();
    Ok(code)
}

async fn run(arguments: Arguments) -> Result<ExitCode> {
    let started = Started::default();
    let session = session(&arguments, Arc::clone(&started));
    register(&session, &arguments.files).await?;
    let query = session.sql(&arguments.sql).await?;

    // In a task of its own, so that Ctrl-C is heard whatever the query does.
    let rows = tokio::spawn(first_rows(query, arguments.rows));
    let cancel = rows.abort_handle();
    let outcome: Option<Result<String>> = tokio::select! {
        rows = rows => Some(rows.map_err(Into::into).and_then(|rows| Ok(rows?))),
        _ = tokio::signal::ctrl_c() => None,
    };
    cancel.abort();
    let run = started.lock().expect("no holder panics").take();
    let mut code = ExitCode::FAILURE;
    match outcome {
        Some(Ok(_)) if arguments.json => code = ExitCode::SUCCESS,
        Some(Ok(table)) => {
            print(&printable(&table))?;
            code = ExitCode::SUCCESS;
        }
        Some(Err(error)) if run.is_none() => return Err(error),
        Some(Err(error)) => eprintln!("error: {}", printable(&error.to_string())),
        None => run.iter().for_each(Run::kill),
    }

    let Some(run) = run else {
        return match arguments.json && code == ExitCode::SUCCESS {
            true => Err("the statement executes no plan, so there is no report".into()),
            false => Ok(code),
        };
    };
    let (json, report) = closing_report(&run).await?;
    if arguments.json {
        print(&json)?;
    } else {
        eprint!("{}", printable(&summary(&report)));
    }
    if arguments.stay && run.server().is_ok() {
        eprintln!("The page stays up until Ctrl-C.");
        tokio::signal::ctrl_c().await?;
    }
    Ok(code)
}

fn session(arguments: &Arguments, started: Started) -> SessionContext {
    let mut config = SessionConfig::new();
    if let Some(partitions) = arguments.partitions {
        config = config.with_target_partitions(partitions.get().into());
    }
    let arguments = arguments.clone();
    let options = Options::new()
        .literals(arguments.literals)
        .start_run(move |query| {
            let mut builder = query.builder(arguments.name.as_deref().unwrap_or(query.name()));
            if let Some(address) = &arguments.listen {
                builder = builder.listen(address);
            }
            if let Some(interval) = arguments.interval {
                builder = builder.interval(interval);
            }
            if let Some(folder) = &arguments.store {
                builder = builder.store(folder);
            }
            let run = builder.start().unwrap_or_else(|error| {
                eprintln!("error: {}", printable(&error.to_string()));
                std::process::exit(BAD_INPUT.into());
            });
            match run.server() {
                Ok(server) => eprintln!("Workflow status: {}", server.url()),
                Err(flowgauge::ServeError::Collected(page)) => eprintln!("Workflow status: {page}"),
                Err(flowgauge::ServeError::Off) => {}
                Err(reason) => eprintln!("There is no page: {reason}"),
            }
            *started.lock().expect("no holder panics") = Some(run.clone());
            Ok(Some(run))
        });
    let state = SessionStateBuilder::new()
        .with_config(config)
        .with_default_features();
    SessionContext::new_with_state(state.with_flowgauge_options(options).build())
}

async fn register(session: &SessionContext, files: &[PathBuf]) -> Result<()> {
    let mut tables = Vec::new();
    for file in files {
        let in_file = |problem: &dyn std::fmt::Display| format!("{}: {problem}", file.display());
        let table = read(session, file)
            .await
            .map_err(|error| in_file(&error))?
            .into_view();
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        if session.table_exist(TableReference::bare(name.as_ref()))? {
            return Err(in_file(&format!("another file is the table {name} already")).into());
        }
        session.register_table(TableReference::bare(name.as_ref()), Arc::clone(&table))?;
        tables.push((TableReference::bare(name.to_lowercase()), table));
    }
    // SQL reads a name without quotes in lower case, and `FROM Trips` should find Trips.csv.
    for (name, table) in tables {
        if !session.table_exist(name.clone())? {
            session.register_table(name, table)?;
        }
    }
    Ok(())
}

async fn read(session: &SessionContext, file: &Path) -> Result<DataFrame> {
    // As a URL, so that `*` or `[` in a name is no pattern.
    let url = url::Url::from_file_path(file.canonicalize()?).map_err(|()| "it has no file URL")?;
    let csv = CsvReadOptions::new().file_extension("");
    let parquet = ParquetReadOptions::new().file_extension("");
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    Ok(match extension.to_str() {
        Some("csv") => session.read_csv(url.as_str(), csv).await?,
        Some("tsv") => session.read_csv(url.as_str(), csv.delimiter(b'\t')).await?,
        Some("parquet") => session.read_parquet(url.as_str(), parquet).await?,
        _ => return Err("its name must end in .csv, .tsv or .parquet".into()),
    })
}

/// Runs the query to its end, and gives its first rows as a table.
async fn first_rows(query: DataFrame, limit: usize) -> datafusion::error::Result<String> {
    let mut stream = query.execute_stream().await?;
    let (mut kept, mut rows) = (Vec::new(), 0);
    while let Some(batch) = stream.try_next().await? {
        if rows < limit {
            kept.push(batch.slice(0, batch.num_rows().min(limit - rows)));
        }
        rows += batch.num_rows();
    }
    let table = pretty_format_batches_with_schema(stream.schema(), &kept)?;
    Ok(match rows > limit {
        true => format!("{table}\nThe first {limit} of {rows} rows. --rows shows more."),
        false => table.to_string(),
    })
}

/// The end of a query does not wait for its report, which follows within a millisecond or so.
async fn closing_report(run: &Run) -> Result<(String, Value)> {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(10) {
        if let Some(json) = run.status_json() {
            let report: Value = serde_json::from_str(&json)?;
            if report["run"]["state"] != "running" {
                return Ok((json, report));
            }
        }
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
    Err("the run gave no report".into())
}

fn summary(report: &Value) -> String {
    let list = |key: &str| report[key].as_array().into_iter().flatten();
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let run = &report["run"];
    let seconds = run["elapsedSeconds"].as_f64().unwrap_or_default();
    let mut lines = vec![
        format!(
            "\nRun {} {} after {seconds:.3} s.\n",
            text(&run["id"]),
            text(&run["state"])
        ),
        format!(
            "{:>9}  {:>12}  {:>10}  operator",
            "self time", "rows out", "partitions"
        ),
    ];
    for operator in list("operators")
        .rev()
        .filter(|operator| operator["id"] != "result")
    {
        let busy = operator["busySeconds"]
            .as_f64()
            .map_or("-".into(), |busy| format!("{busy:.3} s"));
        let (rows, workers) = (
            operator["recordsOut"].to_string(),
            operator["workers"].to_string(),
        );
        lines.push(format!(
            "{busy:>9}  {rows:>12}  {workers:>10}  {}",
            text(&operator["name"])
        ));
    }
    lines.push(format!("\n{}", text(&report["verdict"]["text"])));
    lines.extend(list("hints").map(|hint| format!("- {}", text(&hint["text"]))));
    lines.join("\n") + "\n"
}

/// Values from a file must not drive the terminal.
fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() && letter != '\n',
        "\u{fffd}",
    )
}

/// A reader that has had enough, such as `head`, is no error.
fn print(text: &str) -> std::io::Result<()> {
    match writeln!(stdout(), "{text}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
