//! What every rule is given.

use std::cell::OnceCell;
use std::sync::Arc;

use super::ignores::Ignores;
use crate::analysis::{AssignmentSet, Pair, Revision, Spec};
use crate::diagnostic::{Command, Phrase, Rule, phrase};
use crate::evidence::Places;
use crate::formats::agent_os::TaskFile;
use crate::formats::assignment::Assignment;
use crate::formats::list::TaskList;
use crate::formats::requirements::Trace;
use crate::formats::{JsonFile, tracker};
use crate::source::{Source, SpecId, paths};
use crate::versions::ProjectView;

/// What is being checked.
#[derive(Clone, Copy)]
pub enum Subject<'c> {
    Spec(&'c Spec<'c>),
    Assignments(&'c AssignmentSet<'c>),
    /// The base's version of a spec whose list is gone, other than with its whole folder.
    Departed {
        base: &'c Spec<'c>,
        /// Where the list lies unread, if it is not deleted.
        now_at: Option<&'c Arc<Source>>,
    },
    /// A tracker, and its entries that should lead to a spec and do not.
    Registry {
        file: &'c Arc<Source>,
        loose: &'c [&'c tracker::TrackerEntry],
    },
    /// A tracker with no entry, and the lists that are left without one.
    EmptyRegistry {
        /// The base's version, if it is deleted.
        file: &'c Arc<Source>,
        cause: Emptiness,
        lists: &'c [SpecId],
    },
    /// A folder that could not be listed, as a file that could not be read.
    Unlisted(&'c Arc<Source>),
    /// A task file whose name is in the wrong case. It is not read.
    Misnamed(&'c Arc<Source>),
}

/// Why a tracker has no entry.
#[derive(Clone, Copy)]
pub enum Emptiness {
    NoEntry,
    Emptied,
    Deleted,
}

/// A rule asks for what it can judge, and is silent if the subject has no such thing.
pub struct Context<'c> {
    pub subject: Subject<'c>,
    /// Absent when a file is judged by itself.
    pub project: Option<&'c ProjectView<'c>>,
    /// Only for a spec that a change touched.
    pub revision: Option<&'c Revision<'c>>,
    siblings: OnceCell<Vec<Arc<Source>>>,
    traces: OnceCell<Vec<Trace>>,
    ignores: OnceCell<Ignores>,
}

impl<'c> Context<'c> {
    pub fn new(
        subject: Subject<'c>,
        revision: Option<&'c Revision<'c>>,
        project: Option<&'c ProjectView<'c>>,
    ) -> Self {
        Self {
            subject,
            project,
            revision,
            siblings: OnceCell::new(),
            traces: OnceCell::new(),
            ignores: OnceCell::new(),
        }
    }

    pub fn alone(spec: &'c Spec<'c>) -> Self {
        Self::new(Subject::Spec(spec), None, None)
    }

    /// Whether the team has turned the rule off for this spec.
    pub fn is_off(&self, rule: &Rule) -> bool {
        self.project
            .zip(self.spec())
            .is_some_and(|(project, spec)| project.finder.config.is_off(rule, spec.id()))
    }

    /// What the list cites, held against the files beside it.
    pub fn traces(&self) -> &[Trace] {
        self.traces.get_or_init(|| match self.handwritten_list() {
            Some(list) => Trace::all(list, |name| self.sibling(name)),
            None => Vec::new(),
        })
    }

    /// A file beside the list, if it is there and is text.
    pub fn sibling(&self, name: &str) -> Option<Arc<Source>> {
        let source = self
            .siblings()
            .iter()
            .find(|source| paths::name(&source.path) == name)?;
        if source.error.is_some() {
            self.project?.pass_over(
                &source.path,
                "cannot be read, so what cites it is not checked",
            );
            return None;
        }
        Some(Arc::clone(source))
    }

    /// The same, with no note if it is not text.
    pub fn readable_sibling(&self, name: &str) -> Option<&Arc<Source>> {
        self.siblings()
            .iter()
            .find(|source| paths::name(&source.path) == name && source.error.is_none())
    }

    /// For the paths that tasks name. Nothing without git.
    pub fn places(&self) -> Option<Places<'c>> {
        Some(Places::new(
            self.project?.lookup.as_ref()?,
            self.spec().map(Spec::id),
        ))
    }

    fn siblings(&self) -> &[Arc<Source>] {
        self.siblings
            .get_or_init(|| match (self.spec(), self.project) {
                (Some(spec), Some(project)) => spec
                    .id()
                    .siblings()
                    .filter_map(|path| project.finder.read_if_there(&path))
                    .collect(),
                _ => Vec::new(),
            })
    }

    /// None count where a spec is judged for a write.
    pub(super) fn ignores(&self) -> &Ignores {
        let list = match self.subject {
            Subject::Spec(spec) | Subject::Departed { base: spec, .. } => spec.list.as_ref(),
            _ => None,
        };
        self.ignores.get_or_init(|| match (list, self.project) {
            (Some(list), Some(_)) => Ignores::read(list, self.siblings()),
            _ => Ignores::default(),
        })
    }

    pub fn spec(&self) -> Option<&'c Spec<'c>> {
        match self.subject {
            Subject::Spec(spec) => Some(spec),
            _ => None,
        }
    }

    pub fn assignment_set(&self) -> Option<&'c AssignmentSet<'c>> {
        match self.subject {
            Subject::Assignments(set) => Some(set),
            _ => None,
        }
    }

    pub fn assignments(&self) -> &'c [Assignment<'c>] {
        self.assignment_set().map_or(&[], |set| &set.files)
    }

    /// The spec's `tasks.md`, if every task in it was read, and each only once.
    pub fn list(&self) -> Option<&'c TaskList<'c>> {
        self.spec()?.sound_list()
    }

    /// The same, unless a generator wrote it.
    pub fn handwritten_list(&self) -> Option<&'c TaskList<'c>> {
        self.list().filter(|list| list.format.is_written_by_hand())
    }

    /// The revision, and the list as it reads it, unless a generator wrote that.
    pub fn reviewed_by_hand(&self) -> Option<(&'c Revision<'c>, &'c TaskList<'c>)> {
        let revision = self.revision?;
        let list = revision
            .list()
            .filter(|list| list.format.is_written_by_hand())?;
        Some((revision, list))
    }

    /// The spec's `tasks.json`, if it is ours and each id in it names one task.
    pub fn task_file(&self) -> Option<&'c TaskFile<'c>> {
        self.spec()?.sound_file()
    }

    /// Both of those, compared.
    pub fn pair(&self) -> Option<Pair<'c, 'c>> {
        self.spec()?.pair()
    }

    /// Every JSON file of the subject, broken or not.
    pub fn json_files(&self) -> impl Iterator<Item = &'c JsonFile<'c>> {
        let of_spec = self.spec().and_then(|spec| spec.json.as_ref());
        of_spec
            .into_iter()
            .chain(self.assignments().iter().map(|file| &file.json))
    }

    /// Every file of the subject, readable or not.
    pub fn sources(&self) -> impl Iterator<Item = &'c Arc<Source>> {
        let other = match self.subject {
            Subject::Spec(spec) => spec.files.markdown.as_ref(),
            Subject::Unlisted(file) | Subject::Registry { file, .. } => Some(file),
            Subject::Assignments(_)
            | Subject::Misnamed(_)
            | Subject::Departed { .. }
            | Subject::EmptyRegistry { .. } => None,
        };
        other
            .into_iter()
            .chain(self.json_files().map(JsonFile::source))
    }

    /// For a command that names the spec.
    pub fn spec_path(&self) -> String {
        self.spec().map_or("", Spec::path).to_owned()
    }

    /// "run `taskdrift sync FOLDER`"
    pub fn run_sync(&self) -> Phrase {
        phrase!["run `", Command::on("sync", self.spec_path()), "`"]
    }

    /// The help for a mistake in the JSON that sync repairs, where it may write.
    pub fn sync_or(&self, by_hand: &str) -> Phrase {
        if self.spec().is_some_and(Spec::is_editable) {
            self.run_sync()
        } else {
            by_hand.into()
        }
    }
}
