//! SWI-Prolog's operators, and the prefix operators `#` and `?` of modes.

#[derive(Clone, Copy)]
pub(super) struct Infix {
    pub priority: u16,
    /// The highest priority that each operand may have.
    pub left: u16,
    pub right: u16,
}

#[derive(Clone, Copy)]
pub(super) struct Prefix {
    pub priority: u16,
    pub operand: u16,
}

pub(super) const TOP: u16 = 1200;
pub(super) const ARGUMENT: u16 = 999;

pub(super) fn infix(name: &str) -> Option<Infix> {
    let xfx = |priority| Infix { priority, left: priority - 1, right: priority - 1 };
    let xfy = |priority| Infix { right: priority, ..xfx(priority) };
    let yfx = |priority| Infix { left: priority, ..xfx(priority) };
    Some(match name {
        ":-" | "-->" | "=>" => xfx(1200),
        "|" => xfy(1105),
        ";" => xfy(1100),
        "->" | "*->" => xfy(1050),
        "," => xfy(1000),
        ":=" => xfx(800),
        "=" | "\\=" | "==" | "\\==" | "@<" | "@>" | "@=<" | "@>=" | "=.." | "is" | "=:=" | "=\\=" | "<" | ">"
        | "=<" | ">=" | "=@=" | "\\=@=" | "as" | ":<" | ">:<" => xfx(700),
        ":" => xfy(600),
        "+" | "-" | "/\\" | "\\/" => yfx(500),
        "*" | "/" | "//" | "mod" | "rem" | "div" | "rdiv" | "<<" | ">>" | "xor" => yfx(400),
        "**" => xfx(200),
        "^" => xfy(200),
        _ => return None,
    })
}

pub(super) fn prefix(name: &str) -> Option<Prefix> {
    let fx = |priority| Prefix { priority, operand: priority - 1 };
    let fy = |priority| Prefix { priority, operand: priority };
    Some(match name {
        ":-" | "?-" => fx(1200),
        "dynamic"
        | "discontiguous"
        | "initialization"
        | "multifile"
        | "table"
        | "meta_predicate"
        | "module_transparent"
        | "public"
        | "thread_initialization"
        | "thread_local"
        | "volatile" => fx(1150),
        "\\+" => fy(900),
        "-" | "+" | "\\" | "#" | "?" => fy(200),
        "$" => fx(1),
        _ => return None,
    })
}
