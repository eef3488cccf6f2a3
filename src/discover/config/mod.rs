//! `taskdrift.toml`.

mod patterns;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

pub use patterns::Patterns;
use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::{Error, Finding, Label, Rule, Weight};
use crate::formats::schema::Schema;
use crate::snapshot::Snapshot;
use crate::source::paths;
use crate::source::text::{list, nearest};
use crate::source::{ReadError, Source, SourceError, Span, SpecId};
use crate::syntax::json::{Document, Locator, ParseError};

pub const FILE_NAMES: [&str; 2] = ["taskdrift.toml", ".taskdrift.toml"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    include: Vec<Spanned<String>>,
    exclude: Vec<Spanned<String>>,
    assignments: Vec<Spanned<String>>,
    require_json: Option<bool>,
    new_only: bool,
    hints: bool,
    rules: WrittenLevels,
    overrides: Vec<WrittenOverride>,
    schemas: WrittenSchemas,
}

type WrittenLevels = BTreeMap<Spanned<String>, Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    paths: Vec<Spanned<String>>,
    rules: WrittenLevels,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenSchemas {
    tasks: Option<Spanned<String>>,
    assignment: Option<Spanned<String>>,
}

#[derive(Default)]
pub struct Config {
    pub include: Patterns,
    pub exclude: Patterns,
    pub assignments: Patterns,
    pub require_json: Option<bool>,
    pub new_only: bool,
    pub hints: bool,
    pub tasks_schema: Option<Schema>,
    pub assignment_schema: Option<Schema>,
    /// The paths of those two schemas.
    pub schema_files: Vec<String>,
    levels: Levels,
    pub overrides: Vec<Override>,
}

/// A rule that is off has no level.
type Levels = BTreeMap<&'static str, Option<Weight>>;

pub struct Override {
    pub paths: Patterns,
    levels: Levels,
}

impl Config {
    /// Reads `given`, or else the file at the root of the snapshot.
    pub fn load(
        snapshot: &dyn Snapshot,
        given: Option<Arc<Source>>,
        rules: &[&'static Rule],
    ) -> Result<Self, Error> {
        let source = match given {
            Some(source) => source,
            None => match read_at_root(snapshot)? {
                Some(source) => source,
                None => return Ok(Self::default()),
            },
        };
        require_text(&source)?;
        let reader = Reader {
            source: &source,
            snapshot,
        };
        let written: Written =
            toml::from_str(&source.text).map_err(|error| reader.syntax_error(&error))?;
        let mut schema_files = Vec::new();
        let mut overrides = Vec::new();
        for written in &written.overrides {
            overrides.push(Override {
                paths: reader.globs(&written.paths)?,
                levels: reader.levels(&written.rules, rules)?,
            });
        }
        Ok(Self {
            overrides,
            include: reader.globs(&written.include)?,
            exclude: reader.globs(&written.exclude)?,
            assignments: reader.globs(&written.assignments)?,
            require_json: written.require_json,
            new_only: written.new_only,
            hints: written.hints,
            tasks_schema: reader.schema(written.schemas.tasks, &mut schema_files)?,
            assignment_schema: reader.schema(written.schemas.assignment, &mut schema_files)?,
            schema_files,
            levels: reader.levels(&written.rules, rules)?,
        })
    }

    /// Gives each finding its configured level, and drops those of rules that are off.
    pub fn apply_levels(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| {
            // An assignment goes by its own path.
            let file = || SpecId::of_file(finding.main.path());
            match self.level_of(finding.rule.id, &finding.spec.clone().unwrap_or_else(file)) {
                Some(Some(level)) => {
                    finding.level = level.level();
                    finding.is_hint = *level == Weight::Hint;
                    finding.is_configured = true;
                    true
                }
                Some(None) => false,
                None => true,
            }
        });
    }

    /// For every spec.
    pub fn turn_off(&mut self, rule: &Rule) {
        for levels in self
            .overrides
            .iter_mut()
            .map(|one| &mut one.levels)
            .chain([&mut self.levels])
        {
            levels.insert(rule.id, None);
        }
    }

    pub fn is_off(&self, rule: &Rule, spec: &SpecId) -> bool {
        self.level_of(rule.id, spec) == Some(&None)
    }

    /// The last override that has a word on the rule wins.
    fn level_of(&self, rule: &str, spec: &SpecId) -> Option<&Option<Weight>> {
        let mut overrides = self.overrides.iter().rev();
        let last = overrides.find(|one| one.levels.contains_key(rule) && one.paths.covers(spec));
        last.map_or(&self.levels, |last| &last.levels).get(rule)
    }
}

fn read_at_root(snapshot: &dyn Snapshot) -> Result<Option<Arc<Source>>, Error> {
    let mut found = None;
    for name in FILE_NAMES {
        let content = snapshot.read(name);
        if matches!(content, Err(ReadError::Missing)) {
            continue;
        }
        if found.is_some() {
            return Err(Error::new("both taskdrift.toml and .taskdrift.toml exist")
                .help("keep one of them"));
        }
        found = Some(Source::new(name.to_owned(), content));
    }
    Ok(found)
}

fn require_text(source: &Source) -> Result<(), Error> {
    match &source.error {
        None => Ok(()),
        Some(SourceError::Read(why)) => {
            Err(Error::new(format!("cannot read `{}`: {why}", source.path)))
        }
        Some(SourceError::Encoding { .. }) => {
            Err(Error::new(format!("`{}` is not UTF-8", source.path)))
        }
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    snapshot: &'a dyn Snapshot,
}

impl Reader<'_> {
    fn label(&self, span: Range<usize>) -> Label {
        Label::new(self.source, Span::new(span.start, span.end), "")
    }

    fn error(&self, span: Range<usize>, message: String) -> Error {
        Error::new(message).at(self.label(span))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or_default();
        let message = error.message();
        // serde words it as: unknown field `x`, expected one of `a`, `b`
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        if message.starts_with("unknown field")
            && let [key, known @ ..] = &quoted[..]
        {
            return self
                .error(span, format!("unknown configuration key `{key}`"))
                .help(unknown_key_help(key, known));
        }
        self.error(span, format!("invalid configuration: {message}"))
    }

    fn levels(&self, written: &WrittenLevels, rules: &[&'static Rule]) -> Result<Levels, Error> {
        let mut levels = BTreeMap::new();
        for (id, level) in written {
            let rule =
                find_rule(id.get_ref(), rules).map_err(|error| error.at(self.label(id.span())))?;
            levels.insert(rule.id, self.level(level)?);
        }
        Ok(levels)
    }

    fn level(&self, name: &Spanned<String>) -> Result<Option<Weight>, Error> {
        match name.get_ref().as_str() {
            "off" => Ok(None),
            "hint" => Ok(Some(Weight::Hint)),
            "warning" => Ok(Some(Weight::Warning)),
            "error" => Ok(Some(Weight::Error)),
            other => {
                let error = self.error(name.span(), format!("unknown level `{other}`"));
                Err(error.help(r#"use "off", "hint", "warning" or "error""#))
            }
        }
    }

    fn globs(&self, patterns: &[Spanned<String>]) -> Result<Patterns, Error> {
        let texts = patterns.iter().map(|pattern| pattern.get_ref().as_str());
        Patterns::new(texts).map_err(|(index, error)| {
            self.error(
                patterns[index].span(),
                format!("invalid pattern: {}", error.kind()),
            )
        })
    }

    /// Loads the schema that a key names, if it is set, and adds its path to `files`.
    fn schema(
        &self,
        written: Option<Spanned<String>>,
        files: &mut Vec<String>,
    ) -> Result<Option<Schema>, Error> {
        let Some(written) = written else {
            return Ok(None);
        };
        let source = self.schema_source(written.get_ref()).map_err(|error| {
            error
                .at(self.label(written.span()))
                .help("name a JSON Schema file in the repository, by its path from the root")
        })?;
        let schema = compile_schema(&source)?;
        files.push(source.path.clone());
        Ok(Some(schema))
    }

    fn schema_source(&self, written: &str) -> Result<Arc<Source>, Error> {
        let path = match paths::resolve("", written) {
            // A colon makes it a URL, or a path on a Windows drive.
            Some(path) if !path.contains(':') => path,
            _ => {
                let message = format!("the schema `{written}` is not in the repository");
                return Err(Error::new(message));
            }
        };
        let content = self.snapshot.read(&path);
        let source = Source::new(path, content);
        require_text(&source)?;
        Ok(source)
    }
}

fn unknown_key_help(key: &str, known: &[&str]) -> String {
    if let Some(meant) = nearest(key, known.iter().copied()) {
        return format!("did you mean `{meant}`?");
    }
    let quoted = known.iter().map(|name| format!("`{name}`"));
    format!("the keys here are {}", list(quoted, "and"))
}

fn compile_schema(source: &Arc<Source>) -> Result<Schema, Error> {
    let path = &source.path;
    let document = Document::parse(source).map_err(|error| {
        Error::new(format!("the schema `{path}` is not strict JSON")).at(Label::new(
            source,
            span_of(error),
            "",
        ))
    })?;
    let definition = document.text.parse().expect("a document is strict JSON");
    Schema::of_team(definition, path).map_err(|(pointer, why)| {
        Error::new(format!("the schema `{path}` cannot be used: {why}"))
            .at(Locator::new(source).value(&pointer, ""))
            .help("a schema must be valid, and may refer only to itself")
    })
}

fn span_of(error: ParseError) -> Span {
    match error {
        ParseError::Conflict(span) | ParseError::TooDeep(span) | ParseError::Syntax(span, _) => {
            span
        }
        ParseError::DuplicateKeys(keys) => keys[0].again,
        ParseError::NotText | ParseError::TooLarge(_) => Span::default(),
    }
}

pub fn find_rule(id: &str, rules: &[&'static Rule]) -> Result<&'static Rule, Error> {
    if let Some(rule) = rules.iter().find(|rule| rule.id == id) {
        return Ok(rule);
    }
    let help = match nearest(id, rules.iter().map(|rule| rule.id)) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => "`taskdrift explain` lists the rules".to_owned(),
    };
    Err(Error::new(format!("unknown rule `{id}`")).help(help))
}
