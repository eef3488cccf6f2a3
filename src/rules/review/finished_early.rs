//! A spec that says it is finished, while its list has work open.

use super::{how_to_give_up, names, unticked_tasks};
use crate::diagnostic::Label;
use crate::formats::list::{TaskList, says_finished, stated_finish};
use crate::rules::{Context, Findings};
use crate::source::paths::{self, SPEC_JSON, SPEC_MD};
use crate::source::text::{count, quoted};
use crate::syntax::json::{Document, Locator};

const NOTE: &str = "said to be finished";

pub fn finished_early(context: &Context, findings: &mut Findings) {
    let Some(spec) = context.spec().filter(|spec| !spec.is_archived()) else {
        return;
    };
    let marked = spec
        .marked_done()
        .map(|(source, span)| Label::new(source, span, NOTE));
    // The old typing of a finished story is only counted, so it must not turn this rule off.
    let lenient = marked.as_ref().and_then(|_| spec.read_leniently());
    let spec = lenient.as_ref().unwrap_or(spec);
    let Some(list) = spec
        .sound_list()
        .filter(|list| list.format.is_written_by_hand())
    else {
        return;
    };
    let Some(statement) = marked.or_else(|| statement(context, list)) else {
        return;
    };
    let mut open = unticked_tasks(spec, list);
    findings.leave_out_ignored(context, list, &mut open);
    let all = list
        .indices()
        .filter(|&task| list.tree.is_leaf(task))
        .count();
    // A few open boxes in a story are mostly checks that were done by hand.
    if list.format.is_part_of_document() && 2 * open.len() <= all {
        return;
    }
    let Some(&first) = open.first() else { return };
    let words = quoted(statement.source.text[statement.span.range()].trim_matches('"'));
    let message = format!(
        "{} says {words}, but the spec has {}: {}",
        paths::name(statement.path()),
        count(open.len(), "open task"),
        names(list, &open)
    );
    let help = format!(
        "tick what is done, or correct the status; if some work is given up, {}",
        how_to_give_up(list)
    );
    findings
        .add(message, statement, help)
        .against(list.label_status(first, "still open"));
}

fn statement(context: &Context, list: &TaskList) -> Option<Label> {
    if let Some(span) = stated_finish(&list.source.text) {
        return Some(list.label(span, NOTE));
    }
    context.spec().filter(|spec| spec.id().owns_folder())?;
    let in_spec = context
        .readable_sibling(SPEC_MD)
        .and_then(|source| Some(Label::new(source, stated_finish(&source.text)?, NOTE)));
    in_spec.or_else(|| {
        let source = context.readable_sibling(SPEC_JSON)?;
        let document = Document::parse(source).ok()?;
        says_finished(&document.root().get("phase")?.string()?)?;
        Some(Locator::new(source).value("/phase", NOTE))
    })
}
