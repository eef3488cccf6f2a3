//! Turns project paths into what the user would type in the current folder.

use std::path::Path;

use crate::source::paths;
use crate::source::text::shell_word;

/// By default, the project's root.
#[derive(Clone, Default)]
pub struct CurrentFolder {
    /// From the nearest folder that it shares with the root, down to the current folder.
    to_here: Vec<String>,
    /// From that shared folder down to the root.
    to_root: String,
}

impl CurrentFolder {
    pub fn new(root: &Path, current: &Path) -> Self {
        let pairs = root.components().zip(current.components());
        let shared = pairs.take_while(|(left, right)| left == right).count();
        Self {
            to_here: names_after(current, shared),
            to_root: names_after(root, shared).join("/"),
        }
    }

    pub fn show(&self, path: &str) -> String {
        if Path::new(path).is_absolute() {
            return path.to_owned();
        }
        let target = paths::join(&self.to_root, path);
        let names: Vec<&str> = target.split('/').filter(|name| !name.is_empty()).collect();
        let shared = names
            .iter()
            .zip(&self.to_here)
            .take_while(|(a, b)| a == b)
            .count();
        let mut steps = vec![".."; self.to_here.len() - shared];
        steps.extend(&names[shared..]);
        if steps.is_empty() {
            ".".to_owned()
        } else {
            steps.join("/")
        }
    }

    /// The path as an argument in a command that the user can paste.
    pub fn argument(&self, path: &str) -> String {
        let mut shown = self.show(path);
        if shown.starts_with('-') {
            shown.insert_str(0, "./");
        }
        shell_word(&shown).into_owned()
    }
}

fn names_after(path: &Path, skipped: usize) -> Vec<String> {
    path.iter()
        .skip(skipped)
        .map(|name| name.to_string_lossy().into_owned())
        .collect()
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
}
