//! Runs the binary in a real pseudo-terminal.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes};

/// Only so that a test that hangs fails.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Terminal {
    child: Child,
    keyboard: File,
    /// The program's own end, whose modes it may change.
    device: File,
    output: Receiver<Vec<u8>>,
    screen: Vec<u8>,
    /// How much of the screen has been waited for.
    seen: usize,
}

impl Terminal {
    pub fn start(mut command: Command) -> Self {
        let ours = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&ours).and(pty::unlockpt(&ours)).unwrap();
        let name = pty::ptsname(&ours, Vec::new()).unwrap();
        let device = File::from(
            rustix::fs::open(name, OFlags::RDWR | OFlags::NOCTTY, Mode::empty()).unwrap(),
        );
        let end = || device.try_clone().unwrap();
        let child = command
            .env("TERM", "xterm")
            .env("NO_COLOR", "1")
            .stdin(end())
            .stdout(end())
            .stderr(end())
            .spawn()
            .unwrap();
        let keyboard = File::from(ours);
        let (sender, output) = mpsc::channel();
        let mut reader = keyboard.try_clone().unwrap();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send(buffer[..length].to_vec());
            }
        });
        Self {
            child,
            keyboard,
            device,
            output,
            screen: Vec::new(),
            seen: 0,
        }
    }

    /// Waits for these words, after all that was waited for before.
    #[track_caller]
    pub fn shows(&mut self, words: &str) -> &mut Self {
        loop {
            let mut places = self.screen[self.seen..].windows(words.len());
            if let Some(at) = places.position(|place| place == words.as_bytes()) {
                self.seen += at + words.len();
                return self;
            }
            let Ok(more) = self.output.recv_timeout(PATIENCE) else {
                panic!("no {words:?} in:\n{}", self.text());
            };
            self.screen.extend(more);
        }
    }

    #[track_caller]
    pub fn answers(&mut self, line: &str) -> &mut Self {
        self.shows(",?]").types(line).types("\r")
    }

    pub fn types(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Waits until the program reads single keys.
    pub fn presses(&mut self, key: &str) -> &mut Self {
        while self.reads_lines() {
            assert!(self.child.try_wait().unwrap().is_none(), "{}", self.text());
            std::thread::yield_now();
        }
        self.types(key)
    }

    pub fn reads_lines(&self) -> bool {
        termios::tcgetattr(&self.device)
            .unwrap()
            .local_modes
            .contains(LocalModes::ICANON | LocalModes::ECHO)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.screen).into_owned()
    }

    pub fn end(&mut self) -> ExitStatus {
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
