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
use datafusion::datasource::file_format::file_compression_type::FileCompressionType;
use datafusion::execution::SessionStateBuilder;
use datafusion::prelude::{
    CsvReadOptions, DataFrame, ParquetReadOptions, SessionConfig, SessionContext,
};
use datafusion::sql::parser::{DFParser, Statement};
use datafusion::sql::sqlparser::ast;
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
    /// The query. Statements such as `SET …;` may stand before it
    sql: String,
    /// .csv, .tsv, .csv.gz, .tsv.gz or .parquet files, or folders of them. Each is a table: data/trips.csv is `trips`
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
    let query = prepare(&session, &arguments).await?;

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

/// Runs all statements but the last, which is the query.
async fn prepare(session: &SessionContext, arguments: &Arguments) -> Result<DataFrame> {
    let mut statements = DFParser::parse_sql(&arguments.sql)?;
    let query = statements.pop_back().ok_or("the query is empty")?;
    let is_setting = |statement: &mut Statement| matches!(statement, Statement::Statement(it) if matches!(**it, ast::Statement::Set(_)));
    // A table takes some settings as they are when it is made.
    while let Some(setting) = statements.pop_front_if(is_setting) {
        plan(session, setting).await?.collect().await?;
    }
    register(session, &arguments.files).await?;
    for statement in statements {
        plan(session, statement).await?.collect().await?;
    }
    plan(session, query).await
}

async fn plan(session: &SessionContext, statement: Statement) -> Result<DataFrame> {
    let plan = session.state().statement_to_plan(statement).await?;
    Ok(session.execute_logical_plan(plan).await?)
}

async fn register(session: &SessionContext, files: &[PathBuf]) -> Result<()> {
    let mut tables = Vec::new();
    for file in files {
        let in_file = |problem: &dyn std::fmt::Display| format!("{}: {problem}", file.display());
        let table = read(session, file)
            .await
            .map_err(|error| in_file(&error))?
            .into_view();
        let name = table_name(file).map_err(|error| in_file(&error))?;
        if session.table_exist(TableReference::bare(name.as_str()))? {
            return Err(in_file(&format!("another file is the table {name} already")).into());
        }
        session.register_table(TableReference::bare(name.as_str()), Arc::clone(&table))?;
        tables.push((TableReference::bare(name.to_lowercase()), table));
    }
    // SQL reads a name without quotes in lower case, and `FROM Trips` should find Trips.csv.
    for (name, table) in tables {
        let has_capitals = |name: &str| name.contains(char::is_uppercase);
        if table
            .schema()
            .fields()
            .iter()
            .any(|column| has_capitals(column.name()))
        {
            session
                .sql("SET datafusion.sql_parser.enable_ident_normalization = false")
                .await?;
        }
        if !session.table_exist(name.clone())? {
            session.register_table(name, table)?;
        }
    }
    Ok(())
}

/// The path without `.gz`, and whether it had that ending.
fn unzipped(path: &Path) -> (PathBuf, bool) {
    match path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("gz"))
    {
        true => (path.with_extension(""), true),
        false => (path.to_owned(), false),
    }
}

fn table_name(path: &Path) -> Result<String> {
    let path = unzipped(&std::path::absolute(path)?).0;
    Ok(path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into())
}

/// `csv`, `tsv` or `parquet`, by the file's name.
fn format_of(file: &Path) -> Option<&'static str> {
    let file = unzipped(file).0;
    let ending = file.extension()?;
    ["csv", "tsv", "parquet"]
        .into_iter()
        .find(|known| ending.eq_ignore_ascii_case(known))
}

/// The file itself, or the first one of a known format in a folder or in the folders below it.
fn first_file(path: &Path) -> Result<Option<PathBuf>> {
    if !path.is_dir() {
        return Ok(format_of(path).map(|_| path.to_owned()));
    }
    let entries = path.read_dir()?.map(|entry| Ok(entry?.path()));
    let mut paths = entries.collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths
        .iter()
        .find_map(|path| first_file(path).transpose())
        .transpose()
}

async fn read(session: &SessionContext, path: &Path) -> Result<DataFrame> {
    // As a URL, so that `*` or `[` in a name is no pattern.
    let whole_path = path.canonicalize()?;
    let url = match path.is_dir() {
        true => url::Url::from_directory_path(whole_path),
        false => url::Url::from_file_path(whole_path),
    };
    let url = url.map_err(|()| "it has no file URL")?;
    let file = first_file(path)?.ok_or(
        "its name, or that of a file in it, must end in .csv, .tsv, .csv.gz, .tsv.gz or .parquet",
    )?;
    // A folder may also hold other files, such as `_SUCCESS`.
    let (name, (bare, is_zipped)) = (file.to_string_lossy(), unzipped(&file));
    let ending = match path.is_dir() {
        true => &name[bare.with_extension("").to_string_lossy().len()..],
        false => "",
    };
    let csv = CsvReadOptions::new()
        .file_extension(ending)
        .file_compression_type(match is_zipped {
            true => FileCompressionType::GZIP,
            false => FileCompressionType::UNCOMPRESSED,
        });
    let read_csv = |delimiter| session.read_csv(url.as_str(), csv.clone().delimiter(delimiter));
    Ok(match format_of(&file) {
        Some("tsv") => read_csv(b'\t').await?,
        // Spreadsheets in much of the world put semicolons between the columns.
        Some("csv") => match read_csv(b';').await {
            Ok(table) if table.schema().fields().len() > 1 => table,
            _ => read_csv(b',').await?,
        },
        _ => {
            session
                .read_parquet(
                    url.as_str(),
                    ParquetReadOptions::new().file_extension(ending),
                )
                .await?
        }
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
        let name = operator["displayName"]
            .as_str()
            .or(operator["name"].as_str());
        let mark = if operator["state"] == "failed" {
            "  ← failed"
        } else {
            ""
        };
        lines.push(format!(
            "{busy:>9}  {rows:>12}  {workers:>10}  {}{mark}",
            name.unwrap_or_default()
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
