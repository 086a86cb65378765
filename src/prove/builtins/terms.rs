//! Type tests, the standard order, taking terms apart, and the bags of `findall/3`.

use std::cmp::Ordering;
use std::iter::once;

use smallvec::SmallVec;

use super::Natives;
use crate::data::{Term, Value};
use crate::prove::heap::{Args, Cell, Heap, TermView};
use crate::prove::stuck::{Fault, Halt, MachineResult};

macro_rules! is {
    ($($view:tt)*) => {
        |heap, args| Ok(matches!(heap.view(args.get(0)), $($view)*))
    };
}

pub(super) const NATIVES: Natives = &[
    ("=", 2, "@? ?@", |heap, args| heap.unify(args.get(0), args.get(1))),
    ("var", 1, "@", is!(TermView::Var(_))),
    ("nonvar", 1, "@", is!(TermView::Atomic(_) | TermView::Compound(..))),
    ("atom", 1, "@", is_atom),
    ("string", 1, "@", is!(TermView::Atomic(Value::Str(_)))),
    ("integer", 1, "@", is!(TermView::Atomic(Value::Int(_)))),
    ("float", 1, "@", is!(TermView::Atomic(Value::Float(_)))),
    ("number", 1, "@", is!(TermView::Atomic(Value::Int(_) | Value::Float(_)))),
    ("atomic", 1, "@", is!(TermView::Atomic(_))),
    ("compound", 1, "@", is!(TermView::Compound(..))),
    ("callable", 1, "@", |heap, args| {
        Ok(is_atom(heap, args)? || matches!(heap.view(args.get(0)), TermView::Compound(..)))
    }),
    ("is_list", 1, "@", |heap, args| Ok(heap.unlist(args.get(0))?.1 == Cell::Term(Term::NIL))),
    ("ground", 1, "@", |heap, args| Ok(heap.freeze_with_variables(args.iter())?.1.is_empty())),
    ("==", 2, "@@", identical),
    ("\\==", 2, "@@", |heap, args| Ok(!identical(heap, args)?)),
    ("@<", 2, "@@", |heap, args| Ok(compare(heap, args.get(0), args.get(1))?.is_lt())),
    ("@>", 2, "@@", |heap, args| Ok(compare(heap, args.get(0), args.get(1))?.is_gt())),
    ("@=<", 2, "@@", |heap, args| Ok(compare(heap, args.get(0), args.get(1))?.is_le())),
    ("@>=", 2, "@@", |heap, args| Ok(compare(heap, args.get(0), args.get(1))?.is_ge())),
    ("compare", 3, "?@@", order),
    ("=@=", 2, "@@", |heap, args| {
        Ok(heap.freeze_canonical(once(args.get(0)))? == heap.freeze_canonical(once(args.get(1)))?)
    }),
    ("sort", 4, "+++?", sort),
    ("functor", 3, "+?? @++", functor),
    ("=..", 2, "+? ?+", univ),
    ("copy_term", 2, "@?", |heap, args| {
        let frozen = heap.freeze(once(args.get(0)))?;
        let copy = heap.thaw(&frozen)?[0];
        heap.unify(args.get(1), copy)
    }),
    ("term_variables", 2, "@?", |heap, args| {
        let (_, variables) = heap.freeze_with_variables(once(args.get(0)))?;
        unify_list(heap, args.get(1), variables.into_iter().map(Cell::Var))
    }),
    ("throw", 1, "@", |heap, args| {
        heap.ball = heap.freeze(args.iter())?.into_vec();
        Err(Fault::Thrown.into())
    }),
    ("$ball", 1, "", |heap, args| {
        let frozen = std::mem::take(&mut heap.ball);
        let ball = heap.thaw(&frozen)?[0];
        heap.unify(args.get(0), ball)
    }),
    ("$unsupported", 0, "", |_, _| Err(Halt::Unsupported)),
    ("$out_of_range", 0, "", |_, _| Err(Fault::OutOfRange.into())),
    ("$list", 1, "", |heap, args| heap.items(args.get(0)).map(|_| true)),
    ("$ground_member", 3, "", ground_member),
    ("$skip_list", 3, "", |heap, args| {
        let (items, tail) = open_list(heap, args.get(0))?;
        Ok(heap.unify(args.get(1), Cell::int(items.len() as i64))? && heap.unify(args.get(2), tail)?)
    }),
    ("$open_bag", 1, "", |heap, args| {
        heap.bags.push(Vec::new());
        heap.unify(args.get(0), Cell::int(heap.bags.len() as i64 - 1))
    }),
    ("$add_to_bag", 2, "", |heap, args| {
        let (bag, frozen) = (heap.integer(args.get(0))? as usize, heap.freeze(once(args.get(1)))?);
        heap.bags[bag].push(frozen);
        Ok(true)
    }),
    ("$close_bag", 2, "", |heap, args| {
        let bag = heap.integer(args.get(0))? as usize;
        let frozen = heap.bags.split_off(bag).swap_remove(0);
        let items = frozen.iter().map(|item| Ok(heap.thaw(item)?[0])).collect::<MachineResult<Vec<Cell>>>()?;
        unify_list(heap, args.get(1), items.into_iter())
    }),
];

pub(super) fn unify_list(heap: &mut Heap, cell: Cell, items: impl DoubleEndedIterator<Item = Cell>) -> MachineResult {
    let list = heap.list(items);
    heap.unify(cell, list)
}

/// `'$ground_member'(Item, List, Found)` gives 1 or 0, and fails unless both are ground and the list is proper.
/// A learned set of values may be long, and is tested on every example.
fn ground_member(heap: &mut Heap, args: Args) -> MachineResult {
    let (Cell::Term(item), Cell::Term(mut list)) = (heap.resolve(args.get(0)), heap.resolve(args.get(1))) else {
        return Ok(false);
    };
    while let Value::Compound(Term::CONS, &[first, rest]) = list.value() {
        if first == item {
            return heap.unify(args.get(2), Cell::int(1));
        }
        list = rest;
    }
    Ok(list == Term::NIL && heap.unify(args.get(2), Cell::int(0))?)
}

/// The empty list is no atom in SWI-Prolog.
fn is_atom(heap: &mut Heap, args: Args) -> MachineResult {
    Ok(matches!(heap.resolve(args.get(0)), Cell::Term(term) if term != Term::NIL && term.as_atom().is_some()))
}

fn identical(heap: &mut Heap, args: Args) -> MachineResult {
    match (heap.resolve(args.get(0)), heap.resolve(args.get(1))) {
        (Cell::Term(a), Cell::Term(b)) => Ok(a == b),
        (a, b) => Ok(compare(heap, a, b)?.is_eq()),
    }
}

/// `compare(Order, Left, Right)`.
fn order(heap: &mut Heap, args: Args) -> MachineResult {
    if !matches!(heap.view(args.get(0)), TermView::Var(_) | TermView::Atomic(Value::Atom("<" | "=" | ">"))) {
        return Err(Fault::OutOfRange.into());
    }
    let symbol = match compare(heap, args.get(1), args.get(2))? {
        Ordering::Less => "<",
        Ordering::Equal => "=",
        Ordering::Greater => ">",
    };
    heap.unify(args.get(0), Cell::Term(Term::atom(symbol)))
}

/// The known items of what must be a list or a partial one, and its tail.
fn open_list(heap: &mut Heap, list: Cell) -> MachineResult<(Vec<Cell>, Cell)> {
    match heap.unlist(list)? {
        (items, tail @ (Cell::Var(_) | Cell::Term(Term::NIL))) => Ok((items, tail)),
        _ => Err(Fault::NotAList.into()),
    }
}

fn compare(heap: &mut Heap, left: Cell, right: Cell) -> MachineResult<Ordering> {
    let mut pending = SmallVec::<[(Cell, Cell); 8]>::from_slice(&[(left, right)]);
    while let Some((left, right)) = pending.pop() {
        if let (Cell::Term(a), Cell::Term(b)) = (heap.resolve(left), heap.resolve(right)) {
            if a != b {
                return Ok(a.cmp(&b));
            }
            continue;
        }
        let order = match (heap.view(left), heap.view(right)) {
            (TermView::Var(a), TermView::Var(b)) => a.cmp(&b),
            (TermView::Atomic(a), TermView::Atomic(b)) => a.compare_atomic(b),
            (TermView::Compound(f, xs), TermView::Compound(g, ys)) => {
                heap.budget.spend(1)?;
                pending.extend(xs.iter().zip(ys.iter()).rev());
                xs.len().cmp(&ys.len()).then_with(|| f.cmp(&g))
            }
            (TermView::Var(_), _) | (TermView::Atomic(_), TermView::Compound(..)) => Ordering::Less,
            _ => Ordering::Greater,
        };
        if order.is_ne() {
            return Ok(order);
        }
    }
    Ok(Ordering::Equal)
}

/// `sort(Key, Order, List, Sorted)`.
fn sort(heap: &mut Heap, args: Args) -> MachineResult {
    let key = usize::try_from(heap.integer(args.get(0))?).map_err(|_| Fault::OutOfRange)?;
    let TermView::Atomic(Value::Atom(order @ ("@<" | "@=<" | "@>" | "@>="))) = heap.view(args.get(1)) else {
        return Err(Fault::OutOfRange.into());
    };
    let keyed = heap.items(args.get(2))?.into_iter().map(|item| match heap.view(item) {
        _ if key == 0 => Ok((item, item)),
        TermView::Compound(_, parts) if key <= parts.len() => Ok((parts.get(key - 1), item)),
        TermView::Var(_) => Err(Halt::Unbound),
        _ => Err(Fault::NotAList.into()),
    });
    let keyed = keyed.collect::<MachineResult<Vec<_>>>()?;
    // Freezing shows that every key is finite, so that no comparison runs out of budget half way.
    heap.freeze(keyed.iter().map(|&(key, _)| key))?;
    let sorted = heap.unmetered(|heap| {
        let mut keyed = keyed;
        let mut ascending = |a: Cell, b: Cell| compare(heap, a, b).unwrap_or(Ordering::Equal);
        keyed.sort_by(|a, b| if order.contains('<') { ascending(a.0, b.0) } else { ascending(b.0, a.0) });
        keyed.dedup_by(|a, b| !order.contains('=') && ascending(a.0, b.0).is_eq());
        keyed
    });
    unify_list(heap, args.get(3), sorted.into_iter().map(|(_, item)| item))
}

fn functor(heap: &mut Heap, args: Args) -> MachineResult {
    let (name, arity) = match heap.view(args.get(0)) {
        TermView::Compound(name, parts) => (Cell::Term(name), parts.len()),
        TermView::Atomic(_) => (args.get(0), 0),
        TermView::Var(_) => {
            let arity = usize::try_from(heap.integer(args.get(2))?).map_err(|_| Fault::OutOfRange)?;
            heap.budget.spend(arity)?;
            let parts: Vec<Cell> = heap.variables(arity).iter().collect();
            return construct(heap, args.get(0), args.get(1), &parts);
        }
    };
    Ok(heap.unify(args.get(1), name)? && heap.unify(args.get(2), Cell::int(arity as i64))?)
}

fn univ(heap: &mut Heap, args: Args) -> MachineResult {
    open_list(heap, args.get(1))?;
    match heap.view(args.get(0)) {
        TermView::Compound(name, parts) => {
            heap.budget.spend(parts.len())?;
            unify_list(heap, args.get(1), once(Cell::Term(name)).chain(parts.iter()))
        }
        TermView::Atomic(_) => unify_list(heap, args.get(1), once(args.get(0))),
        TermView::Var(_) => match &heap.items(args.get(1))?[..] {
            [name, parts @ ..] => construct(heap, args.get(0), *name, parts),
            [] => Err(Fault::NotAList.into()),
        },
    }
}

fn construct(heap: &mut Heap, result: Cell, name: Cell, parts: &[Cell]) -> MachineResult {
    let built = match (heap.view(name), heap.resolve(name)) {
        (TermView::Atomic(Value::Atom(_)), Cell::Term(name)) => heap.compound(name, parts.iter().copied()),
        (TermView::Atomic(_), _) if parts.is_empty() => name,
        (TermView::Var(_), _) => return Err(Halt::Unbound),
        _ => return Err(Fault::NotText.into()),
    };
    heap.unify(result, built)
}
