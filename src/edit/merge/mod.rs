//! Three-way merges of `tasks.json` and `tasks.md`, for git to call.

mod blocks;
mod json;
mod markdown;
mod numbering;
mod placement;
mod sides;
mod text;
mod values;

pub use sides::Sides;
pub use text::MarkerSize;

use crate::formats::list::TaskList;
use crate::source::Source;

pub struct Merged<T> {
    pub content: T,
    /// If not, the content has conflict markers, or is our side of a binary file.
    pub is_clean: bool,
}

/// `list` is our side's `tasks.md`, which alone knows the subtasks that are optional.
pub fn merge(
    path: &str,
    sides: Sides<&[u8]>,
    list: Option<&TaskList>,
    size: MarkerSize,
) -> Merged<Vec<u8>> {
    let sources = sides.map(|bytes| Source::new(path.to_owned(), Ok(bytes.to_vec())));
    let sources = sources.as_ref();
    if !sources.all(|source| source.error.is_none()) {
        return text::merge_bytes(sides, size);
    }
    let by_task = if path.ends_with(".md") {
        markdown::merge(sources, size)
    } else {
        json::merge(
            sources,
            &|id| list.is_some_and(|list| list.is_optional(id)),
            size,
        )
    };
    let merged =
        by_task.unwrap_or_else(|| text::merge(sources.map(|source| source.text.as_str()), size));
    Merged {
        content: sources.ours.encoding.encode(&merged.content),
        is_clean: merged.is_clean,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_note_conflicts_with_a_renumbering_that_is_only_a_guess() {
        let file = |ids: [&str; 2], note: Option<&str>| {
            let task = |id, notes| json!({"id": id, "type": "parent", "description": "Review", "status": "pending", "notes": notes});
            let tasks = [task(ids[0], note), task(ids[1], None)];
            format!(
                "{:#}\n",
                json!({"version": "1.0", "spec": "a", "tasks": tasks})
            )
        };
        let sides = Sides {
            base: file(["1", "2"], None),
            ours: file(["1", "2"], Some("For the first")),
            theirs: file(["2", "3"], None),
        };
        assert!(
            !merge(
                "tasks.json",
                sides.as_ref().map(String::as_bytes),
                None,
                MarkerSize::default()
            )
            .is_clean
        );
    }

    #[test]
    fn a_tick_is_not_taken_for_that_of_a_repeat_with_the_same_number() {
        let sides = Sides {
            base: "- [ ] 1. Review\n- [x] 2. Review\n",
            ours: "- [x] 1. Review\n- [x] 2. Review\n",
            theirs: "- [ ] 2. Review\n- [x] 3. Review\n",
        };
        assert!(
            !merge(
                "tasks.md",
                sides.map(str::as_bytes),
                None,
                MarkerSize::default()
            )
            .is_clean
        );
    }
}
