//! Ground terms as four-byte handles.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::{interner, short_atoms};

/// A ground term. Equal terms have equal handles.
///
/// Handles are numbered in whatever order threads meet the terms, so no result may depend on
/// [`Term::number`]. `Ord` is Prolog's standard order of terms.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Term(pub(super) u32);

/// What a [`Term`] stands for. Lists are compounds of [`Term::CONS`] that end in [`Term::NIL`].
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Atom(&'a str),
    Int(i64),
    Float(f64),
    Str(&'a str),
    Compound(Term, &'a [Term]),
}

/// Integers of smaller magnitude live in the handle, so arithmetic interns nothing.
const INLINE_LIMIT: i64 = 1 << 30;
const INLINE_TAG: u32 = 1 << 31;

/// The atoms that the interner numbers first, in the order of the constants below.
pub(super) const KNOWN_ATOMS: [&str; 7] = ["[]", "[|]", ",", ":-", "\\+", "=", "_"];

impl Term {
    pub const NIL: Term = Term(0);
    pub const CONS: Term = Term(1);
    pub const COMMA: Term = Term(2);
    pub const NECK: Term = Term(3);
    pub const NOT: Term = Term(4);
    pub const EQUALS: Term = Term(5);
    pub const UNDERSCORE: Term = Term(6);
    pub(super) const QUOTED_NIL: Term = Term(KNOWN_ATOMS.len() as u32);

    #[inline]
    pub fn atom(name: &str) -> Term {
        short_atoms::intern(name)
    }

    /// As [`Term::atom`], but `'[]'` is not the empty list, as in SWI-Prolog.
    pub fn quoted_atom(name: &str) -> Term {
        if name == "[]" { Term::QUOTED_NIL } else { Term::atom(name) }
    }

    pub fn int(value: i64) -> Term {
        if (-INLINE_LIMIT..INLINE_LIMIT).contains(&value) {
            Term(INLINE_TAG | (value + INLINE_LIMIT) as u32)
        } else {
            interner::intern(Value::Int(value))
        }
    }

    pub fn float(value: f64) -> Term {
        interner::intern(Value::Float(value))
    }

    pub fn string(text: &str) -> Term {
        interner::intern(Value::Str(text))
    }

    /// `name(args...)`, or the atom `name` when there are no arguments.
    pub fn compound(name: Term, args: &[Term]) -> Term {
        if args.is_empty() { name } else { interner::intern(Value::Compound(name, args)) }
    }

    /// The handle for `value`, if it has one already. Interns nothing.
    pub fn find(value: Value) -> Option<Term> {
        match value {
            Value::Int(value) if (-INLINE_LIMIT..INLINE_LIMIT).contains(&value) => Some(Term::int(value)),
            _ => interner::find(value),
        }
    }

    pub fn list(items: &[Term], tail: Term) -> Term {
        items.iter().rfold(tail, |rest, &item| Term::compound(Term::CONS, &[item, rest]))
    }

    #[inline]
    pub fn value(self) -> Value<'static> {
        if self.0 & INLINE_TAG == 0 {
            interner::value(self)
        } else {
            Value::Int(i64::from(self.0 & !INLINE_TAG) - INLINE_LIMIT)
        }
    }

    /// The handle itself, for use as an array offset.
    #[inline]
    pub fn number(self) -> u32 {
        self.0
    }

    pub fn as_atom(self) -> Option<&'static str> {
        match self.value() {
            Value::Atom(name) => Some(name),
            _ => None,
        }
    }

    pub fn as_int(self) -> Option<i64> {
        match self.value() {
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The value of an integer or a float.
    #[inline]
    pub fn as_number(self) -> Option<f64> {
        match self.value() {
            Value::Int(value) => Some(value as f64),
            Value::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The name and arguments of a compound or an atom.
    pub fn as_callable(self) -> Option<(Term, &'static [Term])> {
        match self.value() {
            Value::Atom(_) => Some((self, &[])),
            Value::Compound(name, args) => Some((name, args)),
            _ => None,
        }
    }

    /// The leading list cells' items and what follows them, which is `NIL` for a proper list.
    pub fn unlist(self) -> (Vec<Term>, Term) {
        let (mut items, mut rest) = (Vec::new(), self);
        while let Value::Compound(Term::CONS, &[item, tail]) = rest.value() {
            items.push(item);
            rest = tail;
        }
        (items, rest)
    }

    /// What a recursion can use up: a natural number's value, or a structure's size.
    pub fn magnitude(self) -> Option<u64> {
        match self.value() {
            Value::Int(value) => value.try_into().ok(),
            Value::Float(_) => None,
            _ => {
                let (mut size, mut pending) = (0, vec![self]);
                while let Some(part) = pending.pop() {
                    pending.extend(part.as_callable().map_or(&[][..], |(_, args)| args));
                    size += 1;
                }
                Some(size)
            }
        }
    }

    /// A hash of the content, the same in every process.
    pub fn fingerprint(self) -> u64 {
        let mut hasher = FxHasher::default();
        let mut pending = smallvec::SmallVec::<[Term; 8]>::from_slice(&[self]);
        while let Some(term) = pending.pop() {
            match term.value() {
                Value::Compound(name, args) => {
                    args.len().hash(&mut hasher);
                    pending.push(name);
                    pending.extend_from_slice(args);
                }
                leaf => leaf.hash(&mut hasher),
            }
        }
        hasher.finish()
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        let (mut left, mut right) = (*self, *other);
        // Equal subterms have equal handles, so only the first differing argument is entered.
        while left != right {
            let (a, b) = (left.value(), right.value());
            return match (a, b) {
                (Value::Compound(f, xs), Value::Compound(g, ys)) => {
                    if f != g || xs.len() != ys.len() {
                        return xs.len().cmp(&ys.len()).then_with(|| f.cmp(&g));
                    }
                    let differing = xs.iter().zip(ys).find(|(x, y)| x != y);
                    (left, right) = differing.map_or((f, g), |(&x, &y)| (x, y));
                    continue;
                }
                // The empty list comes before every atom.
                (Value::Atom(_), Value::Atom(_)) if left == Term::NIL => Ordering::Less,
                (Value::Atom(_), Value::Atom(_)) if right == Term::NIL => Ordering::Greater,
                _ => a.compare_atomic(b),
            };
        }
        Ordering::Equal
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Value<'_> {
    /// The standard order, unless both are compound.
    #[inline]
    pub fn compare_atomic(self, other: Value) -> Ordering {
        match (self, other) {
            (Value::Int(x), Value::Int(y)) => x.cmp(&y),
            (Value::Float(x), Value::Float(y)) => nan_first(x).total_cmp(&nan_first(y)),
            (Value::Float(x), Value::Int(y)) => {
                nan_first(x).total_cmp(&(y as f64)).then_with(|| (x as i128).cmp(&y.into())).then(Ordering::Less)
            }
            (Value::Int(_), Value::Float(_)) => other.compare_atomic(self).reverse(),
            (Value::Atom(x), Value::Atom(y)) | (Value::Str(x), Value::Str(y)) => x.cmp(y),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(self) -> u8 {
        match self {
            Value::Int(_) | Value::Float(_) => 0,
            Value::Str(_) => 1,
            Value::Atom(_) => 2,
            Value::Compound(..) => 3,
        }
    }
}

fn nan_first(value: f64) -> f64 {
    if value.is_nan() { -f64::NAN } else { value }
}

impl<'b> PartialEq<Value<'b>> for Value<'_> {
    #[inline]
    fn eq(&self, other: &Value<'b>) -> bool {
        match (*self, *other) {
            (Value::Atom(x), Value::Atom(y)) | (Value::Str(x), Value::Str(y)) => x == y,
            (Value::Int(x), Value::Int(y)) => x == y,
            (Value::Float(x), Value::Float(y)) => x.to_bits() == y.to_bits(),
            (Value::Compound(f, xs), Value::Compound(g, ys)) => f == g && xs == ys,
            _ => false,
        }
    }
}

impl Hash for Value<'_> {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match *self {
            Value::Atom(text) => hasher.write(text.as_bytes()),
            Value::Str(text) => text.hash(hasher),
            Value::Int(value) => value.hash(hasher),
            Value::Float(value) => value.to_bits().swap_bytes().hash(hasher),
            Value::Compound(name, args) => (name, args).hash(hasher),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_atoms_have_their_names() {
        let known = [Term::NIL, Term::CONS, Term::COMMA, Term::NECK, Term::NOT, Term::EQUALS, Term::UNDERSCORE];
        assert_eq!(known, KNOWN_ATOMS.map(Term::atom));
        assert_eq!(Term::quoted_atom("[]").as_atom(), Some("[]"));
        assert!(Term::NIL < Term::atom("") && Term::NIL < Term::quoted_atom("[]"));
    }

    #[test]
    fn integers_survive_on_both_sides_of_the_inline_limit() {
        for value in [0, -1, INLINE_LIMIT - 1, INLINE_LIMIT, -INLINE_LIMIT, -INLINE_LIMIT - 1, i64::MIN] {
            assert_eq!(Term::int(value).as_int(), Some(value));
        }
    }

    #[test]
    fn terms_sort_in_standard_order() {
        let (a, b) = (Term::atom("a"), Term::atom("b"));
        let sorted = [
            Term::float(1.0),
            Term::int(1),
            Term::float(1.5),
            Term::string("z"),
            a,
            b,
            Term::compound(b, &[a]),
            Term::compound(a, &[a, a]),
            Term::compound(a, &[a, b]),
        ];
        assert!(sorted.windows(2).all(|pair| pair[0] < pair[1]));
    }
}
