//! The problems that several tests open.

pub const FAMILY: &str = "\
:- modeh(daughter(+person, +person)).
:- modeb(female(+person)).
:- modeb(parent(?person, ?person)).

female(ann).  female(mary).  female(eve).
parent(ann, mary).  parent(ann, tom).  parent(tom, eve).  parent(tom, ian).

pos(daughter(mary, ann)).  pos(daughter(eve, tom)).
neg(daughter(tom, ann)).   neg(daughter(eve, ann)).   neg(daughter(ian, tom)).
";

pub const DAUGHTER: &str = "daughter(A, B) :- female(A), parent(B, A).";

/// Only cancelling ends its run, since every call of `slow/1` loops within a budget that it never spends.
pub fn endless() -> String {
    let limits = ":- set(time_limit, 100000). :- set(proof_steps, 1000000000000000).\n";
    let slow = ":- modeb(slow(+person)).\nslow(P) :- between(1, 1000000000000000, N), N == P.\n";
    [limits, slow, FAMILY].concat()
}
