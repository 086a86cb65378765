//! BoostSRL's background files: modes, parameters, imports and rules.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Text;
use super::syntax::{atom, statements, value};
use crate::data::{Goal, Pattern, Pred, Term};
use crate::formats::names::snake_case;
use crate::formats::statements::{Statements, doubtful, listing, malformed, not_carried_over};
use crate::problem::{Mode, Sign, Slot};
use crate::syntax::{Mistake, NodeKind, Span, Token, parse_term, tokens};

/// `recursive_cancer` is how a rule for `cancer` calls itself.
const RECURSIVE: &str = "recursive_";

/// `keyword: rest`, as in `mode: smokes(+person)`.
pub(super) fn keyed(text: &str, span: Span) -> Option<(String, Span)> {
    let (keyword, rest) = text[span.range()].split_once(':')?;
    let is_keyword = keyword.trim_end().chars().all(char::is_alphanumeric) && !rest.starts_with('-');
    is_keyword
        .then(|| (keyword.trim_end().to_lowercase(), Span { start: span.end - rest.trim_start().len() as u32, ..span }))
}

/// The files that `import:` names, each with the statement's place.
pub(super) fn imports(text: &str) -> Vec<(Span, String)> {
    let keyed = statements(text).filter_map(|span| keyed(text, span)).filter(|(keyword, _)| keyword == "import");
    keyed.map(|(_, span)| (span, text[span.range()].trim_matches(['"', '\'']).to_owned())).collect()
}

#[derive(Default)]
pub(super) struct Declarations {
    pub modes: Vec<Mode>,
    /// Whether rules write variables in lower case, and constants with a capital.
    standard_logic: bool,
    pub has_rules: bool,
    /// Those in the background's own facts and rules, which both splits share.
    pub constants: FxHashSet<Term>,
}

impl Declarations {
    pub fn translate(&mut self, file: &mut Text, targets: &[Pred]) {
        let Text { text, out, .. } = file;
        let mut ignored = Vec::new();
        for span in statements(text) {
            let (keyword, rest) = keyed(text, span).unwrap_or((String::new(), span));
            let is_true = text[rest.range()].eq_ignore_ascii_case("true");
            match keyword.as_str() {
                "import" => {}
                "usestdlogicvariables" => self.standard_logic = is_true,
                "useprologvariables" => self.standard_logic = !is_true,
                "" if is_rule(text, span) => self.rule(text, span, out),
                "" | "mode" => match (atom(text, rest), &keyword[..]) {
                    (Ok((name, args)), "")
                        if args.iter().all(|arg| sign(arg).is_none() || value(arg).as_number().is_some()) =>
                    {
                        let args = args.into_iter().map(value).collect_vec();
                        self.constants.extend(&args);
                        out.row(span, name, None, &args);
                    }
                    (read, _) => match read.and_then(|(name, args)| mode(name, &args, span)) {
                        Ok(mode) => self.declare(mode, span, targets, out),
                        Err(mistake) => out.report(mistake),
                    },
                },
                "setparam" => {
                    ignored.push((span, text[rest.range()].split('=').next().unwrap_or_default().trim().to_owned()))
                }
                _ if keyword.starts_with("precompute") && is_rule(text, rest) => self.rule(text, rest, out),
                _ => ignored.push((span, keyword)),
            }
        }
        if let Some(&(span, _)) = ignored.first() {
            let names = listing(ignored.iter().map(|(_, name)| name).unique());
            out.report(not_carried_over(span, format!("ignored, because they steer BoostSRL's own search: {names}")));
        }
    }

    pub fn rule(&mut self, text: &str, span: Span, out: &mut Statements) {
        let written = &text[span.range()];
        let respelled = tokens(written).map(|(token, own)| {
            let (word, is_called) = (&written[own.range()], written[own.end as usize..].starts_with('('));
            let word = match token {
                Token::Variable if is_called || self.standard_logic && !word.starts_with('_') => {
                    Term::atom(word).to_string()
                }
                Token::Name if self.standard_logic && !is_called && !["is", "mod"].contains(&word) => {
                    format!("V{word}")
                }
                Token::Quoted => value(word).to_string(),
                _ => word.to_owned(),
            };
            if written[own.end as usize..].starts_with(char::is_whitespace) { word + "\n " } else { word }
        });
        match parse_term(&respelled.collect::<String>()) {
            Ok(node) => {
                self.has_rules = true;
                node.walk(&mut |part| {
                    if let NodeKind::Constant(term) = part.kind {
                        self.constants.extend(term.as_atom().map(|_| term));
                    }
                });
                out.term(node.placed_at(span));
            }
            Err(mistake) => out.report(malformed(span, format!("cannot read this rule: {}", mistake.message))),
        }
    }

    fn declare(&mut self, mut mode: Mode, span: Span, targets: &[Pred], out: &mut Statements) {
        let pred = mode.pred();
        let recursive =
            pred.name.as_atom().and_then(|name| name.strip_prefix(RECURSIVE)).map(|name| Pred::new(name, pred.arity));
        if let Some(target) = recursive.filter(|target| targets.contains(target)) {
            mode.template.name = target.name;
            out.report(doubtful(
                span,
                format!("a recursive call is proved by the rules, and is not looked up among the facts of `{pred}`"),
            ));
        } else if targets.contains(&pred) {
            // An example gives every argument.
            mode.slots.iter_mut().filter(|slot| slot.sign != Sign::Constant).for_each(|slot| slot.sign = Sign::In);
        }
        if !self.modes.contains(&mode) || recursive.is_some() {
            out.directive(span, format_args!("{}({mode})", if targets.contains(&pred) { "modeh" } else { "modeb" }));
            self.modes.push(mode);
        }
    }
}

pub(super) fn is_rule(text: &str, span: Span) -> bool {
    text[span.range()].contains(":-")
}

fn sign(arg: &str) -> Option<Sign> {
    match arg.chars().next()? {
        '+' | '!' | '$' => Some(Sign::In),
        '-' | '`' | '^' | '*' | '>' => Some(Sign::Out),
        '#' | '&' => Some(Sign::Constant),
        _ => None,
    }
}

fn mode(name: Term, args: &[&str], span: Span) -> Result<Mode, Mistake> {
    let mut slots = Vec::new();
    let args = args.iter().map(|arg| match (arg.strip_prefix('@'), sign(arg), snake_case(arg)) {
        (Some(constant), ..) => Ok(Pattern::Ground(value(constant))),
        (_, Some(sign), ty) if !ty.is_empty() => {
            slots.push(Slot { sign, ty: Term::atom(&ty) });
            Ok(Pattern::Var(slots.len() - 1))
        }
        _ => Err(malformed(span, format!("`{arg}` should be `+`, `-` or `#` and then a type"))),
    });
    let template = Goal { name, args: args.collect::<Result<_, _>>()? };
    Ok(Mode { template, slots })
}
