//! `foil eval` and `foil predict`.

use expect_test::expect;
use serde_json::{Value, json};

use crate::sandbox::{FAMILY, Sandbox};

const RULE: &str = "daughter(A, B) :- female(A), parent(B, A).\n";
const OTHER_FAMILY: &str = "female(zoe). female(ida). parent(max, zoe). parent(max, leo).\n";

/// The last set's true positives, false negatives, false positives and true negatives.
fn matrix(sandbox: &Sandbox, arguments: &str) -> Value {
    let report = sandbox.foil(&format!("eval {arguments} --json")).json();
    let theory = &report["targets"][0]["sets"].as_array().unwrap().last().unwrap()["theory"];
    ["true_positives", "false_negatives", "false_positives", "true_negatives"].map(|key| theory[key].clone()).into()
}

#[test]
fn scores_the_theory_and_each_rule_on_both_sets() {
    let rules = "daughter(A, B) :- parent(B, A).\ndaughter(mary, ann).\n";
    let sandbox = Sandbox::new(format!("{FAMILY}{rules}test_pos(daughter(eve, mary)). test_neg(daughter(ann, eve))."));
    expect![[r#"
        daughter/2: training

                    covered  not covered
          positive        2            0
          negative        2            1

                  positive  negative  accuracy  precision  recall     F1    MCC
          theory       2/2       2/3     0.600      0.500   1.000  0.667  0.408
          rule 1       2/2       2/3     0.600      0.500   1.000  0.667  0.408
          rule 2       1/2       0/3     0.800      1.000   0.500  0.667  0.612

          rule 1: daughter(A, B) :- parent(B, A).
          rule 2: daughter(mary, ann).

        daughter/2: held-out

                    covered  not covered
          positive        0            1
          negative        0            1

                  positive  negative  accuracy  precision  recall     F1    MCC
          theory       0/1       0/1     0.500          -   0.000  0.000  0.000
          rule 1       0/1       0/1     0.500          -   0.000  0.000  0.000
          rule 2       0/1       0/1     0.500          -   0.000  0.000  0.000

          rule 1: daughter(A, B) :- parent(B, A).
          rule 2: daughter(mary, ann).
    "#]]
    .assert_eq(&sandbox.foil("eval p.foil").gives(0, "").out);
}

#[test]
fn other_examples_may_have_their_own_background() {
    let sandbox = Sandbox::new(format!("{FAMILY}{RULE}"));
    let examples = "pos(daughter(zoe, max)). neg(daughter(leo, max)). neg(daughter(mary, ann)).\n";
    sandbox.write("test.pl", examples);
    sandbox.write("data.pl", OTHER_FAMILY);
    sandbox.write("both.pl", format!("{OTHER_FAMILY}{examples}"));
    assert_eq!(matrix(&sandbox, "p.foil --test test.pl"), json!([0, 1, 1, 1]));
    assert_eq!(matrix(&sandbox, "p.foil --test test.pl --data data.pl"), json!([1, 0, 0, 2]));
    assert_eq!(matrix(&sandbox, "p.foil --data both.pl"), json!([1, 0, 0, 2]));
    sandbox.foil("eval p.foil --test both.pl").gives(0, "`--data both.pl` adds its facts");
    sandbox.foil("eval p.foil --test data.pl").gives(1, "example of daughter/2");
}

#[test]
fn cross_validation_counts_each_example_once() {
    let examples = (0..30)
        .map(|n| if n % 3 == 0 { format!("red(a{n}). pos(ripe(a{n})).\n") } else { format!("neg(ripe(a{n})).\n") });
    let sandbox = Sandbox::new(examples.collect::<String>());
    assert_eq!(matrix(&sandbox, "p.foil --folds 5"), json!([10, 0, 0, 20]));
    assert_eq!(sandbox.foil("eval p.foil --folds 5 --threads 1"), sandbox.foil("eval p.foil --folds 5 --threads 3"));
    sandbox.foil("eval p.foil --folds 11").gives(1, "has 10");
    sandbox.foil("eval p.foil --folds 1").gives(2, "--folds");
}

#[test]
fn predicts_everything_or_what_is_asked_and_on_new_facts() {
    let sandbox = Sandbox::new(format!("{FAMILY}{RULE}"));
    sandbox.write("new.pl", OTHER_FAMILY);
    assert_eq!(sandbox.foil("predict p.foil").rules(), ["daughter(eve, tom).", "daughter(mary, ann)."]);
    assert_eq!(sandbox.foil("predict p.foil --data new.pl").rules(), ["daughter(zoe, max)."]);
    let run = sandbox.foil("predict p.foil daughter(Who,ann) daughter(ian,tom)");
    assert_eq!(run.gives(0, "daughter(ian,tom): nothing is derived").rules(), ["daughter(mary, ann)."]);
    sandbox.foil("predict p.foil dauhgter(A,B)").gives(2, "did you mean `daughter/2`?");
    sandbox.write("new.pl", "parent(max, zoe).");
    sandbox.foil("predict p.foil --data new.pl").gives(0, "no facts for female/1");
}

#[test]
fn a_table_is_learned_first_and_its_new_rows_get_a_column() {
    let sandbox = Sandbox::empty();
    let rows = |labels: [&str; 3]| {
        (0..30).map(|n| format!("{},{}\n", ["red", "green", "brown"][n % 3], labels[n % 3])).collect::<String>()
    };
    sandbox.write("new.csv", "colour\nbrown\nred\n");
    for (labels, predicted) in
        [(["yes", "no", "no"], "brown,no\nred,yes\n"), (["eat", "wait", "bin"], "brown,bin\nred,eat\n")]
    {
        sandbox.write("fruit.csv", format!("colour,ripe\n{}", rows(labels)));
        let run = sandbox.foil("predict fruit.csv --target ripe --data new.csv");
        assert_eq!(run.gives(0, "were learned").out, format!("colour,predicted_ripe\n{predicted}"));
    }
    sandbox.write("test.csv", "colour,ripe\nred,eat\nred,eat\ngreen,bin\nbrown,bin\n");
    let report = sandbox.foil("eval fruit.csv --target ripe --test test.csv --json").json();
    assert_eq!(report["targets"][0]["sets"][1]["classes"]["accuracy"], 0.75);
}

#[test]
fn the_page_replaces_only_a_page() {
    let sandbox = Sandbox::new(FAMILY);
    sandbox.write("report.html", "old");
    sandbox.foil("eval p.foil --html report.html").gives(0, "");
    assert!(sandbox.read("report.html").contains("daughter(eve, tom)"));
    sandbox.foil("eval p.foil --html p.foil").gives(1, "it exists");
    assert_eq!(sandbox.read("p.foil"), FAMILY);
}
