//! What an edit changed, or why it was refused.

use super::{BOLD, Look, diff, human};
use crate::diagnostic::{Trouble, sort_findings};
use crate::edit::{Edit, Refusal};
use crate::paths;
use crate::spec::SpecFiles;
use crate::text::{list, printable};

pub fn changes(old: &SpecFiles, edit: &Edit, look: Look) -> String {
    let names = list(
        edit.changed_files(old)
            .iter()
            .map(|(_, new)| paths::name(&new.path)),
        "and",
    );
    let (headline, changes) = match names.as_str() {
        "" if edit.remarks.is_empty() => return String::new(),
        "" => ("unchanged".to_owned(), &[][..]),
        names => (format!("wrote {names}"), &edit.changes[..]),
    };
    let changes = changes
        .iter()
        .map(|change| format!("  {}\n", printable(change)));
    let remarks = edit
        .remarks
        .iter()
        .map(|remark| format!("  note: {}\n", printable(remark)));
    format!(
        "{}: {headline}\n{}",
        look.paint(BOLD, &look.path(&old.folder)),
        changes.chain(remarks).collect::<String>()
    )
}

pub fn diff(old: &SpecFiles, edit: &Edit, look: Look) -> String {
    let changed = edit.changed_files(old).into_iter();
    changed
        .map(|(old, new)| diff::unified(&new.path, old.map(|old| &*old.text), &new.text, look))
        .collect()
}

/// `outcome` is worded to follow the spec's path.
pub fn refusal(folder: &str, outcome: &str, mut refusal: Refusal, look: Look) -> String {
    sort_findings(&mut refusal.findings);
    let trouble = Trouble::new(format!(
        "{} {outcome}: {}",
        look.path(folder),
        refusal.reason
    ))
    .help(refusal.help);
    human::findings(&refusal.findings, look) + &human::trouble(&trouble, look) + "\n"
}
