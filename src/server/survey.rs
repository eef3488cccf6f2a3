//! Checks whole projects on a thread of its own, so that no keystroke waits for that.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::diagnostics::{self, FileDiagnostics};
use super::documents::{Documents, OpenProject};
use super::guarded;
use crate::commands::{StaleList, check_project};

/// It looks for changes after at least this long, and after fifty times as long as that look takes.
const SHORTEST_REST: Duration = Duration::from_secs(1);

/// What to check: the projects at these folders, with these buffers.
pub struct Job {
    pub number: u64,
    pub documents: Documents,
    pub folders: Vec<PathBuf>,
    /// Set for a client that sends no file events.
    pub looks_for_changes: bool,
}

#[derive(Default)]
pub struct Survey {
    /// That of its job.
    pub number: u64,
    /// By decoded path.
    pub files: BTreeMap<PathBuf, Arc<FileDiagnostics>>,
    /// By root.
    pub stale: BTreeMap<PathBuf, Vec<StaleList>>,
    /// Why a project could not be checked, by its root.
    pub troubles: BTreeMap<PathBuf, String>,
    pub specs: usize,
}

/// Runs until no more jobs can come. Of several that wait, only the last is done.
pub fn serve(jobs: &Receiver<Job>, config_file: Option<&Path>, deliver: impl Fn(Survey)) {
    let Ok(mut job) = jobs.recv() else { return };
    loop {
        if let Some(newer) = jobs.try_iter().last() {
            job = job.followed_by(newer);
        }
        let mut watch = Watch::default();
        let survey = guarded(|| job.run(config_file, &mut watch));
        deliver(survey.unwrap_or(Survey {
            number: job.number,
            ..Survey::default()
        }));
        let mut rest = SHORTEST_REST;
        loop {
            match jobs.recv_timeout(rest) {
                Ok(newer) => break job = job.followed_by(newer),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    let start = Instant::now();
                    if watch.has_changed() {
                        break;
                    }
                    rest = SHORTEST_REST.max(50 * start.elapsed());
                }
            }
        }
    }
}

impl Job {
    fn followed_by(self, mut newer: Self) -> Self {
        newer.documents.caches = self.documents.caches;
        newer
    }

    fn run(&mut self, config_file: Option<&Path>, watch: &mut Watch) -> Survey {
        let mut survey = Survey {
            number: self.number,
            ..Survey::default()
        };
        self.documents.look_afresh();
        for mut open in self.documents.projects_at(&self.folders) {
            if self.looks_for_changes {
                watch.add_project(&open);
            }
            let root = open.project.root.clone();
            match check_project(&mut open.project, config_file) {
                Ok(found) => {
                    // Git may ignore these, and a client then may not watch them.
                    for path in found.checked.iter().filter(|_| self.looks_for_changes) {
                        watch.add(root.join(path));
                    }
                    let files = diagnostics::by_file(&open, &found.findings);
                    survey
                        .files
                        .extend(files.into_iter().map(|(file, all)| (file, Arc::new(all))));
                    survey.specs += found.specs;
                    survey.stale.insert(root, found.stale);
                }
                Err(error) => drop(survey.troubles.insert(root, diagnostics::trouble(&error))),
            }
        }
        survey
    }
}

/// Places on disk, each with a stamp of what it held. Taking one starts no process and reads no task file.
#[derive(Default)]
struct Watch(Vec<(PathBuf, u64)>);

impl Watch {
    /// To be called before it is checked, so that no change falls between the two.
    fn add_project(&mut self, open: &OpenProject) {
        self.add(open.project.root.clone());
        if let Some(repository) = &open.project.repository {
            for name in ["HEAD", "index", "logs/HEAD"] {
                self.add(repository.git_dir.join(name));
            }
        }
    }

    fn add(&mut self, place: PathBuf) {
        let stamp = stamp_of(&place);
        self.0.push((place, stamp));
    }

    fn has_changed(&self) -> bool {
        self.0
            .iter()
            .any(|(place, stamp)| stamp_of(place) != *stamp)
    }
}

fn stamp_of(place: &Path) -> u64 {
    let mut walk = ignore::WalkBuilder::new(place);
    let entries = walk
        .hidden(false)
        .ignore(false)
        .parents(false)
        .filter_entry(|entry| entry.file_name() != ".git")
        .build();
    let stamps = entries.flatten().map(|entry| {
        let mut hasher = DefaultHasher::new();
        let file = entry.metadata().ok().filter(|metadata| metadata.is_file());
        (
            entry.path(),
            file.map(|file| (file.len(), file.modified().ok())),
        )
            .hash(&mut hasher);
        hasher.finish()
    });
    stamps.fold(0, u64::wrapping_add)
}
