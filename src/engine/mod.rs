//! The engine: reads specs and sets of assignments, and runs the rules over them in parallel.

mod departures;
mod trackers;

use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use crate::analysis::{AssignmentSet, Revision, Spec};
use crate::diagnostic::{Error, Finding, PathNote, Report};
use crate::discover::{Finder, Set, Targets};
use crate::edit::EditOptions;
use crate::edit::fix::add_sync_fixes;
use crate::evidence::{self, Survey};
use crate::formats::assignment::Assignment;
use crate::rules::{self, Check, Context, Subject};
use crate::source::{Source, in_parallel, paths};
use crate::versions::{Past, ProjectView};

pub struct Engine<'e> {
    view: &'e ProjectView<'e>,
    finder: &'e Finder<'e>,
    past: Option<&'e Past<'e>>,
    /// What a fix would write as the time, and as the name of a spec at the project's root.
    now: jiff::Timestamp,
    root_name: &'e str,
    /// How many findings a comment accepted.
    ignored: AtomicUsize,
}

impl<'e> Engine<'e> {
    pub fn new(view: &'e ProjectView<'e>) -> Self {
        Self {
            view,
            finder: &view.finder,
            past: view.past.as_ref(),
            now: jiff::Timestamp::now(),
            root_name: "",
            ignored: AtomicUsize::new(0),
        }
    }

    /// For fixes that are to be written.
    pub fn fixing(self, now: jiff::Timestamp, root_name: &'e str) -> Self {
        Self {
            now,
            root_name,
            ..self
        }
    }

    pub fn check(self, targets: &Targets) -> Result<Report, Error> {
        let mut report = Report::default();
        self.check_specs(targets, &mut report);
        self.check_untouched(targets, &mut report);
        self.check_departures(targets, &mut report)?;
        self.check_sets(targets, &mut report);
        self.check_trackers(targets, &mut report)?;
        self.check_lost_stories(targets, &mut report)?;
        for (path, why) in &targets.unreadable {
            let folder = Source::new(path.clone(), Err(why.clone()));
            self.add_findings(Subject::Unlisted(&folder), path, &mut report);
        }
        for path in &targets.misnamed {
            let file = Source::new(path.clone(), Ok(Vec::new()));
            self.add_findings(Subject::Misnamed(&file), path, &mut report);
        }
        report.passed_over.extend(self.view.take_notes()?);
        report.ignored = self.ignored.into_inner();
        Ok(report)
    }

    fn add_findings(&self, subject: Subject, scope: &str, report: &mut Report) {
        report
            .findings
            .extend(self.run_rules(rules::ALL, subject, None, scope));
    }

    pub fn check_spec(&self, spec: &Spec) -> Vec<Finding> {
        let mut findings = self.with_revision(spec, |revision| {
            self.run_rules(rules::ALL, Subject::Spec(spec), revision, spec.path())
        });
        if let Some(list) = &spec.list {
            for finding in &mut findings {
                let task = finding.task.as_deref().and_then(|id| list.find(id));
                let unnumbered = task.filter(|&task| list.has_line_id(task));
                finding.task_words = unnumbered.map(|task| list.description(task).to_owned());
            }
        }
        let committed = || {
            self.finder
                .committed(spec.id())
                .filter(|_| spec.files.json.is_some())
        };
        let options = EditOptions {
            now: self.now,
            force: false,
            root_name: self.root_name,
            committed: &committed,
        };
        add_sync_fixes(spec, &mut findings, &options);
        findings
    }

    /// With no base.
    pub fn check_only(&self, checks: &[&'static Check], spec: &Spec) -> Vec<Finding> {
        self.run_rules(checks, Subject::Spec(spec), None, spec.path())
    }

    fn check_specs(&self, targets: &Targets, report: &mut Report) {
        let results = in_parallel(&targets.specs, |id| {
            self.finder.with_spec(id, |spec| {
                let is_compared = spec.pair().is_some_and(|pair| pair.file.is_complete);
                (
                    self.check_spec(spec),
                    [spec.has_json_of_ours(), is_compared, spec.is_reviewable()],
                )
            })
        });
        for (id, (findings, [has_json, is_compared, is_reviewable])) in
            targets.specs.iter().zip(results)
        {
            let lacks_json = findings.iter().any(|one| rules::JSON_MISSING.made(one));
            if has_json && !is_compared {
                report.broken_specs.push(id.path().to_owned());
            }
            report.uncompared_specs += usize::from(!has_json && !lacks_json);
            report.has_pairs |= has_json;
            if !is_reviewable {
                report.unreviewed_specs.push(id.path().to_owned());
            }
            let outcome = if has_json {
                "spec"
            } else {
                "spec, markdown only"
            };
            report.specs += 1;
            report.checked.push(PathNote {
                path: id.path().to_owned(),
                outcome,
            });
            report.findings.extend(findings);
        }
    }

    /// A change may bring the work of a list that it does not touch. No other rule is asked of that.
    fn check_untouched(&self, targets: &Targets, report: &mut Report) {
        let brought = self
            .past
            .and_then(|past| evidence::Brought::by(past.changes));
        let found = in_parallel(&targets.untouched, |id| {
            let may_matter = |brought: &evidence::Brought| {
                self.finder
                    .snapshot
                    .read(id.list())
                    .is_ok_and(|list| brought.may_concern(&list))
            };
            if !brought.as_ref().is_none_or(may_matter) {
                return Vec::new();
            }
            self.finder
                .with_spec(id, |spec| self.check_only(&[&rules::UNTICKED_WORK], spec))
        });
        report.findings.extend(found.into_iter().flatten());
    }

    /// The pending tasks whose work seems to have landed, unless the team has turned that rule off.
    pub fn likely_done(&self, spec: &Spec) -> Survey {
        rules::likely_done(&Context::new(Subject::Spec(spec), None, Some(self.view)))
    }

    fn check_sets(&self, targets: &Targets, report: &mut Report) {
        let sets: Vec<(&String, &Set)> = targets.sets.iter().collect();
        let results = in_parallel(&sets, |(root, set)| {
            self.finder
                .with_set(root, set, |assignments| self.check_set(assignments))
        });
        for ((_, set), mut findings) in sets.iter().zip(results) {
            findings.retain(|finding| {
                finding
                    .labels()
                    .any(|label| !set.context_only.contains(label.path()))
            });
            report.findings.extend(findings);
            for path in set.members.difference(&set.context_only) {
                report.assignments += 1;
                report.checked.push(PathNote {
                    path: path.clone(),
                    outcome: "assignment",
                });
            }
        }
    }

    fn check_set(&self, set: &AssignmentSet) -> Vec<Finding> {
        let by_path: FxHashMap<&str, &Assignment> =
            set.files.iter().map(|file| (file.path(), file)).collect();
        let mut findings = self.run_rules(rules::ALL, Subject::Assignments(set), None, set.root);
        for finding in &mut findings {
            let Some(file) = by_path.get(finding.main.path()) else {
                continue;
            };
            // By id and not by path, so that a file's move to its next stage makes no finding new.
            finding.scope = paths::join(set.root, file.name());
            if finding.task.is_none() {
                finding.task = file.id.as_deref().map(str::to_owned);
            }
        }
        findings
    }

    /// There is a revision only if the change touches the spec, and its base can be had.
    fn with_revision<T>(&self, spec: &Spec, work: impl FnOnce(Option<&Revision>) -> T) -> T {
        let Some(past) = self
            .past
            .filter(|past| self.finder.touches_spec(&past.base, spec.id()))
        else {
            return work(None);
        };
        match past.origin_of(spec.id()) {
            Ok(None)
                if self
                    .view
                    .lookup
                    .as_ref()
                    .is_some_and(|lookup| lookup.is_private(spec.id().list())) =>
            {
                work(None)
            }
            Ok(origin) => past.with_revision(origin.as_ref(), Some(spec), |revision| {
                if let Some(base) = revision.base
                    && (!base.is_reviewable()
                        || (base.has_json_of_ours() && base.sound_file().is_none()))
                {
                    self.view
                        .pass_over(base.path(), "its version in the base cannot be read whole");
                }
                work(Some(revision))
            }),
            Err(_) => {
                self.view
                    .pass_over(spec.path(), "the base cannot be searched for it");
                work(None)
            }
        }
    }

    fn run_rules(
        &self,
        checks: &[&'static Check],
        subject: Subject,
        revision: Option<&Revision>,
        scope: &str,
    ) -> Vec<Finding> {
        let context = Context::new(subject, revision, Some(self.view));
        let mut findings = rules::run(checks, &context);
        for finding in &mut findings {
            finding.scope = scope.to_owned();
            finding.spec = match subject {
                Subject::Spec(spec) | Subject::Departed { base: spec, .. } => {
                    Some(spec.id().clone())
                }
                _ => None,
            };
        }
        self.finder.config.apply_levels(&mut findings);
        let ignored = findings
            .extract_if(.., |finding| finding.is_ignored)
            .count();
        self.ignored.fetch_add(ignored, Ordering::Relaxed);
        findings
    }
}
