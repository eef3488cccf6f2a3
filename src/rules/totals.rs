//! Totals and percentages that the tasks do not give.

use rustc_hash::FxHashSet;

use super::Context;
use crate::diagnostic::Finding;
use crate::model::totals;
use crate::source::text::{clip, count};

rules! {
    STALE_SUMMARY: "stale-summary", Error;
    STALE_PROGRESS: "stale-progress", Error;
}

pub(super) fn check(context: &mut Context, unsettled_parents: &FxHashSet<usize>) {
    check_summary(context);
    // The tools that generate the markdown never update `progress_percent`.
    if !context.spec.is_generated() {
        check_progress(context, unsettled_parents);
    }
}

/// One edit to a task puts several totals out, so they make one finding.
fn check_summary(context: &mut Context) {
    let Some((file, locator)) = context.stored() else {
        return;
    };
    let stale = totals::stale_summary(file);

    let mut labels = stale.iter().map(|&(field, right)| {
        locator.value(&field.pointer(), format!("should be {}", right.rounded()))
    });
    let Some(main) = labels.next() else { return };
    let corrections = stale.iter().map(|&(field, right)| {
        format!(
            "`{}` is {} and should be {}",
            field.key(),
            clip(locator.text(&field.pointer())),
            right.rounded()
        )
    });
    let message = format!(
        "the summary is out of date: {}",
        corrections.collect::<Vec<_>>().join("; ")
    );
    let mut finding = Finding::new(
        &STALE_SUMMARY,
        message,
        main,
        context.repair("write the right totals"),
    )
    .related(labels);
    finding.fields = stale
        .iter()
        .map(|(field, _)| field.key().to_owned())
        .collect();
    context.findings.push(finding);
}

fn check_progress(context: &mut Context, unsettled_parents: &FxHashSet<usize>) {
    let Some((file, locator)) = context.stored() else {
        return;
    };
    let markdown = context.spec.list.as_ref();
    let is_optional =
        |task: usize| markdown.is_some_and(|list| list.is_optional(&file.tasks[task].id));
    for (at, task) in file
        .tasks
        .iter()
        .enumerate()
        .filter(|(at, _)| !unsettled_parents.contains(at))
    {
        let Some(progress) = totals::stale_progress(file, at, is_optional) else {
            continue;
        };
        let (pointer, right) = (
            task.pointer("progress_percent"),
            progress.percent().rounded(),
        );
        let message = format!(
            "`progress_percent` of task {} is {} and should be {right}: {} of {} done",
            clip(&task.id),
            clip(locator.text(&pointer)),
            progress.passed,
            count(progress.subtasks, "subtask"),
        );
        let label = locator.value(&pointer, format!("should be {right}"));
        let finding = Finding::new(
            &STALE_PROGRESS,
            message,
            label,
            context.repair("write the right percentage"),
        );
        context.findings.push(finding.task(&task.id));
    }
}
