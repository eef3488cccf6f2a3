//! Words for the user that may hold paths and commands.
//!
//! Both stay data until they are reported, since only the report knows the current folder.

/// Builds a [`Phrase`] from strings, [`Command`]s, [`ProjectPath`]s and other phrases.
macro_rules! phrase {
    ($($part:expr),* $(,)?) => {
        $crate::diagnostic::Phrase::default()$(.and($part))*
    };
}
pub(crate) use phrase;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Words(String),
    Path(String),
    AnyOf(Vec<String>),
    Command(Command),
}

/// A path from the project's root, to be shown from wherever the user is.
pub struct ProjectPath<'a>(pub &'a str);

/// Something that the user can run to mend a finding. `spec` is a spec's project path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Ours, with the words before the spec.
    OnSpec {
        words: String,
        spec: String,
    },
    TakeOver {
        spec: String,
        task: String,
    },
    SyncAll,
    Update {
        spec: String,
        task: String,
        status: &'static str,
    },
    GitAdd {
        files: Vec<String>,
    },
    GitMove {
        from: String,
        to: String,
    },
    GitRestore {
        file: String,
    },
}

impl Command {
    pub fn on(words: &str, spec: impl Into<String>) -> Self {
        let (words, spec) = (words.to_owned(), spec.into());
        Self::OnSpec { words, spec }
    }
}

impl Phrase {
    /// "a, b or c", of project paths.
    pub fn any_of<'p>(paths: impl Iterator<Item = &'p str>) -> Self {
        Part::AnyOf(paths.map(str::to_owned).collect()).into()
    }

    pub fn and(mut self, more: impl Into<Phrase>) -> Self {
        self.parts.extend(more.into().parts);
        self
    }
}

impl From<Part> for Phrase {
    fn from(part: Part) -> Self {
        Self { parts: vec![part] }
    }
}

impl From<String> for Phrase {
    fn from(words: String) -> Self {
        Part::Words(words).into()
    }
}

impl From<&str> for Phrase {
    fn from(words: &str) -> Self {
        words.to_owned().into()
    }
}

impl From<ProjectPath<'_>> for Phrase {
    fn from(path: ProjectPath) -> Self {
        Part::Path(path.0.to_owned()).into()
    }
}

impl From<Command> for Phrase {
    fn from(command: Command) -> Self {
        Part::Command(command).into()
    }
}

/// For a phrase that becomes part of another error's words. Paths are given from the project's root.
impl std::fmt::Display for Phrase {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for part in &self.parts {
            if let Part::Words(text) | Part::Path(text) = part {
                formatter.write_str(text)?;
            }
        }
        Ok(())
    }
}
