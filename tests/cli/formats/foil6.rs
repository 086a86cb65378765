use super::holding;

const LISTS: &str = "\
Item: a, b.
List: *[], [a], [b], [aa], [ab],
      [ba], [bb].

*parts(List, Item, List) #--/-##
[a], a, []
[b], b, []
[aa], a, [a]
[ab], a, [b]
[ba], b, [a]
[bb], b, [b]
.
Has(List, Item)   | the target
[a], a
[b], b
[aa], a
[ab], a
[ab], b
[ba], a
[ba], b
[bb], b
.

Has
[], a: -
[ab], b:+
.
";

#[test]
fn types_keys_theory_constants_and_tests_carry_over() {
    let present = [
        ":- modeb(+list = []).",
        ":- modeb(parts(+list, -item, -list)).",
        ":- modeb(parts(-list, +item, +list)).",
        ":- modeh(has(+list, +item)).",
        "list('[bb]').",
        "parts('[a]', a, []).",
        "test_pos(has('[ab]', b)).",
        "test_neg(has([], a)).",
    ];
    holding(&[("p.d", LISTS)]).stands_for("p.d", &present, &["= '[a]'"]);
}

#[test]
fn a_recursive_definition_is_learned_and_tested() {
    let sandbox = holding(&[("p.d", LISTS)]);
    sandbox.learns("p.d", &["has(A, B) :- parts(A, B, _).", "has(A, B) :- parts(A, _, C), has(C, B)."]);
    sandbox.foil("eval p.d").gives(0, "eld-out");
}

#[test]
fn missing_values_escapes_and_numbers_are_read() {
    let text = "#Name: *St\\. Ives, a\\,b, 007.\nSize: continuous.\n\nbig(Name, Size)\nSt\\. Ives, 012.50\na\\,b, ?\n;\n?, 3\n007, ^\n.";
    let present = [
        ":- continuous(size).",
        "pos(big('St. Ives', 12.5)).",
        "pos(big('a,b', nan)).",
        "neg(big(?, 3)).",
        "name('007').",
    ];
    holding(&[("p.d", text)]).stands_for("p.d", &present, &["big('007'"]);
}

#[test]
fn merging_types_does_not_widen_the_closed_world() {
    let text = "Person: al, bo, cy.\nMan: al, bo.\n\nbald(Man)\nal\n.\n*old(Person)\nal\ncy\n.\n";
    let sandbox = holding(&[("p.d", text)]);
    sandbox.stands_for("p.d", &[":- modeh(bald(+person)).", "neg(bald(bo))."], &["neg(bald(cy))"]);
    sandbox.learns("p.d", &["bald(A) :- old(A)."]);
}

#[test]
fn a_malformed_file_gets_the_place_and_the_cause() {
    for (from, to, place, cause) in [
        ("[ba], b, [a]", "[ba], c, [a]", "p.d:10:7", "`c` is not among the constants"),
        ("[ba], b, [a]", "[ba], b", "p.d:10:1", "has 2 constants, but its relation takes 3"),
        ("Has(List, Item)", "Has(List, Thing)", "p.d:13:11", "`Thing` is not a type"),
        ("#--/", "#-/", "p.d:5:26", "a key has one"),
        ("a, b.", "a, b", "p.d:1:7", "needs a full stop"),
        ("[bb], b, [b]\n.", "[bb], b, [b]", "p.d:12:1", "holds only `.`"),
        ("b:+", "b", "p.d:26:1", "ends in `: +` or `: -`"),
    ] {
        holding(&[("p.d", &LISTS.replacen(from, to, 1))]).foil("check p.d").gives(1, place).gives(1, cause);
    }
}
