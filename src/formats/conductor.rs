//! Conductor: a `plan.md` for each track, and a registry of them all.

use super::list::TaskList;
use super::tracker::{Stage, Tracker, TrackerEntry};
use super::{Format, Steps};
use crate::source::text::strip_prefix_any_case;
use crate::source::{Source, Span, SpecId, paths};
use crate::syntax::markdown::{
    BoxPlace, Grammar, Lead, Mark, Unnumbered, after_list_marker, heading, id, visible_lines,
};

const HOME: &str = "conductor";
const PLAN: &str = "plan.md";
const REGISTRY: &str = "tracks.md";
const ARCHIVES: [&str; 3] = [
    "conductor/archive",
    "conductor/tracks/archive",
    "conductor/tracks/_archive",
];

pub struct Conductor;

impl Format for Conductor {
    fn recognises(&self, list: &Source) -> bool {
        self.spec_of(&list.path).is_some()
    }

    fn spec_of(&self, path: &str) -> Option<SpecId> {
        let above = paths::parent(paths::parent(path));
        let is_plan = paths::name(path) == PLAN
            && (paths::ends_with(above, "conductor/tracks")
                || paths::is_below_any(above, &ARCHIVES));
        is_plan.then(|| SpecId::in_own_folder(path))
    }

    fn home<'p>(&self, path: &'p str) -> Option<&'p str> {
        // Many projects have code in a folder of this name.
        let is_within = |home: &str| {
            let inside = path[home.len()..].split('/').nth(1);
            matches!(inside, Some("tracks" | "archive" | REGISTRY))
        };
        paths::ancestors(path).find(|folder| paths::name(folder) == HOME && is_within(folder))
    }

    fn usual_places(&self) -> &'static [&'static str] {
        &["conductor/tracks"]
    }

    fn list_patterns(&self) -> &'static [&'static str] {
        &["conductor/**/plan.md"]
    }

    fn tracker(&self) -> Option<&dyn Tracker> {
        Some(self)
    }

    fn grammar(&self) -> &dyn Grammar {
        self
    }

    fn unnumbered_boxes(&self) -> Option<Unnumbered> {
        Some(Unnumbered::GoByDepth)
    }

    fn archives(&self) -> &'static [&'static str] {
        &ARCHIVES
    }

    fn steps(&self, list: &TaskList) -> Option<Steps> {
        Some(Steps::by_parent(list))
    }

    fn started_box(&self) -> &'static str {
        "[~]"
    }

    fn is_routine(&self, description: &str) -> bool {
        let words = description.to_lowercase().replace(" and ", " & ");
        words.contains("user manual verification")
            || words.contains("phase verification & checkpoint")
    }
}

impl Grammar for Conductor {
    fn reads_ids(&self) -> bool {
        false
    }

    fn mark(&self, brackets: &str) -> Option<Mark> {
        (brackets == "[~]").then_some(Mark::Started)
    }

    /// `Task 1.1 — Title` or `Task 1.1: Title`, perhaps after a box.
    fn heading_lead<'a>(&self, title: &'a str) -> Option<Lead<'a>> {
        let unboxed = box_at_start(title).map_or(title, |mark| title[mark.len()..].trim_start());
        let (lead, word) = id::lead(unboxed, &["Task"])?;
        let after_dash = lead.rest.trim_start().strip_prefix(['—', '–', '-']);
        let rest = after_dash.or(lead.punctuation.map(|_| lead.rest))?;
        word.map(|_| Lead {
            rest: before_hashes(rest),
            ..lead
        })
    }

    /// The boxes beneath a task's heading are its subtasks, so that they can be claimed. Those in a
    /// section such as "Final verification" are a checklist, unless they are labelled as tasks.
    fn is_check_at(&self, text: &str, place: BoxPlace) -> bool {
        place == BoxPlace::AfterTaskSection && after_label(text).is_none()
    }

    fn own_words<'a>(&self, text: &'a str) -> &'a str {
        before_hashes(after_label(text).unwrap_or(text).trim())
    }
}

fn after_label(text: &str) -> Option<&str> {
    ["**Task:**", "**Task**:", "Task:"]
        .iter()
        .find_map(|label| strip_prefix_any_case(text, label))
}

/// Less the commits that close a finished task: `4d5e6f7`, `[4d5e6f7]` or `(commit: 4d5e6f7, 0a1b2c3)`.
fn before_hashes(text: &str) -> &str {
    let (mut rest, mut has_hash) = (text, false);
    while let Some((before, last)) = rest.rsplit_once(char::is_whitespace) {
        let word = last.trim_matches(|c: char| !c.is_alphanumeric());
        let is_hash = (7..=40).contains(&word.len())
            && word
                .bytes()
                .all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
            && (word.contains(|c: char| c.is_ascii_digit()) || last.starts_with(['[', '(']))
            // As against a round number, a date or the curve.
            && (word.len() == 7 || word.contains(char::is_alphabetic))
            && !word.ends_with("000")
            && word != "ed25519";
        let leads_to_hash = has_hash
            && (matches!(last, "-" | "–" | "—")
                || (last != word && ["commit", "commits", "sha"].contains(&&*word.to_lowercase())));
        if !is_hash && !leads_to_hash {
            break;
        }
        (rest, has_hash) = (before.trim_end(), true);
    }
    rest
}

impl Tracker for Conductor {
    fn is_its_file(&self, path: &str) -> bool {
        paths::name(path) == REGISTRY && paths::name(paths::parent(path)) == HOME
    }

    fn files_for(&self, spec: &SpecId) -> Vec<String> {
        let home = self.spec_of(spec.list()).and(self.home(spec.list()));
        home.map(|home| paths::join(home, REGISTRY))
            .into_iter()
            .collect()
    }

    fn spell(&self, stage: Stage, _: &Source, _: Span) -> String {
        if stage == Stage::Done { "[x]" } else { "[ ]" }.to_owned()
    }

    fn key_of<'s>(&self, spec: &'s SpecId) -> &'s str {
        spec.list()
    }

    /// Each is a box, with the first link to a track on its line or beneath it.
    fn entries(&self, file: &Source) -> Vec<TrackerEntry> {
        let mut entries = Vec::new();
        let mut open = None;
        for (indent, line) in visible_lines(&file.text) {
            if let Some(mark) = leading_box(line).filter(|_| indent < 2) {
                open = Some(mark);
            } else if heading(line).is_some() {
                open = None;
            }
            let mut links = line
                .split("](")
                .skip(1)
                .filter_map(|rest| rest.split(')').next());
            let link = links.find_map(|link| Some((link, self.plans_at(link, &file.path)?)));
            if let Some((link, keys)) = link
                && let Some(mark) = open.take()
            {
                entries.push(TrackerEntry {
                    keys,
                    number: None,
                    name: Span::of(link, &file.text),
                    stage: match mark {
                        "[ ]" => Some(Stage::Ready),
                        "[~]" => Some(Stage::InProgress),
                        "[x]" | "[X]" => Some(Stage::Done),
                        _ => None,
                    },
                    span: Span::of(mark, &file.text),
                });
            }
        }
        entries
    }

    fn declares_lists(&self) -> bool {
        false
    }
}

impl Conductor {
    /// A link is from the registry or from the project, to a track's folder or a file in it.
    fn plans_at(&self, link: &str, registry: &str) -> Option<Vec<String>> {
        let before_title = link.split(" \"").next()?;
        let link = before_title
            .trim_matches([' ', '<', '>'])
            .replace("%20", " ");
        let link = link.split('#').next()?.trim_start_matches('/');
        let is_file = link.ends_with(".md") || link.ends_with(".json");
        let plan = paths::join(if is_file { paths::parent(link) } else { link }, PLAN);
        let home = paths::parent(registry);
        let plans: Vec<String> = [home, paths::parent(home)]
            .iter()
            .filter_map(|from| paths::resolve(from, &plan))
            .filter(|path| self.spec_of(path).is_some())
            .collect();
        (!plans.is_empty()).then_some(plans)
    }
}

/// Of `- [x] ...` or `## [x] ...`.
fn leading_box(line: &str) -> Option<&str> {
    let text = heading(line)
        .map(|(_, title)| title)
        .or(after_list_marker(line))?;
    box_at_start(text.trim_start())
}

fn box_at_start(text: &str) -> Option<&str> {
    text.get(..3)
        .filter(|mark| mark.starts_with('[') && mark.ends_with(']'))
}
