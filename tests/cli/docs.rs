//! The examples in the manual are run, so that they cannot go stale.

use std::collections::BTreeSet;
use std::fs;

use crate::harness::{Project, Ran, in_checkout};

pub fn page(path: &str) -> String {
    fs::read_to_string(in_checkout(path)).unwrap()
}

/// As against the title of a group.
fn is_rule(line: &str) -> bool {
    line.starts_with(char::is_lowercase)
}

pub fn rule_ids() -> Vec<String> {
    Project::new()
        .run("explain")
        .exits(0)
        .stdout
        .lines()
        .filter(|line| is_rule(line))
        .map(|line| line.split(' ').next().unwrap().to_owned())
        .collect()
}

/// Each code block: the line before it, its language and its text.
fn blocks(markdown: &str) -> Vec<(&str, &str, &str)> {
    let parts: Vec<&str> = markdown.split("```").collect();
    let block = |at: usize| {
        let (language, text) = parts[at].split_once('\n').unwrap();
        (
            parts[at - 1].trim_end().lines().last().unwrap_or(""),
            language,
            text,
        )
    };
    (1..parts.len()).step_by(2).map(block).collect()
}

/// Writes the files and runs the scripts of a page's section. Returns its command and the output that it claims.
#[cfg(unix)]
pub fn follow<'p>(project: &Project, section: &'p str) -> Option<(&'p str, &'p str)> {
    let mut claim = None;
    for (caption, language, text) in blocks(section) {
        match language {
            "sh" => drop(Ran::of(project.command("sh").args(["-ec", text])).exits(0)),
            "console" => claim = text.strip_prefix("$ taskdrift ").unwrap().split_once('\n'),
            _ => drop(project.write(caption.trim_matches(['`', ':']), text)),
        }
    }
    claim
}

#[cfg(unix)]
#[test]
fn each_rule_fires_on_its_example_and_not_after_its_fix() {
    for id in rule_ids() {
        let (project, page) = (Project::with_git(), page(&format!("docs/rules/{id}.md")));
        let (example, fix) = page
            .split_once("\n## Example\n")
            .unwrap()
            .1
            .split_once("\n## Fix\n")
            .unwrap();
        let (command, output) = follow(&project, example).unwrap();
        assert!(output.contains(&format!("[{id}]")), "{id}");
        assert_eq!(
            project
                .run(command)
                .exits(i32::from(output.contains("error[")))
                .stdout,
            output
        );
        follow(&project, fix);
        assert_eq!(project.run(command).exits(0).stdout, "", "{id}");
    }
}

#[test]
fn each_rule_has_a_page_and_a_row_in_the_index() {
    let (project, index) = (Project::new(), page("docs/rules.md"));
    for line in project
        .run("explain")
        .stdout
        .lines()
        .filter(|line| is_rule(line))
    {
        let (id, rest) = line.split_once(' ').unwrap();
        let (level, summary) = rest.trim_start().split_once(' ').unwrap();
        assert!(
            index.contains(&format!(
                "| [`{id}`](rules/{id}.md) | {level} | {} |",
                summary.trim()
            )),
            "{id}"
        );
        let text = project
            .run(&format!("explain {id}"))
            .says(&format!("Default level: {level}."))
            .stdout;
        let headings: Vec<&str> = text
            .lines()
            .filter_map(|line| line.strip_prefix("## "))
            .filter(|h| !h.starts_with("Task"))
            .collect();
        assert_eq!(
            headings,
            ["What it does", "Why it matters", "Example", "Fix"],
            "{id}"
        );
    }
    let pages = fs::read_dir(in_checkout("docs/rules"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(
        pages.collect::<BTreeSet<_>>(),
        rule_ids().iter().map(|id| format!("{id}.md")).collect()
    );
}

/// A repository with a copy of `examples/`.
fn with_examples() -> Project {
    let project = Project::with_git();
    for entry in walkdir::WalkDir::new(in_checkout("examples")) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(in_checkout("")).unwrap();
            project.write(path.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    project
        .write("src/main.rs", "")
        .write("taskdrift.toml", page("taskdrift.toml"))
        .commit();
    project
}

#[cfg(unix)]
#[test]
fn the_readmes_examples_do_what_it_says() {
    let (project, readme, review) = (with_examples(), page("README.md"), page("docs/review.md"));
    let [
        (.., finding),
        (.., tidy),
        _,
        (.., cargo),
        (.., by_hand),
        (.., turn),
    ] = blocks(&readme)[..]
    else {
        panic!("the README has other examples than these six");
    };
    let first = cargo
        .strip_prefix("cargo run -- ")
        .unwrap()
        .split('#')
        .next();
    project.run(first.unwrap()).exits(1).says("3 errors");
    let played = Ran::of(project.command("sh").args(["-ec", turn])).exits(0);
    played
        .says(finding)
        .says(tidy.split_once("  [t]ick").unwrap().0)
        .says(blocks(&review)[0].2);
    assert_eq!(project.try_git("status --short").stdout, "");
    let script = by_hand.replace("SPEC", "examples/healthy/specs/recipe-import");
    Ran::of(project.command("sh").args(["-ec", &script])).exits(0);
    project
        .run("check --strict examples/healthy")
        .exits(0)
        .says("1 spec and 2 assignments");
}

#[test]
fn every_link_in_the_manual_leads_to_a_page_and_a_heading() {
    let pages = walkdir::WalkDir::new(in_checkout("docs"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    let mut broken = Vec::new();
    for path in pages
        .chain(["README.md", "CHANGELOG.md"].map(in_checkout))
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
    {
        let text = fs::read_to_string(&path).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        for link in prose
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            let has_heading = |text: String| {
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !target.exists()
                || !(heading.is_empty() || fs::read_to_string(&target).is_ok_and(has_heading))
            {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_configuration_example_is_accepted() {
    let (project, manual) = (Project::new(), page("docs/configuration.md"));
    project.write("taskdrift.toml", blocks(&manual)[0].2);
    project
        .write("schemas/our-tasks.json", "{}")
        .write("schemas/our-assignment.json", "{}")
        .run("check")
        .exits(0);
}

#[test]
fn schemas_and_completions_are_printed() {
    let project = Project::new();
    for name in project.run("schema").stdout.lines() {
        assert_eq!(
            project.run(&format!("schema {name}")).stdout,
            page(&format!("schemas/{name}.json"))
        );
    }
    project.run("schema tasks-9").exits(2).says("tasks-4.0");
    project
        .run("explain drift-staus")
        .exits(2)
        .says("did you mean `drift-status`?");
    project
        .run("completions bash")
        .exits(0)
        .says("--fail-on-change");
}

#[test]
fn the_paragraph_for_agents_takes_a_task_through_each_step() {
    let (project, manual) = (Project::new(), page("docs/guides/agents.md"));
    project.list(&["- [ ] 1. Read"]);
    let (.., paragraph) = blocks(&manual)
        .into_iter()
        .find(|&(_, language, _)| language == "markdown")
        .unwrap();
    let commands = paragraph
        .split('`')
        .filter_map(|part| part.strip_prefix("taskdrift "));
    let mut statuses = Vec::new();
    for command in commands {
        project
            .run(&command.replace("SPEC", "a").replace("ID", "1"))
            .exits(0);
        statuses.push(project.standing()["tasks"][0]["status"].take());
    }
    assert_eq!(statuses, ["in_progress", "pass", "blocked", "pending"]);
}
