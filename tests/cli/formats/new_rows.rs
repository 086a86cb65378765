//! New rows are read as the training rows were.

use super::holding;
use crate::sandbox::{Run, Sandbox};

const ABOVE_TWO: &str = "ok(A) :- x(A, B), B > 2.";

fn trained(options: &str, rule: &str, training: &str) -> Sandbox {
    let problem = format!(":- table_file(t, 't.csv', [target(ok){options}]).\n{rule}\n");
    holding(&[("p.foil", &problem), ("t.csv", training)])
}

/// A column `x` with these cells, of which the first is a yes.
fn column(cells: &[&str]) -> String {
    let row = |(at, cell)| format!("\"{cell}\",{}\n", if at == 0 { "yes" } else { "no" });
    format!("x,ok\n{}", cells.iter().enumerate().map(row).collect::<String>())
}

impl Sandbox {
    /// The run must succeed, and add these predictions to the rows.
    #[track_caller]
    fn predicts(&self, rows: &str, expected: &[&str]) -> Run {
        self.write("new.csv", rows);
        let run = self.foil("predict p.foil --data new.csv");
        let last_cells = run.gives(0, "").out.lines().skip(1).filter_map(|line| line.rsplit([',', ';', '\t']).next());
        assert_eq!(last_cells.collect::<Vec<_>>(), expected, "{run:?}");
        run
    }
}

#[test]
fn the_decimal_mark_is_that_of_the_training_rows() {
    let training = column(&["2,750", "1,250", "0,500"]);
    trained(", decimal(',')", ABOVE_TWO, &training).predicts("x\n\"1,250\"\n1.250\n", &["no", "yes"]);
    let sandbox = trained("", ABOVE_TWO, "x;ok\n3,5;yes\n1,5;no\n0;no\n");
    assert!(!sandbox.predicts("x\n1,250\n1.250\n", &["no", "yes"]).err.contains("warning"));
    sandbox.predicts("x,y\n1.250,a\n1.5,b\n", &["yes", "no"]).gives(0, "`1.5` in column `x` lacks the decimal mark");
}

#[test]
fn a_decimal_mark_that_nothing_settled_is_not_guessed() {
    let sandbox = trained("", ABOVE_TWO, "x;ok\n3;yes\n1;no\n0;no\n");
    sandbox
        .predicts("x;y\n2,5;a\n1.250;b\n1.5;c\n", &["yes", "", "no"])
        .gives(0, "`1.250` in column `x` has one reading");
    sandbox.predicts("x,y\n1.250,a\n", &["no"]);
}

#[test]
fn a_number_in_another_unit_gets_no_prediction() {
    for (training, same, other) in [
        (["5 kg", "1 kg", "0 kg"], "7kg", "500 g"),
        (["$5", "$1", "$0"], "7", "€7"),
        (["5", "1", "0"], "£7", "7%"),
        (["5%", "1%", "0%"], "7 %", "7 kg"),
        (["5", "1", "0"], "7e0", "1.2.3"),
        (["5", "1", "0"], "+7", "Inf"),
    ] {
        let run = trained("", ABOVE_TWO, &column(&training)).predicts(&format!("x\n{other}\n{same}\n"), &["", "yes"]);
        run.gives(0, &format!("`{other}` in column `x` is not a number written like")).gives(0, "new.csv:2:1");
    }
    trained("", ABOVE_TWO, &column(&["5%", "1%", "0%"])).predicts("x\n0.07\n", &["no"]).gives(0, "per cent sign");
}

#[test]
fn missing_marks_are_silent_and_other_words_are_named() {
    let sandbox = trained("", ABOVE_TWO, &column(&["5", "1", "0"]));
    assert!(!sandbox.predicts("x\nNA\n-\n#N/A\n3\n", &["no", "no", "no", "yes"]).err.contains("warning"));
    sandbox.predicts("x\nlots\nfew\n", &["no", "no"]).gives(0, "`lots` in column `x`").gives(0, "likewise `few`");
    let has_none = "ok(A) :- \\+ x(A, _).";
    trained("", has_none, &column(&["red", "green"])).predicts("x\nNA\nred\n", &["yes", "no"]);
    trained("", has_none, &column(&["EU", "APAC"])).predicts("x\nNA\n?\n", &["no", "yes"]);
}

#[test]
fn a_word_among_training_numbers_leaves_them_their_unit() {
    let training = column(&["9 kg", "1 kg", "0 kg", "7 kg", "3 kg", "4 kg", "unknown"]);
    trained("", ABOVE_TWO, &training).predicts("x\n8 kg\nunknown\n", &["yes", "no"]);
    let mixed = trained("", "", &column(&["50%", "0.2", "0.1"]));
    mixed.foil("check p.foil").gives(0, "`50%` in column `x` counts as if it had no `%`");
}

#[test]
fn booleans_match_in_any_spelling() {
    for (training, yes) in
        [(["True", "False"], "'True'"), (["1", "0"], "1"), (["t", "f"], "t"), (["Yes", "?"], "'Yes'")]
    {
        let sandbox = trained("", &format!("ok(A) :- x(A, {yes})."), &column(&training));
        sandbox.predicts("x\nTRUE\nfalse\n1.0\n0\ny\n", &["yes", "no", "yes", "no", "yes"]);
    }
    let letters = trained("", "ok(A) :- x(A, t).", &column(&["t", "f", "w", "w"]));
    letters.predicts("x\ny\n", &["no"]).gives(0, "`y` in column `x` is in no training row");
    let mixed = trained("", "", &column(&["True", "TRUE", "True", "False"]));
    mixed.stands_for("p.foil", &["x(2, 'True')."], &["TRUE"]);
}

#[test]
fn codes_get_their_zeros_back() {
    let sandbox = trained("", "ok(A) :- x(A, '007').", &column(&["007", "012", "120", "120"]));
    assert!(!sandbox.predicts("x\n7\n7.0\n007\n12\n120\n", &["yes", "yes", "yes", "no", "no"]).err.contains("warning"));
}

#[test]
fn a_new_category_is_named_in_every_column_that_the_rules_read() {
    let rule = "ok(A) :- a(A, u), b(A, u), c(A, u), d(A, u).";
    let sandbox = trained("", rule, "a,b,c,d,e,ok\nu,u,u,u,u,yes\nv,v,v,v,v,no\n");
    let run = sandbox.predicts("a,b,c,d,e\nw,w,w,w,w\n", &["no"]);
    run.gives(0, "`w` in column `d` is in no training row; those hold `u` and `v`");
    assert!(!run.err.contains("column `e`"), "{run:?}");
}

#[test]
fn every_row_comes_out_in_its_place() {
    let sandbox = trained("", ABOVE_TWO, "firm,x,y,ok\nu,5,1,yes\nv,1,2,no\nw,0,3,no\n");
    sandbox.predicts("firm,x,y\nAsh,3,1\nTotal,9,1\n", &["yes", "yes"]);
    sandbox.predicts("firm,x,y\nAsh,3,1\n,,\nAsh,1,1\nElm,,\n", &["yes", "no", "no", "no"]);
    sandbox.predicts("firm,x,y\nAsh,none,none\nElm,3,1\nOak,3,1\nYew,3,1\n", &["no", "yes", "yes", "yes"]);
    sandbox.predicts("firm,x,y\nAsh,3,1\nfirm,x,y\n# checked\nElm,3,1\n", &["yes", "", "", "yes"]);
    sandbox.predicts("Prices\nfirm,x,y\nAsh,3,1\n", &["yes"]);
    for end in ["\n", "\r\n", "\r"] {
        sandbox.predicts(&"x\n3\n\n\n4\n".replace('\n', end), &["yes", "no", "no", "yes"]);
    }
    sandbox.predicts("firm,x,y\n", &[]);
}

#[test]
fn a_firm_called_total_is_learned_from() {
    let sandbox = trained("", "", "firm,x,ok\nAsh,1,no\nElm,5,yes\nTotal,6,yes\n");
    sandbox.stands_for("p.foil", &["pos(ok('Total'))."], &[]);
}

#[test]
fn columns_are_found_as_in_the_training_file() {
    let twins = trained("", "ok(A) :- x_2(A, B), B > 2.", "x,x,ok\n9,5,yes\n8,1,no\n7,0,no\n");
    twins.predicts("x,x\n9,1\n0,3\n", &["no", "yes"]);
    twins.write("new.csv", "x\n9\n");
    twins.foil("predict p.foil --data new.csv").gives(1, "the rules need `x`");

    let problem = ":- table_file(t, 't.csv', [target(column_1), header(false), separator(':')]).\n\
        column_1(A) :- column_3(A, red).";
    let bare =
        holding(&[("p.foil", problem), ("t.csv", "yes:big:red\nno:big:blue\n"), ("new.csv", "low:red\nbig:blue\n")]);
    bare.foil("predict p.foil --data new.csv").gives(0, "\nlow:red:yes\nbig:blue:no\n");
}

#[test]
fn other_tables_and_facts_stay() {
    let rules = ":- table_file(shop, 'shops.csv', [key(id)]).\ncoastal(north). banned(2).\n\
        ok(A) :- x(A, S), shop_zone(S, Z), coastal(Z), \\+ banned(A).";
    let sandbox = trained(", references(x, shop)", rules, "id,x,ok\n1,s1,yes\n2,s2,no\n");
    sandbox.write("shops.csv", "id,zone\ns1,north\ns2,south\n");
    let run = sandbox.predicts("id,x\n2,s1\n3,s1\nb4,s1\n,s2\n5,s9\n", &["no", "yes", "yes", "no", "no"]);
    run.gives(0, "`s9` in column `x` is the key of no row");
    sandbox.predicts("x\ns1\ns1\n", &["yes", "yes"]).gives(0, "no fact of `banned/1` is about these rows");
}

#[test]
fn held_out_rows_are_read_the_same_way() {
    let sandbox = trained("", ABOVE_TWO, "x;ok\n3,5;True\n1,5;False\n0;False\n");
    sandbox.write("test.csv", "x,ok\n1.250,TRUE\n\"1,250\",FALSE\n9,unsure\n9 g,FALSE\n");
    let run = sandbox.foil("eval p.foil --test test.csv --json");
    let figures = &run.gives(0, "`unsure` in column `ok`").json()["targets"][0]["sets"][1]["theory"];
    assert_eq!(figures["accuracy"], 1.0, "{run:?}");
    sandbox.write("test.csv", "x\n9\n");
    sandbox.foil("eval p.foil --data test.csv").gives(1, "none of its rows has a value in the target column");
}

#[test]
fn a_database_of_new_rows_is_read_the_same_way() {
    let tables = "CREATE TABLE shop (id INTEGER PRIMARY KEY, open TEXT);
        CREATE TABLE sale (id INTEGER PRIMARY KEY, shop REFERENCES shop, code TEXT, total, ok TEXT);
        CREATE TABLE line (sale REFERENCES sale, item TEXT);
        INSERT INTO shop VALUES (1, 'True'), (2, 'False');
        INSERT INTO sale VALUES (1, 1, '01', 5, 'yes'), (2, 2, '02', 6, 'no'), (3, 1, '02', 7.5, 'no');
        INSERT INTO line VALUES (1, 'pen');";
    let sandbox = Sandbox::new(
        ":- import(sqlite, 'old.db', [target('sale.ok')]).\n\
         sale_ok(A) :- sale_shop(A, S), shop_open(S, 'True'), sale_code(A, '01'), sale_total(A, T), T > 2.\n\
         sale_ok(A) :- \\+ sale_shop(A, _).",
    );
    sandbox.database("old.db", tables);
    let sales = "CREATE TABLE sale (id, shop, code, total, ok);
        INSERT INTO sale VALUES (7, 1, 1, '3', 'yes'), (8, 2, 1, 3, 'no'), (9, 1, 1, 'NA', 'no');";
    sandbox.database("new.db", sales);
    assert_eq!(sandbox.foil("predict p.foil --data new.db").rules(), ["sale_ok(7)."]);
    let report = sandbox.foil("eval p.foil --test new.db --json").json();
    assert_eq!(report["targets"][0]["sets"][1]["theory"]["accuracy"], 1.0);
    sandbox.database("new.db", "CREATE TABLE shop (id, open); INSERT INTO shop VALUES (1, 0), (2, 1);");
    assert_eq!(sandbox.foil("predict p.foil --data new.db").rules(), ["sale_ok(8)."]);
    sandbox.predicts("shop,code,total\n1,1,3\n2,1,3\n", &["yes", "no"]);
}
