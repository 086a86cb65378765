//! A target that is a table's column: the table's rows with one more column, as `foil predict` writes them.

use itertools::Itertools;

use super::Script;
use super::branch::{Branch, Expressed};
use super::rules::cut_position;
use super::stored::column_name;
use super::value::{Kind, Test, Value};
use crate::data::{Goal, Pattern, Term};
use crate::formats::statements::plain;
use crate::formats::write::quoted_name;
use crate::problem::{Schema, Target};

impl<'a> Script<'a> {
    pub(super) fn predicted(
        &mut self,
        schema: &'a Schema,
        Target { column, pred, answers, .. }: Target,
    ) -> Expressed<()> {
        self.tables_used.insert(&schema.table);
        let mut outer = Branch::default();
        let first = outer.new_variables(pred.arity);
        let goal = Goal { name: pred.name, args: (first..first + pred.arity).map(Pattern::Var).collect() };
        let alias = self.join_row(schema, &goal, &mut outer)?.unwrap_or_default();

        // `CASE` takes the first rule that applies, which is all that a cut does if nothing after it can fail.
        let rules = self.rules(pred);
        let is_decision_list = !self.is_recursive(pred)
            && rules.iter().all(|rule| {
                cut_position(rule).is_none_or(|cut| rule.body[cut + 1..].iter().all(|goal| goal.name == Term::EQUALS))
            });
        let mut proofs = Vec::new();
        if is_decision_list {
            rules
                .iter()
                .try_for_each(|rule| self.apply(rule, &goal, outer.nested()).map(|found| proofs.extend(found)))?;
        } else {
            proofs = self.call(&goal, outer.nested())?;
        }
        let answer = |proof: &Branch| match answers {
            Some((yes, _)) => Ok(Value::constant(yes)),
            None => match proof.value(&goal.args[1])?.ok_or("a rule leaves the class open")? {
                value if value.constant.is_some() || proof.from.is_empty() => Ok(value),
                value => Ok(Value { sql: format!("(SELECT MIN({}){})", value.sql, proof.clauses(" ")), ..value }),
            },
        };
        let values = proofs.iter().map(answer).collect::<Expressed<Vec<_>>>()?;
        let otherwise = answers.and_then(|(_, no)| no).map(Value::constant);
        let kind = Kind::of_all(values.iter().chain(&otherwise).map(|value| value.kind));

        let mut otherwise = otherwise.map_or("CAST(NULL AS VARCHAR)".into(), |value| value.as_kind(kind));
        let mut cases = String::new();
        for (proof, value) in proofs.iter().zip(&values) {
            let Test::Sql(condition) = proof.holds("\n    AND ") else {
                otherwise = value.as_kind(kind);
                break;
            };
            cases += &format!("\n  WHEN {condition}\n  THEN {}", value.as_kind(kind));
        }
        let last = if otherwise.starts_with("CAST(NULL") { String::new() } else { format!("\n  ELSE {otherwise}") };
        let prediction = if cases.is_empty() { otherwise } else { format!("CASE{cases}{last}\nEND") };
        let (rows, predicted) =
            (self.new_name(&format!("{}_predicted", schema.table)), quoted_name(&schema.predicted_header(column)));
        self.statements.push(format!(
            "{}CREATE VIEW {rows} AS\nSELECT {alias}.*, {prediction} AS {predicted}\nFROM {} AS {alias};\n",
            self.comment(pred),
            quoted_name(&schema.table)
        ));

        if !self.views.contains_key(&pred) {
            let key = schema.key.map(|key| {
                [column_name(&schema.columns[key]), predicted.clone()].into_iter().take(pred.arity).join(", ")
            });
            let test =
                answers.map_or("IS NOT NULL".into(), |(yes, _)| format!("= {}", Value::constant(yes).as_kind(kind)));
            let (name, items) = (self.new_name(&plain(pred.name)), key.unwrap_or("*".into()));
            self.statements
                .push(format!("CREATE VIEW {name} AS\nSELECT {items} FROM {rows} WHERE {predicted} {test};\n"));
        }
        Ok(())
    }
}
