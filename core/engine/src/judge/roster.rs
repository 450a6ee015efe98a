//! Numbers the objects of two versions as one list.

use imvar_api::{Affine, Comparison, Object};

use crate::ObjectId;

/// The baseline's objects under their own indices, then those that only the candidate has.
pub(super) struct Roster<'s> {
    comparison: Comparison<'s>,
    pub(super) members: Vec<Member<'s>>,
    /// The member that each object of the candidate is.
    of_candidate: Vec<usize>,
    /// The member that each subject of a comparison is: its pairs, then the objects of either version.
    of_compared: Vec<usize>,
}

pub(super) struct Member<'s> {
    pub(super) name: &'s str,
    pub(super) presence: Presence,
    /// Its index in the baseline or, if it is not there, in the candidate.
    index: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Presence {
    Baseline,
    Candidate,
    /// With the pair's index.
    Both(usize),
}

/// The call of a plugin that a reading comes from, which says what its subject counts.
#[derive(Clone, Copy)]
pub(super) enum Call {
    Baseline,
    Candidate,
    Pairs,
}

impl<'s> Roster<'s> {
    pub(super) fn new(comparison: &Comparison<'s>) -> Self {
        let member = |object: Object<'s>, presence| Member { name: object.name(), presence, index: object.index() };
        let mut members: Vec<_> = comparison.baseline().objects().map(|it| member(it, Presence::Baseline)).collect();
        let mut partners = vec![None; comparison.candidate().objects().len()];
        for (index, pair) in comparison.pairs().enumerate() {
            members[pair.baseline.index()].presence = Presence::Both(index);
            partners[pair.candidate.index()] = Some(pair.baseline.index());
        }
        let of_candidate = comparison.candidate().objects().zip(partners).map(|(object, partner)| {
            partner.unwrap_or_else(|| {
                members.push(member(object, Presence::Candidate));
                members.len() - 1
            })
        });
        let of_candidate: Vec<_> = of_candidate.collect();
        let of_pairs = comparison.pairs().map(|pair| pair.baseline.index());
        let of_compared =
            of_pairs.chain(0..comparison.baseline().objects().len()).chain(of_candidate.clone()).collect();
        Self { comparison: *comparison, members, of_candidate, of_compared }
    }

    /// The member that a reading's subject is; `None` for the whole scene.
    pub(super) fn find(&self, call: Call, subject: Option<usize>) -> Option<usize> {
        subject.map(|subject| match call {
            Call::Baseline => subject,
            Call::Candidate => self.of_candidate[subject],
            Call::Pairs => self.of_compared[subject],
        })
    }

    pub(super) fn member(&self, object: ObjectId) -> usize {
        match object {
            ObjectId::Baseline(index) => index,
            ObjectId::Candidate(index) => self.of_candidate[index],
        }
    }

    pub(super) fn name(&self, member: Option<usize>) -> Option<&'s str> {
        member.map(|member| self.members[member].name)
    }

    /// A member's object: that of the baseline, if it is there.
    pub(super) fn object(&self, member: usize) -> Object<'s> {
        let Member { presence, index, .. } = self.members[member];
        let side = usize::from(presence == Presence::Candidate);
        [self.comparison.baseline(), self.comparison.candidate()][side].object(index)
    }

    /// The fit of a member that is in both versions. The whole scene always is.
    pub(super) fn fit(&self, member: Option<usize>) -> Option<Affine> {
        match member.map(|member| self.members[member].presence) {
            None => Some(Affine::IDENTITY),
            Some(Presence::Both(pair)) => Some(self.comparison.pair(pair).fit()),
            Some(_) => None,
        }
    }
}
