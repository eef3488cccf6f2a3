//! The pipeline from snapshots to a report.

mod advice;
mod baseline;
mod examine;
mod snapshots;

use std::sync::Arc;

pub use examine::in_parallel;
use snapshots::Changes;
pub use snapshots::{Selection, Snapshots};

use crate::diagnostic::{Error, Report, sort_findings};
use crate::rules;
use crate::source::Source;
use crate::source::paths::{self, CurrentFolder};
use crate::workspace::config::{self, Config};
use crate::workspace::discover::{Finder, Targets};
use crate::workspace::project::Project;

pub struct Request {
    pub selection: Selection,
    /// With a base, check everything and not only what was touched.
    pub all: bool,
    pub new_only: bool,
    pub strict: bool,
    pub deny_empty: bool,
    /// From `--config`.
    pub config: Option<Arc<Source>>,
}

/// Commands in help lines are written as seen from `viewpoint`.
pub fn run(
    project: &Project,
    request: &Request,
    current_folder: &CurrentFolder,
) -> Result<Report, Error> {
    let snapshots = Snapshots::open(project, &request.selection)?;
    let config = Config::load(snapshots.current(), request.config.clone(), &rules::ALL)?;
    let (finder, base, changes) = (
        snapshots.finder(&config),
        base_finder(&snapshots, &config),
        snapshots.changes(),
    );
    let touched = changes
        .as_ref()
        .filter(|changes| !request.all && !has_new_configuration(changes, &config, request));
    let mut targets = match touched {
        Some(Changes::Listed(paths)) if project.named.is_empty() && !request.deny_empty => {
            finder.around(paths.iter().copied())?
        }
        _ => finder.find(&project.named, &project.current_folder)?,
    };
    if request.deny_empty && targets.is_empty() {
        let help = "list other spec folders under `include` in taskdrift.toml; \
                    in the GitHub Action, `allow-empty: true` accepts this";
        return Err(
            Error::new("there is no spec folder and no assignment file to check").help(help),
        );
    }
    if let Some((changes, base)) = touched.zip(base.as_ref()) {
        keep_touched(&mut targets, changes, base)?;
    }
    if let Some((head, base)) = snapshots
        .head_of_sparse_checkout(project)
        .zip(base.as_ref())
        .filter(|_| project.named.is_empty())
    {
        require_checked_out(
            &Finder {
                snapshot: head,
                config: &config,
                witnesses: Vec::new(),
            },
            base,
            &finder,
        )?;
    }
    let mut report = examine::examine(&finder, &targets, base.as_ref(), current_folder)?;
    let mut old_findings = Vec::new();
    if let Some(base) = base
        .as_ref()
        .filter(|_| request.new_only || config.new_only)
    {
        if !report.findings.is_empty() {
            old_findings = baseline::old_findings(base, &targets)?;
        }
        report.old_findings = Some(baseline::drop_old(&mut report.findings, &old_findings));
    }
    if let Some(changes) = &changes {
        point_at_changed_files(&mut report, changes);
    }
    sort_findings(&mut report.findings);
    if snapshots.is_staged() && report.fails(request.strict) {
        let refused = advice::Refused {
            snapshots: &snapshots,
            config: &config,
            targets: &targets,
            old_findings: &old_findings,
            request,
        };
        report.advice = refused
            .advice(&report, current_folder)?
            .into_iter()
            .map(Into::into)
            .collect();
    }
    (
        report.is_touched_only,
        report.stray_lists,
        report.passed_over,
    ) = (touched.is_some(), targets.stray_lists, targets.passed_over);
    report.passed_over.sort();
    Ok(report)
}

fn base_finder<'f>(snapshots: &'f Snapshots, config: &'f Config) -> Option<Finder<'f>> {
    Some(Finder {
        snapshot: snapshots.base()?,
        config,
        witnesses: Vec::new(),
    })
}

fn has_new_configuration(changes: &Changes, config: &Config, request: &Request) -> bool {
    let given = request
        .config
        .iter()
        .filter_map(|source| paths::resolve("", &source.path));
    let mut files = given
        .chain(config.schema_files.iter().cloned())
        .chain(config::FILE_NAMES.map(str::to_owned));
    files.any(|path| changes.contains(&path))
}

fn keep_touched(targets: &mut Targets, changes: &Changes, base: &Finder) -> Result<(), Error> {
    targets.specs.retain(|folder| {
        paths::pair_files(folder)
            .iter()
            .any(|path| changes.contains(path))
    });
    for (root, set) in std::mem::take(&mut targets.sets) {
        if set.members.iter().any(|path| changes.contains(path))
            || !base.members(&root)?.is_subset(&set.members)
        {
            targets.sets.insert(root, set);
        }
    }
    Ok(())
}

/// What a branch touched outside a sparse checkout must not pass unseen.
fn require_checked_out(head: &Finder, base: &Finder, disk: &Finder) -> Result<(), Error> {
    let mut touched = head.find(&[], &CurrentFolder::default())?;
    keep_touched(
        &mut touched,
        &Changes::Between(base.snapshot, head.snapshot),
        base,
    )?;
    match touched
        .specs
        .iter()
        .chain(touched.sets.keys())
        .find(|folder| disk.snapshot.kind(folder).is_none())
    {
        Some(folder) => {
            let message = format!("`{folder}` was touched, but is not in this sparse checkout");
            Err(Error::new(message).help("add `--rev HEAD` to check the commit instead"))
        }
        None => Ok(()),
    }
}

/// A pull request shows annotations only on the files that it changes.
fn point_at_changed_files(report: &mut Report, changes: &Changes) {
    let mut known: rustc_hash::FxHashMap<String, bool> = Default::default();
    let mut is_changed = |path: &str| {
        *known
            .entry(path.to_owned())
            .or_insert_with(|| changes.contains(path))
    };
    for finding in report
        .findings
        .iter_mut()
        .filter(|finding| finding.is_two_sided)
    {
        if !is_changed(finding.main.path()) && is_changed(finding.related[0].path()) {
            std::mem::swap(&mut finding.main, &mut finding.related[0]);
        }
    }
}
