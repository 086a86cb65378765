use std::fs;

use crate::sandbox::Sandbox;

pub(super) const SHOP: &str = "
CREATE TABLE \"Customer\" (id INTEGER PRIMARY KEY, name TEXT, tier TEXT);
CREATE TABLE \"order\" (id INTEGER PRIMARY KEY, customer INTEGER REFERENCES \"Customer\", total REAL, rushed INTEGER);
CREATE TABLE knows (a INTEGER REFERENCES \"Customer\" (id), b INTEGER REFERENCES \"Customer\" (id));
INSERT INTO \"Customer\" VALUES (1, 'Al A', 'o''gold'), (2, 'Bo B', 'o''gold'), (3, 'Cy C', 'plain'), (4, 'Di D', NULL), (5, 'Ed E', 'o''gold');
INSERT INTO \"order\" VALUES (1, 1, 5.5, 1), (2, 3, 6, 0), (3, 2, 70, 1), (4, 4, 71, 0), (5, 5, NULL, 1), (6, NULL, 8, 0),
  (7, 1, 30, 1), (8, 3, 31, 0), (9, 2, 2, NULL);
INSERT INTO knows VALUES (1, 3), (3, 4);
";

fn shop(pragma: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.database("shop#1.db", &format!("{pragma}{SHOP}"));
    sandbox
}

#[test]
fn foreign_keys_give_the_types_and_modes() {
    let present = [
        ":- modeh(order_rushed(+order)).",
        ":- modeb(order_customer(+order, -customer)).",
        ":- modeb(order_customer(-order, +customer)).",
        ":- modeb(knows(?customer, ?customer)).",
        "knows(1, 3).",
        "order_total(2, 6).",
    ];
    let input = "shop#1.db --target order.rushed";
    shop("").stands_for(input, &present, &["customer_tier(4", "order_customer(6", "order_rushed(9"]);
    shop("").learns(input, &["order_rushed(A) :- order_customer(A, B), customer_tier(B, 'o\\'gold')."]);
}

#[test]
fn a_table_of_links_can_be_the_target() {
    shop("").stands_for(
        "shop#1.db --target knows",
        &[":- modeh(knows(+customer, +customer)).", "pos(knows(3, 4))."],
        &[],
    );
}

#[test]
fn reading_writes_nothing() {
    for pragma in ["", "PRAGMA journal_mode = WAL;"] {
        let sandbox = shop(pragma);
        let before = fs::read(sandbox.path("shop#1.db")).unwrap();
        sandbox.foil("learn shop#1.db --target order.rushed").gives(0, "order_rushed(A)");
        assert_eq!(fs::read(sandbox.path("shop#1.db")).unwrap(), before);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    }
}

#[test]
fn a_log_is_read_without_creating_its_index() {
    let sandbox = Sandbox::empty();
    let writer = rusqlite::Connection::open(sandbox.path("live.db")).unwrap();
    writer.execute_batch(&format!("PRAGMA journal_mode = WAL; {SHOP}")).unwrap();
    sandbox.stands_for("live.db --target order.rushed", &["order_total(2, 6)."], &[]);

    let copied =
        ["", "-wal"].map(|end| (format!("copy/a.db{end}"), fs::read(sandbox.path(&format!("live.db{end}"))).unwrap()));
    copied.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
    sandbox.stands_for("copy/a.db --target order.rushed", &["order_total(2, 6)."], &[]);
    assert_eq!(fs::read_dir(sandbox.path("copy")).unwrap().count(), 2);
    assert!(copied.iter().all(|(name, bytes)| fs::read(sandbox.path(name)).unwrap() == *bytes));
}

#[test]
fn numbers_imported_as_text_are_numbers() {
    let sandbox = Sandbox::empty();
    sandbox.database(
        "data",
        "CREATE TABLE t (x TEXT, y TEXT); INSERT INTO t VALUES ('1.5', 'a'), ('', 'b'), ('20', 'a'), ('3', '');",
    );
    sandbox.stands_for("data --target t.y", &[":- continuous(t_x).", "t_x(3, 20)."], &["t_x(2", "t_y(4"]);
}

#[test]
fn a_wrong_target_or_file_says_why() {
    shop("").foil("learn shop#1.db --target rush").gives(1, "`order.total`, `order.rushed` and `knows`");
    let sandbox = Sandbox::empty();
    sandbox.write("text.db", "id,name\n");
    sandbox.foil("check text.db").gives(1, "not a SQLite database");
    sandbox.foil("check gone.db").gives(1, "gone.db");
    assert!(!sandbox.path("gone.db").exists());
}
