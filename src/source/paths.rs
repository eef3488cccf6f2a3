//! Project paths: relative to the project root, with `/`. The root itself is `""`.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

pub const TASKS_MD: &str = "tasks.md";
pub const TASKS_JSON: &str = "tasks.json";

pub const REQUIREMENTS_MD: &str = "requirements.md";
pub const SPEC_MD: &str = "spec.md";
/// cc-sdd's record of a spec's phase.
pub const SPEC_JSON: &str = "spec.json";
/// The files beside a list that it is held against.
pub const SIBLINGS: [&str; 3] = [REQUIREMENTS_MD, SPEC_MD, SPEC_JSON];

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() {
        [folder, name].concat()
    } else {
        [folder, "/", name].concat()
    }
}

pub fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

pub fn name(path: &str) -> &str {
    &path[last_slash(path).map_or(0, |slash| slash + 1)..]
}

/// Names are short, and for them this is several times faster than `rfind`.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The path, then each folder above it, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Whether the path's last components are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// Whether the path, or a folder above it, ends with one of these.
pub fn is_below_any(path: &str, tails: &[&str]) -> bool {
    !tails.is_empty()
        && ancestors(path).any(|above| tails.iter().any(|tail| ends_with(above, tail)))
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn is_pair_file(path: &str) -> bool {
    matches!(name(path), TASKS_MD | TASKS_JSON)
}

/// A task file's name but for its case, as in `TASKS.md`.
pub fn is_misnamed_pair_file(path: &str) -> bool {
    let is_like = |wanted: &str| name(path).eq_ignore_ascii_case(wanted);
    (is_like(TASKS_MD) || is_like(TASKS_JSON)) && !is_pair_file(path)
}

/// Where `relative` leads from `folder`, unless that is outside the project.
pub fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || Path::new(relative).is_absolute() {
        return None;
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// As it stands in a URI.
pub fn percent_encode(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.')
        .remove(b'~');
    utf8_percent_encode(path, ESCAPED).to_string()
}

pub fn from_native(relative: &Path) -> String {
    if cfg!(unix) {
        return relative.to_string_lossy().into_owned();
    }
    let parts = relative
        .components()
        .map(|part| part.as_os_str().to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_resolve_outside_the_project() {
        assert_eq!(resolve("a/b", "../c").as_deref(), Some("a/c"));
        assert_eq!(resolve("a", "../../c"), None);
        assert_eq!(resolve("a", "/c"), None);
    }
}
