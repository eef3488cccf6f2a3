//! `taskdrift.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::Spanned;

use crate::diagnostic::{Finding, Label, Level, Rule, Trouble};
use crate::json::{Document, Flaw, Locator};
use crate::paths;
use crate::schema::Schema;
use crate::snapshot::Snapshot;
use crate::source::{Fault, ReadError, Source, Span};
use crate::text::nearest;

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
    ) -> Result<Self, Trouble> {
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
                    return Err(
                        Trouble::new("both taskdrift.toml and .taskdrift.toml exist")
                            .help("keep one of them"),
                    );
                }
            },
        };
        require_text(&source)?;
        let reader = Reader {
            source: &source,
            snapshot,
        };
        let written: Written =
            toml::from_str(&source.text).map_err(|error| reader.syntax_trouble(&error))?;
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
                .collect::<Result<_, Trouble>>()?,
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

fn require_text(source: &Source) -> Result<(), Trouble> {
    match &source.fault {
        None => Ok(()),
        Some(Fault::Read(why)) => Err(Trouble::new(format!(
            "cannot read `{}`: {why}",
            source.path
        ))),
        Some(Fault::Encoding(_)) => Err(Trouble::new(format!("`{}` is not UTF-8", source.path))),
    }
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    snapshot: &'a dyn Snapshot,
}

impl Reader<'_> {
    fn trouble(&self, span: std::ops::Range<usize>, message: String) -> Trouble {
        Trouble::new(message).at(Label::new(self.source, Span::new(span.start, span.end), ""))
    }

    fn syntax_trouble(&self, error: &toml::de::Error) -> Trouble {
        let span = error.span().unwrap_or_default();
        // serde words it as: unknown field `x`, expected one of `a`, `b`
        let mut names = error.message().split('`').skip(1).step_by(2);
        match names
            .next()
            .filter(|_| error.message().starts_with("unknown field"))
        {
            None => self.trouble(span, format!("invalid configuration: {}", error.message())),
            Some(key) => self
                .trouble(span, format!("unknown configuration key `{key}`"))
                .help(match nearest(key, names.clone()) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => format!(
                        "the keys here are {}",
                        crate::text::list(names.map(|n| format!("`{n}`")), "and")
                    ),
                }),
        }
    }

    fn rule(&self, id: &Spanned<String>, rules: &[&'static Rule]) -> Result<&'static str, Trouble> {
        find_rule(id.get_ref(), rules)
            .map(|rule| rule.id)
            .map_err(|unknown| Trouble {
                help: unknown.help,
                ..self.trouble(id.span(), unknown.message)
            })
    }

    fn level(&self, name: &Spanned<String>) -> Result<Option<Level>, Trouble> {
        match name.get_ref().as_str() {
            "off" => Ok(None),
            "warning" => Ok(Some(Level::Warning)),
            "error" => Ok(Some(Level::Error)),
            other => {
                let trouble = self.trouble(name.span(), format!("unknown level `{other}`"));
                Err(trouble.help(r#"use "off", "warning" or "error""#))
            }
        }
    }

    fn globs(&self, patterns: &[Spanned<String>]) -> Result<GlobSet, Trouble> {
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let text = pattern.get_ref().trim_start_matches("./").trim_matches('/');
            let glob = GlobBuilder::new(text)
                .literal_separator(true)
                .backslash_escape(true)
                .build();
            set.add(glob.map_err(|error| {
                self.trouble(pattern.span(), format!("invalid pattern: {}", error.kind()))
            })?);
        }
        set.build().map_err(|error| {
            Trouble::new(format!(
                "invalid patterns in `{}`: {error}",
                self.source.path
            ))
        })
    }

    fn schema(
        &self,
        written: &Spanned<String>,
        files: &mut Vec<String>,
    ) -> Result<Schema, Trouble> {
        let unusable = |why: String| {
            let help = "name a JSON Schema file in the repository, by its path from the root";
            self.trouble(written.span(), why).help(help)
        };
        let path = paths::resolve("", written.get_ref()).filter(|path| !path.contains(':'));
        let path = path.ok_or_else(|| {
            unusable(format!(
                "the schema `{}` is not in the repository",
                written.get_ref()
            ))
        })?;
        let source = Source::new(path.clone(), self.snapshot.read(&path));
        require_text(&source).map_err(|trouble| unusable(trouble.message))?;
        let document = Document::parse(&source).map_err(|flaw| {
            let span = match flaw {
                Flaw::Conflict(span) | Flaw::TooDeep(span) | Flaw::Syntax(span, _) => span,
                Flaw::DuplicateKeys(keys) => keys[0].again,
                Flaw::NotText => Span::default(),
            };
            Trouble::new(format!("the schema `{path}` is not strict JSON"))
                .at(Label::new(&source, span, ""))
        })?;
        let schema =
            Schema::of_team(document.root().to_value(), &path).map_err(|(pointer, why)| {
                let trouble = Trouble::new(format!("the schema `{path}` cannot be used: {why}"));
                trouble
                    .at(Locator::new(&source).value(&pointer, ""))
                    .help("a schema must be valid, and may refer only to itself")
            })?;
        files.push(path);
        Ok(schema)
    }
}

pub fn find_rule(id: &str, rules: &[&'static Rule]) -> Result<&'static Rule, Trouble> {
    rules
        .iter()
        .copied()
        .find(|rule| rule.id == id)
        .ok_or_else(|| {
            let help = match nearest(id, rules.iter().map(|rule| rule.id)) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`taskdrift explain` lists the rules".to_owned(),
            };
            Trouble::new(format!("unknown rule `{id}`")).help(help)
        })
}
