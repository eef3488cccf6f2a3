//! Boxes that start with a figure, such as `99.9 percentile`, which has the shape of an id.

use rustc_hash::FxHashSet;

use super::near_miss::without_emoji;
use super::{Entry, Shape, id};

/// Where the lines of such boxes start, in order. An id has its place in a numbering, and a figure
/// has none.
pub fn find(entries: &[Entry], text: &str) -> Vec<usize> {
    let is_lower_case = |entry: &Entry| entry.description.text.starts_with(char::is_lowercase);
    let with_checks: FxHashSet<usize> = entries
        .iter()
        .filter(|entry| entry.id.is_none())
        .filter_map(|entry| Some(entry.checkbox()?.list))
        .collect();
    let mut suspects = entries
        .iter()
        .filter_map(|entry| {
            let Shape::Box(checkbox) = entry.shape else {
                return None;
            };
            let is_among_checks = with_checks.contains(&checkbox.list);
            if !is_among_checks && !is_lower_case(entry) {
                return None;
            }
            let (whole, fraction) = decimal(entry.id?)?;
            // Nothing sets it apart from the words, as a colon or emphasis would.
            let lead = without_emoji(text[checkbox.span.end..entry.description.span.start].trim());
            (Some(lead) == entry.id).then_some((entry, checkbox.list, whole, fraction))
        })
        .peekable();
    if suspects.peek().is_none() {
        return Vec::new();
    }

    let ids: FxHashSet<&str> = entries.iter().filter_map(|entry| entry.id).collect();
    let numbered: FxHashSet<(usize, &str, u32)> = entries
        .iter()
        .filter_map(|entry| {
            let (whole, fraction) = decimal(entry.id?)?;
            Some((entry.checkbox()?.list, whole, fraction))
        })
        .collect();
    let numbers_its_boxes = numbered
        .iter()
        .any(|&(_, whole, fraction)| fraction == 1 && whole != "0");
    let mut figures = Vec::new();
    for (entry, list, whole, fraction) in suspects {
        let has_neighbour = [fraction.wrapping_sub(1), fraction.wrapping_add(1)]
            .iter()
            .any(|&other| numbered.contains(&(list, whole, other)));
        let starts_a_run = fraction == 1 && whole != "0";
        let has_family =
            ids.contains(whole) || (ids.contains(&*format!("{whole}.1")) && whole != "0");
        let is_figure = if with_checks.contains(&list) {
            !has_family || (is_lower_case(entry) && !numbers_its_boxes)
        } else {
            !has_family && ids.len() > 1
        };
        if is_figure && !has_neighbour && !starts_a_run {
            figures.push(entry.line.start);
        }
    }
    figures
}

/// The two parts of an id that is also a decimal number.
fn decimal(id: &str) -> Option<(&str, u32)> {
    let (whole, fraction) = id.split_once('.')?;
    Some((
        whole,
        fraction
            .parse()
            .ok()
            .filter(|_| id::series(id).is_empty())?,
    ))
}
