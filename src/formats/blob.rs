//! A database's blobs as atoms, and back.

/// Short ones may be keys. Longer ones count as missing.
pub(super) const MAX_BYTES: usize = 32;

/// Such as `[01, ab]`.
pub(super) fn name(bytes: &[u8]) -> String {
    format!("{bytes:02x?}")
}

/// The blob with this name, as SQLite writes it.
pub(super) fn literal(name: &str) -> Option<String> {
    let items = name.strip_prefix('[')?.strip_suffix(']')?;
    let is_byte = |item: &str| item.len() == 2 && item.bytes().all(|digit| digit.is_ascii_hexdigit());
    if !items.is_empty() && !items.split(", ").all(is_byte) {
        return None;
    }
    Some(format!("X'{}'", items.replace(", ", "")))
}
