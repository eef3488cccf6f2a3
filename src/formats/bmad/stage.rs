//! The status of a whole story, in the story's own words or the tracker's.

use super::letters;
use crate::formats::tracker::{OwnStage, Stage};
use crate::source::text::strip_word;
use crate::source::{Span, lines};
use crate::syntax::markdown::{after_front_matter, is_box_line, status_word, visible_lines};

pub fn of_story(text: &str) -> Option<OwnStage> {
    let body = after_front_matter(text);
    let mut front_matter = lines(&text[..text.len() - body.len()]);
    let in_front_matter = front_matter.find_map(|line| line.strip_prefix("status:"));
    let (stage, words) = read(in_front_matter.or_else(|| status_in_body(body))?)?;
    Some(OwnStage {
        stage,
        span: Span::of(words, text),
        // `bmad-build` moves the story on before the tracker.
        also_fits: match (stage, in_front_matter) {
            (Stage::Done, Some(_)) => Some(Stage::Review),
            (Stage::Review, Some(_)) => Some(Stage::InProgress),
            (Stage::Ready, Some(_)) => Some(Stage::Backlog),
            _ => None,
        },
    })
}

/// From the value on, of `Status: x` or of the line after `## Status`.
fn status_in_body(text: &str) -> Option<&str> {
    let mut top = visible_lines(text)
        .map(|(_, line)| line)
        .filter(|line| !line.is_empty())
        .take_while(|line| !is_box_line(line));
    let from_value = |line: &'_ str| Some(Span::of(status_word(line)?, line).start);
    while let Some(line) = top.next() {
        let line = line.trim_start_matches(['#', '-', ' ']);
        if let Some(start) = from_value(line) {
            return Some(&line[start..]);
        }
        if letters(line) == "status" {
            return top
                .next()
                .map(|next| &next[from_value(next).unwrap_or(0)..]);
        }
    }
    None
}

/// Tools read a tracker and front matter, so those get the exact word. A story's body keeps its style.
pub fn spell(stage: Stage, text: &str, old: Span, is_tracker: bool) -> String {
    let is_front_matter = !is_tracker && old.start < text.len() - after_front_matter(text).len();
    let (word, title) = match stage {
        Stage::Backlog => ("backlog", "Backlog"),
        Stage::Ready => ("ready-for-dev", "Ready for Dev"),
        Stage::InProgress => ("in-progress", "In Progress"),
        Stage::Review if is_front_matter => ("in-review", "Review"),
        Stage::Review => ("review", "Review"),
        Stage::Done => ("done", "Done"),
        Stage::Blocked => ("blocked", "Blocked"),
    };
    let old = &text[old.range()];
    if is_tracker || is_front_matter || !old.contains(char::is_uppercase) {
        word.to_owned()
    } else if old.contains(char::is_lowercase) {
        title.to_owned()
    } else {
        title.to_uppercase()
    }
}

/// With its words. A remark may follow them.
pub fn read(value: &str) -> Option<(Stage, &str)> {
    let before_remark = value
        .split(['(', '#', ',', '|', '—', '–', '<'])
        .next()?
        .split(" - ")
        .next()?;
    let words = before_remark.trim_matches(|c: char| !c.is_alphabetic());
    if let Some(reason) = strip_word(words, "blocked") {
        return Some((Stage::Blocked, &words[..words.len() - reason.len()]));
    }
    let stage = match letters(words).as_str() {
        "backlog" => Stage::Backlog,
        "readyfordev" | "readyfordevelopment" | "drafted" => Stage::Ready,
        "inprogress" | "contexted" => Stage::InProgress,
        "review" | "inreview" | "readyforreview" => Stage::Review,
        "done" | "complete" | "completed" => Stage::Done,
        _ => return None,
    };
    Some((stage, words))
}
