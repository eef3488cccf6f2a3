//! Open tasks whose work seems to have landed.

use super::names;
use crate::diagnostic::{Command, Label, phrase};
use crate::evidence::{Evidence, Fact, Scope, Survey};
use crate::formats::list::TaskList;
use crate::rules::{Context, Findings, UNTICKED_WORK};
use crate::snapshot::Commit;
use crate::source::text::{count, quoted};

const MOST_SHOWN: usize = 3;

pub fn unticked_work(context: &Context, findings: &mut Findings) {
    let Some((spec, project)) = context.spec().zip(context.project) else {
        return;
    };
    // A repeated id or a mistyped box must not hide this.
    let lenient = spec.read_leniently();
    let spec = lenient.as_ref().unwrap_or(spec);
    let mut survey = Survey::for_warning(spec, project);
    let Some(list) = spec.sound_list().filter(|_| survey.warrants_warning()) else {
        return;
    };
    let mut tasks = survey.tasks();
    let had_tasks = !tasks.is_empty();
    findings.leave_out_ignored(context, list, &mut tasks);
    survey
        .evidence
        .retain(|one| tasks.binary_search(&one.task).is_ok());
    if !survey.warrants_warning() || (had_tasks && tasks.is_empty()) {
        return;
    }
    let guess = describe_guess(&survey);
    survey.evidence.dedup_by(|later, first| {
        let is_same = later.task == first.task;
        if is_same && later.is_telling && !first.is_telling {
            std::mem::swap(later, first);
        }
        is_same
    });
    survey.evidence.sort_by_key(|one| !one.is_telling);
    let (message, task, main) = match (survey.evidence.first(), guess, survey.first_task) {
        (Some(first), ..) => {
            let evidence = describe_evidence(&first.fact);
            let message = match tasks[..] {
                [only] => format!(
                    "task {} is open, but looks done: {evidence}",
                    list.name(only)
                ),
                _ => format!(
                    "{} look done ({}): {evidence}",
                    count(tasks.len(), "open task"),
                    names(list, &tasks)
                ),
            };
            (message, first.task, label(list, first))
        }
        (None, Some(guess), Some(first)) => (
            format!("this list may have shipped: {guess}"),
            first,
            list.label_status(first, "still open"),
        ),
        _ => return,
    };
    let blame = Command::on("blame", spec.path());
    let help = phrase![
        "`",
        blame,
        "` shows the evidence, and `taskdrift tidy` ticks the tasks or closes the list"
    ];
    // A team that ticks as it goes has mostly left the rest open on purpose, and names alone are weak.
    let is_weak = list.is_mostly_done() && !survey.evidence.iter().any(|one| one.is_telling);
    let finding = findings.add(message, main, help).hint_if(is_weak);
    let others = survey.evidence.iter().skip(1).take(MOST_SHOWN - 1);
    finding
        .related(others.map(|one| label(list, one)))
        .task(list.id(task));
    finding
        .fields
        .extend(tasks.iter().map(|&task| list.description(task).to_owned()));
    finding.tasks = Some(tasks.iter().map(|&task| list.id(task).to_owned()).collect());
}

/// For `status`, `claim` and `tidy`: all the evidence for pending tasks, less what a comment accepts.
pub fn likely_done(context: &Context) -> Survey {
    let rule = &UNTICKED_WORK.rule;
    let (Some(spec), Some(list), Some(project)) = (context.spec(), context.list(), context.project)
    else {
        return Survey::default();
    };
    if context.is_off(rule) {
        return Survey::default();
    }
    let mut survey = Survey::of(spec, project, Scope::Pending);
    let is_accepted = |task| context.ignores().accept_task(rule, list, task);
    survey.evidence.retain(|one| !is_accepted(one.task));
    if survey.evidence.is_empty() && survey.first_task.is_some_and(is_accepted) {
        return Survey::default();
    }
    survey
}

/// Worded to follow a colon.
pub fn describe_evidence(fact: &Fact) -> String {
    match fact {
        Fact::File {
            written,
            commit: None,
            ..
        } => format!("`{written}` is new"),
        Fact::File {
            written,
            commit: Some(commit),
            ..
        } => format!("`{written}` was added in {}", describe(commit)),
        Fact::Name { name, path, .. } => format!("`{name}` is now in `{path}`"),
        Fact::Commit(commit) => format!("{} cites it", describe(commit)),
        Fact::Archive { path } => format!("ticked in the archived copy `{path}`"),
    }
}

/// What suggests that the list has shipped, and says nothing of any one task. Worded to follow a colon.
pub fn describe_guess(
    Survey {
        names,
        named_commit,
        ..
    }: &Survey,
) -> Option<String> {
    match named_commit {
        Some(commit) => Some(format!(
            "nothing is ticked, yet {} changed code",
            describe(commit)
        )),
        None => names.is_telling().then(|| {
            format!(
                "the code has {} of the {} new names in its open tasks",
                names.present, names.total
            )
        }),
    }
}

fn label(list: &TaskList, Evidence { task, fact, .. }: &Evidence) -> Label {
    match fact {
        Fact::File {
            span, commit: None, ..
        } => list.label(*span, "new"),
        Fact::File {
            span,
            commit: Some(commit),
            ..
        } => list.label(*span, format!("added in {}", commit.short_id())),
        Fact::Name { span, path, .. } => list.label(*span, format!("in {path}")),
        Fact::Commit(commit) => list.label_status(*task, format!("cited by {}", commit.short_id())),
        Fact::Archive { .. } => list.label_status(*task, "ticked in the archive"),
    }
}

fn describe(commit: &Commit) -> String {
    format!("{} {}", commit.short_id(), quoted(&commit.subject))
}
