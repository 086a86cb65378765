//! Goals as joins and conditions. Rules are unfolded in place; only a recursive predicate needs a view.

use super::Script;
use super::branch::{Branch, Expressed, any_holds};
use super::value::{Kind, Test, Value, arithmetic};
use crate::data::{Goal, Pattern, Term};

/// The most goals that one script may unfold. Rules that call rules can multiply without bound.
const MAX_GOALS: usize = 200_000;

impl Script<'_> {
    /// The ways to prove all the goals, in Prolog's order.
    pub(super) fn solve(&mut self, goals: &[Goal], branch: Branch) -> Expressed<Vec<Branch>> {
        let mut branches = vec![branch];
        for goal in goals {
            for branch in std::mem::take(&mut branches) {
                branches.extend(self.solve_one(goal, branch)?);
            }
        }
        Ok(branches)
    }

    pub(super) fn solve_one(&mut self, goal: &Goal, mut branch: Branch) -> Expressed<Vec<Branch>> {
        self.goals_unfolded += 1;
        if self.goals_unfolded > MAX_GOALS {
            return Err("its rules unfold into too large a query".into());
        }
        if self.is_own(goal.pred()) || !(self.export.is_builtin)(goal.pred()) {
            return self.call(goal, branch);
        }
        let as_goal = Goal::from_pattern;
        let holds = match (goal.name.as_atom().unwrap_or_default(), &goal.args[..]) {
            ("true", []) => true,
            ("fail" | "false", []) => false,
            (",", [first, second]) => return self.solve(&[as_goal(first), as_goal(second)], branch),
            (";" | "->", [..]) => return self.alternatives(goal, branch, Script::disjunction),
            ("\\+" | "not", [negated]) => self.refute(&[as_goal(negated)], &mut branch)?,
            ("=", [left, right]) => branch.unify(left, right)?,
            (name @ ("==" | "\\==" | "\\=" | "dif"), [left, right]) => {
                let (left, right) = (self.needed(left, &mut branch)?, self.needed(right, &mut branch)?);
                let mut equal = branch.nested();
                match equal.require(left.equals(&right)?) {
                    false => name != "==",
                    true => branch.require(if name == "==" { equal.holds("") } else { equal.fails() }),
                }
            }
            (name @ ("<" | ">" | "=<" | ">=" | "=:=" | "=\\="), [left, right]) => {
                let operator = [("=<", "<="), ("=:=", "="), ("=\\=", "<>")]
                    .iter()
                    .find(|pair| pair.0 == name)
                    .map_or(name, |pair| pair.1);
                let (left, right) = (self.evaluate(left, &mut branch)?, self.evaluate(right, &mut branch)?);
                branch.require(Test::Sql(format!("{left} {operator} {right}")))
            }
            ("is", [result, expression]) => {
                let sql = self.evaluate(expression, &mut branch)?;
                branch.require(Test::Sql(format!("{sql} IS NOT NULL")));
                branch.bind(result, Value::new(sql, Kind::Number))?
            }
            ("number", [arg]) => match self.needed(arg, &mut branch)? {
                Value { kind: Kind::Number, sql, .. } => branch.require(Test::Sql(format!("{sql} IS NOT NULL"))),
                Value { kind: Kind::Text, .. } => false,
                _ => return Err("it asks which values of a column are numbers".into()),
            },
            ("member", [_, Pattern::Ground(_)]) => return self.alternatives(goal, branch, Script::member),
            ("!", []) => return Err("it has a cut inside a disjunction or a negation, or two in one rule".into()),
            _ => return Err(format!("it calls `{}`, which SQL has no counterpart of", goal.pred())),
        };
        Ok(holds.then_some(branch).into_iter().collect())
    }

    /// Several ways to prove a goal that binds nothing are one condition, rather than a query each.
    pub(super) fn alternatives(
        &mut self,
        goal: &Goal,
        mut branch: Branch,
        ways: fn(&mut Self, &Goal, Branch) -> Expressed<Vec<Branch>>,
    ) -> Expressed<Vec<Branch>> {
        let mut is_test = !self.leads_to_recursion(goal);
        goal.each_var(&mut |var| is_test &= branch.is_bound(var));
        if !is_test {
            return ways(self, goal, branch);
        }
        let test = any_holds(&ways(self, goal, branch.nested())?);
        Ok(branch.require(test).then_some(branch).into_iter().collect())
    }

    fn disjunction(&mut self, goal: &Goal, branch: Branch) -> Expressed<Vec<Branch>> {
        let parts = |goal: &Goal| [0, 1].map(|at| Goal::from_pattern(&goal.args[at]));
        let is_if = |goal: &Goal| goal.name.as_atom() == Some("->") && goal.args.len() == 2;
        let [first, second] =
            if is_if(goal) { [goal.clone(), Goal::ground(Term::atom("fail"), &[])] } else { parts(goal) };
        let (mut branches, mut otherwise);
        if is_if(&first) {
            let [condition, then] = parts(&first);
            // `->` keeps only the condition's first answer, and SQL's rows have no order.
            let mut binds = false;
            condition.each_var(&mut |var| then.each_var(&mut |other| binds |= var == other && branch.is_free(var)));
            if binds {
                return Err("it uses the first answer of a condition before `->`".into());
            }
            otherwise = branch.clone();
            branches = self.solve(&[condition.clone(), then], branch)?;
            if !self.refute(&[condition], &mut otherwise)? {
                return Ok(branches);
            }
        } else {
            otherwise = branch.clone();
            branches = self.solve_one(&first, branch)?;
        }
        branches.extend(self.solve_one(&second, otherwise)?);
        Ok(branches)
    }

    fn member(&mut self, goal: &Goal, branch: Branch) -> Expressed<Vec<Branch>> {
        let mut branches = Vec::new();
        for item in goal.args[1].as_ground().map(|list| list.unlist().0).unwrap_or_default() {
            let mut branch = branch.clone();
            branches.extend(branch.bind(&goal.args[0], Value::constant(item))?.then_some(branch));
        }
        Ok(branches)
    }

    /// Requires that the goals have no proof. `false` if they always have one.
    pub(super) fn refute(&mut self, goals: &[Goal], branch: &mut Branch) -> Expressed<bool> {
        if goals.iter().any(|goal| self.leads_to_recursion(goal)) {
            return Err("it depends on its own negation".into());
        }
        goals.iter().flat_map(Goal::variables).try_for_each(|var| self.prepare_test(var, branch))?;
        let proofs = self.solve(goals, branch.nested())?;
        Ok(proofs.iter().all(|proof| branch.require(proof.fails())))
    }

    /// The value of an argument that must have one.
    pub(super) fn needed(&mut self, arg: &Pattern, branch: &mut Branch) -> Expressed<Value> {
        if let Pattern::Var(var) = arg {
            self.prepare_test(*var, branch)?;
        }
        branch.value(arg)?.ok_or_else(|| "it tests a variable before anything gives it a value".into())
    }

    fn evaluate(&mut self, expression: &Pattern, branch: &mut Branch) -> Expressed<String> {
        let is_call =
            expression.as_ground().is_none_or(|term| term.as_callable().is_some_and(|(_, args)| !args.is_empty()));
        if is_call && !matches!(expression, Pattern::Var(_)) {
            let call = Goal::from_pattern(expression);
            let operands = call.args.iter().map(|arg| self.evaluate(arg, branch)).collect::<Expressed<Vec<_>>>()?;
            let sql = arithmetic(call.name.as_atom().unwrap_or_default(), &operands);
            return sql
                .ok_or_else(|| format!("it computes `{}`, which SQL has no standard counterpart of", call.pred()));
        }
        let value = self.needed(expression, branch)?;
        if value.kind == Kind::Number {
            Ok(value.sql)
        } else {
            Err("it does arithmetic on values that are not all numbers".into())
        }
    }
}
