//! What an edit changed, or why it was refused.

use super::{BOLD, Printer, diff, human};
use crate::diagnostic::{Error, sort_findings};
use crate::edit::{Edit, Refusal};
use crate::source::paths;
use crate::source::text::{list, printable};
use crate::spec::SpecFiles;

pub fn changes(old: &SpecFiles, edit: &Edit, printer: Printer) -> String {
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
        printer.paint(BOLD, &printer.path(&old.folder)),
        changes.chain(remarks).collect::<String>()
    )
}

pub fn diff(old: &SpecFiles, edit: &Edit, printer: Printer) -> String {
    let changed = edit.changed_files(old).into_iter();
    changed
        .map(|(old, new)| diff::unified(&new.path, old.map(|old| &*old.text), &new.text, printer))
        .collect()
}

/// `outcome` is worded to follow the spec's path.
pub fn refusal(folder: &str, outcome: &str, mut refusal: Refusal, printer: Printer) -> String {
    sort_findings(&mut refusal.findings);
    let error = Error::new(format!(
        "{} {outcome}: {}",
        printer.path(folder),
        refusal.reason
    ))
    .help(refusal.help);
    human::findings(&refusal.findings, printer) + &human::error(&error, printer) + "\n"
}
