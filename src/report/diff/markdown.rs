//! The changes as markdown, for a pull request or a job summary.

use super::digest::{self, Group, Item};
use super::{NOTHING, ONLY_SPECS};
use crate::commands::SpecDiff;
use crate::compare::history::EventKind;
use crate::report::CurrentFolder;
use crate::report::markdown::as_text;
use crate::source::text::{clip, clip_to, count};

const MOST_ITEMS: usize = 100;
/// These are never folded, and so must be fewer.
const MOST_SECOND_LOOKS: usize = 20;
/// A longer group is folded.
const MOST_UNFOLDED: usize = 5;
const LONGEST_DESCRIPTION: usize = 160;

/// Which of the changes are meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Share {
    All,
    SecondLooks,
    Rest,
}

pub fn markdown(specs: &[SpecDiff], current_folder: &CurrentFolder) -> String {
    if specs.is_empty() {
        return NOTHING.to_owned();
    }
    markdown_of(specs, Share::All, usize::MAX, current_folder)
}

/// The specs that do not fit in `room` bytes are only counted.
pub fn markdown_of(
    specs: &[SpecDiff],
    share: Share,
    room: usize,
    current_folder: &CurrentFolder,
) -> String {
    let mut text = String::new();
    let mut left_out = 0;
    for spec in specs {
        let section = section(spec, share, current_folder);
        if text.len() + section.len() <= room {
            text += &section;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        text += &format!(
            "{} not shown; `taskdrift diff` has them all.\n",
            count(left_out, "more spec")
        );
    }
    text
}

fn section(spec: &SpecDiff, share: Share, current_folder: &CurrentFolder) -> String {
    let mut groups = digest::groups(spec);
    groups.retain(|group| {
        share == Share::All || group.heading.deserves_a_look() == (share == Share::SecondLooks)
    });
    let changes: String = groups.iter().map(of_group).collect();
    if share == Share::SecondLooks && changes.is_empty() {
        return changes;
    }
    let mut text = format!("#### {}", as_text(&current_folder.show(spec.id.path())));
    if let Some(fate) = digest::fate(spec, current_folder) {
        text += &format!(" ({})", as_text(&fate));
    }
    text += "\n\n";
    if share == Share::SecondLooks {
        return text + &changes;
    }
    if let Some(progress) = digest::progress(spec) {
        text += &format!("{}.\n\n", capitalised(&progress));
    }
    if let Some(error) = &spec.error {
        text += &format!("**Not compared:** {}.\n\n", as_text(error));
    }
    if spec.has_only_ticks {
        text += &format!("{}.\n\n", capitalised(ONLY_SPECS));
    }
    text + &changes
}

fn of_group(group: &Group) -> String {
    let most = if group.heading.deserves_a_look() {
        MOST_SECOND_LOOKS
    } else {
        MOST_ITEMS
    };
    let mut bullets: String = group.items.iter().take(most).map(bullet).collect();
    if group.items.len() > most {
        bullets += &format!("- and {} more\n", group.items.len() - most);
    }
    let title = format!(
        "{} ({})",
        capitalised(group.heading.label()),
        group.items.len()
    );
    if group.heading.deserves_a_look() {
        format!("⚠️ **{title}**\n\n{bullets}\n")
    } else if group.items.len() > MOST_UNFOLDED {
        format!("<details><summary><b>{title}</b></summary>\n\n{bullets}\n</details>\n\n")
    } else {
        format!("**{title}**\n\n{bullets}\n")
    }
}

fn bullet(Item { change, pieces }: &Item) -> String {
    let shown = |text: &str| as_text(&clip_to(text, LONGEST_DESCRIPTION));
    let mut text = format!("- <b>{}</b> ", as_text(&clip(&change.task)));
    match (change.kind, &change.was) {
        (EventKind::Renumbered, Some(old)) => text += &format!("(was {}) ", shown(old)),
        (EventKind::Reworded, Some(old)) => {
            return format!(
                "{text}{}<br>was: {}\n",
                shown(&change.description),
                shown(old)
            );
        }
        _ => {}
    }
    text += &shown(&change.description);
    if let Some(backing) = digest::backing(change) {
        text += &format!(" <i>({})</i>", as_text(&backing));
    }
    if !pieces.is_empty() {
        text += "<br>was: ";
    }
    for piece in pieces {
        if piece.is_lost {
            text += &format!("<del>{}</del>", as_text(&piece.text));
        } else {
            text += &as_text(&piece.text);
        }
    }
    text + "\n"
}

/// For our own words, which start with an ASCII character.
fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}
