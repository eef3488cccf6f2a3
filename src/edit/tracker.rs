//! Settles a list's disagreement with its tracker. Only the status changes.

use std::sync::Arc;

use super::{Edit, Refusal, require};
use crate::analysis::Spec;
use crate::formats::tracker::{self, Stage};
use crate::rules::{self, Disagreement};
use crate::source::text::quoted;
use crate::source::{Source, Span, is_conflict_marker, lines, paths, splice};

/// Which of the two is right.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    List,
    Tracker,
}

/// Nothing for a list that has no tracker.
pub fn settle(spec: &Spec, right: Side) -> Result<Option<Edit>, Refusal> {
    let Some((tracked, list)) = spec.files.tracked.as_ref().zip(spec.list.as_ref()) else {
        return Ok(None);
    };
    let mut edit = Edit::new(spec);
    let (Some(disagreement), Some(tracker)) =
        (rules::disagreement(spec), tracker::at(&tracked.file.path))
    else {
        return Ok(Some(edit));
    };
    require(spec, &[&rules::ENCODING, &rules::CONFLICT_MARKER])?;
    let name = paths::name(&tracked.file.path);
    if tracked.file.error.is_some() || lines(&tracked.file.text).any(is_conflict_marker) {
        return Err(Refusal::new(
            format!("{name} cannot be read whole"),
            "`taskdrift check` shows where",
        ));
    }
    let mut rewrite = |file: &Arc<Source>, span: Span, stage: Stage| {
        let word = tracker.spell(stage, file, span);
        let old = quoted(&file.text[span.range()]);
        edit.changes.push(format!("{old} is now {}", quoted(&word)));
        (
            file.with_text(splice(&file.text, vec![(span, word.clone())])),
            Span::new(span.start, span.start + word.len()),
        )
    };
    match (disagreement, right) {
        (Disagreement::Stages { own, tracked }, Side::Tracker) => {
            edit.after.markdown = Some(rewrite(list.source, own.span, tracked).0);
        }
        (Disagreement::OpenEntry, Side::Tracker) => {
            edit.remarks.push(
                format!(
                    "{name} calls it open, but cannot say which work is left; add that by hand"
                )
                .into(),
            );
        }
        (disagreement, Side::List) => {
            let stage = match disagreement {
                Disagreement::Stages { own, .. } => own.stage,
                Disagreement::OpenEntry => Stage::Done,
            };
            let (file, span) = rewrite(&tracked.file, tracked.span, stage);
            edit.after.tracked = Some(tracker::Tracked {
                file,
                stage: Some(stage),
                span,
            });
        }
    }
    Ok(Some(edit))
}
