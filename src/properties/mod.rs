//! Seeded property tests over generated task lists. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make a longer run of them.

mod hostile;
mod lists;
mod merge;
mod plan;
mod sync;

use std::sync::LazyLock;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::Value;

use crate::diagnostic::{Finding, Level};
use crate::edit::Surroundings;
use crate::rules;
use crate::source::Source;
use crate::source::paths::CurrentFolder;
use crate::spec::{Spec, SpecFiles};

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

fn surroundings(force: bool) -> Surroundings<'static> {
    let now = jiff::Timestamp::from_second(1_800_000_000).unwrap();
    Surroundings {
        now,
        force,
        current_folder: &AT_ROOT,
        root_name: "root",
    }
}

fn spec_files(markdown: impl Into<Vec<u8>>, json: Option<Vec<u8>>) -> SpecFiles {
    let source = |name, bytes| Source::new(format!("specs/a/{name}"), Ok(bytes));
    let (markdown, json) = (
        Some(source("tasks.md", markdown.into())),
        json.map(|json| source("tasks.json", json)),
    );
    SpecFiles {
        folder: "specs/a".to_owned(),
        markdown,
        json,
        may_be_foreign: true,
    }
}

/// A list with the JSON that sync writes for it.
fn synced(markdown: String) -> SpecFiles {
    crate::edit::sync::sync(&spec_files(markdown, None), &surroundings(false))
        .unwrap()
        .files
}

/// The same with waves, if the list has a task.
fn planned(markdown: String) -> SpecFiles {
    let files = synced(markdown);
    crate::edit::plan::with_plan(&files, &surroundings(false))
        .map_or(files, |planned| planned.files)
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
    rules::check_spec(&Spec::parse(files, None), &AT_ROOT)
}

fn errors(files: &SpecFiles) -> Vec<String> {
    let errors = findings(files)
        .into_iter()
        .filter(|finding| finding.level == Level::Error);
    errors
        .map(|finding| format!("{}: {}", finding.rule.id, finding.message))
        .collect()
}
