//! The marks that git leaves in a file that it could not merge.

/// Git's usual length of a mark. It makes longer ones where conflicts nest.
const SHORTEST_MARK: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Shared,
    Ours,
    Ancestor,
    Theirs,
}

/// A file with our side of each conflict, and with their side. `None` if it has no conflict, or one that never ends.
pub(crate) fn sides(file: &[u8]) -> Option<[Vec<u8>; 2]> {
    let (mut sides, mut section, mut opening) = ([Vec::new(), Vec::new()], Section::Shared, None);
    for line in file.split_inclusive(|&byte| byte == b'\n') {
        let length = line.iter().take_while(|&&byte| byte == line[0]).count();
        let is_mark = opening == Some(length);
        section = match (section, line[0]) {
            (Section::Shared, b'<') if length >= SHORTEST_MARK => {
                opening = Some(length);
                Section::Ours
            }
            (Section::Ours, b'|') if is_mark => Section::Ancestor,
            (Section::Ours | Section::Ancestor, b'=') if is_mark => Section::Theirs,
            (Section::Theirs, b'>') if is_mark => Section::Shared,
            _ => {
                for (side, own) in sides.iter_mut().zip([Section::Ours, Section::Theirs]) {
                    side.extend(line.iter().filter(|_| section == own || section == Section::Shared));
                }
                section
            }
        };
    }
    (opening.is_some() && section == Section::Shared).then_some(sides)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_style_of_conflict_gives_the_two_sides() {
        let plain = "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other\nd\n";
        let nested =
            "a\n<<<<<<< HEAD\nb\n||||||| base\n<<<<<<<<< x\n=========\n>>>>>>>>> y\n=======\nc\n>>>>>>> other\nd\n";
        for file in [plain, nested] {
            assert_eq!(sides(file.as_bytes()), Some(["a\nb\nd\n".into(), "a\nc\nd\n".into()]));
        }
        assert_eq!([sides(b"a\n"), sides(b"<<<<<<< HEAD\nb\n=======\n")], [None, None]);
    }
}
