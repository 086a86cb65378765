//! BoostSRL's background files: modes, parameters, imports and rules.

use itertools::Itertools;

use super::syntax::{atom, statements, value};
use super::{Text, is_rule, rule};
use crate::data::{Goal, Pattern, Pred, Term};
use crate::formats::names::snake_case;
use crate::formats::statements::{doubtful, listing, malformed, not_carried_over};
use crate::problem::{Mode, Sign, Slot};
use crate::syntax::{Mistake, Span};

/// `recursive_cancer` is how a rule for `cancer` calls itself.
pub(super) const RECURSIVE: &str = "recursive_";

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
    pub standard_logic: bool,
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
                "" if is_rule(text, span) => rule(text, span, self.standard_logic, out),
                "" | "mode" => match (atom(text, rest), &keyword[..]) {
                    (Ok((name, args)), "")
                        if args.iter().all(|arg| sign(arg).is_none() || value(arg).as_number().is_some()) =>
                    {
                        out.row(span, name, None, &args.into_iter().map(value).collect_vec());
                    }
                    (read, _) => match read.and_then(|(name, args)| mode(name, &args, span)) {
                        Ok(mode) => self.declare(mode, span, targets, out),
                        Err(mistake) => out.report(mistake),
                    },
                },
                "setparam" => {
                    ignored.push((span, text[rest.range()].split('=').next().unwrap_or_default().trim().to_owned()))
                }
                _ if keyword.starts_with("precompute") && is_rule(text, rest) => {
                    rule(text, rest, self.standard_logic, out)
                }
                _ => ignored.push((span, keyword)),
            }
        }
        if let Some(&(span, _)) = ignored.first() {
            let names = listing(ignored.iter().map(|(_, name)| name).unique());
            out.report(not_carried_over(span, format!("ignored, because they steer BoostSRL's own search: {names}")));
        }
    }

    fn declare(
        &mut self,
        mut mode: Mode,
        span: Span,
        targets: &[Pred],
        out: &mut crate::formats::statements::Statements,
    ) {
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
