//! The requirements, stories and `FR-` ids that a file declares.

use std::cell::OnceCell;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::RequirementKind;
use super::number::Number;
use crate::source::text::{count, fold_whitespace, plain_char};
use crate::source::{Span, lines};
use crate::syntax::markdown::visible_lines;
use crate::syntax::vocabulary::SET_ASIDE;

/// In characters, of the words before a heading's number.
const LONGEST_WORD: usize = 24;
const LONGEST_RANGE: usize = 20;

#[derive(Clone)]
pub struct Requirement {
    pub number: Number,
    /// What stands before its number, in lower case.
    pub word: String,
    pub heading: Span,
    /// Up to the next heading that is not below it.
    pub(super) section: Span,
    /// How many numbered items it has, or the highest number among them.
    criteria: u32,
    /// Every number in its section.
    numbers: OnceCell<FxHashSet<Number>>,
}

pub enum Resolution {
    /// The number names something, or may.
    Known,
    Missing {
        nearest: Span,
        note: String,
    },
}

pub struct Declared<'d> {
    text: &'d str,
    kind: RequirementKind,
    /// Sorted by number.
    pub(super) all: Vec<Requirement>,
    /// The numbers of each other family of headings, where no usual word says which is meant.
    rivals: Vec<FxHashSet<u32>>,
    /// Numbers such as that of `**R11.2**: ...`, which start a line that is no heading.
    written_in_full: OnceCell<FxHashSet<Number>>,
}

impl<'d> Declared<'d> {
    /// Nothing if the file declares none of this kind.
    pub fn read(text: &'d str, kind: RequirementKind) -> Option<Self> {
        let (mut all, rivals) = match kind {
            RequirementKind::Functional => (functional(text), Vec::new()),
            RequirementKind::Requirement => of_one_word(numbered_sections(text), kind),
            RequirementKind::Story => {
                let mut sections = numbered_sections(text);
                sections.retain(|section| is_story(section, text));
                of_one_word(sections, kind)
            }
        };
        all.sort_by(|left, right| left.number.cmp(&right.number));
        (!all.is_empty()).then_some(Self {
            text,
            kind,
            all,
            rivals,
            written_in_full: OnceCell::new(),
        })
    }

    /// Those that need a task: one for each first number, unless its heading sets it aside.
    pub fn whole_ones(&self) -> impl Iterator<Item = &Requirement> {
        let groups = self
            .all
            .chunk_by(|left, right| left.number.first() == right.number.first());
        groups.map(|group| &group[0]).filter(|whole| {
            self.kind != RequirementKind::Functional
                && !is_set_aside(&self.text[whole.heading.range()])
        })
    }

    /// As with `**Status:** ✅` beneath its heading.
    pub fn is_met_already(&self, whole: &Requirement) -> bool {
        lines(&self.text[whole.section.range()])
            .any(|line| line.contains("Status") && line.contains('✅'))
    }

    /// Whether the cited numbers are just those of some other family of headings.
    pub fn has_rival(&self, cited: &FxHashSet<u32>) -> bool {
        self.rivals.contains(cited)
    }

    fn is_written_in_full(&self, number: &Number) -> bool {
        let starts = || {
            let starts = lines(self.text).filter_map(|line| {
                let unmarked = line.trim_start_matches([' ', '-', '*', '_', '|']);
                Number::split(
                    unmarked.trim_start_matches(|c: char| c.is_ascii_uppercase() || c == '-'),
                )
            });
            starts.map(|(number, _)| number).collect()
        };
        number.has_criterion() && self.written_in_full.get_or_init(starts).contains(number)
    }

    pub fn resolve(&self, number: &Number) -> Resolution {
        let next = self
            .all
            .partition_point(|declared| declared.number < *number);
        if self
            .all
            .get(next)
            .is_some_and(|declared| declared.number.0.starts_with(&number.0))
        {
            return Resolution::Known;
        }
        let before = &self.all[next.saturating_sub(1)];
        let missing = |note: String| Resolution::Missing {
            nearest: before.heading,
            note,
        };
        let Some(&[criterion, ..]) = number.0.strip_prefix(&before.number.0[..]) else {
            return if self.is_written_in_full(number) {
                Resolution::Known
            } else if next == self.all.len() {
                missing("the last one".to_owned())
            } else {
                missing("the nearest one".to_owned())
            };
        };
        // Criteria that are bullets cannot be told apart, and some files write their numbers in full.
        let in_section = || {
            Number::all_in(&self.text[before.section.range()])
                .map(|(_, written, _)| written)
                .collect()
        };
        if self.kind != RequirementKind::Requirement
            || before.criteria == 0
            || (1..=before.criteria).contains(&criterion)
            || before.numbers.get_or_init(in_section).contains(number)
        {
            return Resolution::Known;
        }
        missing(format!(
            "has {}",
            count(before.criteria as usize, "numbered item")
        ))
    }
}

/// A `spec.md` also numbers its phases, steps and criteria. A story says that it is one, or, in any
/// language, has the `(Priority: P1)` of Spec Kit's template.
fn is_story(section: &Requirement, text: &str) -> bool {
    const STEMS: [&str; 8] = [
        "story",
        "stori",
        "stóri",
        "histoire",
        "истори",
        "故事",
        "ストーリー",
        "스토리",
    ];
    let heading: String = text[section.heading.range()]
        .chars()
        .map(plain_char)
        .collect();
    let has_priority = heading.split('(').skip(1).any(|note| {
        let value = note
            .split(')')
            .next()
            .and_then(|note| note.rsplit(':').next());
        matches!(
            value.unwrap_or_default().trim().as_bytes(),
            [b'P', b'0'..=b'9']
        )
    });
    section.word == "us"
        || STEMS.iter().any(|stem| section.word.contains(stem))
        || (has_priority && section.word != "phase")
}

fn functional(text: &str) -> Vec<Requirement> {
    let mut all = Vec::new();
    for start in memmem::find_iter(text.as_bytes(), "FR-") {
        if let Some((number, after)) = Number::split(&text[start + 3..])
            && !text[..start].ends_with(|c: char| c.is_ascii_alphanumeric())
        {
            let heading = Span::new(start, text.len() - after.len());
            let rest_of_range =
                range_end(after).map_or(0..0, |last| number.first().saturating_add(1)..last + 1);
            let others = rest_of_range
                .take(LONGEST_RANGE)
                .map(|other| Number(vec![other]));
            for number in others.chain([number]) {
                all.push(Requirement {
                    number,
                    word: String::new(),
                    heading,
                    section: heading,
                    criteria: 0,
                    numbers: OnceCell::new(),
                });
            }
        }
    }
    all
}

/// The 10 of `FR-008–010` or `FR-008..FR-010`, given what follows the first number.
fn range_end(after: &str) -> Option<u32> {
    let rest = ["–", "-", "..", "~"]
        .iter()
        .find_map(|sign| after.strip_prefix(sign))?;
    let (last, _) = Number::split(rest.trim_start_matches("FR-"))?;
    Some(last.first()).filter(|&last| last < 1000)
}

/// A numbered heading that is being read, with its level and the indentation of its first item.
struct Open {
    index: usize,
    level: usize,
    indent: Option<usize>,
}

fn numbered_sections(text: &str) -> Vec<Requirement> {
    let mut all: Vec<Requirement> = Vec::new();
    let mut open: Vec<Open> = Vec::new();
    for (indent, content) in visible_lines(text) {
        let title = content.trim_start_matches('#');
        let level = content.len() - title.len();
        if (1..=6).contains(&level) && title.starts_with(char::is_whitespace) {
            let heading = Span::of(content, text);
            while let Some(closed) = open.pop_if(|section| section.level >= level) {
                all[closed.index].section.end = heading.start;
            }
            if let Some((word, number)) = word_and_number(title) {
                open.push(Open {
                    index: all.len(),
                    level,
                    indent: None,
                });
                let section = Span::new(heading.start, text.len());
                all.push(Requirement {
                    number,
                    word,
                    heading,
                    section,
                    criteria: 0,
                    numbers: OnceCell::new(),
                });
            }
        } else if let Some(written) = item_number(content) {
            for section in &mut open {
                if indent <= *section.indent.get_or_insert(indent) {
                    let criteria = &mut all[section.index].criteria;
                    *criteria = written.max(criteria.saturating_add(1));
                }
            }
        }
    }
    all
}

fn word_and_number(title: &str) -> Option<(String, Number)> {
    let (before, number, after) = Number::all_in(title).next()?;
    let word = before.trim_matches(|c: char| !c.is_alphabetic());
    let is_date_or_name =
        number.first() >= 1000 || after.starts_with(|c: char| c.is_ascii_alphabetic());
    (word.chars().count() <= LONGEST_WORD && !is_date_or_name)
        .then(|| (fold_whitespace(word).to_lowercase(), number))
}

pub(super) fn item_number(content: &str) -> Option<u32> {
    let unmarked = content.trim_start_matches(['*', '~']);
    let rest = unmarked.trim_start_matches(|c: char| c.is_ascii_digit());
    let after = rest.strip_prefix(['.', ')', '、', '．'])?;
    if after.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    unmarked[..unmarked.len() - rest.len()].parse().ok()
}

/// Keeps the headings with the usual word for the kind, or if there are none, with the commonest.
/// In that case it also gives the numbers of the other families.
fn of_one_word(
    mut all: Vec<Requirement>,
    kind: RequirementKind,
) -> (Vec<Requirement>, Vec<FxHashSet<u32>>) {
    let usual: &[&str] = match kind {
        RequirementKind::Story => &["user story"],
        _ => &["requirement", "req", "r", "要件", "需求"],
    };
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for heading in &all {
        *counts.entry(&heading.word).or_default() += 1;
    }
    let words = all.iter().rev().map(|heading| heading.word.as_str());
    let word = words
        .max_by_key(|word| (usual.contains(word), !word.is_empty(), counts[word]))
        .map(str::to_owned);
    let mut rivals: FxHashMap<String, FxHashSet<u32>> = FxHashMap::default();
    let is_usual = word.as_deref().is_some_and(|word| usual.contains(&word));
    for other in all.extract_if(.., |heading| Some(&heading.word) != word.as_ref()) {
        if !is_usual {
            rivals
                .entry(other.word)
                .or_default()
                .insert(other.number.first());
        }
    }
    (all, rivals.into_values().collect())
}

fn is_set_aside(heading: &str) -> bool {
    let heading: String = heading.to_lowercase().chars().map(plain_char).collect();
    SET_ASIDE.iter().any(|sign| heading.contains(sign))
}
