//! Work that is newly called done, while none of the files that it names is there.

mod backing;
mod excuses;

use backing::{Backing, Written};
use excuses::Excuses;
use rustc_hash::FxHashSet;

use crate::compare::history::EventKind;
use crate::diagnostic::{Command, Phrase, phrase};
use crate::evidence::Places;
use crate::formats::assignment::Stage;
use crate::formats::list::{NamedFile, Role};
use crate::model::file_key;
use crate::rules::assignments::stages_in_base;
use crate::rules::{Context, Findings};
use crate::source::Span;
use crate::source::text::{clip, clip_to, list as listed, quoted};
use crate::syntax::markdown::{Action, is_certain_path};

const LONGEST_SHOWN_PATH: usize = 200;

/// The named files that are not there.
struct Absence<'a> {
    files: Vec<&'a NamedFile>,
    /// Their paths, if they are on disk and only left out of the commit.
    untracked: Vec<String>,
}

pub fn unbacked_tick(context: &Context, findings: &mut Findings) {
    if let Some(places) = context
        .places()
        .filter(|places| places.lookup.versions.base.is_some())
    {
        add_for_ticks(context, places, findings);
        add_for_assignments(context, places, findings);
    }
}

fn add_for_ticks(context: &Context, places: Places, findings: &mut Findings) {
    let Some(revision) = context.revision else {
        return;
    };
    let (Some(list), Some(delta)) = (revision.list(), &revision.delta) else {
        return;
    };
    if !list.may_name_files() {
        return;
    }
    let excuses = Excuses::new(list);
    let backing = Backing::new(places, Some(revision), context.project);
    let mut reported = FxHashSet::default();
    for event in revision.events_of(EventKind::Ticked) {
        let Some(task) = event.new else { continue };
        let files = list.named_files(task);
        let is_backed = || {
            excuses.cover_task(task, &files)
                || backing.is_named_in_note(list.description(task))
                || backing.has_any(
                    &files,
                    event
                        .old
                        .map_or(Written::AfterWork, |_| Written::BeforeWork),
                )
        };
        let Some(absence) = Absence::of(&files, places, is_backed) else {
            continue;
        };
        reported.extend(files.iter().map(|file| (Some(task), file.path.clone())));
        let (what, help) = absence.describe(places, "untick the task");
        findings
            .add(
                format!("task {} is ticked, but {what}", list.name(task)),
                list.label(absence.files[0].span, "not there"),
                help,
            )
            .related([list.label_status(task, "newly ticked")])
            .hint_if(absence.untracked.is_empty())
            .task(list.id(task));
    }
    for check in &delta.checklist.ticked {
        let entry = &list.outline.entries[check.entry];
        let files = list.files_of_check(entry);
        let is_new = |file: &NamedFile| {
            !revision
                .old_list()
                .is_some_and(|old| old.source.text.contains(list.text(file.span)))
        };
        let is_backed = || {
            files
                .iter()
                .any(|file| reported.contains(&(check.owner, file.path.clone())))
                || excuses.cover_check(entry, check.owner, &files)
                || backing.has_any(
                    &files,
                    if files.iter().all(is_new) {
                        Written::AfterWork
                    } else {
                        Written::BeforeWork
                    },
                )
        };
        let Some(absence) = Absence::of(&files, places, is_backed) else {
            continue;
        };
        let (what, help) = absence.describe(places, "untick the box");
        let message = format!("{} is ticked, but {what}", quoted(&check.words));
        let finding = findings.add(
            message,
            list.label(absence.files[0].span, "not there"),
            help,
        );
        finding.related(
            entry
                .checkbox()
                .map(|checkbox| list.label(checkbox.span, "newly ticked")),
        );
        finding
            .hint_if(absence.untracked.is_empty())
            .field(&check.words)
            .task = check.owner.map(|task| list.id(task).to_owned());
    }
}

fn add_for_assignments(context: &Context, places: Places, findings: &mut Findings) {
    let mut completed = context
        .assignments()
        .iter()
        .filter(|file| file.stage() == Some(Stage::Completed))
        .peekable();
    let Some(earlier) = completed.peek().and_then(|_| stages_in_base(context)) else {
        return;
    };
    let backing = Backing::new(places, None, None);
    for file in completed {
        if earlier
            .get(file.name())
            .is_some_and(|stages| stages.contains(&Stage::Completed))
        {
            continue;
        }
        let outputs: Vec<_> = file
            .output_files
            .iter()
            .filter(|item| is_certain_path(file_key(&item.text)))
            .collect();
        let named = |path: &str| NamedFile {
            path: path.to_owned(),
            span: Span::default(),
            role: Role::Other,
        };
        let files: Vec<NamedFile> = outputs
            .iter()
            .map(|item| named(file_key(&item.text)))
            .collect();
        let is_backed = || {
            file.description.as_deref().and_then(Action::of) == Some(Action::Remove)
                || backing.has_any(&files, Written::AfterWork)
        };
        let Some(absence) = Absence::of(&files, places, is_backed) else {
            continue;
        };
        let (what, help) = absence.describe(places, "leave the assignment open");
        let shown = outputs
            .iter()
            .find(|item| file_key(&item.text) == absence.files[0].path);
        let label = file.label_output(shown.unwrap_or(&outputs[0]).index, "not there");
        findings.add(
            format!("{} is completed, but {what}", clip(file.name())),
            label,
            help,
        );
    }
}

impl<'a> Absence<'a> {
    /// `is_backed` is asked last, since it may list the repository and read its history.
    fn of(
        files: &'a [NamedFile],
        places: Places,
        is_backed: impl FnOnce() -> bool,
    ) -> Option<Self> {
        let untracked = |file: &'a NamedFile| {
            let mut meanings = places.meanings(&file.path).into_iter();
            let path = meanings.find(|path| places.lookup.is_untracked(path))?;
            places.find(&file.path).is_none().then_some((file, path))
        };
        let (left_out, untracked): (Vec<_>, Vec<_>) = files.iter().filter_map(untracked).unzip();
        if !untracked.is_empty() {
            return Some(Self {
                files: left_out,
                untracked,
            });
        }
        let is_there =
            files.is_empty() || files.iter().any(|file| places.find(&file.path).is_some());
        (!is_there && !is_backed()).then(|| Self {
            files: files.iter().collect(),
            untracked,
        })
    }

    /// The words after "but", and the help.
    fn describe(&self, places: Places, undo: &str) -> (String, Phrase) {
        let help = if self.untracked.is_empty() {
            format!("if the work went elsewhere, correct the path; if it is not done, {undo}")
                .into()
        } else {
            let files = self.untracked.clone();
            phrase![
                "it is on disk, but untracked: run `",
                Command::GitAdd { files },
                "`"
            ]
        };
        let paths = self
            .files
            .iter()
            .map(|file| format!("`{}`", clip_to(&file.path, LONGEST_SHOWN_PATH)));
        let verb = if self.files.len() == 1 { "is" } else { "are" };
        let place = if places.lookup.versions.is_commit {
            "this commit"
        } else {
            "the work tree"
        };
        (
            format!("{} {verb} not in {place}", listed(paths, "and")),
            help,
        )
    }
}
