//! Closes a list with one line near its top. It ticks nothing, since nobody has checked each task.

use super::{Edit, EditOptions, Refusal, as_plain_text, require};
use crate::analysis::Spec;
use crate::formats::tracker::Stage;
use crate::rules;
use crate::source::{Span, paths, splice};
use crate::syntax::markdown::{Closed, closure, end_of_title};

pub fn close(
    spec: &Spec,
    how: Closed,
    reason: &str,
    options: &EditOptions,
) -> Result<Edit, Refusal> {
    // A repeated id or a mistyped box does not matter here, since no task is touched.
    require(
        spec,
        &[
            &rules::UNREADABLE,
            &rules::TOO_LARGE,
            &rules::ENCODING,
            &rules::CONFLICT_MARKER,
            &rules::MARKDOWN_MISSING,
        ],
    )?;
    let Some(list) = spec.list.as_ref().filter(|_| spec.is_editable()) else {
        return Err(Refusal::generated());
    };
    let text = &list.source.text;
    let line = how.line(
        &options.now.strftime("%F").to_string(),
        &as_plain_text(reason),
    );
    let line_break = list.source.line_break();
    let first_task = list.tasks.first().map(|task| {
        list.outline.entries[task.heading.unwrap_or(task.entry)]
            .line
            .start
    });
    let title = end_of_title(text).filter(|&end| first_task.is_none_or(|task| end <= task));
    let replacement = match (list.closure, title) {
        (Some((_, old)), _) => (old, line),
        (None, Some(end)) => {
            // Without a blank line after it, the next line would join the quote.
            let has_gap = text[end..]
                .split(line_break)
                .nth(1)
                .is_none_or(|next| next.trim().is_empty());
            let gap = if has_gap { "" } else { line_break };
            (
                Span::new(end, end),
                format!("{line_break}{line_break}> {line}{gap}"),
            )
        }
        (None, None) => (Span::default(), format!("> {line}{line_break}{line_break}")),
    };
    let closed = list.source.with_text(splice(text, vec![replacement]));
    if closure(&closed.text).is_none() || list.parse_edited(&closed).tasks.len() != list.tasks.len()
    {
        return Err(Refusal::new(
            format!(
                "{} would read differently with the line at its top",
                list.file_name()
            ),
            "give it a title such as `# Tasks` on its first line, and run this again",
        ));
    }
    let mut edit = Edit::new(spec);
    edit.after.markdown = Some(closed);
    edit.changes.push(format!("closed as {}", how.name()));
    if let Some((_, old)) = list.closure {
        edit.changes
            .push(format!("replaced the line \"{}\"", list.text(old)));
    }
    if let Some(tracked) = spec
        .files
        .tracked
        .as_ref()
        .filter(|tracked| tracked.stage != Some(Stage::Done))
    {
        let (file, line) = (
            paths::name(&tracked.file.path),
            tracked.file.position(tracked.span.start).line,
        );
        edit.remarks.push(
            format!("line {line} of {file} still calls it unfinished, and its tool goes by that")
                .into(),
        );
    }
    Ok(edit)
}
