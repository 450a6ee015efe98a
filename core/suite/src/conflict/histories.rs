//! Makes one record of the two that two branches have of a case.

use crate::record::Record;
use crate::{Action, Decision, ImageId, Signature};

/// `kept`, with the decisions of both sides. Each image that one of them newly accepted stays accepted, unless the
/// other rejected it: then the acceptance is undone in the name of `by`, and a person decides again.
pub(super) fn join(kept: &Record, other: &Record, by: &str) -> Record {
    let mut record = Record { history: interleave(&kept.history, &other.history), rivals: Vec::new(), ..kept.clone() };
    let mut accepted = Vec::new();
    for (side, opposite) in [(kept, other), (other, kept)] {
        let new = side.acceptance().filter(|it| !opposite.history.contains(it)).map(|decision| &decision.image);
        let is_disputed = |image: &ImageId| {
            let last = opposite.standing().into_iter().rfind(|decision| decision.image == *image);
            last.is_some_and(|it| it.action == Action::Reject && !side.history.contains(it))
        };
        if let Some(image) = new.filter(|image| is_disputed(image)) {
            let why = Some("In a merge, one side had accepted this image and the other had rejected it".to_owned());
            while record.standing().iter().any(|decision| decision.image == *image) {
                record.enter(Action::Undo, image.clone(), &Signature { by: by.to_owned(), why: why.clone() }, None);
            }
        }
        accepted.extend(new.into_iter().chain(&side.rivals).cloned());
    }
    for image in accepted {
        let stands = record.standing().iter().any(|it| it.action == Action::Accept && it.image == image);
        if stands && !record.accepted().any(|known| *known == image) {
            record.rivals.push(image);
        }
    }
    record
}

/// By time, but with each side in its own order whatever its clock said. What both have comes once.
fn interleave(ours: &[Decision], theirs: &[Decision]) -> Vec<Decision> {
    let shared = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    let (mut history, ours) = (ours[..shared].to_vec(), &ours[shared..]);
    let mut unmatched: Vec<_> = ours.iter().collect();
    let is_theirs_alone =
        |it: &&Decision| unmatched.iter().position(|own| own == it).map(|at| unmatched.remove(at)).is_none();
    let mut theirs = theirs[shared..].iter().filter(is_theirs_alone).peekable();
    for own in ours {
        while let Some(earlier) = theirs.next_if(|it| it.at < own.at) {
            history.push(earlier.clone());
        }
        history.push(own.clone());
    }
    history.extend(theirs.cloned());
    history
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    fn image(letter: char) -> ImageId {
        format!("{}.svg", letter.to_string().repeat(64)).try_into().unwrap()
    }

    /// Of words such as `+a1`: accept (or reject, or undo) the image `a`, at second 1.
    fn record(words: &str) -> Record {
        let decision = |word: &str| {
            let [action, letter, second] = word.chars().collect::<Vec<_>>()[..] else { panic!("{word}") };
            let action = [Action::Accept, Action::Reject, Action::Undo]["+-<".find(action).unwrap()];
            let at = Timestamp::from_second(second.to_digit(10).unwrap().into()).unwrap();
            Decision { action, image: image(letter), replaced: None, by: String::new(), at, why: None, took_ms: None }
        };
        let history = words.split(' ').map(decision).collect();
        Record { name: "m/n".into(), model: "m".into(), inputs: crate::Inputs::new(), rivals: Vec::new(), history }
    }

    /// The baseline, then its rivals.
    fn accepted(record: &Record) -> String {
        record.accepted().map(|image| image.to_string().remove(0)).collect()
    }

    #[test]
    fn only_what_a_side_newly_accepted_may_pass() {
        let joins = [
            ("+a1 +b2", "+a1 +c3", "cb"),
            ("+a1 +b2", "+a1 +b3", "b"),
            ("+a1 +b2 +d5", "+a1 +c3", "dc"),
            ("+a1 +b2", "+a1 -c3", "b"),
            ("+a1 +b2", "+a1 -b3", "a"),
            ("+a1 +b2 <b4", "+a1 +c3", "c"),
            ("+a1 +b2 <b4", "+a1 +b2 +c3", "c"),
            ("+a1 +b2 <b3", "+a1 +b2 <b4", "a"),
            ("+a5 +b2", "+a5 +c3", "cb"),
        ];
        for (ours, theirs, expected) in joins {
            let [ours, theirs] = [ours, theirs].map(record);
            for joined in [join(&ours, &theirs, "cleo"), join(&theirs, &ours, "cleo")] {
                assert_eq!(accepted(&joined), expected, "{joined:?}");
                assert!(ours.history.iter().chain(&theirs.history).all(|it| joined.history.contains(it)));
            }
        }
    }

    #[test]
    fn a_second_merge_keeps_the_rivals_of_the_first_and_doubles_nothing() {
        let first = join(&record("+a1 +b2"), &record("+a1 +c3"), "cleo");
        let second = join(&first, &record("+a1 +c3 -d4"), "cleo");
        assert_eq!((accepted(&second), second.history.len()), ("cb".to_owned(), 4));
    }
}
