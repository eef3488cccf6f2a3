//! `taskdrift.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::{Error, Finding, Label, Level, Rule};
use crate::formats::schema::Schema;
use crate::snapshot::Snapshot;
use crate::source::paths;
use crate::source::text::nearest;
use crate::source::{ReadError, Source, SourceError, Span};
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
    rules: BTreeMap<Spanned<String>, Spanned<String>>,
    schemas: WrittenSchemas,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WrittenSchemas {
    tasks: Option<Spanned<String>>,
    assignment: Option<Spanned<String>>,
}

#[derive(Default)]
pub struct Config {
    pub include: GlobSet,
    pub exclude: GlobSet,
    pub assignments: GlobSet,
    pub require_json: Option<bool>,
    pub new_only: bool,
    pub tasks_schema: Option<Schema>,
    pub assignment_schema: Option<Schema>,
    /// The paths of those two schemas.
    pub schema_files: Vec<String>,
    /// A rule that is off has no level.
    levels: BTreeMap<&'static str, Option<Level>>,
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
            None => match FILE_NAMES.map(|name| (name, snapshot.read(name))) {
                [(_, Err(ReadError::Missing)), (_, Err(ReadError::Missing))] => {
                    return Ok(Self::default());
                }
                [(name, content), (_, Err(ReadError::Missing))]
                | [(_, Err(ReadError::Missing)), (name, content)] => {
                    Source::new(name.to_owned(), content)
                }
                _ => {
                    return Err(Error::new("both taskdrift.toml and .taskdrift.toml exist")
                        .help("keep one of them"));
                }
            },
        };
        require_text(&source)?;
        let reader = Reader {
            source: &source,
            snapshot,
        };
        let written: Written =
            toml::from_str(&source.text).map_err(|error| reader.syntax_error(&error))?;
        let level = |(id, level)| Ok((reader.rule(id, rules)?, reader.level(level)?));
        let mut schema_files = Vec::new();
        let mut schema = |path: &Option<_>| {
            path.as_ref()
                .map(|path| reader.schema(path, &mut schema_files))
                .transpose()
        };
        Ok(Self {
            include: reader.globs(&written.include)?,
            exclude: reader.globs(&written.exclude)?,
            assignments: reader.globs(&written.assignments)?,
            require_json: written.require_json,
            new_only: written.new_only,
            tasks_schema: schema(&written.schemas.tasks)?,
            assignment_schema: schema(&written.schemas.assignment)?,
            schema_files,
            levels: written
                .rules
                .iter()
                .map(level)
                .collect::<Result<_, Error>>()?,
        })
    }

    /// Gives each finding its configured level, and drops those of rules that are off.
    pub fn apply_levels(&self, findings: &mut Vec<Finding>) {
        findings.retain_mut(|finding| {
            let level = self
                .levels
                .get(finding.rule.id)
                .copied()
                .unwrap_or(Some(finding.level));
            level.inspect(|&level| finding.level = level).is_some()
        });
    }
}

fn require_text(source: &Source) -> Result<(), Error> {
    match &source.error {
        None => Ok(()),
        Some(SourceError::Read(why)) => {
            Err(Error::new(format!("cannot read `{}`: {why}", source.path)))
        }
        Some(SourceError::Encoding(_)) => {
            Err(Error::new(format!("`{}` is not UTF-8", source.path)))
        }
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    snapshot: &'a dyn Snapshot,
}

impl Reader<'_> {
    fn error(&self, span: std::ops::Range<usize>, message: String) -> Error {
        Error::new(message).at(Label::new(self.source, Span::new(span.start, span.end), ""))
    }

    fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or_default();
        // serde words it as: unknown field `x`, expected one of `a`, `b`
        let mut names = error.message().split('`').skip(1).step_by(2);
        match names
            .next()
            .filter(|_| error.message().starts_with("unknown field"))
        {
            None => self.error(span, format!("invalid configuration: {}", error.message())),
            Some(key) => self
                .error(span, format!("unknown configuration key `{key}`"))
                .help(match nearest(key, names.clone()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!(
                        "the keys here are {}",
                        crate::source::text::list(names.map(|n| format!("`{n}`")), "and")
                    ),
                }),
        }
    }

    fn rule(&self, id: &Spanned<String>, rules: &[&'static Rule]) -> Result<&'static str, Error> {
        find_rule(id.get_ref(), rules)
            .map(|rule| rule.id)
            .map_err(|unknown| Error {
                help: unknown.help,
                ..self.error(id.span(), unknown.message.to_string())
            })
    }

    fn level(&self, name: &Spanned<String>) -> Result<Option<Level>, Error> {
        match name.get_ref().as_str() {
            "off" => Ok(None),
            "warning" => Ok(Some(Level::Warning)),
            "error" => Ok(Some(Level::Error)),
            other => {
                let error = self.error(name.span(), format!("unknown level `{other}`"));
                Err(error.help(r#"use "off", "warning" or "error""#))
            }
        }
    }

    fn globs(&self, patterns: &[Spanned<String>]) -> Result<GlobSet, Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let text = pattern.get_ref().trim_start_matches("./").trim_matches('/');
            let glob = GlobBuilder::new(text)
                .literal_separator(true)
                .backslash_escape(true)
                .build();
            set.add(glob.map_err(|error| {
                self.error(pattern.span(), format!("invalid pattern: {}", error.kind()))
            })?);
        }
        set.build().map_err(|error| {
            Error::new(format!(
                "invalid patterns in `{}`: {error}",
                self.source.path
            ))
        })
    }

    fn schema(&self, written: &Spanned<String>, files: &mut Vec<String>) -> Result<Schema, Error> {
        let unusable = |why: String| {
            let help = "name a JSON Schema file in the repository, by its path from the root";
            self.error(written.span(), why).help(help)
        };
        let path = paths::resolve("", written.get_ref()).filter(|path| !path.contains(':'));
        let path = path.ok_or_else(|| {
            unusable(format!(
                "the schema `{}` is not in the repository",
                written.get_ref()
            ))
        })?;
        let source = Source::new(path.clone(), self.snapshot.read(&path));
        require_text(&source).map_err(|error| unusable(error.message.to_string()))?;
        let document = Document::parse(&source).map_err(|error| {
            let span = match error {
                ParseError::Conflict(span)
                | ParseError::TooDeep(span)
                | ParseError::Syntax(span, _) => span,
                ParseError::DuplicateKeys(keys) => keys[0].again,
                ParseError::NotText => Span::default(),
            };
            Error::new(format!("the schema `{path}` is not strict JSON"))
                .at(Label::new(&source, span, ""))
        })?;
        let schema =
            Schema::of_team(document.root().to_value(), &path).map_err(|(pointer, why)| {
                let error = Error::new(format!("the schema `{path}` cannot be used: {why}"));
                error
                    .at(Locator::new(&source).value(&pointer, ""))
                    .help("a schema must be valid, and may refer only to itself")
            })?;
        files.push(path);
        Ok(schema)
    }
}

pub fn find_rule(id: &str, rules: &[&'static Rule]) -> Result<&'static Rule, Error> {
    rules
        .iter()
        .copied()
        .find(|rule| rule.id == id)
        .ok_or_else(|| {
            let help = match nearest(id, rules.iter().map(|rule| rule.id)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`taskdrift explain` lists the rules".to_owned(),
            };
            Error::new(format!("unknown rule `{id}`")).help(help)
        })
}
