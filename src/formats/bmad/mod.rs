//! BMAD: stories, each with a status and a section of tasks, and from version 6 a tracker beside them.

mod section;
mod sprint;
mod stage;

use super::list::TaskList;
use super::tracker::{OwnStage, Tracker};
use super::{Format, Steps};
use crate::source::{Source, SpecId, paths};
use crate::syntax::markdown::{Grammar, Unnumbered, after_front_matter};

/// What `bmad-build` puts before the name of a story, and of a folder of stories.
const BUILT: &str = "spec-";
const STORIES: &str = "stories";

pub struct Bmad;

impl Format for Bmad {
    fn recognises(&self, list: &Source) -> bool {
        // Other lists may have the heading of `bmad-build` too.
        let may_be_built = self.spec_of(&list.path).is_some()
            || after_front_matter(&list.text).len() < list.text.len();
        !paths::is_pair_file(&list.path)
            && section::headings(&list.text).any(|(_, title, _)| {
                section::is_classic_title(title) || (may_be_built && section::is_built_title(title))
            })
    }

    /// The stories that can be found without a tracker.
    fn spec_of(&self, path: &str) -> Option<SpecId> {
        let name = paths::name(path).strip_suffix(".md")?;
        let folder = paths::parent(path);
        let is_usual = || paths::is_below_any(folder, self.usual_places());
        let is_story = if is_folder_of_built_stories(folder) {
            !paths::is_pair_file(path)
        } else if name.starts_with(BUILT) {
            is_usual() || paths::name(folder) == "implementation-artifacts"
        } else if is_numbered(name, '.') {
            paths::ends_with(folder, "docs/stories")
        } else {
            is_numbered(name, '-') && is_usual()
        };
        is_story.then(|| SpecId::of_file(path))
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
            "_bmad-output/specs",
            "docs/sprint-artifacts",
            "docs/stories",
        ]
    }

    fn list_patterns(&self) -> &'static [&'static str] {
        &[
            "_bmad-output/implementation-artifacts/*.md",
            "_bmad-output/implementation-artifacts/stories/**/*.md",
            "specs/spec-*/stories/*.md",
            "docs/sprint-artifacts/*.md",
            "docs/sprint-artifacts/stories/**/*.md",
            "docs/stories/*.md",
        ]
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        Some(self)
    }

    fn own_stage(&self, text: &str) -> Option<OwnStage> {
        stage::of_story(text)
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

/// As in `specs/spec-tides/stories`.
fn is_folder_of_built_stories(folder: &str) -> bool {
    let spec = paths::parent(folder);
    paths::name(folder) == STORIES
        && paths::name(spec).starts_with(BUILT)
        && paths::name(paths::parent(spec)) == "specs"
}

/// Whether the name starts with two numbers, with this between them.
fn is_numbered(name: &str, separator: char) -> bool {
    let after_epic = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let story = after_epic.strip_prefix(separator).unwrap_or_default();
    after_epic != name && story.starts_with(|c: char| c.is_ascii_digit())
}

/// A story's name without the `spec-` of `bmad-build`.
pub fn story_name(name: &str) -> &str {
    name.strip_prefix(BUILT).unwrap_or(name)
}

/// The numbers that a story's name starts with: `2` and `6a` for `spec-02-6a-tides`.
pub fn story_number(name: &str) -> Vec<&str> {
    let is_number = |part: &&str| {
        let digits = part.strip_suffix(char::is_alphabetic).unwrap_or(part);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let parts = story_name(name)
        .split(['-', '.', '_'])
        .take_while(is_number);
    parts.map(|part| part.trim_start_matches('0')).collect()
}

fn letters(text: &str) -> String {
    text.to_lowercase()
        .replace(|c: char| !c.is_alphabetic(), "")
}
