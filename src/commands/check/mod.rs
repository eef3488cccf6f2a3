//! `check`: from a selection of snapshots to a report.

mod advice;
mod archives;
mod baseline;
mod hints;
mod select;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Workspace;
use crate::diagnostic::{Error, Finding, PathNote, Report, sort_findings};
use crate::discover::Targets;
use crate::engine::Engine;
use crate::rules;
use crate::snapshot::{Changes, Lookup};
use crate::source::SpecId;
use crate::versions::ProjectView;

#[derive(Clone, Copy, Default)]
pub struct CheckOptions {
    /// With a base, check everything and not only what was touched.
    pub all: bool,
    /// Nothing leaves it to the configuration.
    pub new_only: Option<bool>,
    pub strict: bool,
    /// Whether hints are shown, or else left out altogether. Nothing leaves it to the configuration.
    pub hints: Option<bool>,
    /// Whether a warning that the base has too is only a hint.
    pub hints_at_old: bool,
    pub deny_empty: bool,
}

impl Workspace<'_> {
    /// Every finding, old or new, touched or not. Nothing without a base, since any check has them all.
    pub fn whole_report(&self, options: CheckOptions) -> Result<Option<Report>, Error> {
        let whole = CheckOptions {
            all: true,
            new_only: Some(false),
            hints_at_old: false,
            deny_empty: false,
            ..options
        };
        self.versions().base.map(|_| self.check(whole)).transpose()
    }

    pub fn check(&self, options: CheckOptions) -> Result<Report, Error> {
        self.check_view(&self.view(), options)
    }

    pub(super) fn check_view(
        &self,
        view: &ProjectView,
        options: CheckOptions,
    ) -> Result<Report, Error> {
        let targets = self.select(view, options)?;
        self.search_names(view, targets.specs.iter().chain(&targets.untouched));
        self.check_targets(view, targets, options)
    }

    pub(super) fn check_targets(
        &self,
        view: &ProjectView,
        targets: Targets,
        options: CheckOptions,
    ) -> Result<Report, Error> {
        let (finder, past, lookup) = (&view.finder, &view.past, &view.lookup);
        let versions = self.versions();
        let mut report = Engine::new(view).check(&targets)?;
        report
            .passed_over
            .extend(Self::missing_history(lookup.as_ref()));

        self.hide_archived(&mut report, &targets, finder);
        let mut old_findings = Vec::new();
        if let Some(past) = &past
            && options
                .new_only
                .unwrap_or(self.config.new_only && !versions.is_idle)
        {
            if !report.findings.is_empty() {
                old_findings = baseline::old_findings(past, &targets)?;
            }
            withdraw_excuses(&mut old_findings, &report, &targets, |id| {
                finder.touches_spec(&past.base, id)
            });
            report.old_findings = Some(baseline::drop_old(&mut report.findings, &old_findings));
        }
        hints::mark(&mut report, &targets, view, versions, options)?;
        report.shows_hints = options.hints.unwrap_or(self.config.hints);
        if options.hints == Some(false) {
            report.findings.retain(|finding| !finding.is_hint);
        }
        let is_for_tidy = |finding: &Finding| {
            let mut checks = [
                &rules::UNTICKED_WORK,
                &rules::TRACKER_DRIFT,
                &rules::FINISHED_EARLY,
            ]
            .into_iter();
            let is_shown = !finding.is_hint || report.shows_hints || !versions.is_staged();
            is_shown && finding.spec.is_some() && checks.any(|check| check.made(finding))
        };
        report.has_stale_lists = report.findings.iter().any(is_for_tidy);
        if let Some(changes) = versions.changes() {
            point_at_changed_files(&mut report.findings, &changes);
        }
        sort_findings(&mut report.findings);
        if versions.is_staged() && !self.snapshots.is_idle && report.fails(options.strict) {
            report.advice = Some(self.advice(&report, &targets, &old_findings, options)?);
        }
        report.notes.clone_from(&targets.notes);
        report
            .notes
            .extend(finder.unread_configurations(&targets, self.given_config.as_deref()));
        if targets.is_empty() && !targets.is_touched_only {
            report.likely_lists = finder.likely_lists();
        }
        report.is_touched_only = targets.is_touched_only;
        report.stray_lists = targets.stray_lists;
        report.passed_over.extend(targets.passed_over);
        report.passed_over.sort();
        report.passed_over.dedup();
        Ok(report)
    }

    /// For `--verbose`, since some evidence is then missing.
    fn missing_history(lookup: Option<&Lookup>) -> Option<PathNote> {
        let outcome = match lookup {
            None => "its history: there is no git repository",
            Some(lookup) if !lookup.has_history() => "its history: there is no commit yet",
            Some(lookup) if lookup.history.is_cut_off() => {
                "its older history: the clone is shallow or partial, or has over 5,000 commits"
            }
            Some(_) => return None,
        };
        Some(PathNote {
            path: String::new(),
            outcome,
        })
    }
}

/// An error that keeps a pair from being compared, or a list from being reviewed, would hide
/// all that is new in it. So once the spec is touched, being old is no excuse.
fn withdraw_excuses(
    old_findings: &mut Vec<Finding>,
    report: &Report,
    targets: &Targets,
    is_touched: impl Fn(&SpecId) -> bool,
) {
    let broken = report.broken_specs.iter().chain(&report.unreviewed_specs);
    let touched: FxHashSet<&String> = broken
        .filter(|path| targets.spec(path).is_some_and(&is_touched))
        .collect();
    old_findings
        .retain(|finding| !(touched.contains(&finding.scope) && rules::hides_drift(finding)));
}

/// A pull request shows annotations only on the files that it changes.
fn point_at_changed_files(findings: &mut [Finding], changes: &Changes) {
    let mut known = FxHashMap::default();
    let mut is_changed = |path: &str| {
        *known
            .entry(path.to_owned())
            .or_insert_with(|| changes.contains(path))
    };
    for finding in findings.iter_mut().filter(|finding| finding.is_two_sided) {
        if !is_changed(finding.main.path()) && is_changed(finding.related[0].path()) {
            std::mem::swap(&mut finding.main, &mut finding.related[0]);
        }
    }
}
