//! The rules. Each is one function from a [`Context`] to findings, and has a page in `docs/rules`.

mod assignments;
mod context;
mod ignores;
mod list;
mod order;
mod reading;
mod review;
mod twin;

pub use context::{Context, Emptiness, JsonRequirement, ProjectView, Subject};
pub use ignores::accepting_comment;
pub use order::dependencies::cycle_path;
pub use review::Places;
pub use review::task_dropped::open_and_gone;
pub use review::unticked_work::{Landed, likely_done};

use crate::analysis::Spec;
use crate::diagnostic::{Finding, Label, Level, Phrase, Rule};
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::source::TASK_LIMIT;

const GENERATE_AGAIN: &str = "tasks.md is generated from tasks.json: run its generator again";

/// A rule, and the function that applies it.
pub struct Check {
    pub rule: Rule,
    run: fn(&Context, &mut Findings),
}

macro_rules! checks {
    ($($name:ident: $id:literal, $level:ident, $run:path;)*) => {
        $(pub static $name: Check = Check {
            rule: Rule {
                id: $id,
                level: Level::$level,
                page: include_str!(concat!("../../docs/rules/", $id, ".md")),
            },
            run: $run,
        };)*

        /// Every rule, in the order of the manual.
        pub static ALL: &[&Check] = &[$(&$name),*];
    };
}

checks! {
    UNREADABLE: "unreadable", Error, reading::broken_files::unreadable;
    TOO_LARGE: "too-large", Error, reading::broken_files::too_large;
    ENCODING: "encoding", Error, reading::broken_files::encoding;
    CONFLICT_MARKER: "conflict-marker", Error, reading::broken_files::conflict_marker;
    JSON_SYNTAX: "json-syntax", Error, reading::broken_files::json_syntax;
    DUPLICATE_KEY: "duplicate-key", Error, reading::broken_files::duplicate_key;
    DUPLICATE_ID: "duplicate-id", Error, reading::broken_files::duplicate_id;
    SCHEMA: "schema", Error, reading::schema::schema;
    UNKNOWN_KEY: "unknown-key", Warning, reading::schema::unknown_key;
    LOOSE_TIMESTAMP: "loose-timestamp", Warning, reading::schema::loose_timestamp;
    TIME_ORDER: "time-order", Warning, twin::time_order::time_order;
    NO_TASKS: "no-tasks", Warning, list::no_tasks::no_tasks;
    MALFORMED_TASK: "malformed-task", Error, list::unread_task::malformed_task;
    UNREAD_TASK: "unread-task", Warning, list::unread_task::unread_task;
    UNKNOWN_MARK: "unknown-mark", Warning, list::unknown_mark::unknown_mark;
    MISPLACED_TASK: "misplaced-task", Warning, list::misplaced_task::misplaced_task;
    PARENT_TICKED_EARLY: "parent-ticked-early", Warning, list::parent_ticked_early::parent_ticked_early;
    FILE_NAME: "file-name", Error, list::file_name::file_name;
    JSON_MISSING: "json-missing", Error, twin::json_missing::json_missing;
    MARKDOWN_MISSING: "markdown-missing", Error, twin::ownership::markdown_missing;
    FOREIGN_JSON: "foreign-json", Warning, twin::ownership::foreign_json;
    SPEC_NAME: "spec-name", Warning, twin::ownership::spec_name;
    DRIFT_MISSING: "drift-missing", Error, twin::drift::missing;
    DRIFT_EXTRA: "drift-extra", Error, twin::drift::extra;
    DRIFT_RENUMBERED: "drift-renumbered", Error, twin::drift::renumbered;
    DRIFT_STATUS: "drift-status", Error, twin::drift::status;
    DRIFT_DESCRIPTION: "drift-description", Error, twin::drift::description;
    BROKEN_HIERARCHY: "broken-hierarchy", Error, twin::broken_hierarchy::broken_hierarchy;
    STALE_SUMMARY: "stale-summary", Error, twin::totals::stale_summary;
    STALE_PROGRESS: "stale-progress", Error, twin::totals::stale_progress;
    UNKNOWN_REFERENCE: "unknown-reference", Error, order::dependencies::unknown_reference;
    UNKNOWN_PREREQUISITE: "unknown-prerequisite", Warning, order::dependencies::unknown_prerequisite;
    DEPENDENCY_CYCLE: "dependency-cycle", Error, order::dependencies::cycle;
    DEPENDENCY_MIRROR: "dependency-mirror", Warning, order::dependency_mirror::dependency_mirror;
    STARTED_EARLY: "started-early", Warning, order::dependencies::started_early;
    FAILED_DEPENDENCY: "failed-dependency", Warning, order::dependencies::failed_dependency;
    WAVE_ORDER: "wave-order", Error, order::waves::order;
    WAVE_MEMBERSHIP: "wave-membership", Error, order::waves::membership;
    FILE_CONFLICT: "file-conflict", Warning, order::file_conflict::file_conflict;
    ASSIGNMENT_ID: "assignment-id", Warning, assignments::id;
    ASSIGNMENT_STATE: "assignment-state", Warning, assignments::state;
    STATUS_TRANSITION: "status-transition", Error, assignments::status_transition;
    UNTICKED_WORK: "unticked-work", Warning, review::unticked_work::unticked_work;
    UNBACKED_TICK: "unbacked-tick", Warning, review::unbacked_tick::unbacked_tick;
    TASK_DROPPED: "task-dropped", Warning, review::task_dropped::task_dropped;
    TICK_LOST: "tick-lost", Warning, review::tick_lost::tick_lost;
    ARCHIVED_UNFINISHED: "archived-unfinished", Warning, review::archived_unfinished::archived_unfinished;
    FINISHED_EARLY: "finished-early", Warning, review::finished_early::finished_early;
    TRACKER_DRIFT: "tracker-drift", Warning, review::tracker_drift::tracker_drift;
    STALE_REFERENCE: "stale-reference", Warning, review::stale_reference::stale_reference;
    DUPLICATE_SPEC_NUMBER: "duplicate-spec-number", Warning, review::duplicate_spec_number::duplicate_spec_number;
    PLAN_LOST: "plan-lost", Warning, review::plan_lost::plan_lost;
    UNKNOWN_REQUIREMENT: "unknown-requirement", Warning, review::requirements::unknown;
    UNCOVERED_REQUIREMENT: "uncovered-requirement", Warning, review::requirements::uncovered;
    STALE_COUNT: "stale-count", Warning, list::stale_count::stale_count;
    UNUSED_IGNORE: "unused-ignore", Warning, ignores::unused_ignore;
}

/// The rules that say why a file could not be read whole. Whatever their configured level, nothing
/// is written to a spec that breaks one.
pub static READING: &[&Check] = &[
    &UNREADABLE,
    &TOO_LARGE,
    &ENCODING,
    &CONFLICT_MARKER,
    &MALFORMED_TASK,
    &JSON_SYNTAX,
    &DUPLICATE_KEY,
    &SCHEMA,
    &DUPLICATE_ID,
];

/// The rules that look at a base or at history, and so find different things in different runs.
static NEED_A_PAST: &[&Check] = &[
    &JSON_MISSING,
    &STATUS_TRANSITION,
    &UNTICKED_WORK,
    &STALE_REFERENCE,
    &UNBACKED_TICK,
    &TASK_DROPPED,
    &TICK_LOST,
    &ARCHIVED_UNFINISHED,
    &DUPLICATE_SPEC_NUMBER,
    &PLAN_LOST,
];

/// The rules that a team with no `tasks.json` and no assignments will not meet, but in Kiro's waves.
static FOR_JSON: &[&Check] = &[
    &JSON_SYNTAX,
    &DUPLICATE_KEY,
    &SCHEMA,
    &UNKNOWN_KEY,
    &LOOSE_TIMESTAMP,
    &TIME_ORDER,
    &JSON_MISSING,
    &MARKDOWN_MISSING,
    &FOREIGN_JSON,
    &SPEC_NAME,
    &DRIFT_MISSING,
    &DRIFT_EXTRA,
    &DRIFT_RENUMBERED,
    &DRIFT_STATUS,
    &DRIFT_DESCRIPTION,
    &BROKEN_HIERARCHY,
    &STALE_SUMMARY,
    &STALE_PROGRESS,
    &UNKNOWN_REFERENCE,
    &DEPENDENCY_MIRROR,
    &FAILED_DEPENDENCY,
    &WAVE_ORDER,
    &WAVE_MEMBERSHIP,
    &FILE_CONFLICT,
    &ASSIGNMENT_ID,
    &ASSIGNMENT_STATE,
    &STATUS_TRANSITION,
    &PLAN_LOST,
];

pub fn needs_json(rule: &Rule) -> bool {
    FOR_JSON.iter().any(|check| check.rule.id == rule.id)
}

/// Whether a finding is of a kind that keeps a spec's two files from being compared.
pub fn hides_drift(finding: &Finding) -> bool {
    let mut checks = READING.iter().copied().chain([&MARKDOWN_MISSING]);
    checks.any(|check| check.rule.id == finding.rule.id)
}

/// The first reason why a spec's files were not read whole.
pub fn why_unreadable(spec: &Spec) -> String {
    match run(READING, &Context::alone(spec)).into_iter().next() {
        Some(finding) => finding.message,
        None => "it cannot be read".to_owned(),
    }
}

pub fn all() -> Vec<&'static Rule> {
    ALL.iter().map(|check| &check.rule).collect()
}

pub fn run(checks: &[&'static Check], context: &Context) -> Vec<Finding> {
    let mut found = Vec::new();
    for check in checks {
        let first = found.len();
        (check.run)(
            context,
            &mut Findings {
                rule: &check.rule,
                room: TASK_LIMIT,
                found: &mut found,
            },
        );
        for finding in &mut found[first..] {
            finding.is_ignored = context.ignores().accept(finding);
        }
    }
    found
}

/// Where a rule puts what it finds.
pub struct Findings<'f> {
    rule: &'static Rule,
    found: &'f mut Vec<Finding>,
    /// Enough for one on every task. Past that each takes the place of the last, which bounds the memory.
    room: usize,
}

impl Findings<'_> {
    /// For a rule that names several tasks in one finding. Takes out those that a comment accepts, so
    /// that it silences no other.
    fn leave_out_ignored(
        &mut self,
        context: &Context,
        list: &TaskList,
        tasks: &mut Vec<ListIndex>,
    ) {
        tasks.retain(|&task| {
            let is_ignored = context.ignores().accept_task(self.rule, list, task);
            if is_ignored {
                self.add("", list.label_line(task, ""), "")
                    .task(list.id(task));
            }
            !is_ignored
        });
    }

    /// `label` underlines the place, and `help` says what would mend it.
    fn add(
        &mut self,
        message: impl Into<String>,
        label: Label,
        help: impl Into<Phrase>,
    ) -> &mut Finding {
        match self.room.checked_sub(1) {
            Some(room) => self.room = room,
            None => drop(self.found.pop()),
        }
        let index = self.found.len();
        self.found
            .push(Finding::new(self.rule, message.into(), label, help.into()));
        &mut self.found[index]
    }
}
