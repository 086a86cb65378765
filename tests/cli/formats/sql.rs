//! Exported SQL gives the answers of `foil predict`, in real databases.

use std::io::Write;
use std::process::Stdio;

use foil::syntax::parse_term;
use rusqlite::types::ValueRef;

use super::holding;
use super::sqlite::SHOP;
use crate::sandbox::Sandbox;

/// Runs a script in an empty database, then a query. Each row is its cells joined by `|`, with NULL as nothing.
type Database = fn(&str, &str) -> Vec<String>;

fn sqlite(script: &str, query: &str) -> Vec<String> {
    let connection = rusqlite::Connection::open_in_memory().unwrap();
    connection.execute_batch(script).unwrap_or_else(|error| panic!("{error}\n{script}"));
    let mut query = connection.prepare(query).unwrap_or_else(|error| panic!("{error}\n{script}"));
    let width = query.column_count();
    let text = |cell: ValueRef| match cell {
        ValueRef::Integer(value) => value.to_string(),
        ValueRef::Real(value) => value.to_string(),
        other => other.as_str().unwrap_or_default().into(),
    };
    let rows =
        query.query_map([], |row| Ok((0..width).map(|at| text(row.get_ref_unwrap(at))).collect::<Vec<_>>().join("|")));
    rows.unwrap().map(Result::unwrap).collect()
}

fn postgres(script: &str, query: &str) -> Vec<String> {
    let url = std::env::var("FOIL_TEST_POSTGRES").expect("FOIL_TEST_POSTGRES is a connection URL");
    let mut psql = std::process::Command::new("psql");
    psql.args(["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set", "ON_ERROR_STOP=1", &url]);
    let mut psql = psql
        .env("PGCLIENTENCODING", "UTF8")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("psql is on PATH");
    let input =
        format!("BEGIN; CREATE SCHEMA foil_test; SET LOCAL search_path = foil_test;\n{script}\n{query}; ROLLBACK;");
    psql.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = psql.wait_with_output().unwrap();
    assert!(output.status.success(), "{input}");
    String::from_utf8(output.stdout).unwrap().lines().map(String::from).collect()
}

/// `tables` creates the user's tables. The target's view must hold what `foil predict` lists, and that must be something.
#[track_caller]
fn same_atoms(database: Database, sandbox: &Sandbox, input: &str, tables: &str, target: &str) {
    let sql = sandbox.foil(&format!("convert {input} --to sql")).gives(0, "").out.clone();
    let run = sandbox.foil(&format!("predict {input}"));
    let atoms = run.gives(0, "").out.lines().filter_map(|line| parse_term(line).ok()?.to_term()?.as_callable());
    let cells = |args: &[foil::data::Term]| {
        args.iter().map(|arg| arg.as_atom().map_or(arg.to_string(), String::from)).collect::<Vec<_>>()
    };
    let mut expected: Vec<String> =
        atoms.filter(|(name, _)| name.as_atom() == Some(target)).map(|(_, args)| cells(args).join("|")).collect();
    let mut found = database(&format!("{tables}\n{sql}"), &format!("SELECT * FROM \"{target}\""));
    expected.sort();
    found.sort();
    assert!(!expected.is_empty(), "{run:?}");
    assert_eq!(found, expected, "{sql}");
}

const GRAPH: &str = "
road(a, b). road(b, c). road(c, a). road(c, 'it''s'). rail('it''s', e). rail(e, 7). rail(f, f).
toll(a, 5). toll(b, 2.5). toll(c, nan). toll(e, 12). toll(f, 7). closed(b). closed(f).
way(X, Y) :- road(X, Y).
way(X, Y) :- rail(X, Y).
dear(T) :- T * 2 > 9.
band(X, B) :- toll(X, T), T > 6, !, B = high.
band(X, low) :- toll(X, _).
:- modeb(road(?town, ?town)). :- modeb(rail(?town, ?town)). :- modeb(toll(+town, -price)). :- modeb(closed(+town)).
";

fn listed_facts(database: Database) {
    for (head, rules) in [
        ("+town, +town", "p(X, Y) :- road(X, Z), way(Z, Y), \\+ closed(Z), X \\== Y."),
        ("+town, +town", "p(X, X) :- \\+ road(X, _).  p(_, Y) :- rail(Y, 7)."),
        ("+town", "p(X) :- toll(X, T), dear(T)."),
        ("+town", "p(X) :- toll(X, T), \\+ T =< 5."),
        ("+town", "p(X) :- way(X, _), (closed(X) -> rail(X, _) ; member(X, [a, e]))."),
        ("+town", "p(X) :- toll(X, T), T > 4, 1 is T mod 2."),
        ("+town, #band", "p(X, B) :- closed(X), !, B = shut.  p(X, B) :- way(X, _), band(X, B)."),
        ("+town, +town", "p(X, Y) :- way(X, Y).  p(X, Y) :- road(X, Z), p(Z, Y)."),
        (
            "+town, +town",
            "p(X, Y) :- road(X, Y).  p(X, Y) :- way(X, Z), \\+ closed(Z), p(Z, Y).  p(X, Y) :- p(Y, X), closed(X).",
        ),
        ("+town, +town", "p(X, Y) :- rail(X, Y).  p(X, Y) :- toll(X, _), way(X, Z), p(Z, Y)."),
        ("+town", "p(a).  p(7).  p(X) :- closed(X)."),
        ("+town", "p(e).  p(f).  p(X) :- q(X).  q(X) :- way(X, Y), p(Y)."),
        ("+town", "p(X) :- way(X, _), \\+ far(X, X).  far(X, Y) :- way(X, Y).  far(X, Y) :- far(X, Z), way(Z, Y)."),
    ] {
        let example = if head.contains('#') { "pos(p(b, shut)). pos(p(a, low)). pos(p(e, high))." } else { "" };
        same_atoms(
            database,
            &Sandbox::new(format!("{GRAPH}:- modeh(p({head})).\n{example}\n{rules}\n")),
            "p.foil",
            "",
            "p",
        );
    }
}

fn several_targets(database: Database) {
    let problem = ":- modeh(a(+t)). :- modeh(b(+t)). :- modeb(a(+t)). :- modeb(mark(+t)).\n\
        mark(z). pos(a(x)). pos(b(x)). neg(b(y)).\na(X) :- mark(X).\nb(X) :- a(X).\n";
    same_atoms(database, &Sandbox::new(problem), "p.foil", "", "b");
}

fn a_database_with_nulls(database: Database) {
    let sandbox = Sandbox::empty();
    sandbox.database("shop.db", SHOP);
    same_atoms(database, &sandbox, "shop.db --target order.rushed", SHOP, "order_rushed");
    for rules in [
        "order_rushed(A) :- \\+ order_customer(A, _).  order_rushed(A) :- order_total(A, T), \\+ T > 6.",
        "order_rushed(A) :- order_customer(A, B), \\+ customer_tier(B, plain), \\+ knows(B, _).",
        "order_rushed(A) :- order_customer(A, B), order_customer(C, B), A \\== C, order_total(C, T), T > 30.",
        "order_rushed(3).  order_rushed(A) :- order_customer(A, B), order_customer(C, B), order_rushed(C).",
    ] {
        sandbox.write("p.foil", format!(":- import(sqlite, 'shop.db', [target('order.rushed')]).\n{rules}\n"));
        same_atoms(database, &sandbox, "p.foil", SHOP, "order_rushed");
    }
}

fn whole_rows_with_missing_cells(database: Database) {
    let problem = ":- table_file(staff, 'staff.csv').\n:- modeh(peer(+name, +name)).\n\
        peer(A, B) :- staff(A, Boss, Desk), staff(B, Boss, Desk), A \\== B.\n";
    let sandbox =
        holding(&[("p.foil", problem), ("staff.csv", "name,boss,desk\nal,,1\nbo,,1\ncy,al,\ndi,al,\ned,al,2\n")]);
    let tables = "CREATE TABLE staff (name TEXT, boss TEXT, desk INTEGER);
        INSERT INTO staff VALUES ('al', NULL, 1), ('bo', '', 1), ('cy', 'al', NULL), ('di', 'al', NULL), ('ed', 'al', 2);";
    same_atoms(database, &sandbox, "p.foil", tables, "peer");
}

/// The table has no key, and is loaded once as text and once with types.
fn a_spreadsheet(database: Database) {
    let rows = [
        ("9.5", "it's", "a"),
        ("10", "?", "b"),
        ("", "dry", "c"),
        ("100", " dry ", "a"),
        ("2", "", "b"),
        ("30", "it's", "c"),
    ];
    let csv: String = rows.iter().map(|(size, soil, class)| format!("{size},{soil},{class}\n")).collect();
    let problem = ":- table_file(plot, 'my plots.csv', [target(class)]).\n\
        class(A, B) :- size_m(A, S), S > 9.75, \\+ soil(A, dry), !, B = a.\n\
        class(A, B) :- \\+ soil(A, _), !, B = b.\n\
        class(A, c) :- soil(A, 'it\\'s').\n";
    let sandbox = holding(&[("p.foil", problem), ("my plots.csv", &format!("\"Size \"\"m\"\"\",Soil,class\n{csv}"))]);
    let sql = sandbox.foil("convert p.foil --to sql").gives(0, "").out.clone();
    let run =
        sandbox.command(crate::sandbox::FOIL).args(["predict", "p.foil", "--data", "my plots.csv"]).output().unwrap();
    let run = crate::sandbox::Run::from(run);
    let expected: Vec<&str> = run.gives(0, "").out.lines().skip(1).filter_map(|line| line.rsplit(',').next()).collect();
    assert_eq!(expected, ["c", "a", "", "", "b", "a"]);
    for (ty, blank) in [("TEXT", "''"), ("REAL", "NULL")] {
        let row = |(size, soil, _): &(&str, &str, &str)| {
            format!(
                "({}, '{}')",
                if size.is_empty() { blank.into() } else { format!("'{size}'") },
                soil.replace('\'', "''")
            )
        };
        let values = rows.iter().map(row).collect::<Vec<_>>().join(", ");
        let tables = format!(
            "CREATE TABLE \"my plots\" (\"Size \"\"m\"\"\" {ty}, \"Soil\" TEXT); INSERT INTO \"my plots\" VALUES {values};"
        );
        assert_eq!(
            database(&format!("{tables}\n{sql}"), "SELECT predicted_class FROM \"my plots_predicted\""),
            expected,
            "{sql}"
        );
    }
}

const CASES: [fn(Database); 5] =
    [listed_facts, several_targets, a_database_with_nulls, whole_rows_with_missing_cells, a_spreadsheet];

#[test]
fn sqlite_agrees_with_predict() {
    CASES.iter().for_each(|case| case(sqlite));
}

#[test]
#[ignore = "needs psql, and a PostgreSQL server at the URL in FOIL_TEST_POSTGRES"]
fn postgres_agrees_with_predict() {
    CASES.iter().for_each(|case| case(postgres));
}

#[test]
fn what_sql_cannot_say_is_reported() {
    for (rules, why) in [
        ("p(X, Y) :- road(X, Y).  p(X, Y) :- p(X, Z), p(Z, Y).", "only linear recursion"),
        ("p(X, Y) :- road(X, Y), \\+ p(Y, X).", "its own negation"),
        ("p(X, Y) :- road(X, Z), Z = [Y|_].", "takes a list"),
        ("p(X, Y) :- road(X, Y), atom_length(X, 1).", "`atom_length/2`"),
        ("p(X, Y) :- first(X, Z), road(Z, Y).  first(X, Y) :- way(X, Y), !.", "first of several answers"),
    ] {
        let run = Sandbox::new(format!("{GRAPH}:- modeh(p(+town, +town)).\n{rules}\n")).foil("convert p.foil --to sql");
        assert!(!run.gives(1, "`p/2` has no view").gives(1, why).out.contains("VIEW \"p\""));
    }
}

#[test]
fn a_call_that_prolog_would_answer_differently_is_noted() {
    let rules = "p(X, Y) :- \\+ closed(Y), road(X, Y).  p(X, Y) :- p(X, Z), rail(Z, Y).";
    let run = |rules: &str| {
        Sandbox::new(format!("{GRAPH}:- modeh(p(+town, +town)).\n{rules}\n")).foil("convert p.foil --to sql")
    };
    run(rules).gives(0, "may differ");
    assert!(!run(&rules.replace("closed(Y)", "closed(X)")).gives(0, "").err.contains("may differ"));
}
