//! `taskdrift check`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::console::Console;
use super::{Common, Exit, Outcome, workspace};
use crate::diagnostic::{Error, Report};
use crate::report::{Printer, github, gitlab, human, json, junit, sarif, short};
use crate::rules;
use crate::source::paths::CurrentFolder;
use crate::workspace::check::{self, Request, Selection};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("base").multiple(true)))]
pub struct Arguments {
    /// Trees, spec folders, task files or assignment files [default: the whole repository]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check what the next commit touches, as it stands in the index
    #[arg(long, group = "base", conflicts_with = "rev")]
    staged: bool,
    /// Check what was touched since the merge base with this revision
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
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Exit 2 if the repository has no spec folder and no assignment file
    #[arg(long)]
    deny_empty: bool,
    /// How to print the findings
    #[arg(long, default_value = "human")]
    format: Format,
    /// Also write a SARIF report to this file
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

pub fn run(arguments: Arguments, common: &Common, console: &mut Console) -> Outcome {
    let Arguments {
        paths,
        staged,
        since,
        rev,
        all,
        new_only,
        strict,
        deny_empty,
        format,
        sarif_file,
    } = arguments;
    if format == Format::Github {
        console.runner_token = Some(random_token()?);
    }
    crate::formats::schema::warm_up();
    let project = workspace::locate(&paths, console)?;
    let config = workspace::given_config(common, &project);
    let request = Request {
        selection: Selection { staged, rev, since },
        all,
        new_only,
        strict,
        deny_empty,
        config,
    };
    let from_root = CurrentFolder::default();
    let current_folder = if matches!(format, Format::Human | Format::Short | Format::Json) {
        &project.current_folder
    } else {
        &from_root
    };
    let report = check::run(&project, &request, current_folder)?;
    let printer = console.printer(current_folder);
    if let Some(why) = project.git_error.as_ref().filter(|_| !common.quiet) {
        console.print_error(&format!(
            "note: checked without git, so nothing counts as ignored: {}\n",
            crate::source::text::printable(why)
        ));
    }
    if common.verbose && !matches!(format, Format::Human | Format::Github) {
        console.print_error(&human::visits(&report, printer));
    }
    console.print(&match format {
        Format::Human => for_people(&report, common, printer),
        Format::Short => short::render(&report, printer),
        Format::Json => json::render(&report, current_folder),
        Format::Github => {
            github::as_plain_text(&for_people(&report, common, printer), &random_token()?)
                + &github::annotations(&report)
        }
        Format::Sarif => sarif::render(&report, &rules::ALL),
        Format::Gitlab => gitlab::render(&report),
        Format::Junit => junit::render(&report, strict),
    });
    if format == Format::Short
        && !common.quiet
        && report.checked.is_empty()
        && report.findings.is_empty()
    {
        console.print_error(&human::totals(
            &report,
            console.error_printer(current_folder),
        ));
    }
    if format == Format::Github {
        append_to_named_by("GITHUB_STEP_SUMMARY", &github::summary(&report, printer))?;
        append_to_named_by("GITHUB_OUTPUT", &github::outputs(&report))?;
    }
    if let Some(file) = sarif_file {
        let written = file
            .parent()
            .map_or(Ok(()), std::fs::create_dir_all)
            .and_then(|()| std::fs::write(&file, sarif::render(&report, &rules::ALL)));
        written.map_err(|error| Error::of_file("write", &file, &error))?;
    }
    Ok(Exit::failed_if(report.fails(strict)))
}

fn for_people(report: &Report, common: &Common, printer: Printer) -> String {
    let visits = if common.verbose {
        human::visits(report, printer) + "\n"
    } else {
        String::new()
    };
    let totals = if common.quiet {
        String::new()
    } else {
        human::totals(report, printer)
    };
    visits + &human::findings(&report.findings, printer) + &totals
}

fn random_token() -> Result<String, Error> {
    let half = || {
        getrandom::u64().map_err(|error| Error::new(format!("cannot get a random number: {error}")))
    };
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

fn append_to_named_by(variable: &str, text: &str) -> Result<(), Error> {
    let Some(path) = std::env::var_os(variable).filter(|path| !path.is_empty()) else {
        return Ok(());
    };
    let written = File::options()
        .create(true)
        .append(true)
        .open(&path)
        .and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| Error::of_file("write", Path::new(&path), &error))
}
