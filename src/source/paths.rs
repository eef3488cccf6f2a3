//! Project paths: relative to the project root, with `/`. The root itself is `""`.

use std::path::{Component, Path};

pub const TASKS_MD: &str = "tasks.md";
pub const TASKS_JSON: &str = "tasks.json";

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() {
        [folder, name].concat()
    } else {
        [folder, "/", name].concat()
    }
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The path, then each folder above it, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Whether the path's last components are `tail`.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

pub fn is_within(path: &str, folder: &str) -> bool {
    let rest = path.strip_prefix(folder);
    folder.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn pair_files(folder: &str) -> [String; 2] {
    [TASKS_MD, TASKS_JSON].map(|name| join(folder, name))
}

pub fn is_pair_file(path: &str) -> bool {
    matches!(name(path), TASKS_MD | TASKS_JSON)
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
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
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

/// Turns project paths into what the user would type in the current folder.
#[derive(Clone, Default)]
pub struct CurrentFolder {
    /// From the current folder to the nearest folder that it shares with the root.
    climb: Vec<String>,
    /// From that shared folder down to the root.
    descent: String,
}

impl CurrentFolder {
    pub fn new(root: &Path, current: &Path) -> Self {
        let pairs = root.components().zip(current.components());
        let shared = pairs.take_while(|(left, right)| left == right).count();
        let below = |path: &Path| -> Vec<String> {
            let name = |part: Component| part.as_os_str().to_string_lossy().into_owned();
            path.components().skip(shared).map(name).collect()
        };
        Self {
            climb: below(current),
            descent: below(root).join("/"),
        }
    }

    pub fn show(&self, path: &str) -> String {
        if Path::new(path).is_absolute() {
            return path.to_owned();
        }
        let target = join(&self.descent, path);
        let parts: Vec<&str> = target.split('/').filter(|part| !part.is_empty()).collect();
        let shared = parts
            .iter()
            .zip(&self.climb)
            .take_while(|(a, b)| a == b)
            .count();
        let mut steps = vec![".."; self.climb.len() - shared];
        steps.extend(&parts[shared..]);
        if steps.is_empty() {
            ".".to_owned()
        } else {
            steps.join("/")
        }
    }

    /// The path as an argument in a command that the user can paste.
    pub fn argument(&self, path: &str) -> String {
        let shown = self.show(path);
        let shown = if shown.starts_with('-') {
            format!("./{shown}")
        } else {
            shown
        };
        crate::source::text::shell_word(&shown).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_shown_from_the_current_folder() {
        let show =
            |current, path| CurrentFolder::new(Path::new("/a/repo"), Path::new(current)).show(path);
        assert_eq!(show("/a/repo", "specs/x"), "specs/x");
        assert_eq!(show("/a/repo/src", "specs/x"), "../specs/x");
        assert_eq!(show("/a/repo/specs", "specs/x"), "x");
        assert_eq!(show("/a/repo/specs/x", "specs/x"), ".");
        assert_eq!(show("/a/other", "specs/x"), "../repo/specs/x");
    }

    #[test]
    fn a_path_cannot_resolve_outside_the_project() {
        assert_eq!(resolve("a/b", "../c").as_deref(), Some("a/c"));
        assert_eq!(resolve("a", "../../c"), None);
        assert_eq!(resolve("a", "/c"), None);
    }
}
