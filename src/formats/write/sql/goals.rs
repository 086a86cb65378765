//! Goals as joins and conditions. Rules are unfolded in place; only a recursive predicate needs a view.

use super::branch::{Branch, any_holds};
use super::error::{Expressed, Inexpressible};
use super::value::{SqlType, SqlValue, Test};
use super::{Script, arithmetic};
use crate::data::{Goal, Pattern, Term};

/// The most goals that one script may unfold. Rules that call rules can multiply without bound.
const MAX_GOALS: usize = 200_000;
/// Some functions repeat their operands, so nested ones grow exponentially.
const MAX_EXPRESSION_BYTES: usize = 1 << 20;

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
            return Err(Inexpressible::RulesTooLarge);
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
                let (left, right) = (self.evaluate(left, &mut branch)?, self.evaluate(right, &mut branch)?);
                branch.require(Test::Sql(comparison(&left, name, &right)))
            }
            ("is", [result, expression]) => {
                let value = self.evaluate(expression, &mut branch)?;
                branch.require(Test::Sql(format!("{} IS NOT NULL", value.sql)));
                branch.bind(result, value)?
            }
            ("number", [arg]) => match self.needed(arg, &mut branch)? {
                SqlValue { constant: Some(term), .. } => term.as_number().is_some(),
                SqlValue { kind: SqlType::Row, .. } => true,
                value => match value.to_number() {
                    Some(number) => branch.require(Test::Sql(format!("{} IS NOT NULL", number.sql))),
                    None => false,
                },
            },
            ("memberchk", [item, Pattern::Ground(list)]) => self.check_member(item, *list, &mut branch)?,
            ("member", [item, Pattern::Ground(list)]) if branch.value(item)?.is_some() => {
                self.check_member(item, *list, &mut branch)?
            }
            ("member", [_, Pattern::Ground(_)]) => return self.member(goal, branch),
            ("!", []) => return Err(Inexpressible::NestedCut),
            _ => return Err(Inexpressible::Builtin(goal.pred())),
        };
        Ok(if holds { vec![branch] } else { Vec::new() })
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
        Ok(if branch.require(test) { vec![branch] } else { Vec::new() })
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
                return Err(Inexpressible::FirstAnswerOfCondition);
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

    fn check_member(&mut self, item: &Pattern, list: Term, branch: &mut Branch) -> Expressed<bool> {
        let value = self.needed(item, branch)?;
        branch.require_among(&value, &list.unlist().0)
    }

    fn member(&mut self, goal: &Goal, branch: Branch) -> Expressed<Vec<Branch>> {
        let mut branches = Vec::new();
        for item in goal.args[1].as_ground().map(|list| list.unlist().0).unwrap_or_default() {
            let mut branch = branch.clone();
            if branch.bind(&goal.args[0], SqlValue::constant(item))? {
                branches.push(branch);
            }
        }
        Ok(branches)
    }

    /// Requires that the goals have no proof. `false` if they always have one.
    pub(super) fn refute(&mut self, goals: &[Goal], branch: &mut Branch) -> Expressed<bool> {
        if goals.iter().any(|goal| self.leads_to_recursion(goal)) {
            return Err(Inexpressible::OwnNegation);
        }
        goals.iter().flat_map(Goal::variables).try_for_each(|var| self.prepare_test(var, branch))?;
        self.negations += 1;
        let proofs = self.solve(goals, branch.nested());
        self.negations -= 1;
        Ok(proofs?.iter().all(|proof| branch.require(proof.fails())))
    }

    /// The value of an argument that must have one.
    pub(super) fn needed(&mut self, arg: &Pattern, branch: &mut Branch) -> Expressed<SqlValue> {
        if let Pattern::Var(var) = arg {
            self.prepare_test(*var, branch)?;
        }
        branch.value(arg)?.ok_or(Inexpressible::UnboundTest)
    }

    fn evaluate(&mut self, expression: &Pattern, branch: &mut Branch) -> Expressed<SqlValue> {
        if !is_function(expression) {
            return self.operand(expression, branch);
        }
        let call = Goal::from_pattern(expression);
        let mut operands = Vec::new();
        for arg in &call.args {
            let operand = self.evaluate(arg, branch)?;
            operands.push(if is_function(arg) { operand } else { operand.widened() });
        }
        if operands.iter().any(|operand| operand.sql.len() > MAX_EXPRESSION_BYTES) {
            return Err(Inexpressible::ArithmeticTooLarge);
        }
        let value = arithmetic::apply(call.name.as_atom().unwrap_or_default(), &operands);
        value.ok_or_else(|| Inexpressible::Function(call.pred()))
    }

    fn operand(&mut self, arg: &Pattern, branch: &mut Branch) -> Expressed<SqlValue> {
        let value = self.needed(arg, branch)?;
        let number = value.to_number().ok_or(Inexpressible::NotNumbers)?;
        let is_guarded = value.kind == SqlType::Number || branch.requires(&format!("{} IS NOT NULL", number.sql));
        if self.negations > 0 && !is_guarded {
            let note = "a negation does arithmetic on values that may not be numbers; where Prolog raises an error and \
                        gives no answer, in SQL the negation holds";
            self.notes.insert(note.into());
        }
        Ok(number)
    }
}

fn is_function(expression: &Pattern) -> bool {
    match expression {
        Pattern::Var(_) => false,
        Pattern::Ground(term) => term.as_callable().is_some_and(|(_, args)| !args.is_empty()),
        Pattern::Compound(..) => true,
    }
}

fn comparison(left: &SqlValue, name: &str, right: &SqlValue) -> String {
    let operator = match name {
        // `nan` differs from everything.
        "=\\=" if left.nullable || right.nullable => return format!("(({} = {}) IS NOT TRUE)", left.sql, right.sql),
        "=\\=" => "<>",
        "=:=" => "=",
        "=<" => "<=",
        _ => name,
    };
    format!("{} {operator} {}", left.sql, right.sql)
}
