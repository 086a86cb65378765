//! The text of a FOIL 6 file: types, then relations, then tests.

use super::line::{Line, lines};
use crate::data::{Label, OrderedMap, OrderedSet, Term};
use crate::formats::statements::{constant, listing, malformed, number};
use crate::syntax::{Mistake, Span};

#[derive(Default)]
pub(super) struct File {
    pub types: OrderedMap<String, Type>,
    pub relations: OrderedMap<String, Foil6Relation>,
    /// The tuples of every relation and test, in the order of the text.
    pub tuples: Vec<Tuple>,
    pub mistakes: Vec<Mistake>,
}

#[derive(Default)]
pub(super) struct Type {
    pub span: Span,
    pub is_continuous: bool,
    pub constants: OrderedSet<Term>,
    /// Those that rules may name.
    pub starred: Vec<Term>,
}

pub(super) struct Foil6Relation {
    pub span: Span,
    pub is_target: bool,
    /// Positions in [`File::types`].
    pub types: Vec<usize>,
    /// For each way to use it, which arguments must be bound.
    pub keys: Vec<Vec<bool>>,
    pub has_negatives: bool,
}

pub(super) struct Tuple {
    pub span: Span,
    pub relation: usize,
    pub label: Label,
    pub args: smallvec::SmallVec<[Term; 4]>,
}

impl File {
    /// What a line holds tells its section, so blank lines may be anywhere.
    pub fn parse(text: &str) -> File {
        let mut lines = lines(text);
        let mut file = File::default();
        while let Some(line) = lines.next() {
            let read = if let Some((name, rest)) = line.split_once(b'(') {
                file.relation(line, name, rest).and_then(|relation| file.tuples(line, relation, false, &mut lines))
            } else if let Some((name, rest)) = line.split_once(b':').filter(|_| file.relations.is_empty()) {
                file.declare_type(name, rest, &mut lines)
            } else if let Some(relation) = file.relations.get_index_of(&*line.name()) {
                file.tuples(line, relation, true, &mut lines)
            } else {
                let wanted = if file.relations.is_empty() {
                    "a type such as `Person: ann, bob.`, or "
                } else {
                    "the name of a relation to test, or "
                };
                Err(malformed(
                    line.span(),
                    format!("expected {wanted}a relation's header such as `parent(Person, Person)`"),
                ))
            };
            if let Err(mistake) = read {
                file.mistakes.push(mistake);
                break;
            }
        }
        file
    }

    fn declare_type<'a>(
        &mut self,
        name: Line,
        mut line: Line<'a>,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Mistake> {
        let is_continuous = line.without_full_stop().unwrap_or(line).text == "continuous";
        let mut ty = Type { span: name.span(), is_continuous, ..Type::default() };
        let mut is_done = is_continuous;
        while !is_done {
            let last = line.without_full_stop();
            for item in last.unwrap_or(line).split(b',').filter(|item| !item.text.is_empty()) {
                let (is_starred, item) = item.marked(&['*']);
                let term = constant(&item.name());
                ty.constants.insert(term);
                if is_starred {
                    ty.starred.push(term);
                }
            }
            is_done = last.is_some();
            if !is_done {
                let continues = |next: &Line| next.positions(b':').chain(next.positions(b'(')).next().is_none();
                line = lines
                    .next()
                    .filter(continues)
                    .ok_or_else(|| malformed(line.span(), "this type needs a full stop after its last constant"))?;
            }
        }
        match self.types.insert(name.marked(&['*', '#']).1.name().into(), ty) {
            Some(first) => Err(malformed(name.span(), "this type is declared twice")
                .with_related(first.span, "it is declared here first")),
            None => Ok(()),
        }
    }

    fn relation(&mut self, header: Line, name: Line, rest: Line) -> Result<usize, Mistake> {
        let (types, keys) =
            rest.split_once(b')').ok_or_else(|| malformed(header.span(), "this header needs a `)` after its types"))?;
        let types = types.split(b',').map(|ty| {
            let unknown = || format!("`{}` is not a type; the types are {}", ty.text, listing(self.types.keys()));
            self.types.get_index_of(&*ty.name()).ok_or_else(|| malformed(ty.span(), unknown()))
        });
        let types: Vec<usize> = types.collect::<Result<_, _>>()?;
        let keys = keys.split(b'/').filter(|key| !key.text.is_empty()).map(|key| {
            let is_valid = key.text.len() == types.len() && key.text.bytes().all(|byte| b"#-".contains(&byte));
            let message = || format!("a key has one `#` or `-` for each of the relation's {} arguments", types.len());
            is_valid
                .then(|| key.text.bytes().map(|byte| byte == b'#').collect())
                .ok_or_else(|| malformed(key.span(), message()))
        });
        let keys = keys.collect::<Result<_, _>>()?;
        let (is_background, name) = name.marked(&['*']);
        let relation =
            Foil6Relation { span: header.span(), is_target: !is_background, types, keys, has_negatives: false };
        match self.relations.insert_full(name.name().into(), relation) {
            (_, Some(first)) => Err(malformed(header.span(), "this relation is declared twice")
                .with_related(first.span, "it is declared here first")),
            (position, None) => Ok(position),
        }
    }

    fn tuples<'a>(
        &mut self,
        header: Line,
        relation: usize,
        is_test: bool,
        lines: &mut impl Iterator<Item = Line<'a>>,
    ) -> Result<(), Mistake> {
        let mut label = Label::Pos;
        for line in lines {
            match line.text {
                "." => return Ok(()),
                ";" if !is_test => label = Label::Neg,
                _ if line.positions(b'(').next().is_some() => {
                    let message = "the relation before this header needs a line that holds only `.` after its tuples";
                    return Err(malformed(line.span(), message).with_related(header.span(), "it starts here"));
                }
                _ => {
                    let read = if is_test { self.test(line, relation) } else { self.tuple(line, relation, label) };
                    self.mistakes.extend(read.err());
                    self.relations[relation].has_negatives |= label == Label::Neg;
                }
            }
        }
        Ok(())
    }

    fn test(&mut self, line: Line, relation: usize) -> Result<(), Mistake> {
        match line.split_once(b':').map(|(tuple, sign)| (tuple, sign.text)) {
            Some((tuple, "+")) => self.tuple(tuple, relation, Label::TestPos),
            Some((tuple, "-")) => self.tuple(tuple, relation, Label::TestNeg),
            _ => Err(malformed(line.span(), "a test tuple ends in `: +` or `: -`")),
        }
    }

    fn tuple(&mut self, line: Line, relation: usize, label: Label) -> Result<(), Mistake> {
        let (types, header) = (&self.relations[relation].types, self.relations[relation].span);
        let count = line.split(b',').count();
        if count != types.len() {
            let message = format!("this tuple has {count} constants, but its relation takes {}", types.len());
            return Err(malformed(line.span(), message).with_related(header, "the relation is declared here"));
        }
        // `^` is some value that the types leave out, so no rule could ever use the tuple.
        if line.split(b',').any(|item| item.text == "^") {
            return Ok(());
        }
        let args = line.split(b',').zip(types).map(|(item, &ty)| {
            let (name, ty) = self.types.get_index(ty).expect("a relation's types are declared");
            let term = match item.text {
                "?" => Some(Term::missing(ty.is_continuous)),
                text if ty.is_continuous => text.parse().ok().filter(|value: &f64| value.is_finite()).map(number),
                _ => Some(constant(&item.name())).filter(|term| ty.constants.contains(term)),
            };
            term.ok_or_else(|| {
                let wanted =
                    if ty.is_continuous { "a number, as the continuous" } else { "among the constants that the" };
                let verb = if ty.is_continuous { "needs" } else { "lists" };
                malformed(item.span(), format!("`{}` is not {wanted} type `{name}` {verb}", item.text))
                    .with_related(ty.span, "the type is declared here")
            })
        });
        let args = args.collect::<Result<_, _>>()?;
        self.tuples.push(Tuple { span: line.span(), relation, label, args });
        Ok(())
    }
}
