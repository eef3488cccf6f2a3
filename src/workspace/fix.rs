//! `check --fix`: which files it writes, and how.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::analyse::Engine;
use super::{Outcome, Workspace, WriteOptions};
use crate::diagnostic::{Finding, Fix, Report};
use crate::edit::Edit;
use crate::edit::fix::{fix, replace};
use crate::source::{Source, paths};
use crate::spec::SpecFiles;

impl Workspace<'_> {
    /// Fixes each spec and assignment that has a fixable finding in the report.
    pub fn fix(&self, report: &Report, options: WriteOptions) -> Vec<Outcome> {
        let mut specs = BTreeSet::new();
        let mut assignments: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
        for finding in &report.findings {
            match &finding.fix {
                Some(Fix::Replace { path, .. }) if !paths::is_pair_file(path) => {
                    assignments.entry(path).or_default().push(finding.clone());
                }
                Some(_) => {
                    specs.insert(&finding.scope);
                }
                None => {}
            }
        }
        let finder = self.finder();
        let past = self.past();
        let engine = Engine::new(&finder, past.as_ref());
        let schema = self.config.tasks_schema.as_ref();
        let mut outcomes = Vec::new();
        for folder in specs {
            outcomes.push(self.write(folder, options, |spec, options| {
                Ok(Some(fix(spec, schema, options, &|spec| {
                    engine.check_spec(spec)
                })))
            }));
        }
        for findings in assignments.values() {
            outcomes.push(
                self.write_edit(assignment_edit(&findings[0].main.source, findings), options),
            );
        }
        outcomes
    }
}

/// The findings hold the file as it was read, and the write gives up if it has changed since.
fn assignment_edit(source: &Arc<Source>, findings: &[Finding]) -> Edit {
    let before = SpecFiles {
        folder: paths::parent(&source.path).to_owned(),
        ..SpecFiles::json_alone(source, false)
    };
    let mut changes = Vec::new();
    let after = SpecFiles {
        json: Some(replace(source, findings, &mut changes)),
        ..before.clone()
    };
    Edit {
        before,
        after,
        changes,
        remarks: Vec::new(),
    }
}
