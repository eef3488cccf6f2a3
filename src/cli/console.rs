//! Standard output and standard error.

use std::cell::OnceCell;
use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};

use super::Exit;
use crate::diagnostic::Error;
use crate::report::{CurrentFolder, Printer, github, human};
use crate::snapshot::take_warnings;
use crate::source::io_reason;
use crate::source::text::printable;

pub type Colour = clap::ColorChoice;

pub struct Console {
    colour: Colour,
    pub current_folder: CurrentFolder,
    /// Set when a GitHub runner reads the output, and would obey a command quoted in it.
    pub runner_token: Option<String>,
    /// While set, what is printed is an aside that must stay off stdout.
    pub prints_to_stderr: bool,
    write_error: OnceCell<io::Error>,
}

impl Console {
    pub fn new(colour: Colour) -> Self {
        Self {
            colour,
            current_folder: CurrentFolder::default(),
            runner_token: None,
            prints_to_stderr: false,
            write_error: OnceCell::new(),
        }
    }

    pub fn printer(&self) -> Printer<'_> {
        self.printer_for(&io::stdout())
    }

    pub fn error_printer(&self) -> Printer<'_> {
        self.printer_for(&io::stderr())
    }

    /// A closed pipe only means that the reader has seen enough. Any other failure fails the run.
    pub fn print(&self, text: &str) {
        if self.prints_to_stderr {
            return self.print_error(text);
        }
        let mut stdout = AutoStream::always(io::stdout().lock());
        if let Err(error) = stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush())
            && error.kind() != io::ErrorKind::BrokenPipe
        {
            self.write_error.get_or_init(|| error);
        }
    }

    pub fn print_error(&self, text: &str) {
        let mut stderr = AutoStream::always(io::stderr().lock());
        let _ = match &self.runner_token {
            Some(token) => stderr.write_all(github::as_plain_text(text, token).as_bytes()),
            None => stderr.write_all(text.as_bytes()),
        };
    }

    pub fn report(&self, error: &Error) {
        self.print_error(&human::error(error, self.error_printer()));
    }

    /// Even with `--quiet`, since the result rests on less than it seems to.
    pub fn print_warnings(&self) {
        for warning in take_warnings() {
            self.print_error(&format!("warning: {}\n", printable(&warning)));
        }
    }

    /// Reports what kept the command from running, or its output from being written.
    pub fn finish(&self, result: Result<Exit, Error>) -> Exit {
        let error = match (result, self.write_error.get()) {
            (Ok(exit), None) => return exit,
            (Ok(_), Some(error)) => {
                Error::new(format!("cannot write the output: {}", io_reason(error)))
            }
            (Err(error), _) => error,
        };
        self.report(&error);
        Exit::CouldNotRun
    }

    fn printer_for(&self, stream: &impl anstream::stream::RawStream) -> Printer<'_> {
        let has_colour = match self.colour {
            Colour::Auto => AutoStream::choice(stream) != ColorChoice::Never,
            Colour::Always => true,
            Colour::Never => false,
        };
        Printer {
            current_folder: &self.current_folder,
            has_colour,
        }
    }
}
