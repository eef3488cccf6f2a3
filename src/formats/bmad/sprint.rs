//! `sprint-status.yaml`, and which of its keys is a story's.

use super::{BUILT, Bmad, STORIES, stage, story_number};
use crate::formats::tracker::{Stage, Tracker, TrackerEntry};
use crate::source::{Source, Span, SpecId, is_conflict_marker, lines, paths};

const TRACKER: &str = "sprint-status.yaml";

impl Tracker for Bmad {
    fn is_its_file(&self, path: &str) -> bool {
        paths::name(path) == TRACKER
    }

    /// Beside the story, or beside the `stories` folder that holds it or its epic's folder.
    fn files_for(&self, spec: &SpecId) -> Vec<String> {
        if spec.owns_folder() {
            return Vec::new();
        }
        let mut near = paths::ancestors(spec.folder()).take(2);
        let stories = near.find(|folder| paths::name(folder) == STORIES);
        let homes = [spec.folder()]
            .into_iter()
            .chain(stories.map(paths::parent));
        homes.map(|home| paths::join(home, TRACKER)).collect()
    }

    /// By its lines, since some trackers are not valid YAML.
    fn entries(&self, file: &Source) -> Vec<TrackerEntry> {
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
                let stage = stage::read(value);
                entries.push(TrackerEntry {
                    keys: vec![key.to_owned()],
                    number: epic_and_story(key),
                    name: Span::of(key, &file.text),
                    stage: stage.map(|(stage, _)| stage),
                    span: Span::of(stage.map_or(value, |(_, words)| words), &file.text),
                });
            }
        }
        entries
    }

    fn spell(&self, stage: Stage, file: &Source, old: Span) -> String {
        stage::spell(stage, &file.text, old, self.is_its_file(&file.path))
    }

    fn key_of<'s>(&self, spec: &'s SpecId) -> &'s str {
        spec.name()
    }

    /// `bmad-build` words a story's name anew, so only its number is the key's.
    fn number_of(&self, spec: &SpecId) -> Option<String> {
        epic_and_story(spec.name()).filter(|_| self.may_lack_key(spec))
    }

    fn may_lack_key(&self, spec: &SpecId) -> bool {
        spec.name().starts_with(BUILT)
    }

    fn declares_lists(&self) -> bool {
        true
    }
}

fn epic_and_story(name: &str) -> Option<String> {
    Some(story_number(name).get(..2)?.join("-"))
}
