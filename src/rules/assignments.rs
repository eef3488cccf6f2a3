//! Assignment files: each by itself, and against the base commit.

use rustc_hash::FxHashMap;

use super::{files, values};
use crate::diagnostic::Finding;
use crate::model::Stage;
use crate::source::text::{clip, quoted};
use crate::spec::AssignmentFile;

rules! {
    ASSIGNMENT_ID: "assignment-id", Warning;
    ASSIGNMENT_STATE: "assignment-state", Warning;
    STATUS_TRANSITION: "status-transition", Error;
}

/// The rules that need no other file.
pub fn check_file(file: &AssignmentFile) -> Vec<Finding> {
    let (assignment, locator) = (&file.assignment, &file.json.locator);
    let mut findings = Vec::new();
    files::check_json(&file.json, &mut findings);
    values::check_violations(&file.json, None, &mut findings);
    findings.extend(check_id(file));
    check_state(file, &mut findings);
    if values::is_before(
        assignment.completed_at.as_deref(),
        assignment.created_at.as_deref(),
    ) {
        let (completed, created) = (
            locator.value("/completedAt", "completed"),
            locator.value("/createdAt", "created later"),
        );
        findings.push(values::time_order(
            &clip(file.name()),
            "created",
            completed,
            created,
        ));
    }
    findings
        .iter_mut()
        .for_each(|finding| finding.task = assignment.id.as_deref().map(str::to_owned));
    findings
}

/// The `task-001` that a name such as `task-001-tests` starts with.
pub(super) fn leading_id(name: &str) -> Option<&str> {
    let digits = name
        .strip_prefix("task-")?
        .bytes()
        .take_while(u8::is_ascii_digit)
        .count();
    (digits > 0).then(|| &name[.."task-".len() + digits])
}

fn check_id(file: &AssignmentFile) -> Option<Finding> {
    let id = file.assignment.id.as_deref()?;
    let (message, help) = match leading_id(file.stem()) {
        _ if leading_id(id) != Some(id) => (
            format!("the id {} is not `task-` and digits", quoted(id)),
            "use an id such as \"task-001\"".to_owned(),
        ),
        Some(named) if named != id => (
            format!(
                "the id is {}, but the file is named for {}",
                clip(id),
                clip(named)
            ),
            format!("rename the file to {}.json, or correct the id", clip(id)),
        ),
        _ => return None,
    };
    Some(Finding::new(
        &ASSIGNMENT_ID,
        message,
        file.json.locator.value("/id", "scripts look it up by this"),
        help,
    ))
}

fn check_state(file: &AssignmentFile, findings: &mut Vec<Finding>) {
    let assignment = &file.assignment;
    let (Some(status), Some(stage)) = (assignment.status, assignment.stage()) else {
        return;
    };
    let mut report = |field: &str, problem: String, note: &str, help: &str| {
        let is_present = file.json.locator.has_key(field);
        let label = file.json.locator.value(
            &format!("/{}", if is_present { field } else { "status" }),
            note,
        );
        findings.push(
            Finding::new(
                &ASSIGNMENT_STATE,
                format!("{} {problem}", clip(file.name())),
                label,
                help,
            )
            .field(field),
        );
    };
    if matches!(stage, Stage::Assigned | Stage::InProgress) && !assignment.has_worker {
        report(
            "assignedTo",
            format!("is {}, but has no `assignedTo`", stage.name()),
            "no worker",
            "name the worker that has it",
        );
    }
    if status == Stage::Completed && !assignment.has_completion_time {
        report(
            "completedAt",
            "is completed, but has no `completedAt`".to_owned(),
            "no time",
            "add the time at which it was finished",
        );
    }
    if let Some(folder) = assignment
        .folder
        .filter(|&folder| status.is_later_than(folder))
    {
        let problem = format!("is {}, but still lies in {}/", status.name(), folder.name());
        report(
            "status",
            problem,
            "ahead of its folder",
            &format!("move the file to {}/", status.name()),
        );
    }
}

/// Each step back that a file took since `base`, the same set in the base commit.
pub fn check_transitions(set: &[AssignmentFile], base: &[AssignmentFile]) -> Vec<Finding> {
    let mut earlier: FxHashMap<&str, Vec<Stage>> = FxHashMap::default();
    for (id, stage) in base
        .iter()
        .filter_map(|file| Some((file.assignment.id.as_deref()?, file.assignment.stage()?)))
    {
        earlier.entry(id).or_default().push(stage);
    }
    let step_back = |file: &AssignmentFile| {
        let (id, now) = (file.assignment.id.as_deref()?, file.assignment.stage()?);
        let stages = earlier.get(id).filter(|stages| {
            !stages
                .iter()
                .any(|&was| now == was || now.is_later_than(was))
        })?;
        let message = format!(
            "{} went from {} to {}",
            clip(id),
            stages[0].name(),
            now.name()
        );
        let label = file.json.locator.value(
            "/status",
            format!("was {} in the base commit", stages[0].name()),
        );
        let help =
            "restore its status and folder; to have the work done again, write a new assignment";
        Some(Finding::new(&STATUS_TRANSITION, message, label, help).task(id))
    };
    set.iter().filter_map(step_back).collect()
}
