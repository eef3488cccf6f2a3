//! `<!-- taskdrift: ignore[rule] reason -->`, and `ignore-file`.

use memchr::memmem;

use super::hidden::{Hidden, before_comments};
use super::line;
use crate::source::text::{is_any_of, strip_prefix_any_case};
use crate::source::{Span, floor_boundary, lines};

const NAME: &str = "taskdrift";

pub struct Directive<'a> {
    /// The whole comment.
    pub span: Span,
    /// What must go for it to be gone: its line, if it stands alone.
    pub extent: Span,
    pub meaning: Result<Ignore<'a>, &'static str>,
}

pub struct Ignore<'a> {
    pub rules: Vec<&'a str>,
    /// The line that it ends or stands above. Nothing for `ignore-file`.
    pub line: Option<Span>,
}

/// Those that are in no code, in order.
pub fn directives(text: &str) -> Vec<Directive<'_>> {
    let mut found: Vec<Directive> = Vec::new();
    if memmem::find(text.as_bytes(), b"<!--").is_none() {
        return found;
    }
    let mut hidden = Hidden::new(text);
    // Those that stand alone, and wait for their line.
    let mut waiting = Vec::new();
    let mut read_up_to = 0;
    for whole in lines(text) {
        let was_in_fence = hidden.is_in_fence();
        let visible = hidden.visible(line::split_indent(whole).1);
        let line = Span::of(whole, text);
        if visible.is_some_and(|content| !content.is_empty()) && line.start >= read_up_to {
            for index in waiting.drain(..) {
                if let Some(Directive {
                    meaning: Ok(ignore),
                    ..
                }) = found.get_mut(index)
                {
                    ignore.line = Some(line);
                }
            }
        }
        if was_in_fence || hidden.is_in_fence() {
            continue;
        }
        let mut backticks = 0;
        let mut counted = 0;
        for (at, _) in whole.match_indices("<!--") {
            backticks += whole[counted..at].matches('`').count();
            counted = at;
            if backticks % 2 == 0
                && line.start + at >= read_up_to
                && let Some((directive, is_alone)) = read(text, line, line.start + at)
            {
                read_up_to = directive.span.end;
                if is_alone
                    && directive
                        .meaning
                        .as_ref()
                        .is_ok_and(|ignore| ignore.line.is_some())
                {
                    waiting.push(found.len());
                }
                found.push(directive);
            }
        }
    }
    found
}

/// Reads the comment that starts at `start`, if it speaks to us. Also says if it stands alone.
fn read(text: &str, line: Span, start: usize) -> Option<(Directive<'_>, bool)> {
    const LONGEST: usize = 2000;
    let body =
        text[start + "<!--".len()..].trim_start_matches(|c: char| c == '-' || c.is_whitespace());
    let after_name = strip_prefix_any_case(body, NAME)?.trim_start();
    let after_colon = after_name.strip_prefix(is_any_of(":"));
    if after_colon.is_none() && strip_prefix_any_case(after_name, "ignore").is_none() {
        return None;
    }
    let near = &body[..floor_boundary(body, LONGEST)];
    let close = near.find("-->").filter(|&at| !near[..at].contains("<!--"));
    let end = close.map_or(line.end, |at| Span::of(body, text).start + at + "-->".len());
    let before = &text[line.start..start];
    let after = lines(&text[end..]).next().unwrap_or(&text[end..end]);
    let ends_line = before_comments(after.trim()).is_empty();
    let is_alone = ends_line
        && line::split_indent(before_comments(before.trim_end()))
            .1
            .is_empty();
    let meaning = match (close, after_colon) {
        (None, _) => Err("it is never closed"),
        (_, None) => Err("a colon must follow `taskdrift`"),
        _ if !ends_line => Err("it must end its line"),
        (_, Some(words)) => ignore(text[Span::of(words, text).start..end].trim_start(), line),
    };
    let extent = if before.trim().is_empty() && after.trim().is_empty() {
        let rest = &text[end + after.len()..];
        let rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
        Span::new(line.start, text.len() - rest.len())
    } else {
        Span::new(line.start + before.trim_end().len(), end)
    };
    let span = Span::new(start, end);
    Some((
        Directive {
            span,
            extent,
            meaning,
        },
        is_alone,
    ))
}

fn ignore(words: &str, line: Span) -> Result<Ignore<'_>, &'static str> {
    let (line, rest) = match words.strip_prefix("ignore-file") {
        Some(rest) => (None, rest),
        None => (
            Some(line),
            words
                .strip_prefix("ignore")
                .ok_or("it says neither `ignore` nor `ignore-file`")?,
        ),
    };
    let inside = rest
        .trim_start()
        .strip_prefix('[')
        .and_then(|rest| rest.split_once(']'));
    let (names, _) = inside.ok_or("its rules must stand in square brackets")?;
    let rules: Vec<&str> = names
        .split(is_any_of(", "))
        .filter(|name| !name.is_empty())
        .collect();
    if rules.is_empty() {
        return Err("it names no rule");
    }
    Ok(Ignore { rules, line })
}
