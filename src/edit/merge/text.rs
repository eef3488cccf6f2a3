//! Git's ordinary text merge, and its conflict markers.

use git2::{MergeFileInput, MergeFileOptions};
use memchr::memmem;
use similar::{Algorithm, DiffTag};

use super::{Merged, Sides};

/// How many signs make a conflict marker, as git's `conflict-marker-size` sets it.
#[derive(Clone, Copy)]
pub struct MarkerSize(pub u16);

impl Default for MarkerSize {
    fn default() -> Self {
        Self(7)
    }
}

pub fn merge_bytes(sides: Sides<&[u8]>, size: MarkerSize) -> Merged<Vec<u8>> {
    if let Some(changed) = sides.only_change() {
        return Merged {
            content: changed.to_vec(),
            is_clean: true,
        };
    }
    if !sides.all(|bytes| !bytes.contains(&0)) {
        return Merged {
            content: sides.ours.to_vec(),
            is_clean: false,
        };
    }
    // An emptied side conflicts with any other change, and libgit2 would not label its marker.
    if !sides.ours.is_empty()
        && !sides.theirs.is_empty()
        && let Ok(merged) = merge_with_libgit2(sides, size)
    {
        return merged;
    }
    Merged {
        content: mark_differing_lines(sides.ours, sides.theirs, size),
        is_clean: false,
    }
}

pub fn merge(sides: Sides<&str>, size: MarkerSize) -> Merged<String> {
    let merged = merge_bytes(sides.map(str::as_bytes), size);
    Merged {
        content: String::from_utf8_lossy(&merged.content).into_owned(),
        is_clean: merged.is_clean,
    }
}

/// For branches that cannot be put together with confidence. A text merge could settle just the
/// lines that are in doubt, and wrongly, so every difference between the two is marked.
pub fn conflict(sides: Sides<&str>, size: MarkerSize) -> Merged<String> {
    match sides.only_change() {
        Some(changed) => Merged {
            content: changed.to_owned(),
            is_clean: true,
        },
        None => mark_differences(sides.ours, sides.theirs, size),
    }
}

/// The lines that the two texts share, with conflict markers around each place where they differ.
pub fn mark_differences(ours: &str, theirs: &str, size: MarkerSize) -> Merged<String> {
    let marked = mark_differing_lines(ours.as_bytes(), theirs.as_bytes(), size);
    Merged {
        content: String::from_utf8_lossy(&marked).into_owned(),
        is_clean: ours == theirs,
    }
}

fn merge_with_libgit2(
    sides: Sides<&[u8]>,
    size: MarkerSize,
) -> Result<Merged<Vec<u8>>, git2::Error> {
    // `merge_file` is the one call in git2 that does not start libgit2 first. Setting an option to
    // its default does.
    git2::opts::enable_caching(true);
    let inputs = sides.map(|bytes| {
        let mut input = MergeFileInput::new();
        input.content(bytes);
        input
    });
    let mut options = MergeFileOptions::new();
    options
        .marker_size(size.0)
        .our_label("ours")
        .ancestor_label("base")
        .their_label("theirs");
    let result = git2::merge_file(
        &inputs.base,
        &inputs.ours,
        &inputs.theirs,
        Some(&mut options),
    )?;
    Ok(Merged {
        content: result.content().to_vec(),
        is_clean: result.is_automergeable(),
    })
}

fn mark_differing_lines(ours: &[u8], theirs: &[u8], size: MarkerSize) -> Vec<u8> {
    let [opening, middle, closing] = [("<", " ours"), ("=", ""), (">", " theirs")]
        .map(|(sign, label)| sign.repeat(size.0.into()) + label);
    let has_crlf = memmem::find(if ours.is_empty() { theirs } else { ours }, b"\r\n").is_some();
    let ending: &[u8] = if has_crlf { b"\r\n" } else { b"\n" };
    let ours: Vec<&[u8]> = ours.split_inclusive(|&byte| byte == b'\n').collect();
    let theirs: Vec<&[u8]> = theirs.split_inclusive(|&byte| byte == b'\n').collect();
    let mut marked = Vec::new();
    for change in similar::capture_diff_slices(Algorithm::Myers, &ours, &theirs) {
        let our_lines = ours[change.old_range()].concat();
        if change.tag() == DiffTag::Equal {
            marked.extend(our_lines);
            continue;
        }
        let their_lines = theirs[change.new_range()].concat();
        for part in [
            opening.as_bytes(),
            &our_lines[..],
            middle.as_bytes(),
            &their_lines,
            closing.as_bytes(),
        ] {
            marked.extend(part);
            if !part.is_empty() && !part.ends_with(b"\n") {
                marked.extend(ending);
            }
        }
    }
    marked
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_emptied_side_gets_labelled_markers_and_the_other_keeps_its_bytes() {
        let conflict = |ours: &[u8], theirs: &[u8]| {
            let merged = merge_bytes(
                Sides {
                    base: b"old\n",
                    ours,
                    theirs,
                },
                MarkerSize::default(),
            );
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
