//! Programs over lists, numbers and trees. A function is judged by what it computes with its result unbound.

use fastrand::Rng;
use itertools::Itertools;

use crate::task::Teaching::{TrueLabels, WrongResults};
use crate::task::{Example, Label, Task, World};

pub const TASKS: &[Task] = &[
    Task::new("final-item", 5, WrongResults, final_item),
    Task::new("final-item-many", 300, WrongResults, final_item),
    Task::new("double-each", 6, WrongResults, double_each),
    Task::new("has-twins", 30, TrueLabels, has_twins),
    Task::new("sum-of-odd", 12, WrongResults, sum_of_odd),
    Task::new("times", 8, WrongResults, times),
    Task::new("times-many", 150, WrongResults, times),
    Task::new("tree-mirror", 6, WrongResults, tree_mirror),
    Task::new("tree-sum-many", 200, WrongResults, tree_sum),
];

/// A body mode, and the clause that defines it.
type Primitive = (&'static str, &'static str);

const LISTS: &[Primitive] = &[
    ("nil(-list)", "nil([])"),
    ("first(+list, -int)", "first([X|_], X)"),
    ("rest(+list, -list)", "rest([_|Xs], Xs)"),
    ("cons(+int, +list, -list)", "cons(X, Xs, [X|Xs])"),
];
const NUMBERS: &[Primitive] = &[
    ("zero(-int)", "zero(0)"),
    ("previous(+int, -int)", "previous(X, Y) :- X > 0, Y is X - 1"),
    ("add(+int, +int, -int)", "add(X, Y, Z) :- Z is X + Y"),
    ("odd(+int)", "odd(X) :- X mod 2 =:= 1"),
];
const TREES: &[Primitive] = &[
    ("leaf_value(+tree, -int)", "leaf_value(leaf(X), X)"),
    ("branches(+tree, -tree, -tree)", "branches(fork(L, R), L, R)"),
    ("graft(+tree, +tree, -tree)", "graft(L, R, fork(L, R))"),
];

fn final_item(rng: &mut Rng, size: usize) -> World {
    program(size, "+list, -int", &[LISTS, NUMBERS], || {
        let items = random_list(rng);
        Example::new(list(&items), Label::value(items[items.len() - 1]))
    })
}

fn double_each(rng: &mut Rng, size: usize) -> World {
    program(size, "+list, -list", &[LISTS, NUMBERS], || {
        let items = random_list(rng);
        let doubled = items.iter().map(|item| 2 * item).collect_vec();
        Example::new(list(&items), Label::value(list(&doubled)))
    })
}

/// Whether two neighbours are equal.
fn has_twins(rng: &mut Rng, size: usize) -> World {
    program(size, "+list", &[LISTS, NUMBERS], || {
        let mut items = random_list(rng);
        let place = rng.usize(..items.len());
        let twin_or_not = if rng.bool() { items[place] } else { rng.u32(..30) };
        items.insert(place, twin_or_not);
        Example::new(list(&items), items.windows(2).any(|pair| pair[0] == pair[1]))
    })
}

fn sum_of_odd(rng: &mut Rng, size: usize) -> World {
    program(size, "+list, -int", &[LISTS, NUMBERS], || {
        let items = random_list(rng);
        let sum: u32 = items.iter().filter(|&item| item % 2 == 1).sum();
        Example::new(list(&items), Label::value(sum))
    })
}

fn times(rng: &mut Rng, size: usize) -> World {
    program(size, "+int, +int, -int", &[NUMBERS], || {
        let (a, b) = (rng.u32(..15), rng.u32(..80));
        Example::new(format!("{a}, {b}"), Label::value(a * b))
    })
}

fn tree_mirror(rng: &mut Rng, size: usize) -> World {
    program(size, "+tree, -tree", &[TREES, NUMBERS], || {
        let tree = Tree::random(rng);
        Example::new(tree.text, Label::value(tree.mirrored))
    })
}

fn tree_sum(rng: &mut Rng, size: usize) -> World {
    program(size, "+tree, -int", &[TREES, NUMBERS], || {
        let tree = Tree::random(rng);
        Example::new(tree.text, Label::value(tree.sum))
    })
}

/// `draw` must have at least `size` different examples to give.
fn program(size: usize, head: &str, libraries: &[&[Primitive]], draw: impl FnMut() -> Example) -> World {
    let mut world = World::new(head, &[&format!("target({head})")]);
    for (mode, definition) in libraries.concat() {
        world.allow(mode);
        world.state(definition);
    }
    world.examples = std::iter::repeat_with(draw).unique().take(size).collect();
    world
}

fn random_list(rng: &mut Rng) -> Vec<u32> {
    let length = rng.usize(1..=7);
    (0..length).map(|_| rng.u32(..30)).collect()
}

fn list(items: &[u32]) -> String {
    format!("[{}]", items.iter().join(","))
}

/// What the tasks need to know of a tree with numbers at its leaves.
struct Tree {
    text: String,
    mirrored: String,
    sum: u32,
}

impl Tree {
    fn random(rng: &mut Rng) -> Tree {
        let leaves = rng.usize(1..=7);
        Tree::with_leaves(rng, leaves)
    }

    fn with_leaves(rng: &mut Rng, leaves: usize) -> Tree {
        if leaves == 1 {
            let value = rng.u32(..30);
            let text = format!("leaf({value})");
            return Tree { mirrored: text.clone(), text, sum: value };
        }
        let on_the_left = rng.usize(1..leaves);
        let left = Tree::with_leaves(rng, on_the_left);
        let right = Tree::with_leaves(rng, leaves - on_the_left);
        Tree {
            text: format!("fork({},{})", left.text, right.text),
            mirrored: format!("fork({},{})", right.mirrored, left.mirrored),
            sum: left.sum + right.sum,
        }
    }
}
