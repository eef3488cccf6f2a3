//! Seeded property tests over generated task lists. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run of them.

mod fix;
mod hostile;
mod identity;
mod json;
mod lists;
mod merge;
mod outline;
mod plan;
mod style;
mod sync;
mod versions;
mod wording;
mod words;

use std::cell::Cell;
use std::sync::LazyLock;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use crate::analysis::{Spec, SpecFiles};
use crate::diagnostic::{Finding, Level};
use crate::edit::merge::{Merged, Sides, merge as merge_file};
use crate::edit::{Edit, EditOptions, Refusal, update::Request};
use crate::formats::list::TaskList;
use crate::report::CurrentFolder;
use crate::rules::{self, Context};
use crate::source::Source;

static AT_ROOT: LazyLock<CurrentFolder> = LazyLock::new(CurrentFolder::default);

/// Fails with the smallest input for which the property panics.
fn holds<S: Strategy>(input: S, property: impl Fn(S::Value)) {
    let mut config = Config {
        failure_persistence: None,
        ..Config::default()
    };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let outcome = TestRunner::new(config).run(&input, |value| {
        property(value);
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

/// Counts how often a property had something to test, so that it cannot pass by refusing everything.
#[derive(Default)]
struct Share {
    tried: Cell<usize>,
    accepted: Cell<usize>,
}

impl Share {
    fn count<T, E>(&self, result: Result<T, E>) -> Option<T> {
        self.tried.set(self.tried.get() + 1);
        self.accepted
            .set(self.accepted.get() + usize::from(result.is_ok()));
        result.ok()
    }

    #[track_caller]
    fn is_at_least(&self, percent: usize) {
        let (accepted, tried) = (self.accepted.get(), self.tried.get());
        assert!(accepted > 0 && 100 * accepted >= percent * tried, "{self}");
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} of {}", self.accepted.get(), self.tried.get())
    }
}

fn options(force: bool) -> EditOptions<'static> {
    let now = jiff::Timestamp::from_second(1_800_000_000).unwrap();
    EditOptions {
        now,
        force,
        root_name: "root",
        committed: &|| None,
    }
}

fn sync(files: &SpecFiles, force: bool) -> Result<Edit, Refusal> {
    crate::edit::sync::sync(&Spec::parse(files, None), &options(force))
}

fn fixed(files: &SpecFiles) -> SpecFiles {
    let spec = Spec::parse(files, None);
    let check = |spec: &Spec| {
        let mut found = findings(spec.files);
        crate::edit::fix::add_sync_fixes(spec, &mut found, &options(false));
        found
    };
    crate::edit::fix::fix(&spec, None, &check).after
}

fn update(files: &SpecFiles, request: &Request) -> Result<Edit, Refusal> {
    crate::edit::update::update(&Spec::parse(files, None), request, &options(false))
}

fn store_plan(files: &SpecFiles) -> Result<Edit, Refusal> {
    crate::edit::plan::store(&Spec::parse(files, None), false, &options(false))
}

/// `list` is our side's.
fn merge_pair(sides: Sides<&SpecFiles>, list: &TaskList) -> [Merged<Vec<u8>>; 2] {
    let markdown = sides.map(|files| markdown_of(files).as_bytes());
    let json = sides.map(|files| json_of(files).as_bytes());
    [
        merge_file("tasks.md", markdown, None, Default::default()),
        merge_file("tasks.json", json, Some(list), Default::default()),
    ]
}

fn spec_files(markdown: impl Into<Vec<u8>>, json: Option<Vec<u8>>) -> SpecFiles {
    let source = |name, bytes| Source::new(format!("specs/a/{name}"), Ok(bytes));
    let (markdown, json) = (
        Some(source("tasks.md", markdown.into())),
        json.map(|json| source("tasks.json", json)),
    );
    SpecFiles {
        format: None,
        tracked: None,
        id: crate::source::SpecId::of_folder("specs/a"),
        markdown,
        json,
        may_be_foreign: true,
    }
}

/// A list with the JSON that sync writes for it.
fn synced(markdown: String) -> SpecFiles {
    sync(&spec_files(markdown, None), false).unwrap().after
}

/// The same with waves, if the list has a task.
fn planned(markdown: String) -> SpecFiles {
    let files = synced(markdown);
    store_plan(&files).map_or(files, |planned| planned.after)
}

fn markdown_of(files: &SpecFiles) -> &str {
    &files.markdown.as_ref().unwrap().text
}

fn json_of(files: &SpecFiles) -> &str {
    &files.json.as_ref().unwrap().text
}

fn value_of(files: &SpecFiles) -> Value {
    serde_json::from_str(json_of(files)).unwrap()
}

fn findings(files: &SpecFiles) -> Vec<Finding> {
    rules::run(rules::ALL, &Context::alone(&Spec::parse(files, None)))
}

fn errors(files: &SpecFiles) -> Vec<String> {
    let errors = findings(files)
        .into_iter()
        .filter(|finding| finding.level == Level::Error);
    errors
        .map(|finding| format!("{}: {}", finding.rule.id, finding.message))
        .collect()
}
