//! The rules. Each is one function from a [`Context`] to findings, and has a page in `docs/rules`.

mod assignments;
mod context;
mod ignores;
mod list;
mod order;
mod reading;
mod review;
mod twin;

pub use context::{Context, Emptiness, Subject};
pub use ignores::accepting_comment;
pub use order::dependencies::cycle_path;
pub use review::task_dropped::{lost_work, open_and_gone};
pub use review::tracker_drift::{Disagreement, disagreement};
pub use review::unticked_work::{describe_evidence, describe_guess, likely_done};

use crate::analysis::Spec;
use crate::diagnostic::{Finding, Label, Phrase, Rule, Weight};
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::source::TASK_LIMIT;

const GENERATE_AGAIN: &str = "tasks.md is generated from tasks.json: run its generator again";

/// A rule, and the function that applies it.
pub struct Check {
    pub rule: Rule,
    pub looks_at: LooksAt,
    pub audience: Audience,
    run: fn(&Context, &mut Findings),
}

impl Check {
    pub fn made(&self, finding: &Finding) -> bool {
        self.rule.id == finding.rule.id
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum LooksAt {
    /// Why a file could not be read whole. Whatever the level of such a rule, no comment silences it,
    /// and nothing is written to a spec that breaks it.
    Reading,
    Files,
    /// A base or the history, so that it finds different things in different runs.
    Past,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Audience {
    Lists,
    /// A team with no `tasks.json` and no assignments will not meet it, but in Kiro's waves.
    Json,
}

macro_rules! checks {
    ($($name:ident: $id:literal, $level:ident, $looks_at:ident, $audience:ident, $run:path;)*) => {
        $(pub static $name: Check = Check {
            rule: Rule {
                id: $id,
                weight: Weight::$level,
                page: include_str!(concat!("../../docs/rules/", $id, ".md")),
            },
            looks_at: LooksAt::$looks_at,
            audience: Audience::$audience,
            run: $run,
        };)*

        /// Every rule, in the order of the manual.
        pub static ALL: &[&Check] = &[$(&$name),*];
    };
}

checks! {
    UNREADABLE: "unreadable", Error, Reading, Lists, reading::broken_files::unreadable;
    TOO_LARGE: "too-large", Error, Reading, Lists, reading::broken_files::too_large;
    ENCODING: "encoding", Error, Reading, Lists, reading::broken_files::encoding;
    CONFLICT_MARKER: "conflict-marker", Error, Reading, Lists, reading::broken_files::conflict_marker;
    JSON_SYNTAX: "json-syntax", Error, Reading, Json, reading::broken_files::json_syntax;
    DUPLICATE_KEY: "duplicate-key", Error, Reading, Json, reading::broken_files::duplicate_key;
    DUPLICATE_ID: "duplicate-id", Error, Reading, Lists, reading::broken_files::duplicate_id;
    SCHEMA: "schema", Error, Reading, Json, reading::schema::schema;
    UNKNOWN_KEY: "unknown-key", Warning, Files, Json, reading::schema::unknown_key;
    LOOSE_TIMESTAMP: "loose-timestamp", Warning, Files, Json, reading::schema::loose_timestamp;
    TIME_ORDER: "time-order", Warning, Files, Json, twin::time_order::time_order;
    NO_TASKS: "no-tasks", Warning, Files, Lists, list::no_tasks::no_tasks;
    MALFORMED_TASK: "malformed-task", Error, Reading, Lists, list::unread_task::malformed_task;
    UNREAD_TASK: "unread-task", Warning, Files, Lists, list::unread_task::unread_task;
    UNKNOWN_MARK: "unknown-mark", Hint, Files, Lists, list::unknown_mark::unknown_mark;
    MISPLACED_TASK: "misplaced-task", Warning, Files, Lists, list::misplaced_task::misplaced_task;
    PARENT_TICKED_EARLY: "parent-ticked-early", HintAtCommit, Files, Lists, list::parent_ticked_early::parent_ticked_early;
    FILE_NAME: "file-name", Error, Files, Lists, list::file_name::file_name;
    JSON_MISSING: "json-missing", Error, Past, Json, twin::json_missing::json_missing;
    MARKDOWN_MISSING: "markdown-missing", Error, Files, Json, twin::ownership::markdown_missing;
    FOREIGN_JSON: "foreign-json", Warning, Files, Json, twin::ownership::foreign_json;
    SPEC_NAME: "spec-name", Warning, Files, Json, twin::ownership::spec_name;
    DRIFT_MISSING: "drift-missing", Error, Files, Json, twin::drift::missing;
    DRIFT_EXTRA: "drift-extra", Error, Files, Json, twin::drift::extra;
    DRIFT_RENUMBERED: "drift-renumbered", Error, Files, Json, twin::drift::renumbered;
    DRIFT_STATUS: "drift-status", Error, Files, Json, twin::drift::status;
    DRIFT_DESCRIPTION: "drift-description", Error, Files, Json, twin::drift::description;
    BROKEN_HIERARCHY: "broken-hierarchy", Error, Files, Json, twin::broken_hierarchy::broken_hierarchy;
    STALE_SUMMARY: "stale-summary", Error, Files, Json, twin::totals::stale_summary;
    STALE_PROGRESS: "stale-progress", Error, Files, Json, twin::totals::stale_progress;
    UNKNOWN_REFERENCE: "unknown-reference", Error, Files, Json, order::dependencies::unknown_reference;
    UNKNOWN_PREREQUISITE: "unknown-prerequisite", Warning, Files, Lists, order::dependencies::unknown_prerequisite;
    DEPENDENCY_CYCLE: "dependency-cycle", Error, Files, Lists, order::dependencies::cycle;
    DEPENDENCY_MIRROR: "dependency-mirror", Warning, Files, Json, order::dependency_mirror::dependency_mirror;
    STARTED_EARLY: "started-early", Warning, Files, Lists, order::dependencies::started_early;
    FAILED_DEPENDENCY: "failed-dependency", Warning, Files, Json, order::dependencies::failed_dependency;
    WAVE_ORDER: "wave-order", Error, Files, Json, order::waves::order;
    WAVE_MEMBERSHIP: "wave-membership", Error, Files, Json, order::waves::membership;
    FILE_CONFLICT: "file-conflict", Warning, Files, Json, order::file_conflict::file_conflict;
    ASSIGNMENT_ID: "assignment-id", Warning, Files, Json, assignments::id;
    ASSIGNMENT_STATE: "assignment-state", Warning, Files, Json, assignments::state;
    STATUS_TRANSITION: "status-transition", Error, Past, Json, assignments::status_transition;
    UNTICKED_WORK: "unticked-work", HintAtCommit, Past, Lists, review::unticked_work::unticked_work;
    UNBACKED_TICK: "unbacked-tick", Warning, Past, Lists, review::unbacked_tick::unbacked_tick;
    TASK_DROPPED: "task-dropped", Hint, Past, Lists, review::task_dropped::task_dropped;
    TICK_LOST: "tick-lost", Hint, Past, Lists, review::tick_lost::tick_lost;
    ARCHIVED_UNFINISHED: "archived-unfinished", Hint, Past, Lists, review::archived_unfinished::archived_unfinished;
    FINISHED_EARLY: "finished-early", HintAtCommit, Files, Lists, review::finished_early::finished_early;
    TRACKER_DRIFT: "tracker-drift", HintAtCommit, Files, Lists, review::tracker_drift::tracker_drift;
    STALE_REFERENCE: "stale-reference", Warning, Past, Lists, review::stale_reference::stale_reference;
    DUPLICATE_SPEC_NUMBER: "duplicate-spec-number", Warning, Past, Lists, review::duplicate_spec_number::duplicate_spec_number;
    PLAN_LOST: "plan-lost", Warning, Past, Json, review::plan_lost::plan_lost;
    UNKNOWN_REQUIREMENT: "unknown-requirement", Warning, Files, Lists, review::requirements::unknown;
    UNCOVERED_REQUIREMENT: "uncovered-requirement", Hint, Files, Lists, review::requirements::uncovered;
    STALE_COUNT: "stale-count", Warning, Files, Lists, list::stale_count::stale_count;
    UNUSED_IGNORE: "unused-ignore", Warning, Files, Lists, ignores::unused_ignore;
}

pub fn find(id: &str) -> Option<&'static Check> {
    ALL.iter().copied().find(|check| check.rule.id == id)
}

/// The rules of [reading](LooksAt::Reading), and any others.
pub fn reading_and(others: &[&'static Check]) -> Vec<&'static Check> {
    let reading = ALL
        .iter()
        .filter(|check| check.looks_at == LooksAt::Reading);
    reading.chain(others).copied().collect()
}

/// Whether a finding is of a kind that keeps a spec's two files from being compared.
pub fn hides_drift(finding: &Finding) -> bool {
    reading_and(&[&MARKDOWN_MISSING])
        .iter()
        .any(|check| check.made(finding))
}

/// The first reason why a spec's files were not read whole.
pub fn why_unreadable(spec: &Spec) -> String {
    match run(&reading_and(&[]), &Context::alone(spec))
        .into_iter()
        .next()
    {
        Some(finding) => finding.message,
        None => "it cannot be read".to_owned(),
    }
}

pub fn all() -> Vec<&'static Rule> {
    ALL.iter().map(|check| &check.rule).collect()
}

pub fn run(checks: &[&'static Check], context: &Context) -> Vec<Finding> {
    let mut found = Vec::new();
    for check in checks.iter().filter(|check| !context.is_off(&check.rule)) {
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
