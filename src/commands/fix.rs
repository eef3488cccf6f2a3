//! `check --fix`: which files it writes, and how.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Outcome, Workspace, WriteOptions};
use crate::analysis::SpecFiles;
use crate::diagnostic::{Finding, Report};
use crate::edit::Edit;
use crate::edit::fix::{fix, replace};
use crate::engine::Engine;
use crate::source::{Source, SpecId, paths};

impl Workspace<'_> {
    /// Fixes each spec and assignment that has a fixable finding in the report.
    pub fn fix(&self, report: &Report, options: WriteOptions) -> Vec<Outcome> {
        let mut specs = BTreeSet::new();
        let mut other_files: BTreeMap<&str, Vec<Finding>> = BTreeMap::new();
        for finding in &report.findings {
            let Some(fix) = &finding.fix else { continue };
            let path = &fix.edits[0].source.path;
            match &finding.spec {
                Some(id) if id.files().any(|file| file == *path) => specs.extend([id]),
                _ => other_files.entry(path).or_default().push(finding.clone()),
            }
        }
        let (view, root_name) = (self.view(), self.project.root_name());
        let engine = Engine::new(&view).fixing(options.now, &root_name);
        let schema = self.config.tasks_schema.as_ref();
        let mut outcomes = Vec::new();
        for id in specs {
            outcomes.push(self.write(id, options, |spec, _| {
                Ok(Some(fix(spec, schema, &|spec| engine.check_spec(spec))))
            }));
        }
        for findings in other_files.values() {
            outcomes
                .push(self.write_edit(edit_of_file(&findings[0].main.source, findings), options));
        }
        outcomes
    }
}

/// The findings hold the file as it was read, and the write gives up if it has changed since.
fn edit_of_file(source: &Arc<Source>, findings: &[Finding]) -> Edit {
    let before = SpecFiles {
        id: SpecId::of_folder(paths::parent(&source.path)),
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
