//! A spec that enters an archive with work open.

use super::{names, open_tasks};
use crate::analysis::Spec;
use crate::formats::{self};
use crate::rules::{Context, Findings};
use crate::source::text::count;

pub fn archived_unfinished(context: &Context, findings: &mut Findings) {
    let Some(revision) = context.revision else {
        return;
    };
    let (Some(spec), Some(list)) = (revision.now(), revision.list()) else {
        return;
    };
    let was_archived = revision.base.is_some_and(Spec::is_archived) || revision.was_moved_elsewhere;
    if !spec.is_archived() || was_archived {
        return;
    }
    if formats::is_given_up(spec.id()) {
        return;
    }
    let mut open = open_tasks(spec);
    open.retain(|&task| !list.is_no_commitment(task));
    findings.leave_out_ignored(context, list, &mut open);
    let Some(&first) = open.first() else { return };
    findings.add(
        format!(
            "this spec is archived with {} open: {}",
            count(open.len(), "task"),
            names(list, &open)
        ),
        list.label_status(first, "still open"),
        "finish the work first, or strike through what is given up: `- [ ] ~~...~~`",
    );
}
