//! Gives each test its own project, home folder and PATH.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_taskdrift");
/// 2026-05-04T12:00:00Z
pub const NOON: i64 = 1_777_896_000;

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Project {
    pub home: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.stdout.contains(words) || self.stderr.contains(words),
            "no {words:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"))
    }
}

impl Project {
    pub fn new() -> Self {
        let project = Self {
            home: tempfile::tempdir().unwrap(),
        };
        fs::create_dir(project.path("")).unwrap();
        project
    }

    pub fn with_git() -> Self {
        let project = Self::new();
        project.git("init -q -b main");
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.home.path().join("project").join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn load(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        assert!(self.read(path).contains(old), "no {old:?} in {path}");
        self.write(path, self.read(path).replacen(old, new, 1))
    }

    pub fn change(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut value = self.load(path);
        edit(&mut value);
        self.write(path, format!("{value:#}\n"))
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars_os() {
            let is_ambient = [
                "GIT",
                "RUNNER_",
                "PRE_COMMIT",
                "CLAUDE_",
                "XDG_",
                "CARGO_HOME",
                "CLICOLOR",
                "NO_COLOR",
            ];
            if is_ambient
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        let folders = [Path::new(BINARY).parent().unwrap().to_owned()]
            .into_iter()
            .chain(search_path_without_taskdrift());
        command
            .current_dir(self.path(""))
            .env("PATH", std::env::join_paths(folders).unwrap());
        command
            .env("HOME", self.home.path())
            .env("SOURCE_DATE_EPOCH", NOON.to_string());
        command.envs([("GIT_CONFIG_NOSYSTEM", "1"), ("GIT_EDITOR", "true")]);
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
    }

    /// As from a GUI client.
    pub fn command_without_taskdrift(&self, program: &str) -> Command {
        let mut command = self.command(program);
        command.env(
            "PATH",
            std::env::join_paths(search_path_without_taskdrift()).unwrap(),
        );
        command
    }

    pub fn taskdrift(&self, words: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(words.split_whitespace());
        command
    }

    pub fn run(&self, words: &str) -> Ran {
        Ran::of(&mut self.taskdrift(words))
    }

    pub fn run_in(&self, folder: &str, words: &str) -> Ran {
        Ran::of(self.taskdrift(words).current_dir(self.path(folder)))
    }

    /// Each finding of a check as `rule task`, sorted.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let ran = self.run(&format!("check --format json {arguments}"));
        let report = ran.json();
        let strict = arguments.contains("--strict") && report["summary"]["warnings"] != 0;
        ran.exits(i32::from(strict || report["summary"]["errors"] != 0));
        let name = |finding: &Value| {
            format!(
                "{} {}",
                finding["rule"].as_str().unwrap(),
                finding["task"].as_str().unwrap_or("")
            )
        };
        let mut names: Vec<String> = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|f| name(f).trim().to_owned())
            .collect();
        names.sort();
        names
    }

    #[track_caller]
    pub fn finds(&self, arguments: &str, wanted: &[&str]) -> &Self {
        assert_eq!(self.findings(arguments), wanted);
        self
    }

    pub fn try_git(&self, words: &str) -> Ran {
        Ran::of(self.command("git").args(words.split_whitespace()))
    }

    #[track_caller]
    pub fn git(&self, words: &str) -> &Self {
        self.try_git(words).exits(0);
        self
    }

    /// Commits everything, past any hook.
    pub fn commit(&self) -> &Self {
        self.git("add -A").git("commit -q --no-verify -m change")
    }
}

fn search_path_without_taskdrift() -> Vec<PathBuf> {
    let name = Path::new(BINARY).file_name().unwrap();
    std::env::split_paths(&std::env::var_os("PATH").unwrap())
        .filter(|folder| !folder.join(name).exists())
        .collect()
}
