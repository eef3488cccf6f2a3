//! A tracker that disagrees with its lists. Either side may be right, so there is no fix.

use crate::analysis::Spec;
use crate::diagnostic::Label;
use crate::formats::tracker::{Stage, Tracked};
use crate::plan::Standing;
use crate::rules::{Context, Emptiness, Findings, Subject};
use crate::source::text::{list as listed, quoted};
use crate::source::{SpecId, paths};

pub fn tracker_drift(context: &Context, findings: &mut Findings) {
    if let Subject::Registry { file, loose } = context.subject {
        for entry in loose {
            let link = &file.text[entry.name.range()];
            let message = format!(
                "{} links to {}, but there is no such track",
                paths::name(&file.path),
                quoted(link)
            );
            let help = "if the track was archived or deleted, take its entry out; otherwise correct the link";
            findings
                .add(message, Label::new(file, entry.name, "not there"), help)
                .field(link);
        }
    }
    add_empty(context, findings);
    let Some(spec) = context.spec().filter(|spec| !spec.is_archived()) else {
        return;
    };
    let (
        Some(list),
        Some(
            tracked @ Tracked {
                stage: Some(stage), ..
            },
        ),
    ) = (&spec.list, &spec.files.tracked)
    else {
        return;
    };
    let tracker = paths::name(&tracked.file.path);
    let said = &tracked.file.text[tracked.span.range()];
    if let Some(own) = spec.own_stage() {
        // Only one side is usually told of a blocker, and a story may be blocked at any stage but the last.
        let stages = [own.stage, *stage];
        let is_held_up = stages.contains(&Stage::Blocked) && !stages.contains(&Stage::Done);
        if own.stage != *stage && own.also_fits != Some(*stage) && !is_held_up {
            let message = format!(
                "the story says {}, but {tracker} says {}",
                quoted(list.text(own.span)),
                quoted(said)
            );
            findings
                .add(
                    message,
                    list.label(own.span, "the story's status"),
                    "correct whichever of the two is behind",
                )
                .against(Label::new(&tracked.file, tracked.span, "the tracker's"))
                .field(format!("{:?} against {stage:?}", own.stage));
        }
    } else if *stage != Stage::Done
        && !list.format.is_part_of_document()
        && is_finished(spec)
        && let Some(last) = list.indices().next_back()
    {
        findings
            .add(
                format!(
                    "every task in {} is finished, but its entry in {tracker} is open",
                    list.file_name()
                ),
                list.label_status(last, "the last task"),
                "tick the entry, or add the work that is left to the plan",
            )
            .against(Label::new(&tracked.file, tracked.span, "still open"));
    }
}

fn add_empty(context: &Context, findings: &mut Findings) {
    let Subject::EmptyRegistry { file, cause, lists } = context.subject else {
        return;
    };
    let restore = "put the entries back, or archive the lists with them";
    let (fate, help) = match cause {
        Emptiness::NoEntry => (
            "has no entry that can be read",
            "give each track a box and a link, as in `- [ ] [Title](./tracks/NAME/)`",
        ),
        Emptiness::Emptied => ("lost all its entries", restore),
        Emptiness::Deleted => ("was deleted", restore),
    };
    let message = format!(
        "{} {fate}, so nothing tracks {}",
        paths::name(&file.path),
        listed(lists.iter().map(SpecId::name), "and")
    );
    findings
        .add(message, Label::new(file, file.line(1), ""), help)
        .field(fate);
}

fn is_finished(spec: &Spec) -> bool {
    let standing = Standing::new(&spec.tasks);
    spec.sound_list().is_some() && spec.tasks.indices().all(|task| !standing.has_work(task))
}
