//! A new spec that takes the number of a folder beside it.

use super::{Context, Findings};
use crate::diagnostic::{Command, Label, phrase};
use crate::source::paths;
use crate::source::text::clip;

pub fn duplicate_spec_number(context: &Context, findings: &mut Findings) {
    let (Some(spec), Some(project), Some(revision)) =
        (context.spec(), context.project, context.revision)
    else {
        return;
    };
    let (root, name) = (paths::parent(spec.folder()), paths::name(spec.folder()));
    let (Some(number), Some(source)) = (leading_number(name), context.sources().next()) else {
        return;
    };
    let had_it = revision
        .base
        .is_some_and(|base| leading_number(paths::name(base.folder())) == Some(number));
    if had_it || spec.is_archived() {
        return;
    }
    let siblings = project.folders_in(root);
    // Of two new specs with one number, the later is reported.
    let other = siblings.iter().find(|other| {
        leading_number(other) == Some(number)
            && *other != name
            && (other.as_str() < name || !project.is_new_spec(&paths::join(root, other)))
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
        from: spec.folder().to_owned(),
        to: paths::join(root, &format!("{next:0width$}{rest}")),
    };
    findings.add(
        format!(
            "the new spec {} has the same number as {}",
            clip(name),
            clip(other)
        ),
        Label::new(source, source.line(1), ""),
        phrase!["give it the next free number, as with `", rename, "`"],
    );
}

/// The 4 of `004-search`. A number with another after it is part of a date.
fn leading_number(name: &str) -> Option<u16> {
    let rest = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &name[..name.len() - rest.len()];
    let title = rest.strip_prefix(['-', '_', ' ', '.'])?;
    let after_number = title.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_date =
        after_number.len() < title.len() && !after_number.starts_with(char::is_alphabetic);
    if digits.len() > 3 || is_date {
        None
    } else {
        digits.parse().ok()
    }
}
