//! A synced pair stays clean when a formatter rewrites its list.

use crate::harness::Project;

const MD: &str = "specs/a/tasks.md";
const JSON: &str = "specs/a/tasks.json";

fn synced(markdown: &str) -> Project {
    let project = Project::new();
    project.write(MD, markdown).run("sync ./specs/a").exits(0);
    project
}

/// The task on one line, with a break at each of its spaces in turn, and with one at all of them.
fn wrappings(text: &str) -> Vec<String> {
    let mut texts = vec![text.to_owned(), text.replace(' ', "\n      ")];
    for (at, _) in text.match_indices(' ') {
        texts.push(format!("{}\n      {}", &text[..at], &text[at + 1..]));
    }
    let task = |text: &String| format!("- [ ] 1. {text}\n");
    texts.iter().map(task).collect()
}

/// Either may be the one that was synced.
#[track_caller]
fn agree(one: &str, other: &str) {
    for (before, after) in [(one, other), (other, one)] {
        let findings = synced(before).write(MD, after).findings("");
        assert!(findings.is_empty(), "{before:?} to {after:?}: {findings:?}");
    }
}

#[test]
fn markup_and_a_final_stop_are_not_words() {
    for (one, other) in [
        ("See https://example.com/a", "See <https://example.com/a>"),
        ("Mail (me@example.com).", "Mail (<me@example.com>)."),
        ("Match a_b * c", "Match a\\_b \\* c"),
        ("Be *very* __sure__", "Be _very_ **sure**"),
        ("Set up.", "Set up"),
        ("**Set up:**", "**Set up**"),
    ] {
        agree(
            &format!("## Task 1: {one}\n"),
            &format!("## Task 1: {other}\n"),
        );
    }
}

#[test]
fn a_line_may_break_anywhere() {
    for text in [
        "Boil it ⚠️ No pan yet",
        "Boil ⚠️ Blocking issue: no pan",
        "Boil it _Blocked: no pan_",
        "Boil **Take care:** hot _Needs: a pan_",
        "Boil ⚠️ No pan **Why:** lent",
        "Boil **Why:** tea _Blocked: no pan_",
        "Boil **Why:** for tea ⚠️ No pan",
        "Show `a ⚠️ b` for x | y",
    ] {
        let wrappings = wrappings(text);
        for wrapped in &wrappings[1..] {
            // Under a label that starts a line, a bare sign is a caution.
            if text.ends_with("tea ⚠️ No pan") && wrapped.contains("  **Why") {
                synced(&wrappings[0]).write(MD, wrapped).finds("", &[]);
            } else {
                agree(&wrappings[0], wrapped);
            }
        }
    }
    synced("- [ ] 1. Get:\n      - a pan\n      - a lid\n")
        .write(MD, "- [ ] 1. Get: - a pan - a lid\n")
        .finds("", &[]);
    agree("- [ ] **1. Go far** now\n", "- [ ] **1. Go\n  far** now\n");
    agree(
        "- [x] 1. Boil\n  ⚠️ Blocking issue: no pan\n",
        "- [x] 1. Boil ⚠️ Blocking issue: no pan\n",
    );
}

#[test]
fn a_rewording_is_still_drift() {
    for (before, after) in [
        ("Boil it", "Boil it twice"),
        ("Boil it twice", "Boil it"),
        ("Boil it", "Boil it **twice**"),
        ("Boil it", "Boil it?"),
        ("Boil it", "Boil it - twice"),
        ("Run git add .", "Run git add"),
        ("Return Vec<u8>", "Return Vecu8"),
        ("Boil **Why:** tea", "Boil\n  **Why:** soup"),
        ("Boil **Why:** tea", "Boil\n  **Why:** tea and soup"),
        ("Boil ⚠️ No pan", "Boil ⚠️ No pan\n  or lid"),
    ] {
        synced(&format!("- [ ] 1. {before}\n"))
            .write(MD, format!("- [ ] 1. {after}\n"))
            .finds("", &["drift-description 1"]);
    }
}

#[test]
fn a_wrapped_reason_is_synced_and_removed_whole() {
    for (blocked, left) in [
        (" ⚠️ No pan\n  or lid", " (⚠️ No pan\n  or lid)"),
        ("\n  ⚠️ No pan or\n  lid", "\n  (⚠️ No pan or\n  lid)"),
        ("\n  ⚠️ Blocking\n  issue: No pan\n  or lid", ""),
        (" _Blocked: No\n  pan or lid_", ""),
        ("\n  - _Blocked: No pan\n    or lid_", ""),
        ("\n\n  **Blocked:** No pan\r\n  or lid", "\n"),
        (
            " ⚠️ Blocking issue: No pan\n  or lid\n  **Why:** tea",
            "\n  **Why:** tea",
        ),
        (
            " ⚠️ No pan\n  or lid **Why:** tea",
            " (⚠️ No pan\n  or lid) **Why:** tea",
        ),
        (
            "\n  - _Blocked: No pan\n    or lid_ _Why: tea_",
            "\n  - _Why: tea_",
        ),
    ] {
        let project = synced(&format!("- [ ] 1. Boil{blocked}\n"));
        assert_eq!(project.load(JSON)["tasks"][0]["blocker"], "No pan or lid");
        project.run("update ./specs/a 1 --status pending").exits(0);
        assert_eq!(project.read(MD), format!("- [ ] 1. Boil{left}\n"));
        project.finds("", &[]);
    }
}

#[test]
fn a_new_blocker_follows_the_whole_description() {
    let project = synced("> - [ ] 1. Boil\n>   it\n>   **Why:** tea\n");
    project.run("update ./specs/a 1 --blocker pan").exits(0);
    let blocked = "> - [ ] 1. Boil\n>   it ⚠️ Blocking issue: pan\n>   **Why:** tea\n";
    assert_eq!(project.read(MD), blocked);
    project.finds("", &[]);
}

#[test]
fn a_mention_blocks_nothing() {
    for text in [
        "Show the _Blocked: why_ badge",
        "Show `a _Blocked: why_`",
        "Show\n  - the words _Blocked: why_",
        "Show\n  **Care:** it is ⚠️ hot",
    ] {
        let project = synced(&format!("- [ ] 1. {text}\n"));
        assert_eq!(project.load(JSON)["tasks"][0]["status"], "pending");
    }
}

#[test]
fn prerequisites_survive_wrapping() {
    let mut lists = wrappings("Pour (depends on T2, T3)");
    lists.extend(wrappings("Pour **Size:** S **Depends on**: T2 and T3"));
    lists.push("- [ ] 1. Pour\n  - _Depends: T2,\n    T3_\n".to_owned());
    lists.push("- [ ] 1. Pour\n\n  **Size:** S **Dependencies:** 4\n  Take care\n".to_owned());
    for list in lists {
        let list = list.replace("[ ]", "[x]") + "- [x] T2 Fill\n- [ ] T3 Boil\n- [ ] 4. Warm\n";
        Project::new()
            .write(MD, list)
            .finds("", &["started-early 1"]);
    }
}
