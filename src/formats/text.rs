//! A file's text, read and replaced. It is UTF-8, or UTF-16 with its byte order mark.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use ropey::Rope;
use tempfile::NamedTempFile;

/// Without its byte order mark.
pub fn read_text(path: &Path) -> io::Result<Rope> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let start = file.fill_buf()?;
    if let Some(at) = memchr::memchr(0, start).filter(|_| Encoding::for_bom(start).is_none()) {
        return Err(io::Error::other(format!("byte {} is zero, so this is not UTF-8 text; save it as UTF-8", at + 1)));
    }
    let text = Rope::from_reader(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file));
    text.or_else(
        |error| if error.kind() == io::ErrorKind::InvalidData { Err(not_utf8(&fs::read(path)?)) } else { Err(error) },
    )
}

fn not_utf8(bytes: &[u8]) -> io::Error {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let (line, column) = (valid.matches('\n').count() + 1, valid.chars().rev().take_while(|&c| c != '\n').count() + 1);
    io::Error::other(format!("line {line}, column {column} is not UTF-8; save the file as UTF-8"))
}

/// Replaces the text `old` with `new` in one step, and keeps the file's encoding, permissions, extended
/// attributes and links.
/// Refuses if the file no longer holds `old`.
pub fn replace_text(path: &Path, old: &Rope, new: &Rope) -> io::Result<()> {
    let path = path.canonicalize()?;
    let (metadata, bytes) = (path.metadata()?, fs::read(&path)?);
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let new = encode(new, &bytes);
    let mut copy = tempfile::Builder::new().prefix(".foil-").tempfile_in(path.parent().unwrap_or(&path))?;
    // A copy cannot take over hard links, nor attributes that we may not set. The file is then written in place, and
    // the copy is a backup.
    let in_place = has_other_names(&metadata) || copy_attributes(&path, copy.path()).is_err();
    copy.write_all(if in_place { &bytes } else { &new })?;
    keep_owner(&copy, &metadata);
    copy.as_file().set_permissions(metadata.permissions())?;
    copy.as_file().sync_all()?;
    if fs::read(&path)? != encode(old, &bytes) {
        return Err(io::Error::other("it has changed since it was read, so it is left as it is"));
    }
    if in_place { overwrite(&path, bytes.len(), &new) } else { Ok(copy.persist(&path).map(drop)?) }
}

/// `text` with the byte order mark and the encoding of `model`.
fn encode(text: &Rope, model: &[u8]) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(model).unzip();
    let mut bytes = model[..mark.unwrap_or(0)].to_vec();
    for chunk in text.chunks() {
        match encoding {
            Some(encoding) if encoding == UTF_16LE => bytes.extend(chunk.encode_utf16().flat_map(u16::to_le_bytes)),
            Some(encoding) if encoding == UTF_16BE => bytes.extend(chunk.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend_from_slice(chunk.as_bytes()),
        }
    }
    bytes
}

/// Grows the file before it changes a byte, so that a full disk leaves the old text whole.
fn overwrite(path: &Path, old_length: usize, new: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    file.seek(io::SeekFrom::End(0))?;
    let room = vec![b'\n'; new.len().saturating_sub(old_length)];
    file.write_all(&room).or_else(|error| file.set_len(old_length as u64).and(Err(error)))?;
    file.rewind()?;
    file.write_all(new)?;
    file.set_len(new.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
fn has_other_names(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

/// Only a privileged user may give a file away, so a refusal is no failure.
#[cfg(unix)]
fn keep_owner(copy: &NamedTempFile, metadata: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(copy, None, Some(metadata.gid()));
    _ = fchown(copy, Some(metadata.uid()), None);
}

#[cfg(unix)]
fn copy_attributes(from: &Path, to: &Path) -> io::Result<()> {
    // A file system that cannot list attributes has none.
    for name in xattr::list(from).into_iter().flatten() {
        if let Some(value) = xattr::get(from, &name)? {
            xattr::set(to, &name, &value)?;
        }
    }
    Ok(())
}

#[cfg(not(unix))]
fn copy_attributes(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn has_other_names(_: &fs::Metadata) -> bool {
    false
}

#[cfg(not(unix))]
fn keep_owner(_: &NamedTempFile, _: &fs::Metadata) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn extended_attributes_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.foil");
        fs::write(&path, "p(a).\n").unwrap();
        xattr::set(&path, "user.origin", b"lab").expect("the temporary folder supports extended attributes");
        replace_text(&path, &"p(a).\n".into(), &"p(b).\n".into()).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "p(b).\n");
        assert_eq!(xattr::get(&path, "user.origin").unwrap().unwrap(), b"lab");
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.foil");
        fs::write(&path, "p(a).\n").unwrap();
        let old = read_text(&path).unwrap();
        fs::write(&path, "p(b).\n").unwrap();
        assert!(replace_text(&path, &old, &"p(c).\n".into()).unwrap_err().to_string().contains("has changed"));
        assert_eq!(fs::read_to_string(&path).unwrap(), "p(b).\n");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
