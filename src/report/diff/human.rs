//! The changes as one short screen.

use anstyle::AnsiColor;

use super::digest::{self, Group, Item};
use super::{NOTHING, ONLY_SPECS};
use crate::commands::{Heading, SpecDiff};
use crate::compare::history::EventKind;
use crate::report::{BOLD, DIM, GREEN, Printer, RED, YELLOW};
use crate::source::text::{brief, clip, clipped_list, count, printable};

/// Past these, a group's other tasks are named by id alone.
const MOST_LINES: usize = 3;
const MOST_SECOND_LOOKS: usize = 10;
const LABEL_WIDTH: usize = 18;

pub fn human(specs: &[SpecDiff], is_verbose: bool, printer: Printer) -> String {
    if specs.is_empty() {
        return NOTHING.to_owned();
    }
    let mut text = String::new();
    let mut second_looks = 0;
    for spec in specs {
        text += &printer.paint(BOLD, &printer.path(spec.id.path()));
        if let Some(fate) = digest::fate(spec, printer.current_folder) {
            text += &format!(" ({})", printable(&fate));
        }
        text += "\n";
        if let Some(progress) = digest::progress(spec) {
            text += &format!("  {progress}\n");
        }
        if let Some(error) = &spec.error {
            text += &format!(
                "  {} {}\n",
                printer.paint(RED, "not compared:"),
                printable(error)
            );
        }
        for group in digest::groups(spec) {
            second_looks += if group.heading.deserves_a_look() {
                group.items.len()
            } else {
                0
            };
            text += &lines(&group, is_verbose, printer);
        }
        if spec.has_only_ticks {
            text += &format!("  {}\n", printer.paint(YELLOW, ONLY_SPECS));
        }
        text += "\n";
    }
    text += &format!("{} changed.", count(specs.len(), "spec"));
    if second_looks > 0 {
        let are_all_tasks = specs
            .iter()
            .flat_map(|spec| &spec.changes)
            .all(|change| !change.task.is_empty());
        let noun = if are_all_tasks { "task" } else { "change" };
        text += &format!(" {} (!) worth a second look.", count(second_looks, noun));
    }
    text + "\n"
}

fn lines(group: &Group, is_verbose: bool, printer: Printer) -> String {
    let (sign, style, most) = match group.heading {
        _ if group.heading.deserves_a_look() => ('!', YELLOW, MOST_SECOND_LOOKS),
        Heading::Ticked | Heading::AddedTicked => (' ', GREEN, MOST_LINES),
        _ => (' ', BOLD, MOST_LINES),
    };
    // A line that stands for one more would save nothing.
    let is_folded = !is_verbose && group.items.len() > most + 1;
    let (shown, rest) = group
        .items
        .split_at(if is_folded { most } else { group.items.len() });
    let mut label = printer.paint(
        style,
        &format!("{sign} {:<LABEL_WIDTH$}", group.heading.label()),
    );
    let mut text = String::new();
    for item in shown {
        text += &format!("{label} {}\n", describe(item, printer));
        label = " ".repeat(LABEL_WIDTH + 2);
        if let Some(backing) = digest::backing(item.change) {
            let style = if digest::lacks_backing(item.change) {
                YELLOW
            } else {
                DIM
            };
            text += &format!("{label}   {}\n", printer.paint(style, &backing));
        }
    }
    if !rest.is_empty() {
        let ids = clipped_list(rest.iter().map(|item| &item.change.task));
        text += &format!(
            "{label} {}\n",
            printer.paint(DIM, &format!("and {} others: {ids}", rest.len()))
        );
    }
    text
}

fn describe(Item { change, pieces }: &Item, printer: Printer) -> String {
    let mut text = printable(&clip(&change.task)).into_owned() + " ";
    if let (EventKind::Renumbered, Some(old)) = (change.kind, &change.was) {
        text += &printable(&format!("(was {}) ", clip(old)));
    }
    if let (Some(Heading::Replaced), Some(old)) = (change.heading, &change.was) {
        text += &printer.paint(AnsiColor::Red.on_default(), &format!("[-{}-] ", brief(old)));
    }
    if pieces.is_empty() {
        return text.trim_start().to_owned() + &printable(&brief(&change.description));
    }
    for piece in pieces {
        if piece.is_lost {
            text += &printer.paint(AnsiColor::Red.on_default(), &format!("[-{}-]", piece.text));
        } else {
            text += &printable(&piece.text);
        }
    }
    text.trim_end().to_owned()
}
