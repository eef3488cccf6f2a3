//! A spec folder's two files, or an assignment file, parsed as far as they can be.

use std::sync::Arc;

use crate::formats::schema::{self, Embedded, Schema, SchemaError};
use crate::model::{Assignment, Dialect, TaskFile, TaskList};
use crate::source::Source;
use crate::source::paths;
use crate::syntax::json::{Document, Locator, ParseError};

#[derive(Clone)]
pub struct SpecFiles {
    pub folder: String,
    pub markdown: Option<Arc<Source>>,
    pub json: Option<Arc<Source>>,
    /// In an Agent OS root, a `tasks.json` of another shape is a broken one of ours.
    pub may_be_foreign: bool,
}

impl SpecFiles {
    /// A `tasks.json` that is read apart from its folder.
    pub fn json_alone(json: &Arc<Source>, may_be_foreign: bool) -> Self {
        Self {
            folder: String::new(),
            markdown: None,
            json: Some(Arc::clone(json)),
            may_be_foreign,
        }
    }

    pub fn with_markdown(&self, text: String) -> Self {
        Self {
            markdown: self.markdown.as_ref().map(|source| source.with_text(text)),
            ..self.clone()
        }
    }

    pub fn with_json(&self, text: String) -> Self {
        let json = match &self.json {
            Some(source) => source.with_text(text),
            None => Source::new(
                paths::join(&self.folder, paths::TASKS_JSON),
                Ok(text.into()),
            ),
        };
        Self {
            json: Some(json),
            ..self.clone()
        }
    }
}

/// A JSON file, and what kept it from being read whole.
pub struct JsonFile<'a> {
    pub locator: Locator<'a>,
    pub error: Option<ParseError>,
    pub schema_errors: Vec<SchemaError>,
}

impl<'a> JsonFile<'a> {
    fn parse(source: &'a Arc<Source>) -> (Self, Option<Document<'a>>) {
        let (document, error) = match Document::parse(source) {
            Ok(document) => (Some(document), None),
            Err(error) => (None, Some(error)),
        };
        (
            Self {
                locator: Locator::new(source),
                error,
                schema_errors: Vec::new(),
            },
            document,
        )
    }
}

pub struct Spec<'a> {
    pub files: &'a SpecFiles,
    /// Absent if the file is, or if it is not text.
    pub list: Option<TaskList<'a>>,
    pub json: Option<JsonFile<'a>>,
    /// Absent unless the JSON parses and is of a version that we know.
    pub file: Option<TaskFile<'a>>,
    pub is_foreign: bool,
}

impl<'a> Spec<'a> {
    pub fn parse(files: &'a SpecFiles, team_schema: Option<&Schema>) -> Self {
        let list = files
            .markdown
            .as_ref()
            .filter(|source| source.error.is_none())
            .map(TaskList::parse);
        let mut spec = Self {
            files,
            list,
            json: None,
            file: None,
            is_foreign: false,
        };
        let Some(source) = &files.json else {
            return spec;
        };
        let (mut json, document) = JsonFile::parse(source);
        if let Some(root) = document.as_ref().map(Document::root) {
            spec.is_foreign = files.may_be_foreign && Dialect::of(root) == Dialect::Foreign;
            match schema::version_of(root) {
                _ if spec.is_foreign => {}
                Ok(version) => {
                    json.schema_errors = Embedded::tasks(version).check(root, team_schema);
                    let rejected = json
                        .schema_errors
                        .iter()
                        .filter(|v| v.problem.is_error() && v.file.is_none());
                    spec.file = Some(TaskFile::read(
                        root,
                        version,
                        rejected.map(|v| v.pointer.as_str()),
                    ));
                }
                Err(violation) => json.schema_errors.push(violation),
            }
        }
        spec.json = Some(json);
        spec
    }

    /// The markdown's tasks, if every one was read and each only once.
    pub fn sound_list(&self) -> Option<&TaskList<'a>> {
        self.list.as_ref().filter(|list| list.is_sound())
    }

    pub fn sound_file(&self) -> Option<&TaskFile<'a>> {
        self.file.as_ref().filter(|file| file.is_sound())
    }

    pub fn is_generated(&self) -> bool {
        self.list.as_ref().is_some_and(|list| list.is_generated)
    }
}

pub struct AssignmentFile<'a> {
    pub json: JsonFile<'a>,
    /// All unknown if the file does not parse.
    pub assignment: Assignment<'a>,
}

impl<'a> AssignmentFile<'a> {
    /// `set_root` is the folder below which `pending/`, `completed/` and the like give a stage.
    pub fn parse(source: &'a Arc<Source>, set_root: &str, team_schema: Option<&Schema>) -> Self {
        let (mut json, document) = JsonFile::parse(source);
        let mut assignment = Assignment::default();
        if let Some(root) = document.as_ref().map(Document::root) {
            json.schema_errors = Embedded::assignment().check(root, team_schema);
            assignment = Assignment::read(
                root,
                source.path.strip_prefix(set_root).unwrap_or(&source.path),
            );
        }
        Self { json, assignment }
    }

    pub fn path(&self) -> &'a str {
        &self.json.locator.source.path
    }

    /// The file's name without `.json`.
    pub fn stem(&self) -> &'a str {
        paths::name(self.path()).trim_end_matches(".json")
    }

    /// Its id, or failing that the one that its name suggests.
    pub fn name(&self) -> &str {
        self.assignment.id.as_deref().unwrap_or(self.stem())
    }
}
