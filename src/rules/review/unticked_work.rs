//! Open tasks whose work seems to have landed.

use super::names;
use crate::diagnostic::Label;
use crate::evidence::{self, Evidence, Fact};
use crate::formats::list::TaskList;
use crate::model::ListIndex;
use crate::rules::{Context, Findings, UNTICKED_WORK};
use crate::snapshot::Commit;
use crate::source::text::{count, quoted};

pub fn unticked_work(context: &Context, findings: &mut Findings) {
    const MOST_SHOWN: usize = 3;
    let Some(list) = context.list() else { return };
    let mut landed = all_landed(context);
    let mut tasks: Vec<ListIndex> = landed.iter().map(|one| one.task).collect();
    findings.leave_out_ignored(context, list, &mut tasks);
    landed.retain(|one| tasks.binary_search(&one.task).is_ok());
    let Some(first) = landed.first() else { return };
    let evidence = describe_evidence(&first.fact);
    let message = match tasks[..] {
        [only] => format!(
            "task {} is open, but looks done: {evidence}",
            list.name(only)
        ),
        _ => format!(
            "{} look done ({}): {evidence}",
            count(tasks.len(), "open task"),
            names(list, &tasks),
        ),
    };
    let others = landed[1..]
        .iter()
        .filter(|one| describe_evidence(&one.fact) != evidence);
    let finding = findings.add(
        message,
        label(list, first),
        "tick what is finished, or archive the list",
    );
    finding
        .related(others.take(MOST_SHOWN - 1).map(|one| label(list, one)))
        .task(list.id(first.task));
    finding
        .fields
        .extend(tasks.iter().map(|&task| list.description(task).to_owned()));
}

/// The same for `status` and `claim`, less what a comment accepts.
pub fn likely_done(context: &Context) -> Vec<Evidence> {
    if context.is_off(&UNTICKED_WORK.rule) {
        return Vec::new();
    }
    let mut landed = all_landed(context);
    landed.retain(|one| {
        context.list().is_some_and(|list| {
            !context
                .ignores()
                .accept_task(&UNTICKED_WORK.rule, list, one.task)
        })
    });
    landed
}

fn all_landed(context: &Context) -> Vec<Evidence> {
    let subject = context.spec().zip(context.project);
    subject.map_or(Vec::new(), |(spec, project)| {
        evidence::of_pending(spec, project)
    })
}

/// Worded to follow a colon.
pub fn describe_evidence(fact: &Fact) -> String {
    match fact {
        Fact::File {
            path, commit: None, ..
        } => format!("`{path}` is new"),
        Fact::File {
            path,
            commit: Some(commit),
            ..
        } => format!("`{path}` was added in {}", describe(commit)),
        Fact::Archive { path } => format!("ticked in the archived copy `{path}`"),
        Fact::SpecCommit(commit) => {
            format!("nothing is ticked, yet {} changed code", describe(commit))
        }
    }
}

fn label(list: &TaskList, Evidence { task, fact }: &Evidence) -> Label {
    match fact {
        Fact::File {
            span, commit: None, ..
        } => list.label(*span, "new"),
        Fact::File {
            span,
            commit: Some(commit),
            ..
        } => list.label(*span, format!("added in {}", commit.short_id())),
        Fact::Archive { .. } => list.label_status(*task, "ticked in the archive"),
        Fact::SpecCommit(_) => list.label_status(*task, "still open"),
    }
}

fn describe(commit: &Commit) -> String {
    format!("{} {}", commit.short_id(), quoted(&commit.subject))
}
