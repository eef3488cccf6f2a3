//! What git ignores. The walk hands over each `.gitignore` that it meets, which is far cheaper than asking git
//! about every folder, and works in repositories that libgit2 cannot open.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Repository;
use crate::source::paths;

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
        let global = settings.excludes_file.or_else(default_excludes_file);
        for file in global
            .into_iter()
            .chain([repository.common_dir.join("info/exclude")])
        {
            ignores.add("", &file);
        }
        ignores
    }

    /// A file that cannot be read ignores nothing, as in git.
    pub fn add(&mut self, folder: &str, file: &Path) {
        let Some(bytes) = file.is_file().then(|| std::fs::read(file).ok()).flatten() else {
            return;
        };
        let text = String::from_utf8_lossy(&bytes);
        let is_pattern = |line: &&str| !line.is_empty() && !line.starts_with('#');
        let mut patterns = text
            .trim_start_matches('\u{feff}')
            .lines()
            .filter(is_pattern)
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
        self.layers.extend(
            builder
                .build()
                .ok()
                .map(|patterns| (folder.to_owned(), patterns)),
        );
    }

    /// Paths must come in the order of a depth-first walk.
    pub fn matches(&mut self, path: &str, is_folder: bool) -> bool {
        while self
            .layers
            .pop_if(|(folder, _)| !paths::is_within(path, folder))
            .is_some()
        {}
        let verdicts = self.layers.iter().rev().map(|(folder, patterns)| {
            patterns.matched(path[folder.len()..].trim_start_matches('/'), is_folder)
        });
        verdicts
            .into_iter()
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

fn default_excludes_file() -> Option<PathBuf> {
    let configured = std::env::var_os("XDG_CONFIG_HOME")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from);
    Some(
        configured
            .or_else(|| Some(std::env::home_dir()?.join(".config")))?
            .join("git/ignore"),
    )
}
