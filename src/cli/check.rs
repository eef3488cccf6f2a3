//! `taskdrift check`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::invocation::is_during_commit;
use super::{Exit, Invocation, write_options};
use crate::commands::{CheckOptions, ManualRun, Selection, Workspace};
use crate::diagnostic::{Error, Report};
use crate::report::{CurrentFolder, Printer, github, gitlab, human, json, junit, sarif, short};
use crate::rules;

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("base").multiple(true)))]
pub struct Arguments {
    /// Trees, spec folders, markdown lists or assignment files [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check what the next commit touches, as it stands in the index
    #[arg(long, group = "base", conflicts_with = "rev")]
    staged: bool,
    /// Check what was touched since the merge base with this revision, or since a date
    #[arg(long, group = "base", value_name = "REV")]
    since: Option<String>,
    /// Read this commit instead of the work tree
    #[arg(long, value_name = "REV")]
    rev: Option<String>,
    /// With --staged or --since, check everything and not only what was touched
    #[arg(long)]
    all: bool,
    /// With --staged or --since, let through the findings that the base has too
    #[arg(long, requires = "base")]
    new_only: bool,
    /// Apply the fixes that lose nothing, then check again
    #[arg(long, conflicts_with_all = ["staged", "rev"])]
    fix: bool,
    /// With --fix, print the fixes as a diff, write nothing, and exit 1 if there are any
    #[arg(long, requires = "fix")]
    diff: bool,
    /// Fail on warnings too. Implies --hints
    #[arg(long)]
    strict: bool,
    /// Also show hints: the warnings that are usually not worth acting on
    #[arg(long, overrides_with = "no_hints")]
    hints: bool,
    /// Leave hints out, even of JSON and under --strict
    #[arg(long)]
    no_hints: bool,
    /// Exit 2 if the repository has no spec folder and no assignment file
    #[arg(long)]
    deny_empty: bool,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    format: Format,
    /// Also write a SARIF report to this file, of all findings whatever the base
    #[arg(long, value_name = "FILE")]
    sarif_file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Short,
    Json,
    Github,
    Sarif,
    Gitlab,
    Junit,
}

pub fn run(arguments: Arguments, invocation: &mut Invocation) -> Result<Exit, Error> {
    if arguments.format == Format::Github {
        invocation.console.runner_token = Some(random_token()?);
    }
    let project = invocation.locate_specs(&arguments.paths)?;
    let selection = Selection {
        exact_base: None,
        staged: arguments.staged,
        rev: arguments.rev,
        since_time: super::invocation::since_time(arguments.since.as_deref())?,
        since: arguments.since,
        needs_base: false,
        manual_run: manual_run().filter(|_| arguments.all),
    };
    let workspace = invocation.open(&project, &selection)?;
    let options = CheckOptions {
        all: arguments.all,
        new_only: arguments.new_only.then_some(true),
        strict: arguments.strict,
        hints: (arguments.no_hints || arguments.hints || arguments.strict)
            .then_some(!arguments.no_hints),
        hints_at_old: true,
        deny_empty: arguments.deny_empty,
    };
    let mut report = workspace.check(options)?;
    let mut exit = Exit::Fine;
    if arguments.fix {
        let write_options = write_options(false)?.dry_if(arguments.diff);
        // In the other formats stdout holds the report alone, and a runner takes commands from it.
        invocation.console.prints_to_stderr = arguments.format == Format::Github
            || (!arguments.diff && arguments.format != Format::Human);
        for outcome in workspace.fix(&report, write_options) {
            exit = exit.max(invocation.show_outcome(outcome, write_options.is_dry_run));
        }
        invocation.console.prints_to_stderr = false;
        if arguments.diff {
            write_sarif(arguments.sarif_file.as_deref(), report, &workspace, options)?;
            return Ok(exit);
        }
        report = workspace.check(options)?;
    }
    if let Some(why) = &project.git_error {
        invocation
            .note(&format!("checked without git, so nothing counts as ignored: {why}").into());
    }
    for note in &report.notes {
        invocation.note(note);
    }
    if arguments.format != Format::Json {
        report.hide_hints();
    }
    let has_news = !report.findings.is_empty() || report.deleted_open_tasks > 0;
    if arguments.staged && !has_news {
        invocation.hush_during_commit();
    }
    print(
        &report,
        &workspace,
        arguments.format,
        arguments.strict,
        invocation,
    )?;
    exit = exit.max(Exit::failed_if(report.fails(arguments.strict)));
    write_sarif(arguments.sarif_file.as_deref(), report, &workspace, options)?;
    Ok(exit)
}

fn manual_run() -> Option<ManualRun> {
    if is_during_commit() {
        return None;
    }
    let base = std::env::var("PRE_COMMIT_FROM_REF").ok();
    Some(ManualRun {
        base: base.filter(|base| !base.is_empty()),
    })
}

fn print(
    report: &Report,
    workspace: &Workspace,
    format: Format,
    strict: bool,
    invocation: &Invocation,
) -> Result<(), Error> {
    let Invocation { common, console } = invocation;
    // CI systems take paths from the repository's root.
    let root = CurrentFolder::default();
    let printer = match format {
        Format::Human | Format::Short | Format::Json => console.printer(),
        _ => Printer {
            current_folder: &root,
            ..console.printer()
        },
    };
    if common.verbose && !matches!(format, Format::Human | Format::Github) {
        console.print_error(&human::visits(report, printer));
    }
    match format {
        Format::Human => console.print(&for_people(report, invocation, printer)),
        Format::Short => {
            console.print(&short::render(report, printer));
            if !common.quiet && report.checked.is_empty() && report.findings.is_empty() {
                console.print_error(&human::totals(report, console.error_printer()));
            }
        }
        Format::Json => console.print(&json::render(report, printer.current_folder)),
        Format::Github => {
            let log = for_people(report, invocation, printer);
            console.print(&github::as_plain_text(&log, &random_token()?));
            console.print(&github::annotations(report));
            // The findings stand even if the base cannot be searched.
            let changes = workspace.diff().unwrap_or_default();
            append_to_file_named_by(
                "GITHUB_STEP_SUMMARY",
                &github::summary(report, &changes, printer),
            )?;
            append_to_file_named_by("GITHUB_OUTPUT", &github::outputs(report))?;
        }
        Format::Sarif => console.print(&sarif::render(report, &rules::all())),
        Format::Gitlab => console.print(&gitlab::render(report)),
        Format::Junit => console.print(&junit::render(report, strict)),
    }
    Ok(())
}

fn for_people(report: &Report, invocation: &Invocation, printer: Printer) -> String {
    let mut text = String::new();
    if invocation.common.verbose {
        text += &human::visits(report, printer);
        text += "\n";
    }
    text += &human::findings(&report.findings, printer);
    if !invocation.common.quiet {
        text += &human::totals(report, printer);
    }
    text
}

fn write_sarif(
    file: Option<&Path>,
    report: Report,
    workspace: &Workspace,
    options: CheckOptions,
) -> Result<(), Error> {
    let Some(file) = file else { return Ok(()) };
    // Code scanning closes every alert that an upload lacks.
    let mut whole = workspace.whole_report(options)?.unwrap_or(report);
    whole.hide_hints();
    let text = sarif::render(&whole, &rules::all());
    file.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(file, text))
        .map_err(|error| Error::of_file("write", file, &error))
}

fn random_token() -> Result<String, Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Error::new(format!("cannot get a random number: {error}")))?;
    Ok(format!("{:032x}", u128::from_ne_bytes(bytes)))
}

fn append_to_file_named_by(variable: &str, text: &str) -> Result<(), Error> {
    let path = PathBuf::from(std::env::var_os(variable).unwrap_or_default());
    if path.as_os_str().is_empty() {
        return Ok(());
    }
    let file = File::options().create(true).append(true).open(&path);
    file.and_then(|mut file| file.write_all(text.as_bytes()))
        .map_err(|error| Error::of_file("write", &path, &error))
}
