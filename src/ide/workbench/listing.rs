//! The examples that a rule or a theory covers, misses or gets wrong.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::theory_rule::subject_at;
use crate::data::{Label, Relation};
use crate::ide::{Snapshot, Tally};
use crate::learn::Figures;
use crate::problem::Place;
use crate::syntax::RowKind;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Listing {
    Covered,
    Missed,
    Wrong,
}

impl Listing {
    pub(super) const ALL: [Listing; 3] = [Listing::Covered, Listing::Missed, Listing::Wrong];

    /// What to call its members.
    pub(super) fn title(self, has_classes: bool) -> &'static str {
        let titles = if has_classes {
            ["rows with the right class", "rows with no class", "rows with a wrong class"]
        } else {
            ["covered positives", "missed positives", "covered negatives"]
        };
        titles[self as usize]
    }

    /// The examples among which its members are, and their label.
    pub(super) fn rows(self, tally: &Tally) -> (&Relation, Label) {
        match self {
            Listing::Wrong => (tally.training.wrong_rows(), tally.training.wrong_label()),
            _ => (&tally.training.examples.positives, Label::Pos),
        }
    }

    pub(super) fn members(self, tally: &Tally, rule: Option<usize>) -> FixedBitSet {
        let Figures { right, wrong, examples, .. } = &tally.training;
        match self {
            Listing::Covered => right.of(rule).proved.clone(),
            Listing::Wrong => wrong.of(rule).proved.clone(),
            // A row that one rule leaves is for the others to decide.
            Listing::Missed if examples.has_classes() && rule.is_some() => FixedBitSet::new(),
            Listing::Missed => {
                let covered = right.of(rule);
                let mut missed = &covered.proved | &covered.unknown;
                if examples.has_classes() {
                    missed.union_with(&wrong.theory.proved);
                }
                missed.toggle_range(..);
                missed
            }
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum NothingToList {
    #[error("There are no {title}.")]
    Empty { title: &'static str },
    #[error("These negatives are implied, not listed. Hover on the rule to see some.")]
    Implied,
}

/// For the rule or the block's first line at `offset`.
pub fn listed(snapshot: &Snapshot, offset: u32, listing: Listing) -> Option<Result<Vec<Place>, NothingToList>> {
    let (pred, rule) = subject_at(snapshot, offset)?;
    let tally = snapshot.tally(pred)?;
    let (members, (_, label)) = (listing.members(&tally, rule), listing.rows(&tally));
    let rows = snapshot.problem().rows(RowKind { pred, label: Some(label) }, 0).enumerate();
    let places: Vec<Place> = rows.filter(|&(at, _)| members.contains(at)).map(|(_, (place, _))| place).collect();
    Some(match (places.len(), members.count_ones(..)) {
        (_, 0) => Err(NothingToList::Empty { title: listing.title(tally.training.examples.has_classes()) }),
        (0, _) => Err(NothingToList::Implied),
        _ => Ok(places),
    })
}
