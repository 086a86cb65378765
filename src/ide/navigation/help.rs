//! Hover help on the parts of a directive: its name, a setting, a sign, a type or a file.

use itertools::Itertools;

use super::links::links;
use super::occurrence::{Symbol, occurrence_at};
use super::outline::summary;
use super::types::Types;
use super::{constants, tables};
use crate::data::Term;
use crate::formats::{FORMATS, TABLE_OPTIONS};
use crate::ide::Snapshot;
use crate::ide::markdown::{code, code_block};
use crate::problem::{DIRECTIVES, SETTINGS, Setting, Sign, Source};
use crate::syntax::{Node, Span, plural};

/// How many names a hover lists.
const LISTED: usize = 8;

/// The part under the cursor, and its help in Markdown.
pub fn help(snapshot: &Snapshot, offset: u32) -> Option<(Span, String)> {
    if let Some(link) = links(snapshot).iter().find(|link| link.span.touches(offset)) {
        return Some((link.span, of_file(snapshot, &snapshot.problem().sources[link.file])));
    }
    let Some(occurrence) = occurrence_at(snapshot, offset) else { return of_argument(snapshot, offset) };
    let text = match occurrence.symbol {
        Symbol::Directive(name) => {
            let (_, example, text) = DIRECTIVES.iter().find(|directive| directive.0 == name)?;
            let signs = Sign::ALL.iter().filter(|_| name.starts_with("mode"));
            let signs = signs.map(|&sign| format!("\n- {}", of_sign(sign))).join("");
            format!("{}\n\n{text}\n{signs}", code_block(format!(":- {example}.")))
        }
        Symbol::Setting(key) => of_setting(SETTINGS.iter().find(|setting| setting.key == key)?),
        Symbol::Sign(sign) => of_sign(sign).into(),
        Symbol::Type(ty) => of_type(snapshot, ty),
        _ => return None,
    };
    Some((occurrence.span, text))
}

pub(super) fn of_setting(setting: &Setting) -> String {
    format!(
        "**`{}`**: {}\n\nTakes {}. The default is `{}`.",
        setting.key, setting.help, setting.expects, setting.values[0]
    )
}

/// A setting's value, a format or a table's option.
fn of_argument(snapshot: &Snapshot, offset: u32) -> Option<(Span, String)> {
    let mut own = snapshot.problem().directives.iter().filter(|directive| directive.place.file == snapshot.file);
    let (directive, args) = own.find(|directive| directive.goal.span.touches(offset))?.goal.as_named()?;
    let is_named = |node: &Node, name: &str| node.as_named().is_some_and(|(own, _)| own == name);
    let (part, text) = match (directive, args) {
        ("set", [key, value]) => (value, of_setting(SETTINGS.iter().find(|setting| is_named(key, setting.key))?)),
        ("import", [name, ..]) if name.span.touches(offset) => {
            (name, format!("Reads {}.", FORMATS.iter().find(|format| is_named(name, format.name))?.description))
        }
        ("table_file" | "import", [_, _, options]) => {
            let option = options.children().find(|option| option.span.touches(offset))?;
            let (_, example, text) = TABLE_OPTIONS.iter().find(|(name, ..)| is_named(option, name))?;
            (option, format!("{}\n\n{text}", code_block(example)))
        }
        _ => return None,
    };
    part.span.touches(offset).then_some((part.span, text))
}

pub(super) fn of_sign(sign: Sign) -> &'static str {
    match sign {
        Sign::In => "`+type` is an input: a variable that is already bound.",
        Sign::Out => "`-type` is an output: a new variable, or a bound one.",
        Sign::Either => "`?type` is like `-`, but a literal with no `+` needs one of its `?` arguments bound.",
        Sign::Constant => "`#type` is a constant from the data.",
    }
}

fn of_type(snapshot: &Snapshot, ty: Term) -> String {
    let (problem, types) = (snapshot.problem(), Types::of(snapshot));
    let preds = types.arguments(ty).map(|(pred, _)| pred).filter(|pred| problem.predicates.contains_key(pred));
    let columns = types.arguments(ty).flat_map(|(pred, at)| constants::columns(problem, pred, at));
    let values = columns.flat_map(|(group, at)| group.sorted(at)).unique();
    let kind = if problem.continuous.contains(&ty) { "Continuous type" } else { "Type" };
    let lines = [("Used by", some(preds.unique().map(code))), ("Values", some(values.map(code)))];
    let lines = lines.iter().filter(|(_, list)| !list.is_empty()).map(|(title, list)| format!("\n\n{title}: {list}"));
    format!("{kind} {}{}", code(ty), lines.format(""))
}

fn of_file(snapshot: &Snapshot, source: &Source) -> String {
    if !source.tables.is_empty() {
        return tables::preview(&source.tables);
    }
    let document = &source.document;
    let rows = |examples: bool| {
        let groups = document.row_groups().filter(|group| group.kind.label.is_some() == examples);
        groups.map(|group| group.rows().len()).sum()
    };
    let counts = [(rows(false), "fact"), (rows(true), "example"), (document.others().count(), "other statement")];
    let counts = counts.iter().filter(|(number, _)| *number > 0).map(|&(number, noun)| plural(number, noun)).join(", ");
    let preds = document.row_groups().map(|group| group.kind.pred).unique();
    let preds = some(preds.map(|pred| format!("{} ({})", code(pred), summary(snapshot.problem(), pred))));
    format!("{}\n\n{counts}\n\n{preds}", code(source.path.display())).trim_end().into()
}

fn some(items: impl Iterator<Item = String>) -> String {
    items.take(LISTED + 1).enumerate().map(|(at, item)| if at < LISTED { item } else { "…".into() }).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ide::fixture::Fixture;

    fn hover(text: &str) -> String {
        let Fixture { snapshot, offset } = Fixture::new(text);
        help(&snapshot, offset).unwrap_or_default().1
    }

    #[test]
    fn every_directive_and_setting_has_help() {
        for (_, example, text) in DIRECTIVES {
            assert!(hover(&format!(":- $0{example}.")).contains(text), "{example}");
        }
        for Setting { key, help, .. } in SETTINGS {
            assert!(hover(&format!(":- set($0{key}, 1).")).contains(help), "{key}");
            assert!(hover(&format!(":- set({key}, $01).")).contains(help), "{key}");
        }
    }

    #[test]
    fn a_type_shows_its_values_as_text() {
        assert_eq!(hover(":- modeb(p(+$0a)). p('*x*'). p(1)."), "Type `a`\n\nUsed by: `p/1`\n\nValues: `1`, `'*x*'`");
        assert_eq!(hover(":- modeb(p($0#a))."), of_sign(Sign::Constant));
    }

    #[test]
    fn an_include_shows_what_it_holds() {
        let text = hover(":- include($0b).\n%- b\np(1). p(2). pos(t(1)).");
        assert!(text.ends_with("2 facts, 1 example\n\n`p/1` (2 facts), `t/1` (target)"), "{text}");
    }
}
