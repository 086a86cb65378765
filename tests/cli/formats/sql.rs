//! Exported SQL gives the answers of `foil predict`, in real databases.

use foil::{Options, Problem};
use itertools::Itertools;

use super::engines::{Database, duckdb, postgres, sqlite};
use super::holding;
use super::sqlite::SHOP;
use crate::sandbox::Sandbox;

/// `tables` creates the user's tables. The target's view must hold what `foil predict` lists, and that must be something.
#[track_caller]
fn same_atoms(database: Database, sandbox: &Sandbox, input: &str, tables: &str, target: &str) {
    let sql = sandbox.foil(&format!("convert {input} --to sql")).gives(0, "").out.clone();
    let mut expected = predicted(sandbox, input, target);
    let mut found = database(&format!("{tables}\n{sql}"), &format!("SELECT * FROM \"{target}\""));
    for rows in [&mut expected, &mut found] {
        // Databases differ in how they print a whole number of a column that may hold fractions.
        rows.iter_mut().for_each(|row| *row = row.split('|').map(|cell| cell.trim_end_matches(".0")).join("|"));
        rows.sort();
    }
    assert!(!expected.is_empty(), "{sql}");
    assert_eq!(found, expected, "{sql}");
}

/// The atoms called `name` that are predicted, with `|` between values. `input` is a path, and perhaps `--target`.
fn predicted(sandbox: &Sandbox, input: &str, name: &str) -> Vec<String> {
    let (path, options) = match input.split_once(" --target ") {
        Some((path, target)) => (path, Options::new().target(target)),
        None => (input, Options::new()),
    };
    let theory = Problem::open(sandbox.path(path), &options).unwrap().theory();
    let atoms = theory.predict().unwrap().into_iter().flat_map(|answers| answers.atoms);
    atoms.filter(|atom| atom.name() == name).map(|atom| atom.arguments().join("|")).collect()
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

fn sets_and_guards(database: Database) {
    let facts = "zone(a, north). zone(b, east). zone(c, 7). zone(d, 2.5). zone(e, 'it''s'). zone(f, '007').\n\
        size(a, 1). size(b, 2). size(c, 3). rank(a, 9). rank(b, none). rank(c, -4). rank(d, '09').\n:- modeh(p(+t)).";
    for rule in [
        "zone(A, B), memberchk(B, [north, east, 7])",
        "zone(A, B), \\+ memberchk(B, [north, 2.5, 'it''s'])",
        "size(A, B), memberchk(B, [1, 2.0, 3, north])",
        "size(A, B), \\+ memberchk(B, [])",
        "rank(A, B), number(B), B > 0",
        "rank(A, B), \\+ number(B)",
        "size(A, _), \\+ (rank(A, B), number(B), B < 0)",
        "zone(A, B), B \\== '007', number(B), B =< 3",
    ] {
        same_atoms(database, &Sandbox::new(format!("{facts}\np(A) :- {rule}.\n")), "p.foil", "", "p");
    }
    let sandbox = Sandbox::new(format!("{facts}\np(A) :- zone(A, B), memberchk(B, [north, east])."));
    sandbox.foil("convert p.foil --to sql").gives(0, " IN ('north', 'east')");
}

fn ordered_classes(database: Database) {
    let problem = ":- modeh(kind(+thing, #kind)). :- modeb(shape(+thing, #shape)). :- modeb(soft(+thing)).\n\
        shape(a, round). shape(b, round). shape(c, flat). shape(d, odd). soft(b). soft(c). torn(d).\n\
        pos(kind(a, ball)). pos(kind(c, mat)). pos(kind(e, block)).\n";
    let learned = "kind(A, B) :- soft(A), !, B = mat.\nkind(_, block).";
    for (own, expected) in [
        ("", "a|block b|mat c|mat d|block e|block"),
        ("kind(A, ball) :- shape(A, round).", "a|ball b|ball c|mat d|block e|block"),
        ("kind(A, ball) :- shape(A, round), !.  kind(A, _) :- torn(A), !, fail.", "a|ball b|ball c|mat e|block"),
    ] {
        let sandbox = Sandbox::new(format!("{problem}{own}\n{learned}\n"));
        same_atoms(database, &sandbox, "p.foil", "", "kind");
        let sql = sandbox.foil("convert p.foil --to sql");
        assert_eq!(database(&sql.gives(0, "").out, "SELECT * FROM kind ORDER BY 1").join(" "), expected, "{sql:?}");
    }
    let rules = "y(A, big) :- x(A, N), N > 5, !.  y(A, odd) :- x(A, N), N mod 2 =:= 1.\n\
        y(A, B) :- x(A, N), memberchk(N, [1, 2]), !, B = low.  y(_, rest).";
    same_predictions(database, "x,y\n1,odd\n2,low\n7,big\n", rules, "INTEGER", &["1", "2", "4", "7", "NULL"]);
}

/// `y` is the target. The database holds `cells`, which are SQL, in a column `x` of the type `ty`.
#[track_caller]
fn same_predictions(database: Database, training: &str, rules: &str, ty: &str, cells: &[&str]) {
    let problem = format!(":- table_file(t, 't.csv', [target(y)]).\n{rules}\n");
    let separator = if training.starts_with("x;") { ';' } else { ',' };
    let text = |cell: &str| cell.replace("NULL", "").replace('\'', "");
    // A typed cell is no text in the training file's notation.
    let text = |cell: &str| if separator == ';' && ty != "TEXT" { text(cell).replace('.', ",") } else { text(cell) };
    let rows: String = cells.iter().zip(1..).map(|(cell, n)| format!("{n}{separator}\"{}\"\n", text(cell))).collect();
    let sandbox = holding(&[("p.foil", &problem), ("t.csv", training), ("new.csv", &format!("n{separator}x\n{rows}"))]);
    let run = sandbox.foil("predict p.foil --data new.csv");
    let expected = run.gives(0, "").out.lines().skip(1).filter_map(|line| line.rsplit(separator).next()).collect_vec();
    assert!(!expected.iter().all_equal(), "{run:?}");

    let values = cells.iter().zip(1..).map(|(cell, n)| format!("({n}, {cell})")).join(", ");
    let sql = sandbox.foil("convert p.foil --to sql").gives(0, "").out.clone();
    let script = format!("CREATE TABLE t (n INTEGER, x {ty}); INSERT INTO t VALUES {values};\n{sql}");
    assert_eq!(database(&script, "SELECT predicted_y FROM t_predicted ORDER BY n"), expected, "{script}");
}

fn cells_as_they_were_read(database: Database) {
    let check = |training: &[&str], rule: &str, ty, cells: &[&str]| {
        let rows =
            training.iter().zip(["yes", "no"].iter().cycle()).map(|(cell, y)| format!("\"{cell}\",{y}\n")).join("");
        same_predictions(database, &format!("x,y\n{rows}"), &format!("y(A) :- {rule}."), ty, cells);
    };
    for (training, yes) in [(["True", "False"], "'True'"), (["t", "f"], "t"), (["1", "0"], "1"), (["Y", "N"], "'Y'")] {
        for rule in
            [format!("x(A, {yes})"), format!("x(A, B), B \\== {yes}"), format!("x(A, B), memberchk(B, [{yes}, z])")]
        {
            check(&training, &rule, "BOOLEAN", &["TRUE", "FALSE", "NULL"]);
            check(&training, &rule, "TEXT", &["'t'", "'False'", "' TRUE '", "'1.0'", "'NA'", "'0'"]);
        }
    }
    let low = "x(A, B), B =< 30";
    check(&["5", "50", "7"], low, "TEXT", &["'NA'", "'NaN'", "'-'", "''", "'soon'", "'e'", "'9'", "'-2.5e1'", "' 40'"]);
    check(&["5 kg", "50 kg", "7 kg"], low, "TEXT", &["'9 kg'", "'40kg'", "'8'", "'?'"]);
    check(&["$5", "$5,000", "($7)", "8-"], low, "TEXT", &["'$9'", "'$1,200.50'", "'($90)'", "'90-'", "'n/a'"]);
    check(&["5%", "50%", "7%"], low, "TEXT", &["'9%'", "'40 %'"]);
    check(&["9", "2", "3", "4", "5", "6", "1.2.3"], low, "TEXT", &["'1.2.3'", "'2'"]);
    check(&["01", "02", "10", "10"], "x(A, '01')", "INTEGER", &["1", "2", "10", "NULL"]);
    check(&["red", "blue"], "\\+ x(A, _)", "TEXT", &["'NA'", "'#N/A'", "'red'", "'pink'", "NULL"]);
    check(&["red\u{A0}", "blue"], "x(A, red)", "TEXT", &["'red\u{A0}'", "' red'", "'blue'"]);
    check(&["5", "50", "7"], "x(A, B), B * B > 100", "INTEGER", &["60000", "3"]);
    let long = ["9007199254740993", "9007199254740992"];
    check(&[long[0], long[1], "1"], "x(A, B), B > 9007199254740992", "BIGINT", &long);

    let (commas, rule) = ("x;y\n2,5;yes\n1.200,5;no\n7;yes\n", "y(A) :- x(A, B), B =< 30.");
    same_predictions(database, commas, rule, "TEXT", &["'2,5'", "'1.200'", "'1.200,25'", "'29,999'", "'NA'"]);
    same_predictions(database, commas, rule, "DOUBLE PRECISION", &["2.5", "1200", "29.75"]);
}

fn awkward_names(database: Database) {
    let long = "é".repeat(40);
    let facts = format!("{long}a(x). {long}b(y). pos(p(x)).\np(A) :- {long}a(A).\np(A) :- {long}b(A).\n");
    same_atoms(database, &Sandbox::new(facts), "p.foil", "", "p");

    let problem = ":- table_file(t, 't.csv', [target(y)]).\ny(A) :- x(A, red).";
    let sandbox = holding(&[("p.foil", problem), ("t.csv", ",x,predicted_y,y\n0,red,a,1\n1,blue,a,0\n2,red,a,1\n")]);
    let table = "CREATE TABLE t (\"Unnamed: 0\" INTEGER, x TEXT, predicted_y TEXT);
        INSERT INTO t VALUES (0, 'red', 'a'), (1, 'blue', 'a');";
    let sql = sandbox.foil("convert p.foil --to sql").gives(0, "").out.clone();
    assert_eq!(database(&format!("{table}\n{sql}"), "SELECT * FROM y"), ["0|red|a|1"]);
}

/// Seeded, over integers, floats and both.
fn random_arithmetic(database: Database) {
    fn expression(rng: &mut fastrand::Rng, depth: usize) -> String {
        if depth == 0 {
            return rng.choice(["X", "X", "Y", "Y", "2", "-3", "0.5", "2.0"]).unwrap().into();
        }
        let other_depth = rng.usize(..depth);
        let (a, b) = (expression(rng, depth - 1), expression(rng, other_depth));
        match rng.choice(["+", "-", "*", "/", "//", "mod", "rem", "min", "max", "abs"]).unwrap() {
            "abs" => format!("abs({a})"),
            function @ ("min" | "max") => format!("{function}({a}, {b})"),
            operator => format!("({a} {operator} {b})"),
        }
    }
    let columns: [&[&str]; 4] = [
        &["7", "-7", "2", "0", "50000"],
        &["0.1", "2", "-3", "1.5"],
        &["2.0", "0.2", "-1.0"],
        &["2", "2.0", "4", "0.5"],
    ];
    let mut rng = fastrand::Rng::with_seed(7);
    let (mut facts, mut rules) = (String::new(), String::new());
    for (column, numbers) in columns.iter().enumerate() {
        facts.extend(numbers.iter().enumerate().map(|(row, number)| format!("c{column}(r{row}, {number}).\n")));
    }
    for rule in 0..150 {
        let depth = rng.usize(..3);
        let value = expression(&mut rng, depth);
        let test = match rng.choice(["is", "is", "<", ">=", "=:=", "=\\="]).unwrap() {
            "is" => format!("V is {value}, c{}(_, V)", rng.usize(..4)),
            comparison => format!("{value} {comparison} {}", expression(&mut rng, 0)),
        };
        rules += &format!("p(n{rule}, A, B) :- c{}(A, X), c{}(B, Y), {test}.\n", rng.usize(..4), rng.usize(..4));
    }
    let sandbox = Sandbox::new(format!(":- modeh(p(+rule, +row, +row)).\n{facts}{rules}"));
    same_atoms(database, &sandbox, "p.foil", "", "p");
}

/// One test of each case for each database.
macro_rules! on_each_database {
    ($($case:ident),*) => {$(
        mod $case {
            #[test]
            fn sqlite() {
                super::$case(super::sqlite);
            }

            #[test]
            #[ignore = "needs psql, and a PostgreSQL server at the URL in FOIL_TEST_POSTGRES"]
            fn postgres() {
                super::$case(super::postgres);
            }

            #[test]
            #[ignore = "needs duckdb"]
            fn duckdb() {
                super::$case(super::duckdb);
            }
        }
    )*};
}

on_each_database!(
    listed_facts,
    several_targets,
    a_database_with_nulls,
    whole_rows_with_missing_cells,
    a_spreadsheet,
    sets_and_guards,
    ordered_classes,
    cells_as_they_were_read,
    awkward_names,
    random_arithmetic
);

#[test]
fn what_only_sqlite_can_hold_is_compared_as_it_was_read() {
    for (ty, cells, rule) in [
        ("TEXT COLLATE NOCASE", "('a'), ('A'), ('a'), ('b')", "t_x(A, a)"),
        ("TEXT COLLATE RTRIM", "('a '), ('a'), ('a'), ('')", "t_x(A, 'a ')"),
        ("TEXT", "('a '), ('a'), ('a '), ('7')", "t_x(A, B), memberchk(B, ['a ', 7])"),
        ("TEXT", "('5 '), (' 6'), ('1'), ('NA ')", "t_x(A, B), B > 2"),
        ("BLOB", "(X'01ab'), (X'02'), (X'01ab'), (X'02')", "t_x(A, '[01, ab]')"),
        ("BLOB", "(X'01'), (zeroblob(40)), ('a'), (X'01')", "\\+ t_x(A, _)"),
        ("BLOB", "(X'01'), (7), (7), (X'01')", "t_x(A, B), number(B)"),
        ("REAL", "(1.5), (9e999), (7), (3)", "t_x(A, B), B > 2"),
    ] {
        let tables = format!(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, x {ty}, y); INSERT INTO t (x) VALUES {cells}; UPDATE t SET y = id % 2;"
        );
        let sandbox = Sandbox::new(format!(":- import(sqlite, 't.db', [target('t.y')]).\nt_y(A) :- {rule}."));
        sandbox.database("t.db", &tables);
        same_atoms(sqlite, &sandbox, "p.foil", &tables, "t_y");
    }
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
