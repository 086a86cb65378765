use super::holding;
use crate::sandbox::Sandbox;

const LOANS: &str = "\
Loan ID,Applicant,Region,Income,Opened,Repaid
1,Ann Ash,north,5200.5,2024-01-05,yes
2,\"Bo, Jr\",south,1100,2024-01-06,no
3,Cy Coe,north,1900.25,2024-02-01,no
4,Di Day,,6100,2024-02-09,yes
5,Ed Eve,south,4800,2024-03-01,yes
6,Flo Fox,south,?,2024-03-02,no
7,Gus Gee,north,1500,2024-04-11,no
8,Hal Hay,south,7300,2024-05-30,yes
";
const INPUT: &str = "loans.csv --target repaid";

fn loans(text: &str) -> Sandbox {
    holding(&[("loans.csv", text)])
}

#[test]
fn each_column_gets_a_kind_and_the_output_says_which() {
    let sandbox = loans(LOANS);
    let present = [
        ":- modeh(repaid(+loans)).",
        ":- modeb(region(+loans, #region)).",
        ":- continuous(income).",
        "neg(repaid(6)).",
    ];
    sandbox.stands_for(INPUT, &present, &["region(4", "income(6", "applicant", "opened"]);
    let run = sandbox.foil(&format!("learn {INPUT}"));
    for line in
        ["key: Loan ID", "free text, not used in rules: Applicant", "number: Income (1 missing)", "date, not used"]
    {
        run.gives(0, line);
    }
    assert!(run.rules()[0].starts_with("repaid(A) :- income(A, B), B >"), "{run:?}");
    sandbox.learns(INPUT, &run.rules());
}

#[test]
fn the_table_is_the_same_however_a_spreadsheet_saves_it() {
    let cells = |separator: &str, cell: &dyn Fn(&str) -> String| {
        let records = csv::ReaderBuilder::new().has_headers(false).from_reader(LOANS.as_bytes()).into_records();
        records
            .map(|record| record.unwrap().iter().map(cell).collect::<Vec<_>>().join(separator) + "\n")
            .collect::<String>()
    };
    let (header, rows) = LOANS.split_once('\n').unwrap();
    let expected = loans(LOANS).statements(INPUT);
    for (name, text) in [
        ("byte order mark and CRLF", format!("\u{FEFF}{}", LOANS.replace('\n', "\r\n"))),
        ("old line ends", LOANS.replace('\n', "\r")),
        ("decimal commas", cells(";", &|cell| cell.replace('.', ","))),
        (
            "grouped thousands",
            cells(";", &|cell| cell.replace('.', ",").replace("5200", "5.200").replace("1100", "1.100")),
        ),
        ("tabs", cells("\t", &str::to_owned)),
        ("padded quotes", cells(" , ", &|cell| format!("\"{cell}\""))),
        ("separator line", format!("sep=;\n{}", cells(";", &str::to_owned))),
        ("title", format!("Loans, 2024\n\n{LOANS}")),
        ("padded title", format!("Loans,,,,,\n,,,,,\n{LOANS}")),
        ("export details", format!("Bank,North,Year,2024,Desk,Loans\n{LOANS}")),
        ("group names", format!("Who,Who,Where,Money,When,Outcome\n{LOANS}")),
        ("units", format!("{header}\n,,,EUR,,\n{rows}")),
        ("empty rows", LOANS.replace("yes\n", "yes\n,,,,,\n  \n")),
        ("empty last column", LOANS.replace('\n', ",\n")),
        ("total and note", format!("{LOANS}Total,,,27900.75,,\nSource: the bank\n")),
        ("repeated header", LOANS.replace("5,Ed", &format!("{header}\n5,Ed"))),
        ("currency", LOANS.replace("6100", "\"$6,100.00\"")),
    ] {
        assert_eq!(loans(&text).statements(INPUT), expected, "{name}");
    }
}

#[test]
fn a_spreadsheets_other_exports_are_read_or_named() {
    let text = "\u{FEFF}size\trepaid\r\n1\tyes\r\n7\tno\r\n9\tno\r\n";
    let sandbox = holding(&[("book.xlsx", "PK")]);
    sandbox.write("loans.txt", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    sandbox.stands_for("loans.txt --target repaid", &["size(2, 7).", "pos(repaid(1))."], &[]);
    sandbox.foil("learn book.xlsx --target repaid").gives(1, "save the sheet as CSV");
}

#[test]
fn a_file_with_two_readings_gets_both_named() {
    loans("a,b;c\nx,y;z\nu,v;w\n")
        .foil("check loans.csv")
        .gives(1, "2 columns separated by `,`, or 2 separated by `;`");
    loans("size\trepaid\n1.250\tyes\n950\tno\n").foil("check loans.csv").gives(0, "and the first is taken");
    let sandbox = loans("size;repaid\n1.250;yes\n2.500;no\n3.125;no\n");
    sandbox
        .foil("check loans.csv")
        .gives(1, "1.25 with a decimal point, or 1250 with a decimal comma")
        .gives(1, "loans.csv:2:1");
    sandbox.write("p.foil", ":- table_file(loan, 'loans.csv', [target(repaid), decimal(',')]).");
    sandbox.stands_for("p.foil", &["size(1, 1250)."], &[]);
}

#[test]
fn a_malformed_or_doubtful_file_gets_the_place_and_the_cause() {
    for (from, to, status, place, cause) in [
        ("\"Bo, Jr\"", "Bo, Jr", 1, "loans.csv:3:1", "has 7 cells, but the table has 6 columns"),
        ("\"Bo, Jr\"", "\"Bo, Jr", 1, "loans.csv:3:3", "never closed"),
        ("4800", "about 4800", 0, "loans.csv:6:1", "`about 4800` in column `Income` is not a number"),
        ("Gee,north", "Gee,North", 0, "loans.csv:8:1", "`North` and `north`"),
        (",2024-02-01,no", "", 0, "loans.csv:4:1", "fewer cells"),
    ] {
        loans(&LOANS.replace(from, to))
            .foil(&format!("convert {INPUT} --to foil"))
            .gives(status, place)
            .gives(status, cause);
    }
    loans("").foil("check loans.csv").gives(1, "empty");
}

#[test]
fn a_wrong_or_absent_target_lists_the_columns() {
    let columns = "`Loan ID`, `Applicant`, `Region`, `Income`, `Opened` and `Repaid`";
    loans(LOANS).foil("learn loans.csv --target paid").gives(1, columns);
    loans(LOANS).foil("learn loans.csv").gives(2, columns);
    let measures: String = (0..30).map(|row| format!("{},{row}.5\n", row % 2)).collect();
    loans(&format!("kind,size\n{measures}")).foil("learn loans.csv --target size").gives(1, "rules predict classes");
}

#[test]
fn other_values_are_classes_or_one_against_the_rest() {
    let sandbox = loans(LOANS);
    sandbox.stands_for(
        "loans.csv --target region",
        &[":- modeh(region(+loans, #region)).", "pos(region(2, south))."],
        &["region(4"],
    );
    sandbox.stands_for("loans.csv --target region=north", &["pos(region_north(1)).", "neg(region_north(2))."], &[]);
}

#[test]
fn names_and_codes_are_kept_apart() {
    let sandbox = loans("length,Length,2nd,zip,repaid\n1,a,x,01234,1\n2,a,x,01234,0\n5,b,y,1234,0\n");
    sandbox.stands_for(
        INPUT,
        &["length_(3, 5).", "length__2(1, a).", "column_2nd(1, x).", "zip(1, '01234').", "zip(3, 1234)."],
        &[],
    );
}

#[test]
fn na_is_a_place_only_among_abbreviations() {
    let sandbox = loans("market,size,repaid\nEU,big,1\nNA,NA,0\nEU,small,0\n");
    sandbox.stands_for(INPUT, &["market(2, 'NA')."], &["size(2"]);
}

#[test]
fn table_file_gives_a_fact_for_each_row() {
    let problem = ":- table_file(parent, 'parent.tsv').\n:- table_file(age, 'age.csv', [header(false)]).\npos(p(ann)).";
    let sandbox =
        holding(&[("p.foil", problem), ("parent.tsv", "parent\tchild\nann\tBo\nBo\t\n"), ("age.csv", "ann,61\nBo,\n")]);
    sandbox.stands_for(
        "p.foil",
        &["parent(ann, 'Bo').", "parent('Bo', ?).", "age(ann, 61).", "age('Bo', nan)."],
        &["child"],
    );
    sandbox.write("p.foil", ":- table_file(age, 'age.csv', [heder(false)]).");
    sandbox.foil("check p.foil").gives(1, "is not an option");
}

#[test]
fn several_tables_join_by_their_keys() {
    let problem = ":- table_file(order, 'orders.csv', [target(late), references(shop, shop)]).\n\
        :- table_file(shop, 'shops.csv', [key(code)]).\n";
    let orders: String = (0..12).map(|row| format!("s{},{}\n", row % 6, row % 6 < 3)).collect();
    let shops = "code,zone\ns0,far\ns1,far\ns2,far\ns3,near\ns4,near\ns5,mid\n";
    let sandbox =
        holding(&[("p.foil", problem), ("orders.csv", &format!("shop,late\n{orders}")), ("shops.csv", shops)]);
    assert_eq!(sandbox.foil("learn p.foil").rules(), ["late(A) :- shop(A, B), shop_zone(B, far)."]);
    sandbox.write("shops.csv", shops.replace("s5", "s4"));
    sandbox.foil("check p.foil").gives(1, "holds `s4` twice").gives(1, "shops.csv:7:1");
}

#[test]
fn new_rows_are_written_back_and_no_cell_becomes_a_formula() {
    let sandbox = loans(LOANS);
    sandbox.write("new.csv", "income;Note\n9000,5;=1+1\n-20;\"@a;b\"\n;-\n");
    let run = sandbox.foil(&format!("predict {INPUT} --data new.csv"));
    assert_eq!(run.gives(0, "").out, "income;Note;predicted_repaid\n9000,5;'=1+1;yes\n-20;\"'@a;b\";no\n;-;no\n");
    sandbox.write("new.csv", "Region,Note\nnorth,x\n");
    sandbox.foil(&format!("predict {INPUT} --data new.csv")).gives(1, "the rules need `Income`");
}
