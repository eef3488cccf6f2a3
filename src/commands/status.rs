//! `status`: where each spec stands.

use std::cell::LazyCell;
use std::path::PathBuf;

use jiff::Timestamp;

use super::Workspace;
use crate::analysis::Spec;
use crate::diagnostic::{Error, Phrase, ProjectPath, phrase};
use crate::engine::Engine;
use crate::model::ListIndex;
use crate::plan::{Progress, Queue};
use crate::rules;
use crate::snapshot::Snapshot;
use crate::source::in_parallel;
use crate::source::{SpecId, paths, time};
use crate::versions::{ProjectView, Team};

#[derive(Default)]
pub struct Overview {
    pub specs: Vec<Progress>,
    pub queues: Vec<Queue>,
    /// Why each of the other specs is left out.
    pub left_out: Vec<Error>,
    /// About the configuration, for stderr.
    pub notes: Vec<Phrase>,
    /// With no spec, the markdown files that could be named.
    pub likely_lists: Vec<String>,
}

impl Workspace<'_> {
    /// `arguments` are those that the project was located by.
    pub fn status(&self, arguments: &[PathBuf], now: Timestamp) -> Result<Overview, Error> {
        let view = self.view();
        let finder = &view.finder;
        let targets = self.targets_at(&self.paths_or_names(arguments)?)?;
        self.search_names(&view, &targets.specs);
        let engine = Engine::new(&view);
        let team = self.team()?;
        let results = in_parallel(&targets.specs, |id| {
            finder.with_spec(id, |spec| {
                // The faults of what is over can mislead nobody.
                if !spec.is_archived() && spec.marked_done().is_none() {
                    require_whole(spec)?;
                }
                let lenient = spec.read_leniently();
                let spec = lenient.as_ref().unwrap_or(spec);
                let holders = team.as_ref().map(|team| team.holders(spec));
                let mut progress =
                    Progress::new(spec, &holders.unwrap_or_default(), now.as_second());
                self.date_claims(id, &mut progress, team.as_ref(), &view, now);
                let survey = engine.likely_done(spec);
                let id_of = |task: ListIndex| spec.tasks.id(task.combined()).to_owned();
                progress.likely_done = survey.tasks().into_iter().map(id_of).collect();
                let first = survey.evidence.first();
                progress.evidence = first.map(|first| rules::describe_evidence(&first.fact));
                progress.guess = rules::describe_guess(&survey).filter(|_| first.is_none());
                let changed = self.last_changed(id, &view);
                progress.last_changed = changed.map(time::format);
                progress.age = changed.map(|changed| now.as_second() - changed.as_second());
                Ok(progress)
            })
        });
        let mut overview = Overview::default();
        for result in results {
            match result {
                Ok(progress) => overview.specs.push(progress),
                Err(error) => overview.left_out.push(error),
            }
        }
        let are_neighbours = |one: &Progress, other: &Progress| {
            paths::parent(&one.path) == paths::parent(&other.path)
        };
        for neighbours in overview.specs.chunk_by_mut(are_neighbours) {
            neighbours.sort_by_key(|spec| spec.place_in_tracker.unwrap_or(usize::MAX));
        }
        for (root, set) in &targets.sets {
            overview.queues.push(finder.with_set(root, set, Queue::new));
        }
        if targets.is_empty() {
            overview.likely_lists = finder.likely_lists();
        }
        overview.notes = targets.notes;
        Ok(overview)
    }

    /// A claim of this checkout goes by the spec's files, since several agents may share the rest.
    pub(super) fn date_claims(
        &self,
        id: &SpecId,
        progress: &mut Progress,
        team: Option<&Team>,
        view: &ProjectView,
        now: Timestamp,
    ) {
        let changed_here = LazyCell::new(|| {
            let changed = |file: String| {
                self.last_changed(&SpecId::of_file(&file), view)
                    .or(self.modified(&file))
            };
            let files = id.files().filter(|file| view.finder.snapshot.has(file));
            files.filter_map(changed).max().map(Timestamp::as_second)
        });
        for task in progress.tasks.iter_mut().filter(|task| task.is_claimed) {
            let changed = match team.zip(task.taken_by.as_ref()) {
                Some((team, name)) => team.last_change(name),
                None => *changed_here,
            };
            task.idle_seconds = changed.map(|changed| (now.as_second() - changed).max(0));
        }
    }

    fn modified(&self, file: &str) -> Option<Timestamp> {
        let metadata = self.project.root.join(file).metadata().ok()?;
        metadata.modified().ok()?.try_into().ok()
    }

    /// By its last commit, or by the file itself if it has been edited since. A move is no change.
    pub(super) fn last_changed(&self, id: &SpecId, view: &ProjectView) -> Option<Timestamp> {
        let lookup = view.lookup.as_ref()?;
        let committed = view.committed_path(id)?;
        let is_edited = if committed == id.list() {
            lookup.is_uncommitted(id.list())
        } else {
            lookup.versions.tip?.read(&committed) != lookup.versions.current.read(id.list())
        };
        if is_edited {
            return self.modified(id.list());
        }
        let last = view
            .lineage(id, usize::MAX)
            .find(|version| !version.is_move_only)?;
        let commit = lookup.history.latest_change_to(&last.path, last.commit)?;
        let is_edge = commit.is_first && lookup.history.is_cut_off();
        Timestamp::from_second(commit.time)
            .ok()
            .filter(|_| !is_edge)
    }
}

/// Showing one file's view while the other is unreadable would hand out work that may be taken.
fn require_whole(spec: &Spec) -> Result<(), Error> {
    let json_is_whole =
        !spec.has_json_of_ours() || spec.sound_file().is_some_and(|file| file.is_complete);
    if spec.has_whole_markdown() && json_is_whole {
        return Ok(());
    }
    let cause = rules::why_unreadable(spec);
    Err(
        Error::new(phrase![ProjectPath(spec.path()), " is left out: ", cause])
            .help("`taskdrift check` shows where"),
    )
}
