//! Copies of terms that outlive backtracking.
//!
//! A frozen term is its cells in postfix order, with its variables numbered from 0. So two terms are
//! variants when their frozen forms are equal.

use smallvec::SmallVec;

use super::heap::{Cell, Cells, Heap};
use super::stuck::{Halt, MachineResult};
use crate::data::{OrderedSet, Pattern, Term, Value};

pub(super) type Frozen = SmallVec<[Cell; 2]>;

/// A term with more parts than this is shown as `...`, since patterns are walked recursively.
const MAX_SHOWN_PARTS: usize = 2000;

impl Heap {
    /// Also gives the variables, in order of appearance.
    pub fn freeze_with_variables(
        &mut self,
        roots: impl Iterator<Item = Cell>,
    ) -> MachineResult<(Frozen, OrderedSet<u32>)> {
        let (mut frozen, mut variables) = (Frozen::new(), OrderedSet::default());
        let mut open = SmallVec::<[(Term, Cells, u32); 8]>::new();
        for root in roots {
            let mut next = Some(root);
            while let Some(cell) = next.take() {
                match self.resolve(cell) {
                    Cell::Var(var) => frozen.push(Cell::Var(variables.insert_full(var).0 as u32)),
                    Cell::Struct(name, cells) => {
                        self.budget.spend(1)?;
                        open.push((name, cells, 0));
                    }
                    leaf => frozen.push(leaf),
                }
                while let Some((name, cells, done)) = open.last_mut() {
                    if *done < cells.len {
                        next = Some(Cell::Var(cells.start + *done));
                        *done += 1;
                        break;
                    }
                    frozen.push(Cell::Struct(*name, Cells { start: 0, len: cells.len }));
                    open.pop();
                }
            }
        }
        Ok((frozen, variables))
    }

    pub fn freeze(&mut self, roots: impl Iterator<Item = Cell>) -> MachineResult<Frozen> {
        Ok(self.freeze_with_variables(roots)?.0)
    }

    /// As [`Heap::freeze`], with a handle for each part that has one, so that equal terms freeze alike.
    pub fn freeze_canonical(&mut self, roots: impl Iterator<Item = Cell>) -> MachineResult<Frozen> {
        let frozen = self.freeze(roots)?;
        if frozen.iter().all(|cell| matches!(cell, Cell::Term(_) | Cell::Var(_))) {
            return Ok(frozen);
        }
        let mut canonical = Frozen::new();
        for cell in frozen {
            let (parts, handle) = match cell {
                Cell::Int(value) => (0, Term::find(Value::Int(value))),
                Cell::Float(bits) => (0, Term::find(Value::Float(f64::from_bits(bits)))),
                Cell::Struct(name, Cells { len, .. }) => {
                    let args = canonical[canonical.len() - len as usize..].iter().map(|arg| match arg {
                        Cell::Term(term) => Some(*term),
                        _ => None,
                    });
                    let args: Option<SmallVec<[Term; 8]>> = args.collect();
                    (len as usize, args.and_then(|args| Term::find(Value::Compound(name, &args))))
                }
                Cell::Term(_) | Cell::Var(_) => (0, None),
            };
            canonical.truncate(canonical.len() - handle.map_or(0, |_| parts));
            canonical.push(handle.map_or(cell, Cell::Term));
        }
        Ok(canonical)
    }

    /// Rebuilds the roots, with new variables.
    pub fn thaw(&mut self, frozen: &[Cell]) -> MachineResult<SmallVec<[Cell; 8]>> {
        let (mut stack, mut variables) = (SmallVec::<[Cell; 8]>::new(), SmallVec::<[Cell; 8]>::new());
        for &cell in frozen {
            let built = match cell {
                Cell::Var(number) => {
                    if number as usize == variables.len() {
                        variables.extend(self.variables(1).iter());
                    }
                    variables[number as usize]
                }
                Cell::Struct(name, Cells { len, .. }) => {
                    self.budget.spend(1)?;
                    self.compound(name, stack.drain(stack.len() - len as usize..))
                }
                leaf => leaf,
            };
            stack.push(built);
        }
        Ok(stack)
    }

    /// Interns an answer, which must be ground.
    #[inline]
    pub fn intern(&mut self, cell: Cell) -> MachineResult<Term> {
        if let Cell::Term(term) = self.resolve(cell) {
            return Ok(term);
        }
        let (frozen, variables) = self.freeze_with_variables(std::iter::once(cell))?;
        if !variables.is_empty() {
            return Err(Halt::NonGround);
        }
        patterns(&frozen).first().and_then(Pattern::as_ground).ok_or(Halt::NonGround)
    }

    /// The terms as they stand, for showing. Unbound variables are numbered from 0.
    pub fn show(&mut self, cells: Cells) -> MachineResult<Vec<Pattern>> {
        let mut roots = Vec::new();
        for cell in cells.iter() {
            let is_large = self.freeze(std::iter::once(cell))?.len() > MAX_SHOWN_PARTS;
            roots.push(if is_large { Cell::Term(Term::atom("...")) } else { cell });
        }
        Ok(patterns(&self.freeze(roots.into_iter())?))
    }
}

fn patterns(frozen: &[Cell]) -> Vec<Pattern> {
    let mut stack = Vec::new();
    for &cell in frozen {
        let pattern = match cell {
            Cell::Var(number) => Pattern::Var(number as usize),
            Cell::Term(term) => Pattern::Ground(term),
            Cell::Int(value) => Pattern::Ground(Term::int(value)),
            Cell::Float(bits) => Pattern::Ground(Term::float(f64::from_bits(bits))),
            Cell::Struct(name, cells) => Pattern::compound(name, stack.split_off(stack.len() - cells.len as usize)),
        };
        stack.push(pattern);
    }
    stack
}
