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
    let (first, rest) = amount(&value)?;
    let minutes = match rest.trim_start().strip_prefix(['-', '–']).and_then(amount) {
        // `30m - 1h` is a range, and `1h 30m` a sum.
        Some((upper, _)) => upper.max(first),
        None => first + amount(rest).map_or(0.0, |(more, _)| more),
    };
    // The bound keeps every sum of them within range.
    (minutes < 1e6).then_some(minutes.round() as usize)
}

/// The minutes that the text starts with, and the text after their unit.
fn amount(text: &str) -> Option<(f64, &str)> {
    let (number, from_unit) = text.split_at(text.find(char::is_alphabetic)?);
    let rest = from_unit.trim_start_matches(char::is_alphabetic);
    let number = number.trim();
    let upper = number
        .split_once(['-', '–'])
        .filter(|(lower, _)| !lower.is_empty());
    let number: f64 = upper
        .map_or(number, |(_, upper)| upper.trim())
        .parse()
        .ok()?;
    match &from_unit[..from_unit.len() - rest.len()] {
        "m" | "min" | "mins" | "minute" | "minutes" => Some((number, rest)),
        "h" | "hr" | "hrs" | "hour" | "hours" => Some((60.0 * number, rest)),
        _ => None,
    }
}
