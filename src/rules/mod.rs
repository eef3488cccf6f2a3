//! Pure functions from the model to findings, one file a family.

/// Declares a family's rules, each with its id, its default level and its page in `docs/rules`.
macro_rules! rules {
    ($($name:ident: $id:literal, $level:ident;)*) => {
        $(pub static $name: $crate::diagnostic::Rule = $crate::diagnostic::Rule {
            id: $id,
            level: $crate::diagnostic::Level::$level,
            page: include_str!(concat!("../../docs/rules/", $id, ".md")),
        };)*
        pub static RULES: &[&$crate::diagnostic::Rule] = &[$(&$name),*];
    };
}

pub mod assignments;
mod dependencies;
mod drift;
pub mod files;
mod hierarchy;
mod markdown;
pub mod pair;
mod reworded;
pub mod sets;
mod totals;
mod values;
mod waves;

use std::sync::LazyLock;

pub use dependencies::{DEPENDENCY_CYCLE, UNKNOWN_PREREQUISITE, UNKNOWN_REFERENCE, cycle_path};

use crate::board::{self, Board};
use crate::compare::Comparison;
use crate::diagnostic::{Finding, Rule};
use crate::model::TaskFile;
use crate::source::paths::CurrentFolder;
use crate::spec::Spec;
use crate::syntax::json::Locator;

/// Every rule, in the order of the manual.
pub static ALL: LazyLock<Vec<&'static Rule>> = LazyLock::new(|| {
    let of_one_file = [files::RULES, values::RULES, markdown::RULES];
    let of_the_pair = [pair::RULES, drift::RULES, hierarchy::RULES, totals::RULES];
    [
        &of_one_file[..],
        &of_the_pair,
        &[dependencies::RULES, waves::RULES, assignments::RULES],
    ]
    .concat()
    .concat()
});

const GENERATE_AGAIN: &str = "tasks.md is generated from tasks.json: run its generator again";

/// What the rules for one spec share.
struct Context<'c> {
    spec: &'c Spec<'c>,
    comparison: Option<Comparison>,
    current_folder: &'c CurrentFolder,
    findings: Vec<Finding>,
}

impl<'c> Context<'c> {
    /// The JSON's tasks, if its ids can be trusted, and the way to its spans.
    fn stored(&self) -> Option<(&'c TaskFile<'c>, &'c Locator<'c>)> {
        Some((self.spec.sound_file()?, &self.spec.json.as_ref()?.locator))
    }

    /// A command for this spec, ready to paste.
    fn command(&self, words: &str) -> String {
        format!(
            "`taskdrift {words} {}`",
            self.current_folder.argument(&self.spec.files.folder)
        )
    }

    /// The help for a fault of the JSON that sync repairs, where it may write.
    fn repair(&self, by_hand: &str) -> String {
        if self.spec.is_generated() || self.spec.files.markdown.is_none() {
            by_hand.to_owned()
        } else {
            format!("run {}", self.command("sync"))
        }
    }
}

/// What keeps each of the two files from being read whole. Nothing is written to a spec that has any such error.
pub fn reading_errors(spec: &Spec) -> Vec<Finding> {
    let mut findings = Vec::new();
    findings.extend(spec.files.markdown.as_ref().and_then(files::source_error));
    if let Some(list) = &spec.list {
        markdown::check_reading(list, &mut findings);
    }
    findings.extend(json_errors(spec));
    findings.extend(pair::markdown_missing(spec));
    findings
}

/// The faults of a `tasks.json` by itself: its syntax, its schema and its ids.
pub fn json_errors(spec: &Spec) -> Vec<Finding> {
    let mut findings = Vec::new();
    let Some(json) = &spec.json else {
        return findings;
    };
    files::check_json(json, &mut findings);
    values::check_violations(json, spec.file.as_ref(), &mut findings);
    if let Some(file) = &spec.file {
        files::check_stored_ids(file, &json.locator, &mut findings);
    }
    findings
}

/// Every finding of one spec but `json-missing`, which rests on more than the spec itself.
pub fn check_spec(spec: &Spec, current_folder: &CurrentFolder) -> Vec<Finding> {
    let mut context = Context {
        spec,
        comparison: board::compare(spec),
        current_folder,
        findings: reading_errors(spec),
    };
    if let Some(list) = spec.sound_list() {
        markdown::check_tasks(list, &mut context.findings);
    }
    pair::check(&mut context);
    values::check_times(&mut context);
    drift::check(&mut context);
    let unsettled_parents = hierarchy::check(&mut context);
    totals::check(&mut context, &unsettled_parents);
    let board = Board::new(spec, context.comparison.as_ref());
    let tangles = dependencies::check(&mut context, &board);
    waves::check(&mut context, &board, &tangles);
    context.findings
}
