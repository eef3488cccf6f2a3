//! Git's ordinary text merge, and its conflict markers.

use git2::{MergeFileInput, MergeFileOptions};
use memchr::memmem;
use similar::{Algorithm, DiffTag};

use super::{Merged, Sides};

pub fn merge_bytes(sides: Sides<&[u8]>) -> Merged<Vec<u8>> {
    if let Some(only_change) = sides.settle() {
        return Merged {
            content: only_change.to_vec(),
            is_clean: true,
        };
    } else if sides
        .try_map(|bytes| (!bytes.contains(&0)).then_some(()))
        .is_none()
    {
        return Merged {
            content: sides.ours.to_vec(),
            is_clean: false,
        };
    }
    let conflict = || Merged {
        content: mark_differing_lines(sides.ours, sides.theirs),
        is_clean: false,
    };
    // An emptied side conflicts with any other change, and libgit2 would leave its marker without a label.
    if sides.ours.is_empty() || sides.theirs.is_empty() {
        return conflict();
    }
    // `merge_file` is the one call in git2 that does not start libgit2 first. Setting an option to its default does.
    git2::opts::enable_caching(true);
    let inputs = sides.map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let mut options = MergeFileOptions::new();
    options
        .our_label("ours")
        .ancestor_label("base")
        .their_label("theirs");
    match git2::merge_file(
        &inputs.base,
        &inputs.ours,
        &inputs.theirs,
        Some(&mut options),
    ) {
        Ok(result) => Merged {
            content: result.content().to_vec(),
            is_clean: result.is_automergeable(),
        },
        Err(_) => conflict(),
    }
}

pub fn merge(sides: Sides<&str>) -> Merged<String> {
    let merged = merge_bytes(sides.map(str::as_bytes));
    Merged {
        content: String::from_utf8_lossy(&merged.content).into_owned(),
        is_clean: merged.is_clean,
    }
}

/// The lines that the two texts share, with conflict markers around each place where they differ.
pub fn mark_differences(ours: &str, theirs: &str) -> String {
    String::from_utf8_lossy(&mark_differing_lines(ours.as_bytes(), theirs.as_bytes())).into_owned()
}

fn mark_differing_lines(ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    let has_crlf = memmem::find(if ours.is_empty() { theirs } else { ours }, b"\r\n").is_some();
    let ending: &[u8] = if has_crlf { b"\r\n" } else { b"\n" };
    let [ours, theirs] = [ours, theirs].map(|text| {
        text.split_inclusive(|&byte| byte == b'\n')
            .collect::<Vec<_>>()
    });
    let whole_lines = |lines: &[&[u8]]| {
        let is_unended = lines.last().is_some_and(|line| !line.ends_with(b"\n"));
        [
            lines.concat().as_slice(),
            if is_unended { ending } else { b"" },
        ]
        .concat()
    };
    let hunk = |change: similar::DiffOp| match change.tag() {
        DiffTag::Equal => ours[change.old_range()].concat(),
        _ => {
            let (ours, theirs) = (
                whole_lines(&ours[change.old_range()]),
                whole_lines(&theirs[change.new_range()]),
            );
            [
                b"<<<<<<< ours",
                ending,
                &ours,
                b"=======",
                ending,
                &theirs,
                b">>>>>>> theirs",
                ending,
            ]
            .concat()
        }
    };
    similar::capture_diff_slices(Algorithm::Myers, &ours, &theirs)
        .into_iter()
        .flat_map(hunk)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emptied_side_gets_labelled_markers_and_the_other_keeps_its_bytes() {
        let conflict = |ours: &[u8], theirs: &[u8]| {
            let merged = merge_bytes(Sides {
                base: b"old\n",
                ours,
                theirs,
            });
            assert!(!merged.is_clean);
            merged.content
        };
        assert_eq!(
            conflict(b"", b"caf\xe9\r\n"),
            b"<<<<<<< ours\r\n=======\r\ncaf\xe9\r\n>>>>>>> theirs\r\n"
        );
        assert_eq!(
            conflict(b"new", b""),
            b"<<<<<<< ours\nnew\n=======\n>>>>>>> theirs\n"
        );
    }
}
