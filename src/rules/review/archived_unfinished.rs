//! A spec that enters an archive with work open.

use super::{how_to_give_up, names, unticked_tasks};
use crate::analysis::Spec;
use crate::formats;
use crate::rules::{Context, Findings, Subject};
use crate::source::paths;
use crate::source::text::count;

pub fn archived_unfinished(context: &Context, findings: &mut Findings) {
    let Some(revision) = context.revision else {
        return;
    };
    let version = match context.subject {
        // It went to an archive that is not read.
        Subject::Departed {
            now_at: Some(source),
            ..
        } => revision
            .old()
            .filter(|_| formats::archive_of(paths::parent(&source.path)).is_some()),
        _ => revision.now().filter(|spec| {
            formats::is_archived(spec.id())
                && spec.closed().is_none()
                && !formats::is_given_up(spec.id())
        }),
    };
    let was_archived = revision.base.is_some_and(Spec::is_archived) || revision.was_moved_elsewhere;
    let (Some(spec), Some(list), false) =
        (version, version.and_then(Spec::sound_list), was_archived)
    else {
        return;
    };
    let mut open = unticked_tasks(spec, list);
    findings.leave_out_ignored(context, list, &mut open);
    let Some(&first) = open.first() else { return };
    findings.add(
        format!(
            "this spec is archived with {} open: {}",
            count(open.len(), "task"),
            names(list, &open)
        ),
        list.label_status(first, "still open"),
        format!(
            "finish the work first; if some is given up, {}",
            how_to_give_up(list)
        ),
    );
}
