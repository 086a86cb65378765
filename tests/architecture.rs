//! The rules of `docs/architecture.md` that the compiler does not check.

use std::fs;
use std::path::{Path, PathBuf};

/// The modules in the order in which `lib.rs` declares them, less those that only test.
fn layers() -> Vec<&'static str> {
    let lines = include_str!("../src/lib.rs").lines();
    let modules = lines.filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    modules.filter(|&name| name != "tests").collect()
}

/// Each of a module's files with its code, less comments and unit tests.
fn sources(layer: &str) -> Vec<(PathBuf, String)> {
    let (mut pending, mut found) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer)], Vec::new());
    while let Some(path) = pending.pop() {
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        }
        if path.is_dir() {
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|line| *line != "mod tests {");
            found.push((path, code.filter(|line| !line.trim_start().starts_with("//")).collect()));
        }
    }
    assert!(!found.is_empty(), "src/{layer} has no sources");
    found
}

#[test]
fn a_module_imports_only_those_declared_before_it() {
    let layers = layers();
    assert_eq!((layers[0], layers[layers.len() - 1]), ("data", "cli"));
    for (position, layer) in layers.iter().enumerate() {
        for (path, code) in sources(layer) {
            assert!(!code.contains("crate::{"), "{}: import each module on a line of its own", path.display());
            for later in &layers[position + 1..] {
                let mut rests = code.split("crate::").skip(1).filter_map(|rest| rest.strip_prefix(later));
                let imports = rests.any(|rest| rest.starts_with([':', ';', ' ']));
                assert!(!imports, "{} imports `{later}`, which comes after `{layer}`", path.display());
            }
        }
    }
}

#[test]
fn only_the_server_names_a_protocol_type() {
    for (path, code) in layers().into_iter().filter(|&layer| layer != "lsp").flat_map(sources) {
        assert!(!code.contains("tower_lsp"), "{} names a protocol type", path.display());
    }
}

#[test]
fn no_layer_is_public() {
    let lines = include_str!("../src/lib.rs").lines();
    let public: Vec<_> = lines.filter(|line| line.starts_with("pub mod ")).collect();
    assert_eq!(public, ["pub mod fuzzing;"]);
}
