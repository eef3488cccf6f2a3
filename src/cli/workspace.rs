//! What the commands that work on the work tree share: finding specs, and carrying out an edit.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::console::Console;
use super::{Common, Exit, Outcome};
use crate::check::{Selection, Views};
use crate::config::Config;
use crate::diagnostic::Trouble;
use crate::discover::{Finder, Targets};
use crate::edit::{Edit, Refusal, Surroundings};
use crate::project::Project;
use crate::render::{BOLD, diff, human};
use crate::snapshot::WorkTree;
use crate::source::{SIZE_LIMIT, Source, io_reason};
use crate::spec::SpecFiles;
use crate::store::{self, Lock, Replacement};
use crate::text::printable;
use crate::{paths, rules};

pub fn locate(named: &[PathBuf], console: &mut Console) -> Result<Project, Trouble> {
    let current = std::env::current_dir().and_then(dunce::canonicalize);
    let current = current
        .map_err(|error| Trouble::new(format!("cannot find the current folder: {}", io_reason(&error))))?;
    let project = Project::locate(&current, named);
    console.viewpoint = project.viewpoint.clone();
    Ok(project)
}

/// A file from the command line, wherever it lies.
pub fn read_file(file: &Path, path: String) -> Arc<Source> {
    Source::new(
        path,
        file.metadata().map_err(Into::into).and_then(|metadata| WorkTree::read_native(file, &metadata)),
    )
}

pub fn given_config(common: &Common, project: &Project) -> Option<Arc<Source>> {
    let file = common.config.as_deref()?;
    let real = dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    Some(read_file(file, paths::from_native(real.strip_prefix(&project.root).unwrap_or(&real))))
}

pub fn now() -> Result<Timestamp, Trouble> {
    let Some(text) = std::env::var_os("SOURCE_DATE_EPOCH").filter(|text| !text.is_empty()) else {
        return Ok(Timestamp::now());
    };
    let seconds = text.to_str().and_then(|text| text.parse::<i64>().ok()).filter(|&seconds| seconds >= 0);
    let now = seconds.and_then(|seconds| Timestamp::from_second(seconds).ok());
    now.ok_or_else(|| {
        Trouble::new(format!("SOURCE_DATE_EPOCH must be seconds since 1970, not `{}`", text.display()))
    })
}

pub struct Workspace<'w> {
    pub project: &'w Project,
    pub finder: Finder<'w>,
    pub surroundings: Surroundings<'w>,
    work_tree: &'w WorkTree<'w>,
    is_quiet: bool,
}

/// What became of one spec.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Unchanged,
    /// Or would be, under `--diff`.
    Changed,
    Refused,
    /// It could not be written.
    Failed,
}

impl Fate {
    pub fn exit(self, fails_on_change: bool) -> Exit {
        match self {
            Self::Failed => Exit::CouldNotRun,
            _ => Exit::failed_if(self == Self::Refused || (self == Self::Changed && fails_on_change)),
        }
    }
}

pub fn with_workspace(
    named: &[PathBuf],
    force: bool,
    common: &Common,
    console: &mut Console,
    work: impl FnOnce(&Workspace, &mut Console) -> Outcome,
) -> Outcome {
    let project = locate(named, console)?;
    let views = Views::open(&project, &Selection::default())?;
    let config = Config::load(views.current(), given_config(common, &project), &rules::ALL)?;
    let root_name = project.root_name();
    let surroundings =
        Surroundings { now: now()?, force, viewpoint: &project.viewpoint, root_name: &root_name };
    let finder = views.finder(&config);
    work(
        &Workspace {
            project: &project,
            finder,
            surroundings,
            work_tree: &views.work_tree,
            is_quiet: common.quiet,
        },
        console,
    )
}

/// The paths to open for a `SPEC` argument. A folder's name is looked up later, in the whole project.
pub fn as_paths(spec: &Path) -> Vec<PathBuf> {
    let is_spec =
        spec.is_file() || [paths::TASKS_MD, paths::TASKS_JSON].iter().any(|name| spec.join(name).exists());
    let is_name = spec.file_name() == Some(spec.as_os_str());
    if is_name && !is_spec { Vec::new() } else { vec![spec.to_owned()] }
}

impl Workspace<'_> {
    /// A folder that cannot be listed may hide specs, so it stops the command.
    pub fn targets(&self) -> Result<Targets, Trouble> {
        let targets = self.finder.find(&self.project.named, &self.project.viewpoint)?;
        match targets.unreadable.first() {
            Some((path, why)) => {
                Err(Trouble::new(format!("cannot list `{}`: {why}", self.project.viewpoint.show(path))))
            }
            None => Ok(targets),
        }
    }

    /// The one spec that a `SPEC` argument means.
    pub fn one_spec(&self, spec: &Path) -> Result<String, Trouble> {
        let mut targets = self.targets()?;
        if let Some(named) = targets.named_specs.pop_first() {
            return Ok(named);
        }
        targets
            .specs
            .retain(|folder| !self.project.named.is_empty() || Path::new(paths::name(folder)) == spec);
        match &targets.specs[..] {
            [only] => Ok(only.clone()),
            [] => Err(Trouble::new(format!("no spec folder is named `{}`", spec.display()))
                .help("`taskdrift status --verbose` lists them")),
            several => {
                let paths =
                    crate::text::list(several.iter().map(|folder| self.project.viewpoint.show(folder)), "or");
                Err(Trouble::new(format!("`{}` could mean {} specs", spec.display(), several.len()))
                    .help(format!("give the path of one: {paths}")))
            }
        }
    }

    /// Reads, edits and writes one spec under its lock, and says what happened.
    pub fn edit(
        &self,
        folder: &str,
        is_diff: bool,
        console: &mut Console,
        edit: impl FnOnce(&SpecFiles) -> Result<Edit, Refusal>,
    ) -> Fate {
        let attempt = || -> std::io::Result<Result<(SpecFiles, Edit), Refusal>> {
            let _lock = (!is_diff).then(|| Lock::acquire(&self.project.root.join(folder))).transpose()?;
            let old = self.finder.read_spec(folder);
            let edit = match edit(&old) {
                Ok(edit) => edit,
                Err(refusal) => return Ok(Err(refusal)),
            };
            if !is_diff {
                let replacements =
                    changed_files(&old, &edit.files).map(|(old, new)| self.replacement(old, new));
                store::replace(&replacements.collect::<std::io::Result<Vec<_>>>()?)?;
            }
            Ok(Ok((old, edit)))
        };
        match attempt() {
            Ok(Ok((old, edit))) => self.announce(&old, &edit, is_diff, console),
            Ok(Err(refusal)) => self.refuse(folder, "was left as it is", refusal, console),
            Err(error) => {
                let message =
                    format!("cannot write to {}: {}", self.project.viewpoint.show(folder), io_reason(&error));
                console.report(
                    &Trouble::new(message).help("its files are whole; remove the cause and run this again"),
                );
                Fate::Failed
            }
        }
    }

    /// `outcome` is worded to follow the spec's path.
    pub fn refuse(&self, folder: &str, outcome: &str, mut refusal: Refusal, console: &mut Console) -> Fate {
        let look = console.look(&self.project.viewpoint);
        refusal.findings.sort_by(|left, right| left.sort_key().cmp(&right.sort_key()));
        let trouble =
            Trouble::new(format!("{} {outcome}: {}", look.path(folder), refusal.reason)).help(refusal.help);
        console.print(&(human::findings(&refusal.findings, look) + &human::trouble(&trouble, look)));
        Fate::Refused
    }

    fn replacement(&self, old: Option<&Source>, new: &Source) -> std::io::Result<Replacement> {
        let path = match old {
            Some(_) => {
                self.work_tree.real_path(&new.path).map_err(|why| std::io::Error::other(why.to_string()))?
            }
            None => self.project.root.join(&new.path),
        };
        if new.text.len() as u64 > SIZE_LIMIT {
            return Err(std::io::Error::other(format!(
                "{} would be over the limit of {} MiB",
                paths::name(&new.path),
                SIZE_LIMIT >> 20
            )));
        }
        Ok(Replacement { path, old: old.map(Source::bytes), new: new.bytes(), is_executable: false })
    }

    fn announce(&self, old: &SpecFiles, edit: &Edit, is_diff: bool, console: &mut Console) -> Fate {
        let look = console.look(&self.project.viewpoint);
        let changed: Vec<_> = changed_files(old, &edit.files).collect();
        if is_diff {
            changed.iter().for_each(|(old, new)| {
                console.print(&diff::unified(&new.path, old.map(|old| &*old.text), &new.text, look))
            });
        } else if !self.is_quiet && changed.len() + edit.remarks.len() > 0 {
            let names = crate::text::list(changed.iter().map(|(_, new)| paths::name(&new.path)), "and");
            let wrote = if changed.is_empty() { "unchanged".to_owned() } else { format!("wrote {names}") };
            let changes = edit
                .changes
                .iter()
                .filter(|_| !changed.is_empty())
                .map(|change| format!("  {}\n", printable(change)));
            let remarks = edit.remarks.iter().map(|remark| format!("  note: {}\n", printable(remark)));
            console.print(&format!(
                "{}: {wrote}\n{}",
                look.paint(BOLD, &look.path(&old.folder)),
                changes.chain(remarks).collect::<String>()
            ));
        }
        if changed.is_empty() { Fate::Unchanged } else { Fate::Changed }
    }
}

/// The markdown comes first: after a crash between the two, it is the truth that `sync` goes by.
fn changed_files<'f>(
    old: &'f SpecFiles,
    new: &'f SpecFiles,
) -> impl Iterator<Item = (Option<&'f Source>, &'f Source)> {
    let pairs = [(&old.markdown, &new.markdown), (&old.json, &new.json)].into_iter();
    let pairs = pairs.filter_map(|(old, new)| Some((old.as_deref(), new.as_deref()?)));
    pairs.filter(|(old, new)| old.is_none_or(|old| old.text != new.text))
}
