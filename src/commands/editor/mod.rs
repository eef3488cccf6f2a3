//! What an editor asks: the findings of the whole project, and at each keystroke those of the open files.

mod choices;
mod references;
mod stale;

use std::path::Path;

pub use references::Reference;
use rustc_hash::FxHashSet;
pub use stale::StaleList;

use super::{CheckOptions, Project, Selection, Workspace};
use crate::diagnostic::{Error, Finding, Report};
use crate::rules;
use crate::snapshot::or_warn;

/// What holds of a whole project.
#[derive(Default)]
pub struct ProjectFindings {
    /// With `unticked-work` once for each task.
    pub findings: Vec<Finding>,
    pub stale: Vec<StaleList>,
    /// The path of each spec and assignment.
    pub checked: Vec<String>,
    pub specs: usize,
}

/// The findings of a plain `check`, and those of the uncommitted change.
pub fn check_project(
    project: &mut Project,
    config_file: Option<&Path>,
) -> Result<ProjectFindings, Error> {
    let mut all = ProjectFindings::default();
    {
        let workspace = Workspace::open(project, &Selection::default(), config_file)?;
        let view = workspace.view();
        let report = workspace.check_view(
            &view,
            CheckOptions {
                new_only: Some(false),
                ..CheckOptions::default()
            },
        )?;
        for finding in report.findings {
            match workspace.stale_list(&view, &finding) {
                Some(stale) => all.stale.push(stale),
                None => all.findings.push(finding),
            }
        }
        all.findings.extend(
            all.stale
                .iter()
                .flat_map(|stale| workspace.mark_tasks(stale)),
        );
        (all.specs, all.checked) = (
            report.specs,
            report.checked.into_iter().map(|note| note.path).collect(),
        );
    }
    // The rest of what the cache holds is true of one base only.
    project.cache = project
        .cache
        .as_ref()
        .map(|cache| cache.with_only_history());
    let workspace = Workspace::open_for_editor(project, config_file)?;
    if workspace.versions().base.is_some() {
        let mut of_change = workspace
            .check(CheckOptions {
                new_only: Some(false),
                ..CheckOptions::default()
            })?
            .findings;
        let known: FxHashSet<[&str; 4]> =
            all.findings.iter().flat_map(Finding::identities).collect();
        of_change.retain(|finding| !finding.identities().all(|key| known.contains(&key)));
        all.findings.append(&mut of_change);
    }
    Ok(all)
}

impl<'p> Workspace<'p> {
    /// With `HEAD` as the base, if there is one. Evidence is too slow to gather at a keystroke, so it comes
    /// from [`check_project`] alone.
    pub fn open_for_editor(
        project: &'p Project,
        config_file: Option<&Path>,
    ) -> Result<Self, Error> {
        let head = project
            .repository
            .as_ref()
            .and_then(|repository| or_warn("HEAD", repository.resolve("HEAD"))?);
        let selection = Selection {
            needs_base: head.is_some(),
            ..Selection::default()
        };
        let mut workspace = Self::open(project, &selection, config_file)?;
        workspace.config.turn_off(&rules::UNTICKED_WORK.rule);
        Ok(workspace)
    }

    /// What `check --all` says of the specs and sets that these files are part of, with no walk of the
    /// project. Also gives the files that were checked.
    pub fn check_files(
        &self,
        files: &[&str],
        stale: &[StaleList],
    ) -> Result<(Report, Vec<String>), Error> {
        let view = self.view();
        let mut targets = view.finder.holding(files)?;
        targets.is_touched_only = true;
        let of_specs = targets
            .specs
            .iter()
            .flat_map(|id| id.files().chain(id.siblings()));
        let of_sets = targets
            .sets
            .values()
            .flat_map(|set| &set.members)
            .chain(&targets.registries);
        let checked = of_specs.chain(of_sets.cloned()).collect();
        let own = stale
            .iter()
            .filter(|stale| targets.specs.contains(&stale.id));
        let marks: Vec<Finding> = own.flat_map(|stale| self.mark_tasks(stale)).collect();
        let mut report = self.check_targets(&view, targets, CheckOptions::default())?;
        report.findings.extend(marks);
        Ok((report, checked))
    }

    /// By the configuration.
    pub fn excludes(&self, path: &str) -> bool {
        self.finder().is_in_excluded(path)
    }
}
