//! A task file whose name is in the wrong case.

use crate::diagnostic::{Command, Label, phrase};
use crate::rules::{Context, Findings, Subject};
use crate::source::Span;
use crate::source::paths;

pub fn file_name(context: &Context, findings: &mut Findings) {
    let Subject::Misnamed(file) = context.subject else {
        return;
    };
    let name = paths::name(&file.path);
    let wanted = name.to_ascii_lowercase();
    let rename = Command::GitMove {
        from: file.path.clone(),
        to: paths::join(paths::parent(&file.path), &wanted),
    };
    findings.add(
        format!("{name} must be named {wanted}, so this spec was not checked"),
        Label::new(file, Span::default(), ""),
        phrase!["rename it, as with `", rename, "`"],
    );
}
