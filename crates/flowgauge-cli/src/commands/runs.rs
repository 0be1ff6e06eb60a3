//! `flowgauge runs`: the list of stored runs, and what can be done to them.

use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use bytesize::ByteSize;
use flowgauge_report::report::Table;
use flowgauge_status::VerdictKind;
use flowgauge_status::numbers::{duration, rate};
use flowgauge_status::words::shorten;
use flowgauge_store::{Page, Query, Store, Summary};

use crate::{options, output};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    filter: Filter,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    store: options::Store,
}

#[derive(Debug, clap::Args)]
struct Filter {
    /// Only runs of this workflow
    #[arg(long)]
    name: Option<String>,
    /// Only runs whose workflow has this in its name, in any case, or whose id begins with it
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
    /// Only runs with this label. It can be given several times
    #[arg(long, value_name = "KEY=VALUE")]
    label: Vec<String>,
    /// Only runs that are running, paused, completed, failed, killed or interrupted
    #[arg(long)]
    state: Option<String>,
    /// Only pinned runs
    #[arg(long)]
    pinned: bool,
    /// Only runs that began at or after this: 2026-01-31, 2026-01-31T14:00Z, or an age such as 7d
    #[arg(long, value_name = "WHEN")]
    since: Option<String>,
    /// Only runs that began before this
    #[arg(long, value_name = "WHEN")]
    until: Option<String>,
    /// The most runs to list, up to 1000 [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<String>,
    /// Go on where an earlier page ended, with the cursor that it printed
    #[arg(long)]
    cursor: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Keep runs, however full the store gets
    Pin(Named),
    /// Let the size limit drop runs again
    Unpin(Named),
    /// Delete runs
    Delete(Named),
    /// Copy run files into the store, and print their ids
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print where the files of runs are, to send them to someone
    File(Named),
    /// Print the store's size limit, or set it and drop the oldest runs that no longer fit
    SizeLimit {
        /// Such as 500MB or 5GiB
        size: Option<ByteSize>,
    },
    /// Rebuild the index, after run files were added or removed by hand
    Reindex,
}

#[derive(Debug, clap::Args)]
struct Named {
    /// A run's id or a prefix of it, or `latest`
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<String>,
}

impl Named {
    /// Finds every run before it touches any, so that a mistyped id changes nothing.
    fn each(
        &self,
        store: &Store,
        act: impl Fn(&str) -> anyhow::Result<String>,
    ) -> anyhow::Result<()> {
        let mut ids = Vec::new();
        for run in &self.runs {
            let id = store.find(run)?;
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
        ids.iter().try_for_each(|id| output::print(act(id)?))
    }
}

pub(crate) fn run(args: Args) -> anyhow::Result<ExitCode> {
    let store = args.store.locate()?;
    let query = args.filter.query()?;
    match args.action {
        None if args.json => output::print_json(&store.list(&query)?)?,
        None => show(&store, &store.list(&query)?, query != Query::default())?,
        Some(_) if args.json || query != Query::default() => {
            anyhow::bail!(
                "filters and --json are for the list: name the runs to act on by their ids"
            )
        }
        Some(action) => act(&store, action)?,
    }
    Ok(ExitCode::SUCCESS)
}

impl Filter {
    fn query(self) -> flowgauge_store::Result<Query> {
        let single = [
            ("name", self.name),
            ("search", self.search),
            ("state", self.state),
            ("pinned", Some(self.pinned.to_string())),
            ("since", self.since),
            ("until", self.until),
            ("limit", self.limit),
            ("cursor", self.cursor),
        ];
        let given = single
            .into_iter()
            .filter_map(|(key, text)| Some((key, text?)));
        let mut query = Query::default();
        for (key, text) in given.chain(self.label.into_iter().map(|label| ("label", label))) {
            query.set(key, &text)?;
        }
        Ok(query)
    }
}

fn act(store: &Store, action: Action) -> anyhow::Result<()> {
    let pin = |id: &str, pinned, done| {
        Ok(store
            .set_pinned(id, pinned)
            .map(|()| format!("{done} {id}"))?)
    };
    match action {
        Action::Pin(named) => named.each(store, |id| pin(id, true, "pinned")),
        Action::Unpin(named) => named.each(store, |id| pin(id, false, "unpinned")),
        Action::Delete(named) => named.each(store, |id| {
            Ok(store.delete(id).map(|()| format!("deleted {id}"))?)
        }),
        Action::File(named) => named.each(store, |id| Ok(store.file(id)?.display().to_string())),
        Action::Import { files } => files.iter().try_for_each(|path| {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            output::print(store.import(&name, file)?.id)
        }),
        Action::SizeLimit { size } => {
            size.map_or(Ok(()), |size| store.set_limit(size.as_u64()))?;
            output::print(ByteSize(store.limit()).display().si())
        }
        Action::Reindex => {
            store.reindex()?.iter().for_each(output::warn);
            Ok(())
        }
    }
}

fn show(store: &Store, page: &Page, is_filtered: bool) -> anyhow::Result<()> {
    page.warnings.iter().for_each(output::warn);
    if page.runs.is_empty() {
        let folder = store.folder().display();
        output::note(match is_filtered {
            true => format!("No run in {folder} matches."),
            false => format!("No run is stored in {folder} yet. `flowgauge demo` records one."),
        });
        return Ok(());
    }
    let mut table = Table::new([
        "ID",
        "NAME",
        "STATE",
        "STARTED (UTC)",
        ">DURATION",
        ">THROUGHPUT",
        "VERDICT",
        "LABELS",
    ]);
    page.runs.iter().for_each(|run| table.push(cells(run)));
    output::print(table.to_text())?;
    if let Some(cursor) = &page.next {
        output::note(format_args!("There are older runs: add --cursor {cursor}"));
    }
    Ok(())
}

fn cells(run: &Summary) -> [String; 8] {
    let named = Some(&run.verdict.names).filter(|names| !names.is_empty());
    let verdict = match named.unwrap_or(&run.verdict.operators).join(", ") {
        _ if run.verdict.kind == VerdictKind::None && !run.verdict.text.is_empty() => {
            run.verdict.text.clone()
        }
        named if named.is_empty() => run.verdict.kind.to_string(),
        named => format!("{}: {named}", run.verdict.kind),
    };
    let labels = run
        .labels
        .iter()
        .map(|(key, value)| format!("{key}={value}"));
    [
        run.id.clone(),
        shorten(&run.name, 40).into_owned(),
        format!("{}{}", run.state, if run.pinned { ", pinned" } else { "" }),
        run.started_at.replace('T', " ").replace('Z', ""),
        duration(Some(run.elapsed_seconds)),
        match run.records_read_per_second {
            None => rate(run.records_per_second),
            read => format!("{} read", rate(read)),
        },
        shorten(&verdict, 40).into_owned(),
        shorten(&labels.collect::<Vec<_>>().join(" "), 200).into_owned(),
    ]
}
