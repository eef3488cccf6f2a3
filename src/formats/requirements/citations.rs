//! Where a list cites requirements.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::number::Number;
use super::{Requirement, RequirementKind};
use crate::formats::list::TaskList;
use crate::source::text::{is_any_of, plain_char};
use crate::source::{Span, floor_boundary, lines};

/// What may stand before the colon. Kiro writes `Validates: Requirements 1.2` under its tests.
const LABELS: [&str; 11] = [
    "Requirements",
    "Requirement",
    "Validates",
    "Requisitos",
    "Exigences",
    "Anforderungen",
    "Требования",
    "要件",
    "需求",
    "要求",
    "요구사항",
];
/// What may stand before a number and mean that it is a requirement's.
const OWN_WORDS: [&str; 8] = [
    "requirements",
    "requirement",
    "reqs",
    "req",
    "r",
    "要件",
    "需求",
    "and",
];
/// Lower-case words that give a number to something else.
const OTHER_WORDS: [&str; 9] = [
    "design", "section", "task", "tasks", "phase", "step", "property", "version", "nfr",
];
const RANGE_SIGNS: [&str; 10] = ["-", "－", "–", "—", "~", "～", "〜", "..", "to", "through"];
/// In bytes. A citation is short, and this bounds the work on a line that is nothing but labels.
const LONGEST_VALUE: usize = 1000;

pub struct Citation {
    pub number: Number,
    pub span: Span,
    /// Whether it is either end of a range.
    pub is_in_range: bool,
}

/// A number that only may be a citation is never reported, but still keeps its requirement from being
/// called uncovered.
#[derive(Default)]
pub struct Citations {
    pub firm: Vec<Citation>,
    /// The first parts of all the numbers, firm or not.
    pub covered: FxHashSet<u32>,
    ranges: Vec<RangeInclusive<u32>>,
    mentioned: OnceCell<FxHashSet<u32>>,
}

impl Citations {
    pub fn find(list: &TaskList, kind: RequirementKind) -> Self {
        let mut citations = Self::default();
        let text = &list.source.text;
        match kind {
            RequirementKind::Requirement => {
                for value in labelled_values(text) {
                    if !list.is_quoted(Span::of(value, text).start) {
                        citations.read_value(value, text);
                    }
                }
            }
            RequirementKind::Story | RequirementKind::Functional => citations.read_tags(list, kind),
        }
        citations
    }

    /// Whether the requirement is cited, or named anywhere in the list as its heading names it.
    pub fn covers(&self, list: &TaskList, whole: &Requirement) -> bool {
        let number = whole.number.first();
        self.covered.contains(&number)
            || self.ranges.iter().any(|range| range.contains(&number))
            || self
                .mentioned
                .get_or_init(|| mentions(&list.source.text, &whole.word))
                .contains(&number)
    }

    fn read_value(&mut self, value: &str, text: &str) {
        if cites_all(value) {
            self.ranges.push(0..=u32::MAX);
        }
        let mut previous: Option<(Number, usize)> = None;
        let mut is_ours = true;
        let mut depth = 0;
        for (before, mut number, after) in Number::all_in(value) {
            let gap = &before[previous.as_ref().map_or(0, |&(_, end)| end)..];
            depth = (depth + gap.matches(['(', '（']).count())
                .saturating_sub(gap.matches([')', '）']).count());
            let word = last_word(gap);
            let sign = gap.trim_end_matches("REQ-").trim_end_matches('R').trim();
            let is_range_end = RANGE_SIGNS.contains(&sign);
            if let Some((start, _)) = previous.as_ref().filter(|_| is_range_end) {
                // `4.1-5` ends at 4.5.
                if let (&[whole, _], &[part]) = (&start.0[..], &number.0[..]) {
                    number = Number(vec![whole, part]);
                }
                self.ranges.push(start.first()..=number.first());
            } else if depth == 0 && !word.is_empty() {
                // In `Design 3.2, 3.3` the word holds for both.
                is_ours = is_own_word(word)
                    || (number.has_criterion()
                        && is_prose(word)
                        && gap.ends_with(char::is_whitespace));
            }
            let is_quantity = after.starts_with(|c: char| c.is_ascii_alphabetic() || c == '%')
                || (!number.has_criterion() && !is_own_word(word) && starts_with_noun(after));
            self.covered.insert(number.first());
            let end = value.len() - after.len();
            if is_ours && depth == 0 && !is_quantity {
                self.firm.push(Citation {
                    is_in_range: (previous.is_some() && starts_with_range_sign(gap))
                        || starts_with_range_sign(after),
                    number: number.clone(),
                    span: Span::of(&value[before.len()..end], text),
                });
            }
            previous = Some((number, end));
        }
    }

    /// A story's tag is firm only in square brackets.
    fn read_tags(&mut self, list: &TaskList, kind: RequirementKind) {
        let prefix = if kind == RequirementKind::Story {
            "US"
        } else {
            "FR-"
        };
        let text = &list.source.text;
        let mut previous: Option<(u32, usize)> = None;
        for start in memmem::find_iter(text.as_bytes(), prefix) {
            let Some((number, after)) = Number::split(&text[start + prefix.len()..]) else {
                continue;
            };
            let before = &text[..start];
            if before.ends_with(|c: char| c.is_ascii_alphanumeric())
                || after.starts_with(|c: char| c.is_ascii_alphanumeric())
            {
                continue;
            }
            let span = Span::new(start, text.len() - after.len());
            self.covered.insert(number.first());
            let range_start =
                previous.filter(|&(_, end)| RANGE_SIGNS.contains(&text[end..start].trim()));
            if let Some((first, _)) = range_start {
                self.ranges.push(first..=number.first());
            } else if let Some((last, _)) = after.strip_prefix('-').and_then(Number::split) {
                self.ranges.push(number.first()..=last.first());
            }
            previous = Some((number.first(), span.end));
            let is_tag = kind == RequirementKind::Functional || is_in_tag(before);
            if is_tag && list.task_at(start).is_some() && !list.is_quoted(start) {
                let is_in_range = range_start.is_some() || starts_with_range_sign(after);
                self.firm.push(Citation {
                    number,
                    span,
                    is_in_range,
                });
            }
        }
    }
}

fn starts_with_range_sign(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    let is_word = |sign: &str| sign.starts_with(char::is_alphabetic);
    RANGE_SIGNS.iter().any(|sign| {
        text.strip_prefix(sign)
            .is_some_and(|rest| !is_word(sign) || rest.starts_with(' '))
    })
}

fn cites_all(value: &str) -> bool {
    let first_word = value
        .split(|c: char| !c.is_alphanumeric())
        .find(|word| !word.is_empty());
    first_word
        .is_some_and(|word| word.eq_ignore_ascii_case("all") || word.starts_with(['全', '所']))
        && !value.contains(|c: char| c.is_ascii_digit())
}

fn is_in_tag(before: &str) -> bool {
    let mut earlier = before.chars().rev().take(LONGEST_VALUE).map(plain_char);
    earlier.find(|&c| !"US0123456789,、/+&- ".contains(c)) == Some('[')
}

/// The text after each label, up to the end of its emphasis or of its wrapped lines.
fn labelled_values(text: &str) -> impl Iterator<Item = &str> {
    const FULL_WIDTH_COLON: u8 = "：".as_bytes()[0];
    memchr::memchr2_iter(b':', FULL_WIDTH_COLON, text.as_bytes()).filter_map(|colon| {
        let rest = text[colon..].strip_prefix([':', '：'])?;
        let label = text[..colon].trim_end_matches(|c| is_blank(c) || c == '*' || c == '_');
        let before = LABELS.iter().find_map(|word| label.strip_suffix(word))?;
        // Not `Technical Requirements:`.
        let starts_phrase = before.ends_with(['*', '_'])
            || !before
                .trim_end_matches(is_blank)
                .ends_with(char::is_alphanumeric);
        starts_phrase.then(|| value(rest))
    })
}

fn value(rest: &str) -> &str {
    let rest = rest[..floor_boundary(rest, LONGEST_VALUE)]
        .trim_start_matches(|c| is_blank(c) || c == '*' || c == '_');
    let mut wrapped = lines(rest);
    let mut end = wrapped.next().map_or(0, str::len);
    // A formatter may break the line after the label or after a comma.
    while (end == 0 || rest[..end].trim_end().ends_with(is_any_of(",、")))
        && let Some(line) = wrapped.next()
        && Number::split(line.trim_start()).is_some_and(|(_, after)| !after.starts_with(". "))
    {
        end = Span::of(line, rest).end;
    }
    let value = &rest[..end];
    let closing = value
        .match_indices(['_', '*', '|'])
        .find(|&(at, _)| !value[at + 1..].starts_with(char::is_alphanumeric));
    &value[..closing.map_or(end, |(at, _)| at)]
}

/// The word just before a number, unless a separator stands between them.
fn last_word(gap: &str) -> &str {
    let words = gap.trim_end_matches(|c| is_blank(c) || is_any_of("-.:#§")(c));
    &words[words.trim_end_matches(char::is_alphabetic).len()..]
}

/// Any kind of space that keeps to its line.
fn is_blank(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\n' | '\r')
}

fn is_own_word(word: &str) -> bool {
    OWN_WORDS.iter().any(|own| word.eq_ignore_ascii_case(own))
}

fn is_prose(word: &str) -> bool {
    (word.bytes().all(|byte| byte.is_ascii_lowercase()) && !OTHER_WORDS.contains(&word))
        || matches!(word, "See" | "All")
}

/// As in `3 retries`.
fn starts_with_noun(after: &str) -> bool {
    let after = after.trim_start_matches(is_any_of(" -"));
    after.starts_with(char::is_alphabetic)
        && !["and ", "to ", "through "]
            .iter()
            .any(|word| after.starts_with(word))
}

/// The numbers that follow the word, or `Req`, anywhere in the text, and those that start the rows of
/// a table of coverage.
fn mentions(text: &str, word: &str) -> FxHashSet<u32> {
    let own = last_word(word);
    let mut numbers = FxHashSet::default();
    let mut is_table_of_tasks = false;
    for line in lines(text) {
        let Some(row) = line.trim_start().strip_prefix('|') else {
            is_table_of_tasks = false;
            continue;
        };
        let cell = row.trim_start_matches([' ', '*']);
        is_table_of_tasks |= cell.starts_with("Task");
        if let Some((number, _)) = Number::split(cell)
            && !is_table_of_tasks
        {
            numbers.insert(number.first());
        }
    }
    for (before, number, _) in Number::all_in(text) {
        let word = last_word(before);
        // Chinese and Japanese put no space before the word.
        let word_here = word.to_lowercase();
        let is_own =
            !own.is_empty() && (word_here == own || (!own.is_ascii() && word_here.ends_with(own)));
        if is_own || (word != "and" && is_own_word(word)) {
            numbers.insert(number.first());
        }
    }
    numbers
}
