//! The words of each requirement, story and criterion, by its number.

use rustc_hash::FxHashMap;

use super::RequirementKind;
use super::declared::{Declared, item_number};
use super::number::Number;
use crate::source::{Span, lines};
use crate::syntax::markdown::plain_words;

pub struct Statement {
    pub number: Number,
    /// The line that declares it.
    pub line: Span,
    /// Less the number, which is what a renumbering changes.
    pub words: String,
}

/// Where a number stands more than once, the first declares it.
pub fn statements(text: &str, kind: RequirementKind) -> FxHashMap<Number, Statement> {
    let mut found = FxHashMap::default();
    let mut add = |number: Number, line: &str, words: &str| {
        let words = plain_words(words.trim_matches(|c: char| !c.is_alphanumeric()));
        let line = Span::of(line, text);
        found.entry(number.clone()).or_insert(Statement {
            number,
            line,
            words,
        });
    };
    for requirement in Declared::read(text, kind)
        .iter()
        .flat_map(|declared| &declared.all)
    {
        let mut section = lines(&text[requirement.heading.start..]);
        let heading = section.next().unwrap_or_default();
        let title = Number::all_in(heading)
            .next()
            .map_or("", |(.., after)| after);
        if kind == RequirementKind::Functional {
            let before = text[..requirement.heading.start]
                .rsplit(['\n', '\r'])
                .next();
            // Elsewhere on a line it is only mentioned.
            if !before.unwrap_or_default().contains(char::is_alphanumeric) {
                add(requirement.number.clone(), heading, title);
            }
            continue;
        }
        let body = lines(&text[requirement.section.range()])
            .skip(1)
            .filter(|line| !line.trim().is_empty());
        // A heading with no title is known by its first line.
        let title = if title.contains(char::is_alphanumeric) {
            title
        } else {
            body.clone().next().unwrap_or_default()
        };
        add(
            requirement.number.clone(),
            heading,
            title.split("(Priority").next().unwrap_or(title),
        );
        for line in body
            .map(str::trim_start)
            .filter(|_| kind == RequirementKind::Requirement)
        {
            if let Some(criterion) = item_number(line) {
                let number = Number([&requirement.number.0[..], &[criterion]].concat());
                add(
                    number,
                    line,
                    line.trim_start_matches(|c: char| !c.is_alphabetic()),
                );
            }
        }
    }
    found
}
