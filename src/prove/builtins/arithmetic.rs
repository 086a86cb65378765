//! `is/2` and the comparisons of numbers, with SWI-Prolog's results.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::Natives;
use crate::data::{Term, Value};
use crate::prove::heap::{Args, Cell, Heap, TermView};
use crate::prove::stuck::{Fault, Halt, MachineResult};
use Number::{Float, Int};

pub(super) const NATIVES: Natives = &[
    ("is", 2, "?+", |heap, args| {
        let value = evaluate(heap, args.get(1))?;
        heap.unify(args.get(0), value.into())
    }),
    ("<", 2, "++", |heap, args| Ok(compare(heap, args)?.is_some_and(Ordering::is_lt))),
    (">", 2, "++", |heap, args| Ok(compare(heap, args)?.is_some_and(Ordering::is_gt))),
    ("=<", 2, "++", |heap, args| Ok(compare(heap, args)?.is_some_and(Ordering::is_le))),
    (">=", 2, "++", |heap, args| Ok(compare(heap, args)?.is_some_and(Ordering::is_ge))),
    ("=:=", 2, "++", |heap, args| Ok(compare(heap, args)?.is_some_and(Ordering::is_eq))),
    ("=\\=", 2, "++", |heap, args| Ok(!compare(heap, args)?.is_some_and(Ordering::is_eq))),
    ("succ", 2, "+? ?+", successor),
    ("$natural", 1, "", |heap, args| match heap.integer(args.get(0))? {
        0.. => Ok(true),
        _ => Err(Fault::OutOfRange.into()),
    }),
    ("$integer", 1, "", |heap, args| heap.integer(args.get(0)).map(|_| true)),
];

#[derive(Clone, Copy)]
enum Number {
    Int(i64),
    Float(f64),
}

impl From<Number> for Cell {
    fn from(number: Number) -> Cell {
        match number {
            Int(value) => Cell::int(value),
            Float(value) => Cell::Float(value.to_bits()),
        }
    }
}

impl Number {
    fn float(self) -> f64 {
        match self {
            Int(value) => value as f64,
            Float(value) => value,
        }
    }

    fn compare(self, other: Number) -> Option<Ordering> {
        match (self, other) {
            (Int(x), Int(y)) => Some(x.cmp(&y)),
            _ => self.float().partial_cmp(&other.float()),
        }
    }
}

/// As `=<` and its kin compare them. `None` unless both are numbers that have an order.
pub fn compare_numbers(left: Term, right: Term) -> Option<Ordering> {
    let number = |term: Term| term.as_int().map(Int).or_else(|| term.as_number().map(Float));
    number(left)?.compare(number(right)?)
}

fn compare(heap: &mut Heap, args: Args) -> MachineResult<Option<Ordering>> {
    Ok(evaluate(heap, args.get(0))?.compare(evaluate(heap, args.get(1))?))
}

fn successor(heap: &mut Heap, args: Args) -> MachineResult {
    let natural = |position| match heap.integer(args.get(position)) {
        Err(Halt::Unbound) => Ok(None),
        Ok(..0) => Err(Fault::OutOfRange.into()),
        result => result.map(Some),
    };
    match (natural(0)?, natural(1)?) {
        (Some(before), _) => heap.unify(args.get(1), Cell::int(before.checked_add(1).ok_or(Fault::Overflow)?)),
        (None, Some(after)) => Ok(after > 0 && heap.unify(args.get(0), Cell::int(after - 1))?),
        (None, None) => Err(Halt::Unbound),
    }
}

#[inline]
fn evaluate(heap: &mut Heap, expression: Cell) -> MachineResult<Number> {
    match heap.view(expression) {
        TermView::Atomic(Value::Int(value)) => Ok(Int(value)),
        TermView::Atomic(Value::Float(value)) => Ok(Float(value)),
        _ => evaluate_tree(heap, expression),
    }
}

fn evaluate_tree(heap: &mut Heap, mut next: Cell) -> MachineResult<Number> {
    // Each open function, with its first argument's value once that is known.
    let mut open = SmallVec::<[(Term, Args, Option<Number>); 4]>::new();
    loop {
        let mut value = match heap.view(next) {
            TermView::Var(_) => return Err(Halt::Unbound),
            TermView::Atomic(Value::Int(value)) => Int(value),
            TermView::Atomic(Value::Float(value)) => Float(value),
            TermView::Atomic(Value::Atom(name)) => constant(name)?,
            TermView::Atomic(Value::Str(text)) => character(text)?,
            TermView::Compound(Term::CONS, _) => match heap.items(next)?[..] {
                [item] => match heap.view(item) {
                    TermView::Atomic(Value::Atom(text)) => character(text)?,
                    _ => Int(heap.integer(item)?),
                },
                _ => return Err(Fault::NotANumber.into()),
            },
            TermView::Compound(name, args) if args.len() <= 2 => {
                heap.budget.spend(1)?;
                open.push((name, args, None));
                next = args.get(0);
                continue;
            }
            TermView::Compound(name, _) => return Err(unknown_function(name.as_atom().unwrap_or_default()).into()),
            _ => return Err(Fault::NotANumber.into()),
        };
        loop {
            let Some((name, args, first)) = open.pop() else { return Ok(value) };
            let function = name.as_atom().unwrap_or_default();
            value = match first {
                Some(first) => binary(function, first, value)?,
                None if args.len() == 1 => unary(function, value)?,
                None => {
                    open.push((name, args, Some(value)));
                    next = args.get(1);
                    break;
                }
            };
        }
    }
}

/// `"a"` and `[a]` stand for the character's code.
fn character(text: &str) -> Result<Number, Fault> {
    text.parse::<char>().map(|char| Int(char as i64)).map_err(|_| Fault::NotANumber)
}

fn constant(name: &str) -> Result<Number, Fault> {
    Ok(match name {
        "pi" => Float(std::f64::consts::PI),
        "e" => Float(std::f64::consts::E),
        "inf" => Float(f64::INFINITY),
        "nan" => Float(f64::NAN),
        "epsilon" => Float(f64::EPSILON),
        "max_integer" => Int(i64::MAX),
        "min_integer" => Int(i64::MIN),
        "random_float" | "cputime" | "realtime" => return Err(Fault::UnsupportedFunction),
        _ => return Err(Fault::NotANumber),
    })
}

fn int(value: Option<i64>) -> Result<Number, Fault> {
    value.map(Int).ok_or(Fault::Overflow)
}

/// An infinite result is an error. Versions of SWI-Prolog disagree about infinite operands, so those are refused.
fn float(value: f64, operands: [f64; 2]) -> Result<Number, Fault> {
    if !operands.iter().all(|operand| operand.is_finite()) {
        return Err(Fault::UnsupportedFunction);
    }
    if value.is_finite() { Ok(Float(value)) } else { Err(Fault::Undefined) }
}

fn unary(name: &str, number: Number) -> Result<Number, Fault> {
    let x = number.float();
    let whole = |value: f64| int((value.abs() < i64::MAX as f64).then_some(value as i64));
    let value = match (name, number) {
        ("+" | "eval", _) => return Ok(number),
        ("integer" | "round" | "truncate" | "floor" | "ceiling" | "ceil" | "float_integer_part", Int(_)) => {
            return Ok(number);
        }
        ("float_fractional_part", Int(_)) => return Ok(Int(0)),
        ("-", Int(n)) => return int(n.checked_neg()),
        ("abs", Int(n)) => return int(n.checked_abs()),
        ("sign", Int(n)) => return Ok(Int(n.signum())),
        ("\\", Int(n)) => return Ok(Int(!n)),
        ("msb", Int(n)) => return n.checked_ilog2().map(|bit| Int(bit.into())).ok_or(Fault::OutOfRange),
        ("\\" | "msb", _) => return Err(Fault::NotAnInteger),
        ("integer" | "round", _) => return whole(x.round()),
        ("truncate", _) => return whole(x.trunc()),
        ("floor", _) => return whole(x.floor()),
        ("ceiling" | "ceil", _) => return whole(x.ceil()),
        ("-", _) => return Ok(Float(if x.is_nan() { x } else { -x })),
        ("abs", _) => return Ok(Float(x.abs())),
        ("sign", _) if x != 0.0 => x.signum(),
        ("sign", _) => 0.0,
        ("float", _) => x,
        ("float_integer_part", _) => x.trunc(),
        ("float_fractional_part", _) => x.fract().copysign(x),
        ("sqrt", _) => x.sqrt(),
        ("exp", _) => x.exp(),
        ("log", _) => x.ln(),
        ("log2", _) => x.log2(),
        ("log10", _) => x.log10(),
        ("sin", _) => x.sin(),
        ("cos", _) => x.cos(),
        ("tan", _) => x.tan(),
        ("asin", _) => x.asin(),
        ("acos", _) => x.acos(),
        ("atan", _) => x.atan(),
        ("sinh", _) => x.sinh(),
        ("cosh", _) => x.cosh(),
        ("tanh", _) => x.tanh(),
        _ => return Err(unknown_function(name)),
    };
    float(value, [x, x])
}

fn binary(name: &str, left: Number, right: Number) -> Result<Number, Fault> {
    if let (Int(x), Int(y)) = (left, right)
        && let Some(result) = on_integers(name, x, y)
    {
        return result;
    }
    let (x, y) = (left.float(), right.float());
    let value = match name {
        "max" | "min" if x.is_nan() || y.is_nan() => return Ok(Float(f64::NAN)),
        "max" | "min" if x.total_cmp(&y).is_eq() => x,
        "max" => return Ok(if x.total_cmp(&y).is_gt() { left } else { right }),
        "min" => return Ok(if x.total_cmp(&y).is_lt() { left } else { right }),
        "**" | "^" if y == 0.0 || matches!(left, Int(1)) => return Ok(Int(1)),
        "**" | "^" if y > 0.0 && matches!(left, Int(0)) => return Ok(Int(0)),
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "/" => x / y,
        "**" | "^" => x.powf(y),
        "atan2" | "atan" => x.atan2(y),
        "log" => y.ln() / x.ln(),
        "copysign" if x.is_sign_negative() == y.is_sign_negative() => return Ok(left),
        "copysign" => return unary("-", left),
        _ if on_integers(name, 1, 1).is_some() => return Err(Fault::NotAnInteger),
        _ => return Err(unknown_function(name)),
    };
    float(value, [x, y])
}

/// One that SWI-Prolog has is refused, since `catch/3` must not take it for a mistake.
fn unknown_function(name: &str) -> Fault {
    const REFUSED: &str = "acosh asinh atanh cmpr denominator erf erfc getbit lcm lgamma lsb maxr minr nexttoward \
        numerator popcount powm random rational rationalize rdiv roundtoward";
    if REFUSED.split(' ').any(|refused| refused == name) { Fault::UnsupportedFunction } else { Fault::NotANumber }
}

/// `None` where the result is a float.
fn on_integers(name: &str, x: i64, y: i64) -> Option<Result<Number, Fault>> {
    let floored = || x.checked_rem(y).map(|rest| if rest != 0 && (rest < 0) != (y < 0) { rest + y } else { rest });
    let shifted = |by: i64| match by {
        _ if by == i64::MIN => None,
        ..0 => Some(x >> by.unsigned_abs().min(63)),
        _ => (i128::from(x) << by.min(64)).try_into().ok(),
    };
    Some(int(match name {
        "+" => x.checked_add(y),
        "-" => x.checked_sub(y),
        "*" => x.checked_mul(y),
        "/" | "//" | "mod" | "rem" | "div" if y == 0 => return Some(Err(Fault::Undefined)),
        "/" if x.wrapping_rem(y) != 0 => return None,
        "/" | "//" => x.checked_div(y),
        "mod" => floored(),
        "rem" => x.checked_rem(y),
        "div" => floored().and_then(|rest| x.checked_sub(rest)?.checked_div(y)),
        "max" => Some(x.max(y)),
        "min" => Some(x.min(y)),
        "**" | "^" if x.unsigned_abs() == 1 => Some(if y % 2 == 0 { 1 } else { x }),
        "**" | "^" if y < 0 => return None,
        "**" | "^" => y.try_into().ok().and_then(|power| x.checked_pow(power)),
        "<<" => shifted(y),
        ">>" => shifted(y.saturating_neg()),
        "/\\" => Some(x & y),
        "\\/" => Some(x | y),
        "xor" => Some(x ^ y),
        "gcd" => {
            let (mut a, mut b) = (x.unsigned_abs(), y.unsigned_abs());
            while b != 0 {
                (a, b) = (b, a % b);
            }
            a.try_into().ok()
        }
        _ => return None,
    }))
}
