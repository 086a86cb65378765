//! Every pair of SWI-Prolog's operators groups alike here and there.

use itertools::Itertools;

use crate::data::Term;
use crate::syntax::parse_term;

/// The names of the operators of these types. The dot of dicts is none of ours.
fn operators(types: &str) -> Vec<String> {
    let listing = format!("main :- forall((current_op(_, T, N), memberchk(T, {types}), N \\== '.'), writeln(N)).");
    super::swipl(&listing).lines().map(String::from).collect()
}

/// With no operators, so that it cannot be read in two ways.
fn canonical(term: Term) -> String {
    match term.as_callable() {
        Some((name, args)) if !args.is_empty() => {
            format!("{name}({})", args.iter().map(|&arg| canonical(arg)).join(", "))
        }
        _ => term.to_string(),
    }
}

#[test]
#[ignore = "needs SWI-Prolog"]
fn operators_group_alike_and_print_as_they_read() {
    let (infix, prefix) = (operators("[xfx, xfy, yfx]"), operators("[fx, fy]"));
    assert_eq!(operators("[xf, yf]"), [""; 0]);
    let mut texts = Vec::new();
    for (first, second) in infix.iter().cartesian_product(&infix) {
        texts.push(format!("(a {first} b {second} c)"));
    }
    for (before, between) in prefix.iter().cartesian_product(&infix) {
        texts.push(format!("({before} a {between} b)"));
        texts.push(format!("(a {between} {before} b)"));
        texts.push(format!("(({before}) {between} ({before}))"));
    }
    texts.extend(prefix.iter().cartesian_product(&prefix).map(|(outer, inner)| format!("({outer} {inner} a)")));
    texts.extend(
        ["- 1", "-1 ^ 2", "- 1 ^ 2", "1 - -1", "-(1)", "- (1)", "-(-(1))", "[a|'[]']", "'[]'(a)"].map(String::from),
    );

    let case = |text: &String| {
        let ours = parse_term(text).ok().and_then(|node| node.to_term());
        let (read, printed) =
            ours.map_or(("refused".into(), "refused".into()), |term| (canonical(term), term.to_string()));
        format!("case({}, {read}, {}).", Term::string(text), Term::string(&printed))
    };
    // We accept some terms that need brackets there, such as `a = \+ b`.
    let differences = super::swipl(&format!(
        r#"{}
        theirs(Text, Term) :- catch(term_string(Term, Text), _, fail).
        differs(Text, Ours, _) :- theirs(Text, Theirs), Theirs \== Ours.
        differs(_, Ours, Printed) :- \+ theirs(Printed, Ours).
        main :- forall((case(Text, Ours, Printed), differs(Text, Ours, Printed)), format('~s: ~k ~s~n', [Text, Ours, Printed])).
        "#,
        texts.iter().map(case).join("\n")
    ));
    assert!(texts.len() > 3000 && differences.is_empty(), "{differences}");
}
