//! The examples that a rule or a theory covers, misses or gets wrong.

use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::theory_rule::subject_at;
use crate::data::Label;
use crate::ide::{Snapshot, Tally};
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

    pub(super) fn title(self) -> &'static str {
        ["covered positives", "missed positives", "covered negatives"][self as usize]
    }

    pub(super) fn label(self) -> Label {
        if self == Listing::Wrong { Label::Neg } else { Label::Pos }
    }

    pub(super) fn members(self, tally: &Tally, rule: Option<usize>) -> FixedBitSet {
        let covered = tally.covered(self.label(), rule);
        let mut members = covered.proved.clone();
        if self == Listing::Missed {
            members.union_with(&covered.unknown);
            members.toggle_range(..);
        }
        members
    }
}

/// For the rule or the block's first line at `offset`. An error says why there is nothing to list.
pub fn listed(snapshot: &Snapshot, offset: u32, listing: Listing) -> Option<Result<Vec<Place>, String>> {
    let (pred, rule) = subject_at(snapshot, offset)?;
    let members = listing.members(&*snapshot.tally(pred)?, rule);
    let rows = snapshot.problem().rows(RowKind { pred, label: Some(listing.label()) }, 0).enumerate();
    let places: Vec<Place> = rows.filter(|&(at, _)| members.contains(at)).map(|(_, (place, _))| place).collect();
    Some(match (places.len(), members.count_ones(..)) {
        (_, 0) => Err(format!("There are no {}.", listing.title())),
        (0, _) => Err("These negatives are implied, not listed. Hover on the rule to see some.".into()),
        _ => Ok(places),
    })
}
