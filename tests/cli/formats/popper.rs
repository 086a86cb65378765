use super::holding;

const BACKGROUND: &str = "colour(a, r). colour(b, r). colour(c, g). colour(d, g).\nred(r). green(g).\n";
const EXAMPLES: &str = "pos(f(a)). pos(f(b)).\nneg(f(c)). neg(f(d)).\n";
const DERIVING: &str = "\
%* A block
   comment. *%
head_pred(f,1).
body_pred(colour,2).
type(f,(item,)).
type(colour,(item,shade)).
constant((red;green;blue), shade).
banned(green).
body_pred(P,1):- constant(P,_), not banned(P), P != blue.
type(P,(T,)):- constant(P,T).
:- clause(C), #count{V : var_type(C,V,item)} != 1.
bad(C) :- clause(C), #count{V : var(C,V)} > 3.
#show body_pred/2.
";

#[test]
fn declarations_may_be_derived_by_rules() {
    let sandbox = holding(&[("p/bias.pl", DERIVING), ("p/bk.pl", BACKGROUND), ("p/exs.pl", EXAMPLES)]);
    sandbox.stands_for("p", &[":- modeh(f(+item)).", ":- modeb(red(?shade))."], &["modeb(green", "modeb(blue"]);
    sandbox.foil("check p").gives(0, "constraint on Popper's search is ignored").gives(0, "bias.pl:11:1");
    sandbox.learns("p", &["f(A) :- colour(A, B), red(B)."]);
    assert_eq!(sandbox.statements("p/bias.pl"), sandbox.statements("p"));
}

#[test]
fn directions_limits_and_recursion_carry_over() {
    let bias = "enable_recursion. max_vars(4). max_clauses(3).\nhead_pred(f,1). body_pred(colour,2).\ndirection(colour,(in,out)).";
    let sandbox = holding(&[("p/bias.pl", bias), ("p/bk.pl", BACKGROUND), ("p/exs.pl", EXAMPLES)]);
    let present =
        [":- modeb(colour(+any, -any)).", ":- modeb(f(?any)).", ":- set(max_vars, 4).", ":- set(max_clauses, 3)."];
    sandbox.stands_for("p", &present, &[]);
}

#[test]
fn a_split_gives_held_out_examples_and_consults_are_followed() {
    let files = [
        ("p/bias.pl", "head_pred(f,1). body_pred(red,1)."),
        ("p/bk.pl", ":- ensure_loaded(more)."),
        ("p/more.pl", BACKGROUND),
        ("p/train.pl", EXAMPLES),
        ("p/test.pl", "pos(f(x)). neg(f(y))."),
    ];
    holding(&files).stands_for(
        "p",
        &["red(r).", "pos(f(a)).", "test_pos(f(x)).", "test_neg(f(y))."],
        &["ensure_loaded"],
    );
}

#[test]
fn positives_alone_get_a_warning() {
    let sandbox = holding(&[("p/bias.pl", DERIVING), ("p/bk.pl", BACKGROUND), ("p/exs.pl", "pos(f(a)).")]);
    sandbox.foil("check p").gives(0, "which Popper does not assume");
}

#[test]
fn a_malformed_bias_gets_the_place_and_the_cause() {
    for (bias, cause) in [
        ("head_pred(f,1).\nbody_pred(red,1)\nbody_pred(green,1).", "cannot read this statement"),
        ("head_pred(f,1).\nbody_pred(red,one).", "name and its arity"),
        ("head_pred(f,1).\nbody_pred(P,1).", "no fact gives a value"),
        ("head_pred(f,1). n(z).\nn(s(X)) :- n(X). body_pred(P,1) :- n(P).", "derives too much"),
    ] {
        let sandbox = holding(&[("p/bias.pl", bias), ("p/bk.pl", BACKGROUND), ("p/exs.pl", EXAMPLES)]);
        sandbox.foil("check p").gives(1, "bias.pl:2:").gives(1, cause);
    }
    holding(&[("p/bias.pl", DERIVING), ("p/exs.pl", EXAMPLES)]).foil("check p").gives(1, "bk.pl");
}
