//! A tracker that disagrees with its lists. Either side may be right, so there is no fix.

use crate::analysis::Spec;
use crate::diagnostic::{Command, Label, phrase};
use crate::formats::tracker::{OwnStage, Stage};
use crate::model::Duty;
use crate::plan::Standing;
use crate::rules::{Context, Emptiness, Findings, Subject};
use crate::source::text::{list as listed, quoted};
use crate::source::{SpecId, paths};

pub enum Disagreement {
    Stages {
        own: OwnStage,
        tracked: Stage,
    },
    /// The list states no stage, but all its tasks are finished.
    OpenEntry,
}

pub fn disagreement(spec: &Spec) -> Option<Disagreement> {
    let (list, tracked) = (spec.list.as_ref()?, spec.files.tracked.as_ref()?.stage?);
    if spec.is_archived() {
        return None;
    }
    let Some(own) = spec.own_stage() else {
        let lags = tracked != Stage::Done
            && !list.format.is_part_of_document()
            && !list.tasks.is_empty()
            && is_finished(spec);
        return lags.then_some(Disagreement::OpenEntry);
    };
    // Only one side is usually told of a blocker, and a story may be blocked at any stage but the last.
    let stages = [own.stage, tracked];
    let is_held_up = stages.contains(&Stage::Blocked) && !stages.contains(&Stage::Done);
    (own.stage != tracked && own.also_fits != Some(tracked) && !is_held_up)
        .then_some(Disagreement::Stages { own, tracked })
}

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
    let Some(spec) = context.spec() else { return };
    let (Some(list), Some(tracked)) = (&spec.list, &spec.files.tracked) else {
        return;
    };
    let tracker = paths::name(&tracked.file.path);
    let sync = |side| Command::on(&format!("sync --from {side}"), context.spec_path());
    match (disagreement(spec), list.indices().next_back()) {
        (
            Some(Disagreement::Stages {
                own,
                tracked: stage,
            }),
            _,
        ) => {
            let said = quoted(&tracked.file.text[tracked.span.range()]);
            findings
                .add(
                    format!(
                        "the story says {}, but {tracker} says {said}",
                        quoted(list.text(own.span))
                    ),
                    list.label(own.span, "the story's status"),
                    phrase![
                        "if the tracker is right, run `",
                        sync("tracker"),
                        "`; if the story is, use `--from list`"
                    ],
                )
                .against(Label::new(&tracked.file, tracked.span, "the tracker's"))
                .field(format!("{:?} against {stage:?}", own.stage));
        }
        (Some(Disagreement::OpenEntry), Some(last)) => {
            findings
                .add(
                    format!(
                        "every task in {} is finished, but its entry in {tracker} is open",
                        list.file_name()
                    ),
                    list.label_status(last, "the last task"),
                    phrase![
                        "tick the entry with `",
                        sync("list"),
                        "`, or add the work that is left to the plan"
                    ],
                )
                .against(Label::new(&tracked.file, tracked.span, "still open"));
        }
        _ => {}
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
    spec.sound_list().is_some()
        && spec.tasks.all.iter_enumerated().all(|(index, task)| {
            !standing.has_work(index) && (task.duty != Duty::Routine || task.is_done())
        })
}
