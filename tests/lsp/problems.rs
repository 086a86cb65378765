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

/// Only cancelling ends its run, since a proof of `slow/1` takes years, within a budget that allows it.
pub fn endless() -> String {
    let limits = ":- set(time_limit, 100000). :- set(proof_steps, 1000000000000000).\n";
    let count = "count(N) :- between(1, 1000, N).\n";
    let slow = "slow(P) :- count(A), count(B), count(C), count(D), count(E), A + B + C + D + E =:= 5000, female(P).\n";
    // Without `female/1`, no search finds a theory that needs no proof of `slow/1`.
    [limits, count, slow, &FAMILY.replace("modeb(female(", "modeb(slow(")].concat()
}
