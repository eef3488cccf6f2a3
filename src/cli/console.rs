//! Standard output and standard error.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use super::{Exit, Outcome};
use crate::diagnostic::Error;
use crate::report::{Printer, github, human};
use crate::source::io_reason;
use crate::source::paths::CurrentFolder;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Colour {
    Auto,
    Always,
    Never,
}

pub struct Console {
    colour: Colour,
    /// How the paths in a [`Error`] are shown.
    pub current_folder: CurrentFolder,
    /// Set when a GitHub runner reads the output, and would obey a command quoted in it.
    pub runner_token: Option<String>,
    write_error: Option<io::Error>,
}

impl Console {
    pub fn new(colour: Colour) -> Self {
        Self {
            colour,
            current_folder: CurrentFolder::default(),
            runner_token: None,
            write_error: None,
        }
    }

    pub fn printer<'v>(&self, current_folder: &'v CurrentFolder) -> Printer<'v> {
        Printer {
            current_folder,
            has_colour: self.has_colour(&io::stdout()),
        }
    }

    pub fn error_printer<'v>(&self, current_folder: &'v CurrentFolder) -> Printer<'v> {
        Printer {
            current_folder,
            has_colour: self.has_colour(&io::stderr()),
        }
    }

    /// A closed pipe only means that the reader has seen enough. Any other failure fails the run.
    pub fn print(&mut self, text: &str) {
        let mut stdout = AutoStream::always(io::stdout().lock());
        let written = stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush());
        self.write_error = self.write_error.take().or(written
            .err()
            .filter(|error| error.kind() != io::ErrorKind::BrokenPipe));
    }

    pub fn print_error(&self, text: &str) {
        let guarded = self
            .runner_token
            .as_ref()
            .map(|token| github::as_plain_text(text, token));
        let _ = AutoStream::always(io::stderr().lock())
            .write_all(guarded.as_deref().unwrap_or(text).as_bytes());
    }

    pub fn report(&self, error: &Error) {
        self.print_error(&human::error(
            error,
            self.error_printer(&self.current_folder),
        ));
    }

    pub fn finish(&mut self, outcome: Outcome) -> Exit {
        let unwritten = self
            .write_error
            .take()
            .map(|error| Error::new(format!("cannot write the output: {}", io_reason(&error))));
        outcome
            .and_then(|exit| unwritten.map_or(Ok(exit), Err))
            .unwrap_or_else(|error| {
                self.report(&error);
                Exit::CouldNotRun
            })
    }

    fn has_colour(&self, stream: &impl anstream::stream::RawStream) -> bool {
        match self.colour {
            Colour::Auto => AutoStream::choice(stream) != ColorChoice::Never,
            Colour::Always => true,
            Colour::Never => false,
        }
    }
}
