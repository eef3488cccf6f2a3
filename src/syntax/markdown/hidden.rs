//! The regions that hold no tasks: front matter, code fences and HTML comments.

use super::{HeadingForm, NearMiss, NearMissKind, checkbox, heading};
use crate::source::{Span, lines};

#[derive(Clone, Copy)]
enum Region<'a> {
    Fence { run: &'a str, is_markdown: bool },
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
}

impl<'a> Hidden<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            open: None,
            fenced_task: None,
            near_misses: Vec::new(),
        }
    }

    pub fn is_in_fence(&self) -> bool {
        matches!(
            self.open,
            Some(Open {
                region: Region::Fence { .. },
                ..
            })
        )
    }

    /// The part of the next line, less its indentation, that is ordinary markdown.
    pub fn visible(&mut self, mut content: &'a str) -> Option<&'a str> {
        if let Some(open) = &self.open {
            match open.region {
                Region::Fence { run, is_markdown } => {
                    self.follow_fence(content, run, is_markdown);
                    return None;
                }
                Region::Comment => content = self.follow_comment(content)?,
            }
        }
        while content.starts_with("<!--") {
            self.enter(Region::Comment, &content[..4]);
            content = self.follow_comment(&content[2..])?;
        }
        let after_marker =
            checkbox::after_list_marker(content).filter(|rest| rest.starts_with(' '));
        if let Some((run, info)) = fence(after_marker.map_or(content, str::trim_start)) {
            self.enter(
                Region::Fence {
                    run,
                    is_markdown: matches!(info, "md" | "markdown" | "mdx"),
                },
                run,
            );
            return None;
        }
        if let Some(before) = content.strip_suffix("<!--") {
            self.enter(Region::Comment, &content[before.len()..]);
            return Some(before.trim_end());
        }
        Some(content)
    }

    pub fn finish(mut self) -> Vec<NearMiss<'a>> {
        if let Some(Open {
            region,
            opener,
            swallowed: Some((span, id)),
        }) = self.open
        {
            let kind = match region {
                Region::Fence { .. } => NearMissKind::InUnclosedFence(opener),
                Region::Comment => NearMissKind::InUnclosedComment(opener),
            };
            self.near_misses.retain(|near_miss| near_miss.span != span);
            self.near_misses.push(NearMiss {
                kind,
                id: Some(id),
                span,
            });
        } else if self.is_in_fence() {
            // One fence line is missing somewhere, and it may be an earlier one.
            self.near_misses.extend(self.fenced_task);
        }
        self.near_misses
    }

    fn enter(&mut self, region: Region<'a>, opener: &str) {
        self.open = Some(Open {
            region,
            opener: Span::of(opener, self.text),
            swallowed: None,
        });
    }

    fn follow_fence(&mut self, content: &'a str, opening_run: &str, is_markdown: bool) {
        let Some((_, info)) = fence(content).filter(|(run, _)| run.starts_with(opening_run)) else {
            return self.swallow(content);
        };
        if let Some(Open {
            opener,
            swallowed: Some((span, id)),
            ..
        }) = self.open
            && !is_markdown
            && self.near_misses.last().is_none_or(|last| last.span != span)
        {
            let near_miss = NearMiss {
                kind: NearMissKind::InRunawayFence(opener),
                id: Some(id),
                span,
            };
            // A line that names a language was meant to open a fence, so this one was meant to be closed.
            if info.is_empty() {
                self.fenced_task = Some(near_miss)
            } else {
                self.near_misses.push(near_miss)
            }
        }
        if info.is_empty() {
            self.open = None;
        }
    }

    fn follow_comment(&mut self, content: &'a str) -> Option<&'a str> {
        let Some((_, rest)) = content.split_once("-->") else {
            self.swallow(content.trim_start_matches("-- ").trim_start());
            return None;
        };
        self.open = None;
        Some(rest.trim_start()).filter(|rest| !rest.is_empty())
    }

    fn swallow(&mut self, content: &'a str) {
        let Some(open) = self.open.as_mut().filter(|open| open.swallowed.is_none()) else {
            return;
        };
        let heading_id = || {
            let (form, lead) = heading::task(heading::atx(content)?.1)?;
            (form != HeadingForm::Numbered).then_some(lead.id)
        };
        let id = checkbox::numbered_box(content).or_else(heading_id);
        open.swallowed = id.map(|id| (Span::of(content, self.text), id));
    }
}

/// The run of backticks or tildes that starts a fence line, and the language after it.
fn fence(content: &str) -> Option<(&str, &str)> {
    let mark = content.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let (run, info) = content.split_at(content.len() - content.trim_start_matches(mark).len());
    (run.len() >= 3 && !info.contains(mark)).then(|| (run, info.trim()))
}

/// The text after its front matter. A leading `---` with no `key:` after it, or with a list of tasks, is only a rule.
pub fn after_front_matter(text: &str) -> &str {
    let mut rest = lines(text);
    if rest.next().map(str::trim_end) != Some("---") {
        return text;
    }
    let first = rest
        .clone()
        .find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let is_key = |key: &str| key.starts_with(|c: char| c.is_alphanumeric() || "_\"'$".contains(c));
    let is_yaml = first
        .and_then(|line| line.split_once(':'))
        .is_some_and(|(key, _)| is_key(key));
    let Some(closer) = rest
        .find(|line| matches!(line.trim_end(), "---" | "..."))
        .filter(|_| is_yaml)
    else {
        return text;
    };
    let (block, body) = text.split_at(Span::of(closer, text).end);
    let mut pairs = lines(block).zip(lines(block).skip(1));
    let has_task_list =
        pairs.any(|(above, line)| above.is_empty() && checkbox::numbered_box(line).is_some());
    if has_task_list { text } else { body }
}

/// The line without the comments at its end.
pub fn before_comments(mut line: &str) -> &str {
    while let Some(start) = line.strip_suffix("-->").and_then(|rest| rest.rfind("<!--")) {
        line = line[..start].trim_end();
    }
    line
}
