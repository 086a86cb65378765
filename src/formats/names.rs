//! Predicate and type names for what other systems and spreadsheets call things.

use rustc_hash::FxHashSet;

use crate::data::{Label, Pred, Term};

/// The standard's predicates, which Prolog does not let a program define unless it says so first.
const PROTECTED: &str = "abolish/1 acyclic_term/1 arg/3 asserta/1 assertz/1 atom/1 atom_chars/2 atom_codes/2 \
    atom_concat/3 atom_length/2 atomic/1 bagof/3 call/1 call/2 call/3 callable/1 catch/3 char_code/2 clause/2 close/1 \
    close/2 compare/3 compound/1 copy_term/2 findall/3 float/1 functor/3 ground/1 halt/1 integer/1 keysort/2 length/2 \
    nl/1 nonvar/1 number/1 number_chars/2 number_codes/2 numbervars/3 once/1 op/3 open/3 open/4 phrase/2 phrase/3 \
    read/1 read/2 retract/1 setof/3 sort/2 sub_atom/5 term_variables/2 throw/1 var/1 write/1 write/2 writeq/1 writeq/2";

/// Operators and control, which would not read as the name of a column or a type.
const KEYWORDS: &str =
    "as discontiguous div dynamic initialization is meta_predicate mod multifile not rdiv rem table xor";

pub(super) fn is_protected(pred: Pred) -> bool {
    let indicator = pred.to_string();
    PROTECTED.split(' ').any(|protected| protected == indicator)
}

/// `Petal Length (cm)` and `petalLengthCm` become `petal_length_cm`.
pub(super) fn snake_case(text: &str) -> String {
    let (mut name, mut previous) = (String::new(), ' ');
    for c in text.chars() {
        if c.is_alphanumeric() {
            let starts_word = !previous.is_alphanumeric() || previous.is_lowercase() && c.is_uppercase();
            if starts_word && !name.is_empty() {
                name.push('_');
            }
            name.extend(c.to_lowercase());
        }
        previous = c;
    }
    name
}

/// What is left of a name when case, spaces and punctuation do not count.
pub(super) fn loosely(text: &str) -> String {
    snake_case(text).replace('_', "")
}

/// Hands out names that differ from each other and from Prolog's own.
#[derive(Default)]
pub(super) struct Names(FxHashSet<Term>);

impl Names {
    /// Keeps `name` as it is.
    pub fn reserve(&mut self, name: Term) {
        self.0.insert(name);
    }

    /// A name like `text` for a predicate of this arity, or like `fallback` if `text` has no letter or digit.
    pub fn claim(&mut self, text: &str, fallback: &str, arity: usize) -> Term {
        let mut wanted = snake_case(text);
        if !wanted.starts_with(char::is_alphabetic) {
            wanted = snake_case(&format!("{fallback} {wanted}"));
        }
        let name = Term::atom(&wanted);
        if is_protected(Pred { name, arity })
            || Label::named(name).is_some()
            || KEYWORDS.split(' ').any(|k| k == wanted)
        {
            wanted.push('_');
        }
        let (mut name, mut count) = (Term::atom(&wanted), 1);
        while !self.0.insert(name) {
            count += 1;
            name = Term::atom(&format!("{wanted}_{count}"));
        }
        name
    }
}
