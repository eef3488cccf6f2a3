//! The minutes that a list or its JSON gives for some work. None is made up.

use crate::analysis::Spec;
use crate::model::TaskIndex;
use crate::source::text::strip_prefix_any_case;

/// From a line such as `**Estimate**: 2 hours` beneath it, or else from those beneath all its subtasks.
pub fn of_task(spec: &Spec, task: TaskIndex) -> Option<usize> {
    let tree = &spec.tasks.tree;
    let own = spec.details(task).into_iter().find_map(minutes_in);
    own.or_else(|| {
        tree.children(task)
            .map(|child| of_task(spec, child))
            .sum::<Option<usize>>()
            .filter(|_| !tree.is_leaf(task))
    })
}

/// That of the stored wave with just these tasks.
pub fn of_stored_wave(spec: &Spec, tasks: &[TaskIndex]) -> Option<usize> {
    let is_same = |other: &[TaskIndex]| {
        other.len() == tasks.len() && tasks.iter().all(|task| other.contains(task))
    };
    let wave = spec.tasks.waves.iter().find(|wave| is_same(&wave.tasks))?;
    Some(wave.minutes?.round() as usize)
}

/// Of a range such as `2-3 hours`, its upper end.
fn minutes_in(line: &str) -> Option<usize> {
    let label = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (_, value) = strip_prefix_any_case(label, "estimate")?.split_once(':')?;
    let value = value
        .trim_start_matches(['*', '_', '~', ' '])
        .to_lowercase();
    let before_remark = value.split('(').next()?;
    let mut ends = before_remark
        .split(['-', '–'])
        .flat_map(|end| end.split(" to "));
    let first = sum(ends.find(|end| end.contains(char::is_alphabetic))?)?;
    let minutes = ends.filter_map(sum).fold(first, f64::max);
    // The bound keeps every sum of them within range.
    (minutes < 1e6).then_some(minutes.round() as usize)
}

/// As in `1h 30m`, `1h30` or `1 hour and 30 minutes`.
fn sum(text: &str) -> Option<f64> {
    let (first, rest) = amount(text)?;
    let more = amount(
        rest.trim_start_matches([',', ' '])
            .trim_start_matches("and"),
    );
    // In `2h, 30 min of it tests`, the second is part of the first.
    let more = more.filter(|(_, after)| !after.contains(char::is_alphabetic));
    let attached = || rest.trim_end().parse::<u8>().ok().map(f64::from);
    Some(first + more.map(|(more, _)| more).or_else(attached).unwrap_or(0.0))
}

/// The minutes that the text starts with, and the text after their unit.
fn amount(text: &str) -> Option<(f64, &str)> {
    let (number, from_unit) = text.split_at(text.find(char::is_alphabetic)?);
    let rest = from_unit.trim_start_matches(char::is_alphabetic);
    let number: f64 = number.trim().parse().ok()?;
    match &from_unit[..from_unit.len() - rest.len()] {
        "m" | "min" | "mins" | "minute" | "minutes" => Some((number, rest)),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some((60.0 * number, rest)),
        _ => None,
    }
}
