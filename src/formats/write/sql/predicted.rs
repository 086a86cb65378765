//! Targets that give each subject one answer, which is Prolog's first: a table's column, and other classes.

use itertools::Itertools;

use super::branch::Branch;
use super::error::{Expressed, Inexpressible};
use super::names::SqlNames;
use super::rules::Wanted;
use super::stored::key_column;
use super::value::{SqlType, SqlValue, Test};
use super::views::union;
use super::{Script, View};
use crate::data::{Goal, Pattern, Pred, Term};
use crate::formats::statements::plain;
use crate::formats::write::quoted_name;
use crate::problem::{Schema, Target};

impl<'a> Script<'a> {
    /// The table's rows with one more column, as `foil predict` writes them, and a view of what the target holds for.
    pub(super) fn predicted(&mut self, schema: &'a Schema, target: Target) -> Expressed<()> {
        let pred = target.pred;
        self.tables_used.insert(&schema.table);
        let mut outer = Branch::default();
        let first = outer.new_variables(pred.arity);
        let goal = Goal { name: pred.name, args: (first..first + pred.arity).map(Pattern::Var).collect() };
        let alias = self.join_row(schema, &goal, &mut outer)?.unwrap_or_default();
        let (prediction, kind) = self.prediction(target, &goal, &outer)?;

        let mut columns = SqlNames::default();
        schema.columns.iter().for_each(|column| _ = columns.reserve(&column.header));
        let predicted = quoted_name(&columns.claim(&schema.predicted_header(target.column)));
        let rows = self.new_name(&format!("{}_predicted", schema.table));
        self.statements.push(format!(
            "{}CREATE VIEW {rows} AS\nSELECT {alias}.*, {prediction} AS {predicted}\nFROM {} AS {alias};\n",
            self.comment(pred),
            quoted_name(&schema.table)
        ));
        if self.views.contains_key(&pred) {
            return Ok(());
        }

        // SQLite takes a bare name for text if the table lacks that column.
        let items = match key_column(schema) {
            Some((_, key)) if pred.arity == 1 => format!("t.{key}"),
            Some((_, key)) => format!("t.{key}, t.{predicted}"),
            None => "*".into(),
        };
        let test = match target.answers {
            Some((yes, _)) => format!("= {}", SqlValue::constant(yes).as_kind(kind)),
            None => "IS NOT NULL".into(),
        };
        let name = self.new_name(&plain(pred.name));
        self.statements
            .push(format!("CREATE VIEW {name} AS\nSELECT {items} FROM {rows} AS t WHERE t.{predicted} {test};\n"));
        Ok(())
    }

    /// A `CASE` over the ways to prove the goal about the row of `outer`.
    fn prediction(&mut self, target: Target, goal: &Goal, outer: &Branch) -> Expressed<(String, SqlType)> {
        let proofs = self.unfold_for(Wanted::First, goal, outer.nested())?;
        let mut values = Vec::new();
        for proof in &proofs {
            let value = match target.answers {
                Some((yes, _)) => SqlValue::constant(yes),
                None => self.class(target.pred, &goal.args[1], proof)?,
            };
            if value.constant.is_some() || proof.from.is_empty() {
                values.push(value);
            } else {
                values.push(SqlValue { sql: format!("(SELECT MIN({}){})", value.sql, proof.clauses(" ")), ..value });
            }
        }
        let no = target.answers.and_then(|(_, no)| no).map(SqlValue::constant);
        let kind = SqlValue::column(String::new(), values.iter().chain(&no)).kind;

        let mut otherwise = no.map(|value| value.as_kind(kind));
        let mut cases = String::new();
        for (proof, value) in proofs.iter().zip(&values) {
            let Test::Sql(condition) = proof.holds("\n    AND ") else {
                otherwise = Some(value.as_kind(kind));
                break;
            };
            cases += &format!("\n  WHEN {condition}\n  THEN {}", value.as_kind(kind));
        }
        let sql = match otherwise {
            Some(otherwise) if cases.is_empty() => otherwise,
            Some(otherwise) => format!("CASE{cases}\n  ELSE {otherwise}\nEND"),
            None if cases.is_empty() => "CAST(NULL AS VARCHAR)".into(),
            None => format!("CASE{cases}\nEND"),
        };
        Ok((sql, kind))
    }

    fn class(&mut self, pred: Pred, arg: &Pattern, proof: &Branch) -> Expressed<SqlValue> {
        let class = proof.value(arg)?.ok_or(Inexpressible::OpenClass)?;
        if class.constant.is_none() && !proof.from.is_empty() {
            self.notes.insert(format!(
                "a rule for `{pred}` looks its class up; where it finds several, SQL takes the least and Prolog the first"
            ));
        }
        Ok(class)
    }

    /// A view of each subject with the class that the first rule to apply gives it.
    pub(super) fn classified(&mut self, pred: Pred, class_places: &[usize]) -> Expressed<()> {
        let name = self.new_name(&plain(pred.name));
        let mut branch = Branch::default();
        let mut args = Vec::new();
        for at in 0..pred.arity {
            let is_class = class_places.contains(&at);
            args.push(if is_class { Pattern::Var(branch.new_variables(1)) } else { branch.new_argument((pred, at)) });
        }
        let goal = Goal { name: pred.name, args };
        let mut selects = Vec::new();
        for (proof, order) in self.unfold_for(Wanted::First, &goal, branch)?.into_iter().zip(1..) {
            for &place in class_places {
                self.class(pred, &goal.args[place], &proof)?;
            }
            let (mut values, proof) = self.select(&goal, proof)?;
            values.push(SqlValue::constant(Term::int(order)));
            selects.push((values, proof));
        }

        let numbered = (0..=pred.arity).map(|at| format!("c{at}")).collect();
        let answers = View::of_selects(self.new_name(&format!("{}_answers", plain(pred.name))), numbered, &selects);
        let list = |places: &mut dyn Iterator<Item = usize>| places.map(|at| &answers.columns[at].sql).join(", ");
        let subject = list(&mut (0..pred.arity).filter(|at| !class_places.contains(at)));
        let partition = if subject.is_empty() { subject } else { format!("PARTITION BY {subject} ") };
        let order = list(&mut [pred.arity].into_iter().chain(class_places.iter().copied()));
        let ranked =
            format!("SELECT *, ROW_NUMBER() OVER ({partition}ORDER BY {order}) AS place FROM {}", answers.name);
        self.statements.push(format!(
            "{}CREATE VIEW {name} ({}) AS\nWITH {} AS (\n{}\n)\nSELECT {} FROM ({ranked}) AS ranked WHERE place = 1;\n",
            self.comment(pred),
            self.column_names(pred).iter().map(|name| quoted_name(name)).join(", "),
            answers.signature(),
            union(&selects, &answers, false),
            list(&mut (0..pred.arity)),
        ));
        Ok(())
    }
}
