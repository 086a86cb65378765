//! Files as people save them give the same result as clean ones.

use crate::sandbox::{FAMILY, FOIL, Run, Sandbox};

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(unit).collect()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let clean = Sandbox::new(FAMILY).foil("learn p.foil");
    assert_eq!(clean.rules().len(), 1);
    for saved in [
        format!("\u{FEFF}{FAMILY}").into_bytes(),
        format!("% note\n{FAMILY}").replace('\n', "\r\n").into_bytes(),
        format!("% note\n{FAMILY}").replace('\n', "\r").into_bytes(),
        FAMILY.trim_end().into(),
        utf16(FAMILY, u16::to_le_bytes),
        utf16(FAMILY, u16::to_be_bytes),
    ] {
        assert_eq!(Sandbox::new(saved).foil("learn p.foil").rules(), clean.rules());
    }
}

#[test]
fn text_pasted_from_a_paper_learns_the_same_and_gets_a_fix() {
    let clean = Sandbox::new(FAMILY).foil("learn p.foil");
    let sandbox = Sandbox::new(FAMILY.replacen("(mary)", "(‘mary’)", 1).replacen("ann, tom", "ann,\u{A0}tom", 1));
    assert_eq!(sandbox.foil("learn p.foil").rules(), clean.rules());
    sandbox.fix(&sandbox.diagnostic("curly-quote"));
    sandbox.fix(&sandbox.diagnostic("odd-space"));
    assert_eq!(sandbox.read("p.foil"), FAMILY);
}

#[test]
fn bytes_that_are_not_utf8_are_placed() {
    Sandbox::new(b"p(a).\np(caf\xE9).\n").foil("check p.foil").gives(1, "line 2, column 6 is not UTF-8");
    Sandbox::new(b"p\0.\0").foil("check p.foil").gives(1, "byte 2 is zero");
}

#[test]
fn paths_may_hold_spaces_and_accents() {
    let sandbox = Sandbox::empty();
    sandbox.write("mes données/la famille.pl", FAMILY);
    sandbox.write("mes données/été.foil", ":- include('la famille.pl').");
    let run = Run::from(sandbox.command(FOIL).args(["learn", "mes données/été.foil"]).output().unwrap());
    assert_eq!(run.rules().len(), 1);
}
