//! BoostSRL and srlearn: a folder with `background.txt`, `train/` and perhaps `test/`.

mod background;
mod splits;
mod syntax;

use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Files;
use super::ReadError;
use super::prolog::as_one;
use super::registry::Format;
use super::request::{Request, file_name};
use super::statements::{Statements, malformed};
use crate::data::{Label, Pred, Term};
use crate::problem::Source;
use crate::syntax::Span;
use background::{Declarations, is_rule};

pub(super) const FORMAT: Format = Format {
    name: "boostsrl",
    description: "a BoostSRL folder",
    recognises: |path| {
        let folder = folder_of(path);
        [&folder.join("train"), folder].into_iter().any(|folder| !files_ending(folder, "pos.txt").is_empty())
    },
    read,
    takes_target: false,
};

/// A file being translated.
struct Text {
    path: PathBuf,
    text: String,
    out: Statements,
}

/// A file of facts or of examples.
struct Data {
    file: Text,
    label: Option<Label>,
    rows: Vec<(Span, Term, Vec<Term>)>,
}

fn folder_of(path: &Path) -> &Path {
    let name = file_name(path);
    path.parent().filter(|_| name == "background.txt" || name.ends_with("_bk.txt")).unwrap_or(path)
}

fn files_ending(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = folder.join(".").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let has_ending = |name: String| {
        name.strip_suffix(ending).is_some_and(|stem| stem.is_empty() || stem.ends_with('_') && !stem.starts_with('.'))
    };
    paths.filter(|path| has_ending(file_name(path))).sorted().collect()
}

fn read(request: &mut Request) -> Result<Source, ReadError> {
    let folder = folder_of(request.path);
    let train = Some(folder.join("train")).filter(|train| train.is_dir()).unwrap_or(folder.to_owned());
    let training = read_split(request, &train, [Label::Pos, Label::Neg])?;
    let mut held_out = read_split(request, &folder.join("test"), [Label::TestPos, Label::TestNeg])?;
    let positives = training.iter().filter(|data| data.label == Some(Label::Pos)).flat_map(|data| &data.rows);
    let targets = positives.map(|(_, name, args)| Pred { name: *name, arity: args.len() }).unique().collect_vec();

    let mut background = read_background(request, folder, &train)?;
    let mut declarations = Declarations::default();
    background.iter_mut().for_each(|file| declarations.translate(file, &targets));
    splits::keep_apart(&training, &mut held_out, &declarations);

    let data = training.into_iter().chain(held_out).map(|Data { mut file, label, rows }| {
        for (span, name, args) in rows {
            if args.is_empty() && is_rule(&file.text, span) {
                declarations.rule(&file.text, span, &mut file.out);
            } else {
                file.out.row(span, name, label, &args);
            }
        }
        file
    });
    let files = background.into_iter().chain(data).collect_vec();
    if files.is_empty() {
        return Err(ReadError::NoTrainingFile);
    }
    Ok(as_one(files.into_iter().map(|file| file.out.finish(&file.path, file.text.into()))))
}

impl Text {
    fn read(request: &mut Request, path: &Path) -> Result<Text, ReadError> {
        Ok(Text { path: Files::identity(path), text: request.text(path)?.into(), out: Statements::default() })
    }
}

fn read_background(request: &mut Request, folder: &Path, train: &Path) -> Result<Vec<Text>, ReadError> {
    let shared = files_ending(folder, "background.txt").into_iter().chain(files_ending(folder, "bk.txt"));
    let paths = shared.chain(files_ending(train, "bk.txt")).unique_by(|path| Files::identity(path));
    let mut files: Vec<Text> = paths.map(|path| Text::read(request, &path)).try_collect()?;
    let mut next = 0;
    while let Some(file) = files.get(next) {
        for (span, name) in background::imports(&file.text) {
            let path = Files::identity(&files[next].path.with_file_name(name));
            if files.iter().all(|file| file.path != path) {
                match Text::read(request, &path) {
                    Ok(file) => files.push(file),
                    Err(why) => files[next].out.report(malformed(span, format!("cannot import {why}"))),
                }
            }
        }
        next += 1;
    }
    Ok(files)
}

fn read_split(request: &mut Request, folder: &Path, [positive, negative]: [Label; 2]) -> Result<Vec<Data>, ReadError> {
    request.watch(folder);
    let mut split = Vec::new();
    for (ending, label) in [("facts.txt", None), ("pos.txt", Some(positive)), ("neg.txt", Some(negative))] {
        for path in files_ending(folder, ending) {
            let (mut file, mut rows) = (Text::read(request, &path)?, Vec::new());
            let Text { text, out, .. } = &mut file;
            for span in syntax::statements(text).filter(|&span| background::keyed(text, span).is_none()) {
                match syntax::atom(text, span) {
                    Ok((name, _)) if name.as_atom() == Some("regressionExample") => {
                        out.report(malformed(
                            span,
                            "this is an example for regression, and rules predict only true or false",
                        ));
                    }
                    Ok((name, args)) => rows.push((span, name, args.into_iter().map(syntax::value).collect())),
                    Err(_) if label.is_none() && is_rule(text, span) => rows.push((span, Term::NECK, Vec::new())),
                    Err(mistake) => out.report(mistake),
                }
            }
            split.push(Data { file, label, rows });
        }
    }
    Ok(split)
}
