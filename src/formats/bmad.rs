//! BMAD: stories, each with a status and a section of tasks, and from version 6 a tracker beside them.

use super::list::TaskList;
use super::tracker::{Entry, OwnStage, Stage, Tracker};
use super::{Format, Steps};
use crate::source::text::strip_prefix_any_case;
use crate::source::{Source, Span, SpecId, is_conflict_marker, lines, paths};
use crate::syntax::markdown::{
    Grammar, Unnumbered, after_front_matter, heading, is_box_line, plain_words, status_word,
    visible_lines,
};
use crate::syntax::vocabulary::TASK;

const TRACKER: &str = "sprint-status.yaml";

pub struct Bmad;

impl Format for Bmad {
    fn recognises(&self, list: &Source) -> bool {
        !paths::is_pair_file(&list.path)
            && headings(&list.text).any(|(_, title, _)| is_usual_title(title))
    }

    /// Version 4's `2.3.title.md`, or a story of version 6 that the tracker does not have yet.
    fn spec_of(&self, path: &str) -> Option<SpecId> {
        let name = paths::name(path).strip_suffix(".md")?;
        let after_epic = name.trim_start_matches(|c: char| c.is_ascii_digit());
        let folder = paths::parent(path);
        let story = match after_epic.split_at_checked(1)? {
            (".", story) if paths::ends_with(folder, "docs/stories") => story,
            ("-", story) if paths::is_below_any(folder, self.usual_places()) => story,
            _ => return None,
        };
        let is_numbered = after_epic != name && story.starts_with(|c: char| c.is_ascii_digit());
        is_numbered.then(|| SpecId::of_file(path))
    }

    fn needs_a_look(&self) -> bool {
        true
    }

    fn home<'p>(&self, path: &'p str) -> Option<&'p str> {
        let place = paths::ancestors(path).find(|folder| {
            self.usual_places()
                .iter()
                .any(|place| paths::ends_with(folder, place))
        })?;
        Some(paths::parent(place))
    }

    fn usual_places(&self) -> &'static [&'static str] {
        &[
            "_bmad-output/implementation-artifacts",
            "docs/sprint-artifacts",
            "docs/stories",
        ]
    }

    fn list_patterns(&self) -> &'static [&'static str] {
        &[
            "_bmad-output/implementation-artifacts/*.md",
            "docs/sprint-artifacts/*.md",
            "docs/stories/*.md",
        ]
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        Some(self)
    }

    fn own_stage(&self, text: &str) -> Option<OwnStage> {
        let body = after_front_matter(text);
        let mut front_matter = lines(&text[..text.len() - body.len()]);
        let in_front_matter = front_matter.find_map(|line| line.strip_prefix("status:"));
        let (stage, words) = read_stage(in_front_matter.or_else(|| status_in_body(body))?)?;
        Some(OwnStage {
            stage,
            span: Span::of(words, text),
            also_fits: match (stage, in_front_matter) {
                (Stage::Done, Some(_)) => Some(Stage::Review),
                (Stage::Ready, Some(_)) => Some(Stage::Backlog),
                _ => None,
            },
        })
    }

    fn is_part_of_document(&self) -> bool {
        true
    }

    fn grammar(&self) -> &dyn Grammar {
        self
    }

    fn unnumbered_boxes(&self) -> Option<Unnumbered> {
        Some(Unnumbered::GoByDepth)
    }

    fn steps(&self, list: &TaskList) -> Option<Steps> {
        Some(Steps::by_parent(list))
    }
}

impl Grammar for Bmad {
    /// The tasks section, less the old tasks that are folded away in `<details>`.
    fn parts<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let mut rest = tasks_section(text);
        let mut parts = Vec::new();
        while let Some(opening) = shown(rest).find(|line| line.starts_with("<details")) {
            let (before, folded) = rest.split_at(Span::of(opening, rest).start);
            let Some(closing) = shown(folded).find(|line| line.contains("</details>")) else {
                break;
            };
            parts.push(before);
            rest = &folded[Span::of(closing, folded).end..];
        }
        parts.push(rest);
        parts
    }

    /// `[Review][Patch]`, `[AI-Review][High]` and the like.
    fn is_check(&self, text: &str) -> bool {
        let tag = text.trim_start_matches(['*', '~', '\\']);
        ["[Review", "[AI-Review", "[AI-Audit"]
            .iter()
            .any(|start| strip_prefix_any_case(tag, start).is_some())
    }
}

fn shown(text: &str) -> impl Iterator<Item = &str> {
    visible_lines(text).map(|(_, line)| line)
}

/// Each one's level, title and line.
fn headings(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    visible_lines(text)
        .filter_map(|(_, line)| heading(line).map(|(level, title)| (level, title, line)))
}

fn letters(text: &str) -> String {
    text.to_lowercase()
        .replace(|c: char| !c.is_alphabetic(), "")
}

fn is_usual_title(title: &str) -> bool {
    title.contains("ubtasks")
        && ["taskssubtasks", "tasksandsubtasks"]
            .iter()
            .any(|usual| letters(title).starts_with(usual))
}

fn tasks_section(text: &str) -> &str {
    let is_other_title = |title: &str| {
        let title = plain_words(title).to_lowercase();
        let title = title.trim_start_matches(|c: char| !c.is_alphabetic());
        !title.contains(|c: char| c.is_ascii_digit())
            && (title.starts_with("tasks")
                || title.ends_with("tasks")
                || TASK.iter().any(|word| title.starts_with(word)))
    };
    let usual = headings(text).find(|&(_, title, _)| is_usual_title(title));
    let other = || headings(text).find(|&(level, title, _)| level > 1 && is_other_title(title));
    let Some((level, _, line)) = usual.or_else(other) else {
        return &text[..0];
    };
    let section = &text[Span::of(line, text).start..];
    let next = headings(section)
        .skip(1)
        .find(|&(other, title, _)| other <= level && !is_task_heading(title));
    &section[..next.map_or(section.len(), |(.., line)| Span::of(line, section).start)]
}

/// `Task 1: Fetch` is part of the section, whatever its level.
fn is_task_heading(title: &str) -> bool {
    let rest = strip_prefix_any_case(title.trim_start_matches('*'), "Task ");
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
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

/// With its words. A remark may follow them.
fn read_stage(value: &str) -> Option<(Stage, &str)> {
    let before_remark = value
        .split(['(', '#', ',', '|', '—', '–', '<'])
        .next()?
        .split(" - ")
        .next()?;
    let words = before_remark.trim_matches(|c: char| !c.is_alphabetic());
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

impl Tracker for Bmad {
    fn is_its_file(&self, path: &str) -> bool {
        paths::name(path) == TRACKER
    }

    fn file_for(&self, spec: &SpecId) -> Option<String> {
        (!spec.owns_folder()).then(|| paths::join(spec.folder(), TRACKER))
    }

    /// By its lines, since some trackers are not valid YAML.
    fn entries(&self, file: &Source) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut section_indent = None;
        for line in lines(&file.text) {
            let content = line.trim_start();
            let Some((key, value)) = content
                .split_once(':')
                .filter(|_| !content.starts_with('#') && !is_conflict_marker(line))
            else {
                continue;
            };
            let (key, indent) = (
                key.trim_matches([' ', '"', '\'']),
                line.len() - content.len(),
            );
            if section_indent.is_none_or(|section| indent <= section) {
                section_indent = (key == "development_status").then_some(indent);
            } else if !key.starts_with("epic-") && !key.contains(['/', '\\']) {
                let stage = read_stage(value);
                let story = paths::join(paths::parent(&file.path), &format!("{key}.md"));
                entries.push(Entry {
                    specs: vec![SpecId::of_file(&story)],
                    name: Span::of(key, &file.text),
                    stage: stage.map(|(stage, _)| stage),
                    span: Span::of(stage.map_or(value, |(_, words)| words), &file.text),
                });
            }
        }
        entries
    }

    fn declares_lists(&self) -> bool {
        true
    }
}
