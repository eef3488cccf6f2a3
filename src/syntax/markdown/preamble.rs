//! The lines before the first task, where a file may say which tool wrote it.

use super::scan::Scanner;
use super::{CommonGrammar, Unnumbered, hidden, line};
use crate::source::lines;

/// The lines after any front matter and before the first numbered box or task heading, without
/// their indentation and quote marks. Code fences are left out; HTML comments are not.
pub fn preamble(text: &str) -> impl Iterator<Item = &str> {
    let mut scanner = Scanner::new(text, &CommonGrammar, Unnumbered::AreChecks);
    let mut rest = lines(hidden::after_front_matter(text)).peekable();
    std::iter::from_fn(move || {
        while !scanner.is_at_task() && !scanner.is_full() {
            let line = rest.next()?;
            let was_in_fence = scanner.is_in_fence();
            scanner.read(line, rest.peek().copied());
            if !was_in_fence && !scanner.is_in_fence() && !scanner.is_at_task() {
                let (_, content) = line::split_indent(line);
                return Some(content);
            }
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_and_fences_are_left_out() {
        let text = "---\nkey: value\n---\n> quoted\n```\n- [ ] 1. Code\n```\n<!-- note -->\n";
        let lines: Vec<_> = preamble(text).filter(|line| !line.is_empty()).collect();
        assert_eq!(lines, ["quoted", "<!-- note -->"]);
    }

    #[test]
    fn the_first_task_ends_it() {
        for task in [
            "- [ ] 1. A",
            "## Task 1: A",
            "## Task Group 1: A",
            "Task 1: A\n---",
        ] {
            let text = format!("- [ ] Unnumbered\n## 1. Section\n{task}\nLater\n");
            let lines: Vec<_> = preamble(&text).collect();
            assert_eq!(lines, ["- [ ] Unnumbered", "## 1. Section"], "{task}");
        }
    }
}
