//! A quick look inside a JSON file, to tell whose it is. Breaking a file must not hide it.

use crate::model::Dialect;
use crate::snapshot::Snapshot;
use crate::source::{ReadError, Source, SourceError};
use crate::syntax::json::Document;

/// Nothing if there is no such file. One that does not parse is taken for ours.
pub fn dialect(snapshot: &dyn Snapshot, path: &str) -> Option<Dialect> {
    let content = snapshot.read(path);
    if content == Err(ReadError::Missing) {
        return None;
    }
    let source = Source::new(String::new(), content);
    let mentions = |word| source.text.contains(word);
    Some(match Document::parse(&source) {
        Ok(document) => Dialect::of(document.root()),
        Err(_) if mentions("\"spec\"") || mentions("\"spec_path\"") => Dialect::NamesItsSpec,
        Err(_) => Dialect::Ours,
    })
}

pub fn has_assignment_keys(snapshot: &dyn Snapshot, path: &str) -> bool {
    let source = Source::new(String::new(), snapshot.read(path));
    let keys = ["context", "acceptance"];
    match Document::parse(&source) {
        Ok(document) => keys.iter().any(|key| document.root().get(key).is_some()),
        Err(_) if matches!(source.error, Some(SourceError::Read(_))) => true,
        Err(_) => keys
            .iter()
            .any(|key| source.text.contains(&format!("\"{key}\""))),
    }
}
