//! Runs the rules over specs and assignment sets, in parallel, and applies the configured levels.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Finding, PathNote, Report};
use crate::rules;
use crate::source::paths::{self, CurrentFolder};
use crate::source::{Source, Span};
use crate::spec::{AssignmentFile, Spec};
use crate::workspace::discover::{Finder, Needs, Set, Targets};

/// Fewer items than this are done before a pool of threads could start.
const PARALLEL_FROM: usize = 8;

pub fn in_parallel<'t, T: Sync, U: Send>(
    items: &'t [T],
    work: impl Fn(&'t T) -> U + Sync + Send,
) -> Vec<U> {
    if items.len() < PARALLEL_FROM {
        items.iter().map(work).collect()
    } else {
        keep_freed_memory();
        items.par_iter().map(work).collect()
    }
}

/// glibc hands back free memory beyond twice the largest block that it has freed. Left at one file's worth,
/// that can cost a system call and fresh page faults for every file.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2 << 20)));
}

struct SpecOutcome {
    findings: Vec<Finding>,
    has_json: bool,
    is_comparable: bool,
    /// The markdown and its first task, if it has tasks and no JSON.
    unaccompanied: Option<(Arc<Source>, Span)>,
}

/// `base` is only used for `status-transition`.
pub fn examine(
    finder: &Finder,
    targets: &Targets,
    base: Option<&Finder>,
    current_folder: &CurrentFolder,
) -> Result<Report, Error> {
    let mut report = Report {
        specs: targets.specs.len(),
        ..Report::default()
    };
    let mut needs = Needs::new(finder);
    for (folder, mut outcome) in targets
        .specs
        .iter()
        .zip(in_parallel(&targets.specs, |folder| {
            examine_spec(finder, folder, current_folder)
        }))
    {
        let need = if outcome.unaccompanied.is_some() {
            needs.of(folder)?
        } else {
            None
        };
        if let Some(((markdown, first_task), need)) = outcome.unaccompanied.zip(need) {
            outcome.findings.push(rules::pair::json_missing(
                &markdown,
                first_task,
                need,
                current_folder,
            ));
        }
        report.broken_specs += usize::from(outcome.has_json && !outcome.is_comparable);
        report.uncompared_specs += usize::from(!outcome.has_json && need.is_none());
        report.checked.push(PathNote {
            path: folder.clone(),
            outcome: if outcome.has_json {
                "spec"
            } else {
                "spec, markdown only"
            },
        });
        report
            .findings
            .extend(outcome.findings.into_iter().map(|finding| Finding {
                scope: folder.clone(),
                ..finding
            }));
    }
    let sets: Vec<(&String, &Set)> = targets.sets.iter().collect();
    for findings in in_parallel(&sets, |(root, set)| examine_set(finder, root, set, base)) {
        report.findings.extend(findings?);
    }
    for path in targets
        .sets
        .values()
        .flat_map(|set| set.members.difference(&set.bystanders))
    {
        report.assignments += 1;
        report.checked.push(PathNote {
            path: path.clone(),
            outcome: "assignment",
        });
    }
    for (path, why) in &targets.unreadable {
        let finding = rules::files::source_error(&Source::new(path.clone(), Err(why.clone())));
        report.findings.extend(finding.map(|finding| Finding {
            scope: path.clone(),
            ..finding
        }));
    }
    finder.config.apply_levels(&mut report.findings);
    Ok(report)
}

fn examine_spec(finder: &Finder, folder: &str, current_folder: &CurrentFolder) -> SpecOutcome {
    let files = finder.read_spec(folder);
    let spec = Spec::parse(&files, finder.config.tasks_schema.as_ref());
    let list = spec
        .list
        .as_ref()
        .filter(|list| files.json.is_none() && !list.tasks.is_empty());
    SpecOutcome {
        findings: rules::check_spec(&spec, current_folder),
        has_json: files.json.is_some() && !spec.is_foreign,
        is_comparable: spec.sound_list().is_some() && spec.sound_file().is_some(),
        unaccompanied: list.map(|list| (Arc::clone(list.source), list.entry(0).line)),
    }
}

fn examine_set(
    finder: &Finder,
    root: &str,
    set: &Set,
    base: Option<&Finder>,
) -> Result<Vec<Finding>, Error> {
    let read = |finder: &Finder, members: &BTreeSet<String>| -> Vec<Arc<Source>> {
        members
            .iter()
            .map(|path| Source::new(path.clone(), finder.snapshot.read(path)))
            .collect()
    };
    let sources = read(finder, &set.members);
    let schema = finder.config.assignment_schema.as_ref();
    let mut files = in_parallel(&sources, |source| {
        AssignmentFile::parse(source, root, schema)
    });
    files.sort_by(|left, right| left.name().cmp(right.name()));
    let mut findings: Vec<Finding> = files
        .iter()
        .flat_map(rules::assignments::check_file)
        .collect();
    findings.extend(rules::sets::check(&files));
    if let Some(base) = base {
        let sources = read(base, &base.members(root)?);
        let earlier: Vec<AssignmentFile> = sources
            .iter()
            .map(|source| AssignmentFile::parse(source, root, None))
            .collect();
        findings.extend(rules::assignments::check_transitions(&files, &earlier));
    }
    findings.retain(|finding| {
        [&finding.main]
            .into_iter()
            .chain(&finding.related)
            .any(|label| !set.bystanders.contains(label.path()))
    });
    // Named by id and not by path, so that moving a file to its next stage does not make its findings new.
    let names: FxHashMap<&str, &str> = files
        .iter()
        .map(|file| (file.path(), file.name()))
        .collect();
    findings
        .iter_mut()
        .for_each(|finding| finding.scope = paths::join(root, names[finding.main.path()]));
    Ok(findings)
}
