//! Short hashes that are stored in a learned block's first line.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use itertools::Itertools;

use super::{Mode, ModeDeclaration, Problem, Rule, Slot, order_sensitive};
use crate::data::{Label, Pattern, Term};
use crate::syntax::{RowGroup, Token, tokens};

/// Five letters or digits, which hold about 30 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 5]);

impl Fingerprint {
    fn new(mut hash: u64) -> Fingerprint {
        const DIGITS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
        Fingerprint(std::array::from_fn(|_| {
            let digit = DIGITS[(hash % 62) as usize];
            hash /= 62;
            digit
        }))
    }

    /// Of the tokens and the comments' words, so that layout does not count. Files keep these for years,
    /// so this function must never change.
    pub(super) fn of_text(text: &str) -> Fingerprint {
        let words = tokens(text).flat_map(|(token, span)| match (token, &text[span.range()]) {
            (Token::Comment | Token::OddSpace, text) => text.split_whitespace().collect(),
            (_, text) => vec![text],
        });
        Fingerprint::new(fnv(words.flat_map(|word| word.bytes().chain([b' ']))))
    }

    pub(super) fn read_all(text: &str) -> Option<Vec<Fingerprint>> {
        let is_valid = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        text.as_bytes().chunks(5).map(|digits| digits.try_into().ok().filter(|_| is_valid).map(Fingerprint)).collect()
    }
}

impl Display for Fingerprint {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|&digit| write!(f, "{}", char::from(digit)))
    }
}

/// 64-bit FNV-1a, which is the same on every platform and in every version.
fn fnv(bytes: impl IntoIterator<Item = u8>) -> u64 {
    bytes.into_iter().fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

impl Problem {
    /// Of all that learning reads, but for the theory: facts, background rules, training examples, modes
    /// and settings. Their layout does not count, and their order only where a background rule could tell.
    pub fn data_fingerprint(&self) -> Fingerprint {
        let is_background = |rule: &&Rule| !rule.learned && !self.targets.contains(&rule.clause.head.pred());
        let background = self.all_rules().map(Arc::as_ref).filter(is_background).collect_vec();
        let ordered = order_sensitive(&background);
        let mut parts = background.iter().map(|rule| hash_rule(rule)).collect_vec();
        for (pred, predicate) in &self.predicates {
            parts.extend([None, Some(Label::Pos), Some(Label::Neg)].map(|label| predicate.table(label).fingerprint()));
            let rules = predicate.rules.iter().map(Arc::as_ref).filter(is_background);
            if ordered.contains(&pred.name) && predicate.facts.len() + rules.clone().count() > 1 {
                let facts = RowGroup::fingerprint_in_order(predicate.facts.groups());
                parts.push(mix(rules.flat_map(|rule| [hash_rule(rule), rule.facts_before as u64]).chain([facts])));
            }
        }
        let modes = |modes: &[ModeDeclaration], kind: u64| {
            let slot = |slot: &Slot| mix([slot.sign as u64, slot.ty.fingerprint()]);
            let hash = |mode: &Mode| {
                mix([kind, hash_call(mode.template.name, &mode.template.args), mix(mode.slots.iter().map(slot))])
            };
            modes.iter().map(|declared| hash(&declared.mode)).collect_vec()
        };
        parts.extend([modes(&self.head_modes, 0), modes(&self.body_modes, 1)].concat());
        let options = self
            .directives
            .iter()
            .filter(|directive| matches!(directive.goal.as_named(), Some(("set" | "continuous", _))));
        parts.extend(options.filter_map(|directive| Some(directive.goal.to_term()?.fingerprint())));
        Fingerprint::new(mix([parts.into_iter().fold(0, u64::wrapping_add)]))
    }
}

fn mix(hashes: impl IntoIterator<Item = u64>) -> u64 {
    fnv(hashes.into_iter().flat_map(u64::to_le_bytes))
}

fn hash_rule(rule: &Rule) -> u64 {
    mix(rule.clause.goals().map(|goal| hash_call(goal.name, &goal.args)))
}

fn hash_call(name: Term, args: &[Pattern]) -> u64 {
    let args = args.iter().map(|arg| match arg {
        Pattern::Var(var) => *var as u64,
        Pattern::Ground(term) => term.fingerprint(),
        Pattern::Compound(name, args) => hash_call(*name, args),
    });
    mix(args.chain([name.fingerprint()]))
}
