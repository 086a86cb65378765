//! The facts that a bias file states or derives. It is an answer set program, of which this runs the Datalog part.

use crate::data::{Clause, Goal, OrderedMap, OrderedSet, Pattern, Pred, Term, Value};
use crate::formats::statements::{Statements, malformed, not_carried_over};
use crate::syntax::{Span, Token, parse_term, tokens};

/// These bound the work that rules with function symbols or huge joins can cause.
const MAX_STEPS: usize = 5_000_000;
const MAX_ROUNDS: usize = 200;

#[derive(Debug, thiserror::Error)]
enum DerivationError {
    #[error("this rule derives too much; write the declarations as facts")]
    TooMuch,
    #[error("this statement has a variable that no fact gives a value")]
    Unbound,
}

/// Each predicate's rows, with the statement that gave each.
#[derive(Default)]
pub(super) struct Facts(OrderedMap<Pred, OrderedMap<Vec<Term>, Span>>);

impl Facts {
    /// Derives what `wanted` depends on. The other rules only serve constraints on Popper's search.
    pub fn derive(text: &str, wanted: &[&str], out: &mut Statements) -> Facts {
        let (mut rules, mut unread, mut constraints) = (Vec::new(), Vec::new(), Vec::new());
        for (span, statement) in statements(text) {
            match parse_term(&statement).map(|node| node.to_clause()) {
                _ if statement.starts_with('#') => {}
                _ if statement.starts_with([':', '{']) => constraints.push(span),
                Ok(Some((clause, _))) => rules.push((span, clause)),
                Ok(None) => unread.push((span, "this is not a fact or a rule".to_owned())),
                Err(mistake) => unread.push((span, mistake.message)),
            }
        }
        if let Some(&first) = constraints.first() {
            let others =
                if constraints.len() > 1 { format!(", like {} more", constraints.len() - 1) } else { String::new() };
            out.report(not_carried_over(first, format!("this constraint on Popper's search is ignored{others}")));
        }

        let mut needed: OrderedSet<Term> = wanted.iter().map(|name| Term::atom(name)).collect();
        let mut next = 0;
        while let Some(&name) = needed.get_index(next) {
            let goals = rules.iter().filter(|(_, rule)| rule.head.name == name).flat_map(|(_, rule)| &rule.body);
            needed.extend(goals.map(|goal| goal.negated().map_or(goal.name, |negated| negated.name)));
            next += 1;
        }
        for (span, why) in unread {
            let name = text[span.range()].split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
            if name.is_empty() || needed.contains(&Term::atom(name)) || !text[span.range()].contains(":-") {
                out.report(malformed(span, format!("cannot read this statement: {why}")));
            }
        }
        rules.retain(|(_, rule)| needed.contains(&rule.head.name));
        // Rules with a negation wait until the others are done.
        let (mut facts, mut steps) = (Facts::default(), 0);
        let is_positive = |(_, rule): &&(Span, Clause)| rule.body.iter().all(|goal| goal.negated().is_none());
        for stratum in [rules.iter().filter(is_positive).collect::<Vec<_>>(), rules.iter().collect()] {
            if let Err((span, why)) = facts.saturate(&stratum, &mut steps) {
                out.report(malformed(span, why.to_string()));
                break;
            }
        }
        facts
    }

    pub fn rows(&self, name: &str, arity: usize) -> impl Iterator<Item = (&[Term], Span)> {
        self.0.get(&Pred::new(name, arity)).into_iter().flatten().map(|(row, &span)| (&row[..], span))
    }

    fn saturate(&mut self, rules: &[&(Span, Clause)], steps: &mut usize) -> Result<(), (Span, DerivationError)> {
        let mut grew = true;
        for round in 0.. {
            if !std::mem::take(&mut grew) {
                break;
            }
            for (span, rule) in rules {
                let mut heads = Vec::new();
                self.solve(rule, &rule.body, vec![None; rule.var_count], steps, &mut heads)
                    .map_err(|why| (*span, why))?;
                let rows = self.0.entry(rule.head.pred()).or_default();
                for head in heads {
                    if !rows.contains_key(&head) && round > MAX_ROUNDS {
                        return Err((*span, DerivationError::TooMuch));
                    }
                    grew |= !rows.contains_key(&head);
                    rows.entry(head).or_insert(*span);
                }
            }
        }
        Ok(())
    }

    fn solve(
        &self,
        rule: &Clause,
        goals: &[Goal],
        bindings: Vec<Option<Term>>,
        steps: &mut usize,
        heads: &mut Vec<Vec<Term>>,
    ) -> Result<(), DerivationError> {
        *steps += 1;
        if *steps > MAX_STEPS {
            return Err(DerivationError::TooMuch);
        }
        let value = |arg: &Pattern| {
            let bound = arg.substitute(&mut |var| bindings[var].map_or(Pattern::Var(var), Pattern::Ground));
            bound.as_ground().ok_or(DerivationError::Unbound)
        };
        let Some((goal, rest)) = goals.split_first() else {
            let choices = rule.head.args.iter().map(|arg| value(arg).map(pool)).collect::<Result<Vec<_>, _>>()?;
            *steps =
                steps.saturating_add(choices.iter().fold(1, |count: usize, pool| count.saturating_mul(pool.len())));
            heads.extend(itertools::Itertools::multi_cartesian_product(choices.into_iter()).take(MAX_STEPS));
            return Ok(());
        };
        let matches = |goal: &Goal| {
            let rows = self.0.get(&goal.pred()).into_iter().flat_map(|rows| rows.keys());
            let matching = rows.filter_map(|row| {
                Some(bindings.clone()).and_then(|mut bindings| goal.matches(row, &mut bindings).then_some(bindings))
            });
            matching.collect::<Vec<_>>()
        };
        *steps += self.0.get(&goal.pred()).map_or(0, |rows| rows.len());
        let holds = match (goal.name.as_atom().unwrap_or_default(), &goal.args[..]) {
            ("\\+", [negated]) => matches(&Goal::from_pattern(negated)).is_empty(),
            ("=" | "==", [left, right]) => {
                let (pattern, term) =
                    value(right).map(|term| (left, term)).or_else(|_| value(left).map(|term| (right, term)))?;
                let mut bindings = bindings.clone();
                return if pattern.matches(term, &mut bindings) {
                    self.solve(rule, rest, bindings, steps, heads)
                } else {
                    Ok(())
                };
            }
            ("\\=", [left, right]) => value(left)? != value(right)?,
            ("<", [left, right]) => value(left)? < value(right)?,
            (">", [left, right]) => value(left)? > value(right)?,
            ("=<", [left, right]) => value(left)? <= value(right)?,
            (">=", [left, right]) => value(left)? >= value(right)?,
            _ => {
                return matches(goal)
                    .into_iter()
                    .try_for_each(|bindings| self.solve(rule, rest, bindings, steps, heads));
            }
        };
        if holds { self.solve(rule, rest, bindings, steps, heads) } else { Ok(()) }
    }
}

/// The operands of `a, b, c`, or of another operator that nests to the right.
pub(super) fn operands(mut term: Term, operator: &str) -> Vec<Term> {
    let mut operands = Vec::new();
    while let Value::Compound(name, &[first, rest]) = term.value()
        && name.as_atom() == Some(operator)
    {
        operands.push(first);
        term = rest;
    }
    operands.push(term);
    operands
}

/// `p(a; b)` stands for `p(a)` and `p(b)`.
fn pool(term: Term) -> Vec<Term> {
    operands(term, ";")
}

/// Each statement, respelled as Prolog: `(a,)` as `(a)`, `not` as `\+`, `!=` as `\=` and `<=` as `=<`.
fn statements(text: &str) -> Vec<(Span, String)> {
    let mut text = text.to_owned();
    // Clingo's block comments, made ours at the same length.
    while let Some((open, length)) = text.find("%*").and_then(|open| Some((open, text[open + 2..].find("*%")? + 4))) {
        text.replace_range(open..open + length, &" ".repeat(length));
    }
    let (mut statements, mut open) = (Vec::new(), None::<(Span, String)>);
    for (token, span) in tokens(&text).filter(|(token, _)| !matches!(token, Token::Comment | Token::OddSpace)) {
        let (whole, statement) = open.get_or_insert((Span::empty(span.start), String::new()));
        if token == Token::Close && statement.ends_with(',') {
            statement.pop();
        } else if span.start > whole.end {
            statement.push(' ');
        }
        whole.end = span.end;
        match &text[span.range()] {
            "." => statements.extend(open.take()),
            "not" => statement.push_str("\\+ "),
            "<=" => statement.push_str("=<"),
            "=" if statement.ends_with('!') => statement.replace_range(statement.len() - 1.., " \\= "),
            spelling => statement.push_str(spelling),
        }
    }
    statements.extend(open);
    statements
}
