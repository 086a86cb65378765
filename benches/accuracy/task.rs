//! What a task is, and how its worlds become problem files.

use fastrand::Rng;
use itertools::Itertools;

/// How many examples a fresh world is asked for.
const FRESH_SIZE: usize = 1000;

pub struct Task {
    pub name: &'static str,
    /// The most examples that the training world has.
    size: usize,
    teaching: Teaching,
    generate: Generator,
}

/// Makes a world with up to that many examples, all of them labelled truly.
type Generator = fn(&mut Rng, usize) -> World;

/// What the learner is told about the training world.
#[derive(Clone, Copy)]
pub enum Teaching {
    TrueLabels,
    /// This percentage of the labels is wrong.
    WrongLabels(u32),
    PositivesOnly,
    /// Each input has its result as a positive, and another input's result as a negative.
    WrongResults,
}

/// The predicate to learn is always called `target`.
pub struct World {
    /// The modes and the background.
    pub text: String,
    pub examples: Vec<Example>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Example {
    /// The target's arguments, less the one that holds a `Label::Value`.
    pub inputs: String,
    pub label: Label,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    Yes,
    No,
    /// A class or a function's result, written without spaces. It is the target's last argument.
    Value(String),
}

impl Task {
    pub const fn new(name: &'static str, size: usize, teaching: Teaching, generate: Generator) -> Task {
        Task { name, size, teaching, generate }
    }

    /// The text to learn from. Tasks that share a generator share their worlds too.
    pub fn problem(&self, seed: u64) -> String {
        let mut rng = Rng::with_seed(2 * seed);
        let world = (self.generate)(&mut rng, self.size);
        let mut text = world.text.clone();
        for example in &world.examples {
            text += &self.teaching.statements(&mut rng, example, &world.examples);
        }
        text
    }

    /// The world that the rules are judged on.
    pub fn fresh_world(&self, seed: u64) -> World {
        (self.generate)(&mut Rng::with_seed(2 * seed + 1), FRESH_SIZE)
    }
}

impl Teaching {
    fn statements(self, rng: &mut Rng, example: &Example, all: &[Example]) -> String {
        let Example { inputs, label } = example;
        match self {
            Teaching::WrongLabels(percent) if rng.u32(..100) < percent => {
                statement(inputs, other_label(rng, label, all))
            }
            Teaching::PositivesOnly if *label == Label::No => String::new(),
            Teaching::WrongResults => {
                let wrong = atom(inputs, other_label(rng, label, all));
                format!("{}neg({wrong}).\n", statement(inputs, label))
            }
            _ => statement(inputs, label),
        }
    }
}

fn other_label<'a>(rng: &mut Rng, label: &Label, all: &'a [Example]) -> &'a Label {
    let others = all.iter().map(|example| &example.label).filter(|&other| other != label).collect_vec();
    rng.choice(others).expect("a world has more than one label")
}

fn statement(inputs: &str, label: &Label) -> String {
    let sign = if *label == Label::No { "neg" } else { "pos" };
    format!("{sign}({}).\n", atom(inputs, label))
}

fn atom(inputs: &str, label: &Label) -> String {
    match label {
        Label::Value(value) => format!("target({inputs}, {value})"),
        Label::Yes | Label::No => format!("target({inputs})"),
    }
}

impl World {
    /// `head` holds the arguments of the target's mode.
    pub fn new(head: &str, body_modes: &[&str]) -> World {
        let mut world = World { text: format!(":- modeh(target({head})).\n"), examples: Vec::new() };
        for mode in body_modes {
            world.allow(mode);
        }
        world
    }

    pub fn allow(&mut self, body_mode: &str) {
        self.state(format!(":- modeb({body_mode})"));
    }

    /// Adds a clause, given without its full stop.
    pub fn state(&mut self, clause: impl AsRef<str>) {
        self.text += clause.as_ref();
        self.text += ".\n";
    }
}

impl Example {
    pub fn new(inputs: String, label: impl Into<Label>) -> Example {
        Example { inputs, label: label.into() }
    }

    /// The goal whose answers give the label.
    pub fn query(&self) -> String {
        match self.label {
            Label::Value(_) => format!("target({}, Value)", self.inputs),
            Label::Yes | Label::No => format!("target({})", self.inputs),
        }
    }
}

impl Label {
    pub fn value(value: impl ToString) -> Label {
        Label::Value(value.to_string())
    }
}

impl From<bool> for Label {
    fn from(holds: bool) -> Label {
        if holds { Label::Yes } else { Label::No }
    }
}

/// Positives and negatives by turns, in random order, for as long as both last. So any prefix is a balanced sample.
pub fn balanced(rng: &mut Rng, mut examples: Vec<Example>) -> impl Iterator<Item = Example> + use<> {
    rng.shuffle(&mut examples);
    let (positives, negatives): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|example| example.label == Label::Yes);
    positives.into_iter().zip(negatives).flat_map(<[Example; 2]>::from)
}
