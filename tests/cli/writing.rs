//! `--write` and `fmt` replace a file whole, and change nothing else about it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{FAMILY, Sandbox};
use crate::saved_files::utf16;

const WRITERS: [&str; 2] = ["foil learn --write", "foil fmt"];
const UNTIDY: &str = "extra( a,b,c,d,e,f ).\n";

fn untidy() -> String {
    format!("{FAMILY}{UNTIDY}")
}

#[test]
fn learning_twice_writes_one_block_and_keeps_what_the_user_typed_in_it() {
    let sandbox = Sandbox::new(FAMILY);
    sandbox.foil("learn p.foil --write").gives(0, "p.foil");
    let once = sandbox.read("p.foil");
    assert!(
        once.starts_with(FAMILY) && once.contains("% foil:begin daughter/2") && once.contains("daughter(A, B) :- ")
    );
    sandbox.foil("learn p.foil --write").gives(0, "");
    assert_eq!(sandbox.read("p.foil"), once);

    sandbox.write("p.foil", once.replace("% foil:end", "% mine\n% foil:end"));
    sandbox.foil("learn p.foil --write").gives(0, "");
    assert_eq!(sandbox.read("p.foil"), once.replace("% foil:begin", "% mine\n% foil:begin"));
}

#[test]
fn fmt_check_changes_nothing() {
    let sandbox = Sandbox::new(UNTIDY);
    assert_eq!(sandbox.foil("fmt --check p.foil").gives(1, "").out, "p.foil\n");
    assert_eq!(sandbox.read("p.foil"), UNTIDY);
    sandbox.foil("fmt p.foil").gives(0, "");
    assert_eq!(sandbox.read("p.foil"), "extra(a, b, c, d, e, f).\n");
    sandbox.foil("fmt --check p.foil").gives(0, "");
}

#[test]
fn encoding_and_line_ends_are_kept() {
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| format!("\u{FEFF}{text}").replace('\n', "\r\n").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for (writer, save) in itertools::iproduct!(WRITERS, savers) {
        let sandbox = Sandbox::new(untidy());
        sandbox.write("saved.foil", save(&untidy()));
        sandbox.shell(&format!("{writer} p.foil && {writer} saved.foil")).gives(0, "");
        assert_ne!(sandbox.read("p.foil"), untidy());
        assert_eq!(fs::read(sandbox.path("saved.foil")).unwrap(), save(&sandbox.read("p.foil")));
    }
}

#[test]
fn permissions_and_links_are_kept() {
    for (writer, link) in itertools::iproduct!(WRITERS, ["ln -s", "ln"]) {
        let sandbox = Sandbox::new(untidy());
        sandbox.shell(&format!("chmod 640 p.foil && {link} p.foil link.foil && {writer} link.foil")).gives(0, "");
        assert_ne!(sandbox.read("p.foil"), untidy());
        assert_eq!(sandbox.read("p.foil"), sandbox.read("link.foil"));
        assert_eq!(sandbox.path("p.foil").metadata().unwrap().permissions().mode() & 0o777, 0o640);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 2);
    }
}

#[test]
fn a_refused_write_leaves_the_old_file_whole() {
    // A cap on file size fails a write as a full disk does, or kills the writer where its signal is not ignored.
    let obstacles =
        ["chmod a-w p.foil", "trap '' XFSZ; ulimit -f 1", "ulimit -c 0; ulimit -f 1", "echo 'p(' >> p.foil"];
    for (writer, obstacle) in itertools::iproduct!(WRITERS, obstacles) {
        let text = format!("% {}\n{}", "long ".repeat(400), untidy());
        let sandbox = Sandbox::new(&text);
        assert_ne!(sandbox.shell(&format!("{obstacle}; {writer} p.foil")).status, Some(0), "{obstacle}");
        assert_eq!(sandbox.read("p.foil").trim_end_matches("p(\n"), text);
    }
}

#[test]
fn an_included_rule_stands_where_it_is_included() {
    let problem = ":- include('mine.pl').
        :- modeh(size(+box, #size)). :- modeb(heavy(+box)).
        heavy(b1). heavy(b2). heavy(b6). sealed(b6).
        pos(size(b1, big)). pos(size(b2, big)). pos(size(b6, secret)).
        pos(size(b3, small)). pos(size(b4, small)). pos(size(b5, small)).\n";
    let sandbox = Sandbox::new(problem);
    sandbox.write("mine.pl", "size(A, secret) :- sealed(A), !.\n");
    sandbox.foil("learn p.foil --write").gives(0, "p.foil");
    sandbox.foil("predict p.foil").gives(0, "size(b6, secret)");
}
