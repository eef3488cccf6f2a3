//! What git ignores. The walk hands over each `.gitignore` that it meets, which is far cheaper than
//! asking git about every folder, and works in repositories that libgit2 cannot open.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Repository;
use crate::source::paths;

#[derive(Clone)]
pub struct Ignores {
    /// Each file's patterns and the folder that they start from, weakest first.
    layers: Vec<(String, Gitignore)>,
    ignores_case: bool,
}

impl Ignores {
    pub fn new(repository: &Repository) -> Self {
        let settings = repository.settings();
        let mut ignores = Self {
            layers: Vec::new(),
            ignores_case: settings.ignores_case,
        };
        if let Some(global) = settings.excludes_file.or_else(default_excludes_file) {
            ignores.add("", &global);
        }
        ignores.add("", &repository.common_dir.join("info/exclude"));
        ignores
    }

    /// A file that cannot be read ignores nothing, as in git.
    pub fn add(&mut self, folder: &str, file: &Path) {
        // Opening a pipe would block.
        if !file.is_file() {
            return;
        }
        if let Ok(bytes) = std::fs::read(file) {
            self.add_patterns(folder, &bytes);
        }
    }

    pub fn add_patterns(&mut self, folder: &str, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let mut patterns = text
            .trim_start_matches('\u{feff}')
            .lines()
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .peekable();
        if patterns.peek().is_none() {
            return;
        }
        let mut builder = GitignoreBuilder::new(".");
        let _ = builder.case_insensitive(self.ignores_case);
        for pattern in patterns {
            // Braces are plain characters to git. A pattern that does not parse matches nothing.
            let _ = builder.add_line(None, &pattern.replace('{', "[{]").replace('}', "[}]"));
        }
        if let Ok(patterns) = builder.build() {
            self.leave_others(folder);
            self.layers.push((folder.to_owned(), patterns));
        }
    }

    /// Paths must come in the order of a depth-first walk.
    pub fn matches(&mut self, path: &str, is_folder: bool) -> bool {
        self.leave_others(paths::parent(path));
        for (folder, patterns) in self.layers.iter().rev() {
            let relative = path[folder.len()..].trim_start_matches('/');
            let verdict = patterns.matched(relative, is_folder);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }

    /// Forgets the folders that the walk has left.
    fn leave_others(&mut self, current: &str) {
        self.layers
            .retain(|(folder, _)| paths::is_within(current, folder));
    }
}

fn default_excludes_file() -> Option<PathBuf> {
    let config_home = match std::env::var_os("XDG_CONFIG_HOME") {
        Some(folder) if !folder.is_empty() => PathBuf::from(folder),
        _ => std::env::home_dir()?.join(".config"),
    };
    Some(config_home.join("git/ignore"))
}
