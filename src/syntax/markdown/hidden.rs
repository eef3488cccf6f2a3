//! The regions that hold no tasks: front matter, code fences and HTML comments.

use super::{HeadingForm, NearMiss, NearMissKind, checkbox, heading, line};
use crate::source::{Span, lines};

#[derive(Clone, Copy)]
enum Region<'a> {
    Fence { run: &'a str, language: &'a str },
    Comment,
}

struct Open<'a> {
    region: Region<'a>,
    opener: Span,
    /// The first line inside that would have been a task, and its id.
    swallowed: Option<(Span, &'a str)>,
}

pub struct Hidden<'a> {
    text: &'a str,
    open: Option<Open<'a>>,
    /// The last task inside a closed fence that is not a markdown example.
    fenced_task: Option<NearMiss<'a>>,
    near_misses: Vec<NearMiss<'a>>,
    pub json_blocks: Vec<Span>,
    /// The last runs to the end of the text until it is closed.
    pub regions: Vec<Span>,
}

impl<'a> Hidden<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            open: None,
            fenced_task: None,
            near_misses: Vec::new(),
            json_blocks: Vec::new(),
            regions: Vec::new(),
        }
    }

    pub fn is_in_fence(&self) -> bool {
        self.open
            .as_ref()
            .is_some_and(|open| matches!(open.region, Region::Fence { .. }))
    }

    /// The part of the next line, less its indentation, that is ordinary markdown.
    pub fn visible(&mut self, mut content: &'a str) -> Option<&'a str> {
        if let Some(open) = &self.open {
            match open.region {
                Region::Fence { run, language } => {
                    self.follow_fence(content, run, language);
                    return None;
                }
                Region::Comment => content = self.follow_comment(content)?,
            }
        }
        while content.starts_with("<!--") {
            self.enter(Region::Comment, &content[..4]);
            content = self.follow_comment(&content[2..])?;
        }
        // A fence may open on the first line of a list item.
        let item_text = match checkbox::after_list_marker(content) {
            Some(rest) if rest.starts_with(' ') => rest.trim_start(),
            _ => content,
        };
        if let Some((run, language)) = fence(item_text) {
            self.enter(Region::Fence { run, language }, run);
            return None;
        }
        if let Some(before) = content.strip_suffix("<!--") {
            self.enter(Region::Comment, &content[before.len()..]);
            return Some(before.trim_end());
        }
        Some(content)
    }

    pub fn finish(mut self) -> Vec<NearMiss<'a>> {
        if let Some(open) = &self.open
            && let Some((span, id)) = open.swallowed
        {
            let kind = match open.region {
                Region::Fence { .. } => NearMissKind::InUnclosedFence(open.opener),
                Region::Comment => NearMissKind::InUnclosedComment(open.opener),
            };
            self.near_misses.retain(|near_miss| near_miss.span != span);
            self.near_misses.push(NearMiss::new(kind, Some(id), span));
        } else if self.is_in_fence() {
            // One fence line is missing somewhere, and it may be an earlier one.
            self.near_misses.extend(self.fenced_task);
        }
        self.near_misses
    }

    fn enter(&mut self, region: Region<'a>, opener: &str) {
        self.regions.push(Span::new(
            Span::of(opener, self.text).start,
            self.text.len(),
        ));
        self.open = Some(Open {
            region,
            opener: Span::of(opener, self.text),
            swallowed: None,
        });
    }

    /// `rest` is the text after the region.
    fn leave(&mut self, rest: &str) {
        self.open = None;
        if let Some(region) = self.regions.last_mut() {
            region.end = Span::of(rest, self.text).start;
        }
    }

    fn follow_fence(&mut self, content: &'a str, opening_run: &str, language: &str) {
        let info = match fence(content) {
            Some((run, info)) if run.starts_with(opening_run) => info,
            _ => return self.swallow(content),
        };
        let closes = info.is_empty();
        let is_markdown = matches!(language, "md" | "markdown" | "mdx");
        if !is_markdown && let Some(near_miss) = self.unreported_task() {
            if closes {
                self.fenced_task = Some(near_miss);
            } else {
                // A line that names a language was meant to open a fence, so this one was meant
                // to be closed.
                self.near_misses.push(near_miss);
            }
        }
        if closes {
            if matches!(language, "json" | "") {
                let start = Span::of(language, self.text).end;
                self.json_blocks
                    .push(Span::new(start, Span::of(content, self.text).start));
            }
            self.leave(&content[content.len()..]);
        }
    }

    /// The task that the open fence swallowed, unless it is a near miss already.
    fn unreported_task(&self) -> Option<NearMiss<'a>> {
        let open = self.open.as_ref()?;
        let (span, id) = open.swallowed?;
        if self
            .near_misses
            .last()
            .is_some_and(|last| last.span == span)
        {
            return None;
        }
        Some(NearMiss::new(
            NearMissKind::InRunawayFence(open.opener),
            Some(id),
            span,
        ))
    }

    fn follow_comment(&mut self, content: &'a str) -> Option<&'a str> {
        let Some((_, rest)) = content.split_once("-->") else {
            self.swallow(content.trim_start_matches("-- ").trim_start());
            return None;
        };
        self.leave(rest);
        match rest.trim_start() {
            "" => None,
            rest => Some(rest),
        }
    }

    fn swallow(&mut self, content: &'a str) {
        if let Some(open) = &mut self.open
            && open.swallowed.is_none()
            && let Some(id) = task_id(content)
        {
            open.swallowed = Some((Span::of(content, self.text), id));
        }
    }
}

/// The id of the task that this line would declare if it were not hidden.
pub fn task_id(content: &str) -> Option<&str> {
    let Some((_, title)) = heading::atx(content) else {
        return checkbox::numbered_box(content);
    };
    if let Some(item) = heading::boxed_task(title) {
        return item.lead.map(|lead| lead.id);
    }
    match heading::task(title)? {
        (HeadingForm::Numbered, _) => None,
        (_, lead) => Some(lead.id),
    }
}

/// The run of backticks or tildes that starts a fence line, and the language after it.
fn fence(content: &str) -> Option<(&str, &str)> {
    let Some(mark @ ('`' | '~')) = content.chars().next() else {
        return None;
    };
    let info = content.trim_start_matches(mark);
    let run = &content[..content.len() - info.len()];
    if run.len() < 3 || info.contains(mark) {
        return None;
    }
    Some((run, info.trim()))
}

/// The text after its front matter. A leading `---` with no `key:` after it, or with a list of
/// tasks, is only a rule.
pub fn after_front_matter(text: &str) -> &str {
    let mut rest = lines(text);
    let (closers, is_key): (&[&str], fn(&str) -> bool) = match rest.next().map(str::trim_end) {
        Some("---") => (&["---", "..."], starts_with_yaml_key),
        Some("+++") => (&["+++"], |line| line.contains('=') || line.starts_with('[')),
        _ => return text,
    };
    let first = rest
        .clone()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if !first.is_some_and(is_key) {
        return text;
    }
    let Some(closer) = rest.find(|line| closers.contains(&line.trim_end())) else {
        return text;
    };
    let (block, body) = text.split_at(Span::of(closer, text).end);
    if has_task_list(block) { text } else { body }
}

fn starts_with_yaml_key(line: &str) -> bool {
    line.contains(':') && line.starts_with(|c: char| c.is_alphanumeric() || "_\"'$".contains(c))
}

/// Whether a numbered box follows a blank line.
fn has_task_list(block: &str) -> bool {
    let mut pairs = lines(block).zip(lines(block).skip(1));
    pairs.any(|(above, line)| above.is_empty() && checkbox::numbered_box(line).is_some())
}

/// The line without the comments at its end.
pub fn before_comments(mut line: &str) -> &str {
    while let Some(start) = line.strip_suffix("-->").and_then(|rest| rest.rfind("<!--")) {
        line = line[..start].trim_end();
    }
    line
}

/// The text without the codes by which a terminal colours it.
pub fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let from_letter = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        plain += from_letter.strip_prefix(['m', 'K']).unwrap_or(piece);
    }
    plain
}

/// Each line that is in no hidden region, as the width of its indentation and the rest.
pub fn visible_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut hidden = Hidden::new(text);
    lines(after_front_matter(text)).filter_map(move |whole| {
        let (indent, content) = line::split_indent(whole);
        Some((indent, hidden.visible(content)?))
    })
}
