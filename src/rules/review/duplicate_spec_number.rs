//! A new spec that takes the number of a folder beside it.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Command, Label, phrase};
use crate::rules::{Context, Findings};
use crate::source::paths;
use crate::source::text::clip;

pub fn duplicate_spec_number(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(project), Some(revision)) =
        (context.spec(), context.project, context.revision)
    else {
        return;
    };
    let (root, name) = (paths::parent(spec.path()), paths::name(spec.path()));
    let (Some(number), Some(source)) = (leading_number(name), context.sources().next()) else {
        return;
    };
    let had_it = revision
        .base
        .is_some_and(|base| leading_number(paths::name(base.path())) == Some(number));
    if had_it || spec.is_archived() || !spec.id().owns_folder() {
        return;
    }
    let siblings = project.folders_in(root);
    // Of two new specs with one number, the later is reported.
    let other = siblings.iter().find(|other| {
        leading_number(other) == Some(number)
            && *other != name
            && (other.as_str() < name || !project.is_new_spec(&paths::join(root, other)))
            && !project.came_in_together([spec.path(), &paths::join(root, other)])
    });
    let Some(other) = other else { return };
    let next = siblings
        .iter()
        .filter_map(|sibling| leading_number(sibling))
        .max()
        .unwrap_or(number)
        + 1;
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let width = name.len() - rest.len();
    let rename = Command::GitMove {
        from: spec.path().to_owned(),
        to: paths::join(root, &format!("{next:0width$}{rest}")),
    };
    // A team that has other numbers twice, or this one thrice, does not go by numbers.
    let numbers: Vec<u64> = siblings
        .iter()
        .filter_map(|sibling| leading_number(sibling))
        .collect();
    let repeats = numbers.len() - numbers.iter().collect::<FxHashSet<_>>().len();
    findings
        .add(
            format!(
                "the new spec {} has the same number as {}",
                clip(name),
                clip(other)
            ),
            Label::new(source, source.line(1), ""),
            phrase!["give it the next free number, as with `", rename, "`"],
        )
        .hint_if(repeats > 1);
}

/// The 4 of `004-search`. A number with another after it is part of a date, or of a longer id.
fn leading_number(name: &str) -> Option<u64> {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &name[..name.len() - rest.len()];
    let title = rest.strip_prefix(['-', '_', ' ', '.'])?;
    let after_number = title.trim_start_matches(|c: char| c.is_ascii_digit());
    let goes_on =
        after_number.len() < title.len() && !after_number.starts_with(char::is_alphabetic);
    let number: u32 = digits.parse().ok()?;
    (!goes_on && !is_date(digits)).then_some(number.into())
}

/// `2026`, `202601`, `260105`, `20260105`, or any of the last two with a time after it.
fn is_date(digits: &str) -> bool {
    let is_within = |at: usize, range: RangeInclusive<u32>| {
        let part = digits.get(at..at + 2).and_then(|part| part.parse().ok());
        part.is_some_and(|part| range.contains(&part))
    };
    let is_day =
        |at| is_within(at, 20..=39) && is_within(at + 2, 1..=12) && is_within(at + 4, 1..=31);
    let has_year = digits.starts_with("20") && is_within(2, 20..=39);
    match digits.len() {
        4 => has_year,
        6 => is_day(0) || (has_year && is_within(4, 1..=12)),
        8.. => is_day(0) || (has_year && is_day(2)),
        _ => false,
    }
}
