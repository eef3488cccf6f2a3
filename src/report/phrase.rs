//! Words the paths and commands in a [`Phrase`], as they would be typed in the current folder.

use super::CurrentFolder;
use crate::diagnostic::{Command, Part, Phrase};
use crate::source::text::{list, shell_word};

impl CurrentFolder {
    pub fn phrase(&self, phrase: &Phrase) -> String {
        let mut text = String::new();
        for part in &phrase.parts {
            match part {
                Part::Words(words) => text += words,
                Part::Path(path) => text += &self.show(path),
                Part::AnyOf(paths) => text += &list(paths.iter().map(|path| self.show(path)), "or"),
                Part::Command(command) => text += &self.command(command),
            }
        }
        text
    }

    fn command(&self, command: &Command) -> String {
        match command {
            Command::OnSpec { words, spec } => format!("taskdrift {words} {}", self.argument(spec)),
            Command::TakeOver { spec, task } => {
                format!(
                    "taskdrift claim {} {} --force",
                    self.argument(spec),
                    shell_word(task)
                )
            }
            Command::SyncAll => "taskdrift sync".to_owned(),
            Command::Update { spec, task, status } => {
                let (spec, word) = (self.argument(spec), shell_word(task));
                if task.starts_with('-') {
                    format!("taskdrift update {spec} --status {status} -- {word}")
                } else {
                    format!("taskdrift update {spec} {word} --status {status}")
                }
            }
            Command::GitMove { from, to } => {
                format!("git mv {} {}", self.argument(from), self.argument(to))
            }
            // Unlike a plain restore, this also works once the deletion is staged.
            Command::GitRestore { file } => {
                format!("git restore --source=HEAD {}", self.argument(file))
            }
            Command::GitAdd { files } => format!("git add {}", self.arguments(files)),
        }
    }

    fn arguments(&self, paths: &[String]) -> String {
        let arguments: Vec<String> = paths.iter().map(|path| self.argument(path)).collect();
        arguments.join(" ")
    }
}
