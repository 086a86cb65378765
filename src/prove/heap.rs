//! The terms of a running proof. They are built here, and not interned, so that backtracking frees them.

use smallvec::SmallVec;

use super::budget::Budget;
use super::frozen::Frozen;
use super::stuck::{Fault, Halt, MachineResult};
use crate::data::{Pattern, Term, Value};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Cell {
    /// A position on the heap. An unbound variable points to itself.
    Var(u32),
    Term(Term),
    Int(i64),
    /// The float's bits.
    Float(u64),
    Struct(Term, Cells),
}

/// Some consecutive cells of the heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cells {
    pub start: u32,
    pub len: u32,
}

/// A term's outermost layer, wherever it is stored.
#[derive(Clone, Copy)]
pub(super) enum TermView {
    Var(u32),
    Atomic(Value<'static>),
    Compound(Term, Args),
}

#[derive(Clone, Copy)]
pub(super) enum Args {
    Interned(&'static [Term]),
    Built(Cells),
}

pub(super) struct Heap {
    pub cells: Vec<Cell>,
    trail: Vec<u32>,
    /// What each open `findall` has collected, frozen.
    pub bags: Vec<Vec<Frozen>>,
    /// The exception being thrown, frozen.
    pub ball: Vec<Cell>,
    /// Every walk over a term spends from it, so a cyclic term ends a proof and does not hang it.
    pub budget: Budget,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    cells: u32,
    trail: u32,
}

impl Cell {
    pub fn int(value: i64) -> Cell {
        // Small integers have handles without being interned.
        if value.unsigned_abs() < 1 << 30 { Cell::Term(Term::int(value)) } else { Cell::Int(value) }
    }
}

impl Cells {
    pub fn iter(self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + Clone {
        (self.start..self.start + self.len).map(Cell::Var)
    }
}

impl Args {
    pub fn len(self) -> usize {
        match self {
            Args::Interned(terms) => terms.len(),
            Args::Built(cells) => cells.len as usize,
        }
    }

    #[inline]
    pub fn get(self, position: usize) -> Cell {
        match self {
            Args::Interned(terms) => Cell::Term(terms[position]),
            Args::Built(cells) => Cell::Var(cells.start + position as u32),
        }
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator {
        (0..self.len()).map(move |position| self.get(position))
    }
}

impl Heap {
    pub fn new(budget: Budget) -> Heap {
        Heap { cells: Vec::new(), trail: Vec::new(), bags: Vec::new(), ball: Vec::new(), budget }
    }

    pub fn clear(&mut self) {
        self.cells.clear();
        self.trail.clear();
        self.bags.clear();
    }

    pub fn bytes(&self) -> usize {
        let bagged: usize = self.bags.iter().map(Vec::len).sum();
        self.cells.len() * size_of::<Cell>() + bagged * size_of::<Frozen>() + self.trail.len() * size_of::<u32>()
    }

    /// Runs work that is known to end, without spending steps.
    pub fn unmetered<T>(&mut self, work: impl FnOnce(&mut Heap) -> T) -> T {
        let unlimited = self.budget.unlimited();
        let budget = std::mem::replace(&mut self.budget, unlimited);
        let result = work(self);
        self.budget = budget;
        result
    }

    pub fn mark(&self) -> Mark {
        Mark { cells: self.cells.len() as u32, trail: self.trail.len() as u32 }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        for &var in &self.trail[mark.trail as usize..] {
            self.cells[var as usize] = Cell::Var(var);
        }
        self.trail.truncate(mark.trail as usize);
        self.cells.truncate(mark.cells as usize);
    }

    #[inline]
    pub fn variables(&mut self, count: usize) -> Cells {
        let cells = Cells { start: self.cells.len() as u32, len: count as u32 };
        self.cells.extend(cells.iter());
        cells
    }

    #[inline]
    pub fn place(&mut self, cells: impl IntoIterator<Item = Cell>) -> Cells {
        let start = self.cells.len();
        self.cells.extend(cells);
        Cells { start: start as u32, len: (self.cells.len() - start) as u32 }
    }

    #[inline]
    pub fn resolve(&self, mut cell: Cell) -> Cell {
        while let Cell::Var(var) = cell {
            cell = self.cells[var as usize];
            if matches!(cell, Cell::Var(next) if next == var) {
                break;
            }
        }
        cell
    }

    #[inline]
    pub fn view(&self, cell: Cell) -> TermView {
        match self.resolve(cell) {
            Cell::Var(var) => TermView::Var(var),
            Cell::Term(term) => match term.value() {
                Value::Compound(name, args) => TermView::Compound(name, Args::Interned(args)),
                value => TermView::Atomic(value),
            },
            Cell::Int(value) => TermView::Atomic(Value::Int(value)),
            Cell::Float(bits) => TermView::Atomic(Value::Float(f64::from_bits(bits))),
            Cell::Struct(name, cells) => TermView::Compound(name, Args::Built(cells)),
        }
    }

    #[inline]
    fn bind(&mut self, var: u32, value: Cell) {
        self.cells[var as usize] = value;
        self.trail.push(var);
    }

    /// Settles the cases that need no look inside either term.
    #[inline]
    fn unify_at_a_glance(&mut self, left: Cell, right: Cell) -> Option<bool> {
        match (self.resolve(left), self.resolve(right)) {
            (Cell::Term(a), Cell::Term(b)) => return Some(a == b),
            // The younger points to the older, which keeps chains short.
            (Cell::Var(a), Cell::Var(b)) => self.bind(a.max(b), Cell::Var(a.min(b))),
            (Cell::Var(var), value) | (value, Cell::Var(var)) => self.bind(var, value),
            _ => return None,
        }
        Some(true)
    }

    #[inline]
    pub fn unify(&mut self, left: Cell, right: Cell) -> MachineResult {
        self.unify_at_a_glance(left, right).map_or_else(|| self.unify_inside(left, right), Ok)
    }

    fn unify_inside(&mut self, left: Cell, right: Cell) -> MachineResult {
        let mut pending = SmallVec::<[(Cell, Cell); 8]>::from_slice(&[(left, right)]);
        while let Some((left, right)) = pending.pop() {
            let fits = match (self.unify_at_a_glance(left, right), self.view(left), self.view(right)) {
                (Some(fits), ..) => fits,
                _ if self.resolve(left) == self.resolve(right) => true,
                (_, TermView::Atomic(a), TermView::Atomic(b)) => a == b,
                (_, TermView::Compound(f, xs), TermView::Compound(g, ys)) if f == g && xs.len() == ys.len() => {
                    self.budget.spend(1)?;
                    pending.extend(xs.iter().zip(ys.iter()).rev());
                    true
                }
                _ => false,
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Unifies `cell` with a pattern whose variables start at `vars`, building only what is missing.
    pub fn unify_pattern(&mut self, mut pattern: &Pattern, vars: u32, mut cell: Cell) -> MachineResult {
        // Only the last argument nests deeply, as in a list, so it is the loop's.
        while let Pattern::Compound(name, patterns) = pattern {
            match (self.view(cell), &**patterns) {
                (TermView::Var(_), _) => break,
                (TermView::Compound(other, args), [first @ .., last])
                    if other == *name && args.len() == patterns.len() =>
                {
                    for (pattern, arg) in first.iter().zip(args.iter()) {
                        if !self.unify_pattern(pattern, vars, arg)? {
                            return Ok(false);
                        }
                    }
                    (pattern, cell) = (last, args.get(first.len()));
                }
                _ => return Ok(false),
            }
        }
        let built = self.build(pattern, vars);
        self.unify(built, cell)
    }

    #[inline]
    pub fn build(&mut self, pattern: &Pattern, vars: u32) -> Cell {
        match pattern {
            Pattern::Var(var) => self.cells[vars as usize + var],
            Pattern::Ground(term) => Cell::Term(*term),
            Pattern::Compound(name, patterns) => Cell::Struct(*name, self.build_all(patterns, vars)),
        }
    }

    pub fn build_all(&mut self, mut patterns: &[Pattern], vars: u32) -> Cells {
        let outermost = self.variables(patterns.len());
        let mut start = outermost.start as usize;
        while let [first @ .., last] = patterns {
            for (position, pattern) in first.iter().enumerate() {
                self.cells[start + position] = self.build(pattern, vars);
            }
            let Pattern::Compound(name, inner) = last else {
                self.cells[start + first.len()] = self.build(last, vars);
                break;
            };
            let cells = self.variables(inner.len());
            self.cells[start + first.len()] = Cell::Struct(*name, cells);
            (patterns, start) = (inner, cells.start as usize);
        }
        outermost
    }

    pub fn compound(&mut self, name: Term, args: impl IntoIterator<Item = Cell>) -> Cell {
        let cells = self.place(args);
        if cells.len == 0 { Cell::Term(name) } else { Cell::Struct(name, cells) }
    }

    pub fn list(&mut self, items: impl DoubleEndedIterator<Item = Cell>) -> Cell {
        items.rfold(Cell::Term(Term::NIL), |rest, item| self.compound(Term::CONS, [item, rest]))
    }

    /// The leading list cells' items, and what follows them.
    pub fn unlist(&mut self, mut cell: Cell) -> MachineResult<(Vec<Cell>, Cell)> {
        let mut items = Vec::new();
        while let TermView::Compound(Term::CONS, args) = self.view(cell)
            && args.len() == 2
        {
            self.budget.spend(1)?;
            items.push(self.resolve(args.get(0)));
            cell = args.get(1);
        }
        Ok((items, self.resolve(cell)))
    }

    /// The items of what must be a proper list.
    pub fn items(&mut self, list: Cell) -> MachineResult<Vec<Cell>> {
        match self.unlist(list)? {
            (items, Cell::Term(Term::NIL)) => Ok(items),
            (_, Cell::Var(_)) => Err(Halt::Unbound),
            _ => Err(Fault::NotAList.into()),
        }
    }

    pub fn integer(&self, cell: Cell) -> MachineResult<i64> {
        match self.view(cell) {
            TermView::Atomic(Value::Int(value)) => Ok(value),
            TermView::Var(_) => Err(Halt::Unbound),
            _ => Err(Fault::NotAnInteger.into()),
        }
    }
}
