//! Standard SQL: a view for each target, over the user's own tables. It creates nothing but views.

mod arithmetic;
mod branch;
mod cell;
mod domains;
mod error;
mod goals;
mod names;
mod predicted;
mod rules;
mod stored;
mod value;
mod views;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Export, Writer, Written, quoted_name};
use crate::data::{OrderedSet, Pred, Term};
use crate::formats::statements::plain;
use crate::problem::Schema;
use branch::PredicatePlace;
use error::Expressed;
use names::SqlNames;
use value::SqlValue;
use views::Select;

pub(super) const WRITER: Writer =
    Writer { name: "sql", description: "A view for each target", needs_theory: true, write };

/// Of the rows that a recursive query has found so far.
const RECURSIVE_ALIAS: &str = "so_far";

#[derive(Clone)]
struct View {
    /// In quotes.
    name: String,
    /// Each one's expression is its name.
    columns: Vec<SqlValue>,
}

impl View {
    /// With columns that can hold these rows.
    fn over<'a>(name: String, columns: Vec<String>, rows: impl Iterator<Item = &'a Vec<SqlValue>> + Clone) -> View {
        let column =
            |(at, name): (usize, &String)| SqlValue::column(quoted_name(name), rows.clone().map(|row| &row[at]));
        View { name, columns: columns.iter().enumerate().map(column).collect() }
    }

    fn of_selects(name: String, columns: Vec<String>, selects: &[Select]) -> View {
        View::over(name, columns, selects.iter().map(|(values, _)| values))
    }

    fn signature(&self) -> String {
        format!("{} ({})", self.name, self.columns.iter().map(|column| &column.sql).join(", "))
    }
}

struct Script<'a> {
    export: &'a Export<'a>,
    /// The table of each predicate that stands for one, and the column if it stands for a column.
    stored: FxHashMap<Pred, (&'a Schema, Option<usize>)>,
    statements: Vec<String>,
    notes: OrderedSet<String>,
    tables_used: OrderedSet<&'a str>,
    /// Of every table and view.
    names: SqlNames,
    aliases: usize,
    views: FxHashMap<Pred, Expressed<View>>,
    /// The views of facts that a file lists.
    listed: FxHashMap<Pred, View>,
    /// The views of types' constants.
    domains: FxHashMap<Term, View>,
    /// The predicate whose recursive view is being built, and its rows so far once the base cases are known.
    recursion: Option<(Pred, Option<View>)>,
    unfolding: Vec<Pred>,
    goals_unfolded: usize,
    /// How many negations enclose the goal being written.
    negations: usize,
    /// Arguments that a rule tests, or cuts on, before it binds them.
    tested: OrderedSet<PredicatePlace>,
    /// Arguments that a call to a view leaves unbound.
    left_open: OrderedSet<PredicatePlace>,
}

fn write(export: &Export) -> Written {
    let mut script = Script::new(export);
    let mut failures = Vec::new();
    for &target in export.targets {
        let of_column = export
            .problem
            .schemas()
            .find_map(|schema| Some((schema, schema.predicted_target().filter(|own| own.pred == target)?)));
        let written = match of_column {
            Some((schema, target)) => script.predicted(schema, target),
            None => match &(export.class_places)(target)[..] {
                [] => script.view(target).map(drop),
                places => script.classified(target, places),
            },
        };
        failures.extend(written.err().map(|why| format!("`{target}` has no view, because {why}")));
    }
    for (pred, _) in script.tested.intersection(&script.left_open) {
        script.notes.insert(format!(
            "a call to `{pred}` leaves unbound an argument that its rules test; SQL tries every value there \
             and Prolog does not, so the answers may differ from those of `foil predict`"
        ));
    }
    let mut preface = Vec::new();
    if !script.tables_used.is_empty() {
        preface.push(format!(
            "These views read your tables: {}.",
            script.tables_used.iter().map(|table| quoted_name(table)).join(", ")
        ));
    }
    if !script.listed.is_empty() {
        preface
            .push("Each view of VALUES holds facts from the problem. Replace it with a view of your own data.".into());
    }
    let preface = preface.iter().chain(&script.notes).chain(&failures).map(|line| comment(line)).join("");
    let text = [preface].into_iter().filter(|preface| !preface.is_empty()).chain(script.statements).join("\n");
    Written { text, notes: script.notes.into_iter().collect(), failures }
}

/// Nothing in the text can end the comment.
fn comment(text: &str) -> String {
    format!("-- {}\n", text.replace(char::is_control, " "))
}

impl<'a> Script<'a> {
    fn new(export: &'a Export<'a>) -> Script<'a> {
        let mut stored = FxHashMap::default();
        for schema in export.problem.schemas() {
            stored.insert(schema.pred(), (schema, None));
            stored.extend(
                schema.fact_columns().map(|(at, column)| (Pred { name: column.name, arity: 2 }, (schema, Some(at)))),
            );
        }
        stored.retain(|pred, _| !export.problem.targets.contains(pred));
        let mut names = SqlNames::default();
        export.problem.schemas().for_each(|schema| _ = names.reserve(&schema.table));
        Script {
            export,
            stored,
            statements: Vec::new(),
            notes: OrderedSet::default(),
            tables_used: OrderedSet::default(),
            names,
            aliases: 0,
            views: FxHashMap::default(),
            listed: FxHashMap::default(),
            domains: FxHashMap::default(),
            recursion: None,
            unfolding: Vec::new(),
            goals_unfolded: 0,
            negations: 0,
            tested: OrderedSet::default(),
            left_open: OrderedSet::default(),
        }
    }

    fn new_alias(&mut self) -> String {
        self.aliases += 1;
        format!("t{}", self.aliases)
    }

    /// In quotes, and not that of another table or view.
    fn new_name(&mut self, wanted: &str) -> String {
        quoted_name(&self.names.claim(wanted))
    }

    fn type_at(&self, pred: Pred, at: usize) -> Option<Term> {
        let mut modes = self.export.modes.iter().filter(|mode| mode.pred() == pred);
        modes.find_map(|mode| Some(mode.slot_at(at)?.ty))
    }

    /// The arguments' types, numbered where they repeat.
    fn column_names(&self, pred: Pred) -> Vec<String> {
        if pred.arity == 0 {
            return vec!["holds".into()];
        }
        let types = (0..pred.arity).map(|at| self.type_at(pred, at).map_or("arg".into(), plain)).collect_vec();
        let is_distinct = types.iter().map(|ty| ty.to_lowercase()).all_unique();
        let mut names = SqlNames::default();
        let name = |(ty, number)| names.claim(&if is_distinct { ty } else { format!("{ty}_{number}") });
        types.into_iter().zip(1..).map(name).collect()
    }

    /// The rules that a view stands for.
    fn comment(&self, pred: Pred) -> String {
        self.rules(pred).iter().map(|rule| comment(&rule.to_string())).join("")
    }
}
