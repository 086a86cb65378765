use super::holding;
use crate::sandbox::Sandbox;

const BACKGROUND: &str = "\
// Parameters
useStdLogicVariables: true.
setParam: maxTreeDepth=3.
mode: keeps(+Person, #Pet).   /* a constant */
mode: sneezes(+Person).
homely(x) :- keeps(x, Cat).
";

fn pets(test_facts: &str) -> Sandbox {
    holding(&[
        ("p/background.txt", BACKGROUND),
        ("p/train/train_bk.txt", "import: \"../background.txt\"."),
        (
            "p/train/train_facts.txt",
            "keeps(Al, Cat).\nkeeps(\"Bo B\", Cat).\nkeeps(3_cy, Dog). keeps(Di, Dog)\nage(Al, 1.5).\n",
        ),
        ("p/train/train_pos.txt", "sneezes(Al).\nsneezes(\"Bo B\").\n"),
        ("p/train/train_neg.txt", "sneezes(3_cy).\nsneezes(Di).\n"),
        ("p/test/test_facts.txt", test_facts),
        ("p/test/test_pos.txt", "sneezes(Di).\n"),
        ("p/test/test_neg.txt", "sneezes(Al).\n"),
    ])
}

#[test]
fn modes_rules_and_loose_constants_are_read() {
    let present = [
        ":- modeh(sneezes(+person)).",
        ":- modeb(keeps(+person, #pet)).",
        "keeps('3_cy', 'Dog').",
        "keeps('Di', 'Dog').",
        "age('Al', 1.5).",
        "homely(Vx) :- keeps(Vx, 'Cat').",
        "pos(sneezes('Bo B')).",
    ];
    pets("").stands_for("p", &present, &[]);
    pets("").foil("check p").gives(0, "`maxTreeDepth`");
}

#[test]
fn the_test_split_is_judged_on_its_own_facts() {
    let sandbox = pets("keeps(Di, Cat).\nkeeps(Al, Dog).\n");
    sandbox.stands_for("p", &["keeps(test_Di, 'Cat').", "test_pos(sneezes(test_Di))."], &["keeps('Di', 'Cat')"]);
    sandbox.learns("p", &["sneezes(A) :- keeps(A, 'Cat')."]);
}

#[test]
fn values_that_rules_use_keep_their_names_in_the_test_split() {
    let sandbox = pets("lives(Al, Rome).\nrooms(Al, 3).\n");
    sandbox.write("p/train/more_facts.txt", "lives(Al, Rome).\nrooms(Al, 3).\n");
    sandbox.write("p/background.txt", format!("{BACKGROUND}roomy(x) :- lives(x, Rome), rooms(x, n), n > 2.\n"));
    sandbox.stands_for("p", &["lives(test_Al, 'Rome').", "rooms(test_Al, 3)."], &[]);
}

#[test]
fn a_malformed_file_gets_the_place_and_the_cause() {
    pets("keeps(Di, Cat).\nkeeps(Al, ).\n")
        .foil("check p")
        .gives(1, "test_facts.txt:2:1")
        .gives(1, "an argument is missing");
    pets("keeps(Di, Cat.\nkeeps(Al, Dog).\n").foil("check p").gives(1, "test_facts.txt:1:1");
}
