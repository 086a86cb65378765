//! The built-ins that are written in Prolog. Each is parsed when it is first called.

use std::sync::{LazyLock, OnceLock};

use super::builtins::Builtin;
use super::compile::{Callee, Code, DefinitionPart, Procedure, Tabling};
use crate::data::{Clause, Pred};
use crate::syntax::parse_clause;

pub(super) struct LibraryPredicate {
    pub name: &'static str,
    pub arity: usize,
    pub modes: &'static str,
    /// One clause to a line.
    source: &'static str,
    procedure: OnceLock<Procedure>,
}

pub(super) static ENTRIES: LazyLock<Vec<LibraryPredicate>> = LazyLock::new(|| {
    let entries = include_str!("library.pl").split("\n%! ").skip(1).filter_map(|block| {
        let (header, source) = block.split_once('\n')?;
        let (indicator, modes) = header.trim_end().split_once(' ').unwrap_or((header.trim_end(), ""));
        let (name, arity) = indicator.rsplit_once('/')?;
        Some(LibraryPredicate { name, arity: arity.parse().ok()?, modes, source, procedure: OnceLock::new() })
    });
    entries.collect()
});

/// Only the library can call a name that starts with `$`.
pub(super) fn is_internal(name: &str) -> bool {
    name.starts_with('$')
}

/// Runs a control construct that was built at run time. Its arguments are the goal and the height for a cut.
pub(super) fn interpreter() -> &'static Procedure {
    ENTRIES[0].procedure()
}

impl LibraryPredicate {
    pub fn is_internal(&self) -> bool {
        is_internal(self.name)
    }

    /// Its calls go to other built-ins even where a file redefines those, as between Prolog's modules.
    pub fn procedure(&self) -> &Procedure {
        self.procedure.get_or_init(|| {
            let resolve = |pred| Builtin::find_internal(pred).map_or(Callee::Undefined, |builtin| builtin.callee);
            let parts =
                self.clauses().flatten().map(|clause| DefinitionPart::Rule(Code::new(&clause, &resolve))).collect();
            Procedure { pred: Pred::new(self.name, self.arity), parts, tabling: Tabling::Never }
        })
    }

    fn clauses(&self) -> impl Iterator<Item = Option<Clause>> {
        self.source.lines().filter(|line| !line.is_empty() && !line.starts_with('%')).map(parse_clause)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prove::compile::Instruction;

    #[test]
    fn every_clause_parses_under_its_header_and_calls_what_exists() {
        assert_eq!(ENTRIES[0].name, "$body");
        for entry in ENTRIES.iter() {
            let pred = Pred::new(entry.name, entry.arity);
            assert!(entry.modes.split_whitespace().all(|mode| mode.len() == entry.arity), "{pred}");
            assert!(entry.clauses().all(|clause| clause.is_some_and(|clause| clause.head.pred() == pred)), "{pred}");
            for part in &entry.procedure().parts {
                let DefinitionPart::Rule(code) = part else { continue };
                let is_missing =
                    |step: &Instruction| matches!(step, Instruction::Call(Callee::Undefined | Callee::Unsupported, _));
                assert!(!code.steps.iter().any(is_missing), "{pred}");
            }
        }
    }
}
