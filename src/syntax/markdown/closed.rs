//! The line near the top of a list that closes it: `> **Closed: shipped** (2026-03-01). ...`

use super::{after_front_matter, heading, is_box_line, visible_lines};
use crate::source::{Span, floor_boundary, lines};

/// How far below the front matter the line may start, in bytes.
const NEAR_TOP: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Closed {
    Shipped,
    Abandoned,
}

impl Closed {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shipped => "shipped",
            Self::Abandoned => "abandoned",
        }
    }

    /// With no quote mark. `reason` is plain text on one line.
    pub fn line(self, day: &str, reason: &str) -> String {
        let end = match reason.chars().last() {
            None => "",
            Some('.' | '!' | '?' | '。') => " ",
            Some(_) => ". ",
        };
        format!(
            "**Closed: {}** ({day}). {reason}{end}Take no more work from this list.",
            self.name()
        )
    }
}

/// With the span of the line after its quote mark. It must stand above every box, and in no code or comment.
pub fn closure(text: &str) -> Option<(Closed, Span)> {
    let limit = text.len() - after_front_matter(text).len() + NEAR_TOP;
    memchr::memmem::find(
        &text.as_bytes()[..floor_boundary(text, limit)],
        b"**Closed:",
    )?;
    let mut top = visible_lines(text)
        .map(|(_, line)| line)
        .take_while(|line| !is_box_line(line));
    top.find_map(|line| {
        let (word, _) = line.strip_prefix("**Closed:")?.split_once("**")?;
        let mut all = [Closed::Shipped, Closed::Abandoned].into_iter();
        let how = all.find(|how| word.trim().eq_ignore_ascii_case(how.name()))?;
        Some((how, Span::of(line, text)))
    })
}

/// The end of the list's title, or else of its front matter. Nothing if it has neither.
pub fn end_of_title(text: &str) -> Option<usize> {
    let body = after_front_matter(text);
    let mut top = lines(body).filter(|line| !line.trim().is_empty());
    let title = top.next().and_then(|first| match heading(first) {
        Some((level, _)) => (level == 1).then_some(first),
        None => top
            .next()
            .filter(|under| under.trim_end().bytes().all(|byte| byte == b'=')),
    });
    let front_matter = text.len() - body.len();
    let title_end = title
        .map(|line| Span::of(line, text).end)
        .filter(|&end| end < front_matter + NEAR_TOP / 2);
    title_end.or((front_matter > 0).then_some(front_matter))
}
