//! Why a command could not run at all.

use std::io;
use std::path::Path;

use super::{Label, Phrase};
use crate::source::io_reason;

#[derive(Clone, Debug)]
pub struct Error {
    pub message: Phrase,
    pub help: Option<Phrase>,
    pub label: Option<Box<Label>>,
    /// Whether the cause lies in the configuration, which whoever works on the project can mend.
    pub is_of_configuration: bool,
}

impl Error {
    pub fn new(message: impl Into<Phrase>) -> Self {
        Self {
            message: message.into(),
            help: None,
            label: None,
            is_of_configuration: false,
        }
    }

    pub fn of_file(verb: &str, file: &Path, error: &io::Error) -> Self {
        let reason = io_reason(error);
        Self::new(format!("cannot {verb} `{}`: {reason}", file.display()))
    }

    pub fn help(mut self, help: impl Into<Phrase>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn at(mut self, label: Label) -> Self {
        self.label = Some(Box::new(label));
        self
    }
}
