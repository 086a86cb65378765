//! A set of values, learned from a table and taken through every command.

use super::engines::sqlite;
use super::holding;
use crate::sandbox::{Run, Sandbox};

const REGIONS: [&str; 7] = ["east", "north", "King's Cross", "south", "west", "coast", "hills"];
const SET: &str = r"memberchk(B, ['King\'s Cross', east, north])";

/// The first three regions are late.
fn orders() -> Sandbox {
    let mut table = String::from("region,late\n");
    for number in 0..70 {
        table += &format!("{},{}\n", REGIONS[number % 7], if number % 7 < 3 { "yes" } else { "no" });
    }
    let problem = ":- table_file(order, 'orders.csv', [target(late)]).\n";
    let sandbox = holding(&[("orders.csv", &table), ("p.foil", problem)]);
    assert_eq!(sandbox.foil("learn p.foil --write").rules(), [format!("late(A) :- region(A, B), {SET}.")]);
    sandbox
}

#[test]
fn it_is_clean_formatted_and_reported() {
    let sandbox = orders();
    sandbox.foil("check p.foil").gives(0, "0 errors, 0 warnings");
    sandbox.foil("fmt --check p.foil").gives(0, "");
    sandbox.foil("learn p.foil --write").gives(0, "already holds these rules");
    sandbox.foil("eval p.foil").gives(0, "30/30");
    let page = sandbox.foil("eval p.foil --html").gives(0, "").out.clone();
    assert!(page.contains("memberchk(north, [") && page.contains("memberchk(south, ["), "{page}");
}

#[test]
fn a_new_row_is_tested_against_the_set() {
    let sandbox = orders();
    sandbox.write("new.csv", "id,region\n1,north\n2,King's Cross\n3,west\n4,moon\n5,\n");
    let run = sandbox.foil("predict p.foil --data new.csv");
    let predictions: Vec<_> = run.gives(0, "").out.lines().skip(1).filter_map(|line| line.rsplit(',').next()).collect();
    assert_eq!(predictions, ["yes", "yes", "no", "no", "no"]);
}

#[test]
fn sql_tests_it_with_in() {
    let sql = orders().foil("convert p.foil --to sql").gives(0, " IN ('King''s Cross', 'east', 'north')").out.clone();
    let rows = "('north'), ('King''s Cross'), ('west'), ('moon'), (NULL)";
    let script = format!("CREATE TABLE orders (region TEXT); INSERT INTO orders VALUES {rows};\n{sql}");
    assert_eq!(sqlite(&script, "SELECT predicted_late FROM orders_predicted"), ["yes", "yes", "no", "no", "no"]);
}

#[test]
#[ignore = "needs swipl"]
fn prolog_derives_the_same_rows() {
    let sandbox = orders();
    sandbox.foil("convert p.foil --to prolog -o p.pl").gives(0, "");
    let goal = "forall(late(Row), format('~q.~n', [late(Row)])), halt";
    let run = Run::from(sandbox.command("swipl").args(["-g", goal, "p.pl"]).output().expect("swipl is on PATH"));
    let predicted = sandbox.foil("predict p.foil");
    let sorted = |run: &Run| run.out.lines().map(String::from).collect::<std::collections::BTreeSet<_>>();
    assert_eq!((sorted(&run).len(), run.err.as_str()), (30, ""));
    assert_eq!(sorted(&run), sorted(&predicted));
}
