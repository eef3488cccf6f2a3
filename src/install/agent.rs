//! The hook in a coding agent's project file.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::write;
use crate::agent::{Agent, settings};
use crate::diagnostic::Error;
use crate::snapshot::WorkTree;
use crate::source::{ReadError, Source, paths};

pub enum Change {
    Made,
    NotNeeded,
    /// Why the file is left as it is.
    Refused(String),
}

pub fn install(root: &Path, agent: Agent) -> Result<Change, Error> {
    match read(root, agent) {
        Ok(Some(file)) => file.replace(settings::with_hook(
            agent,
            agent.command(root),
            &file.source,
        )),
        Ok(None) => {
            write(
                root.join(agent.file()),
                None,
                settings::fresh(agent, agent.command(root)).into(),
                false,
            )?;
            Ok(Change::Made)
        }
        Err(why) => Ok(Change::Refused(why.to_string())),
    }
}

pub fn uninstall(root: &Path, agent: Agent) -> Result<Change, Error> {
    let file = match read(root, agent) {
        Ok(Some(file)) => file,
        Ok(None) => return Ok(Change::NotNeeded),
        Err(why) => return Ok(Change::Refused(why.to_string())),
    };
    if !settings::is_wholly_ours(agent, &file.source) || file.path != root.join(agent.file()) {
        return file.replace(settings::without_hook(agent, &file.source));
    }
    fs::remove_file(&file.path).map_err(|error| Error::of_file("remove", &file.path, &error))?;
    for folder in paths::ancestors(paths::parent(agent.file())).filter(|folder| !folder.is_empty())
    {
        // This removes only a folder that is empty.
        let _ = fs::remove_dir(root.join(folder));
    }
    Ok(Change::Made)
}

struct SettingsFile {
    /// With links followed.
    path: PathBuf,
    source: Arc<Source>,
}

/// Nothing if there is no such file. A link to the user's own settings, which every project shares, is
/// not followed.
fn read(root: &Path, agent: Agent) -> Result<Option<SettingsFile>, ReadError> {
    let tree = WorkTree::new(root, None);
    for above in paths::ancestors(agent.file()) {
        match tree.real_path(above) {
            Err(ReadError::Missing) => {}
            Err(why) => return Err(why),
            Ok(path) if above == agent.file() => {
                let bytes = WorkTree::read_native(&path, &path.metadata()?)?;
                let source = Source::new(above.to_owned(), Ok(bytes));
                return Ok(Some(SettingsFile { path, source }));
            }
            Ok(_) => break,
        }
    }
    Ok(None)
}

impl SettingsFile {
    fn replace(&self, edited: Result<Option<String>, String>) -> Result<Change, Error> {
        let text = match edited {
            Ok(Some(text)) => text,
            Ok(None) => return Ok(Change::NotNeeded),
            Err(why) => return Ok(Change::Refused(why)),
        };
        if self
            .path
            .metadata()
            .is_ok_and(|metadata| metadata.permissions().readonly())
        {
            return Ok(Change::Refused("it is read-only".to_owned()));
        }
        let new = self.source.encoding.encode(&text);
        write(self.path.clone(), Some(self.source.bytes()), new, false)?;
        Ok(Change::Made)
    }
}
