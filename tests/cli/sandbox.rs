//! A folder of files to run the binary in.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

pub const FOIL: &str = env!("CARGO_BIN_EXE_foil");

pub const FAMILY: &str = "\
:- modeh(daughter(+person, +person)).
:- modeb(female(+person)).
:- modeb(parent(?person, ?person)).

female(ann). female(mary). female(eve).
parent(ann, mary). parent(ann, tom). parent(tom, eve). parent(tom, ian).

pos(daughter(mary, ann)). pos(daughter(eve, tom)).
neg(daughter(tom, ann)). neg(daughter(eve, ann)). neg(daughter(ian, tom)).
";

pub struct Sandbox(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub struct Run {
    /// `None` after a signal.
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Sandbox {
    pub fn empty() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    /// Holds `text` as `p.foil`.
    pub fn new(text: impl AsRef<[u8]>) -> Sandbox {
        let sandbox = Sandbox::empty();
        sandbox.write("p.foil", text);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// `arguments` are parted by spaces.
    pub fn foil(&self, arguments: &str) -> Run {
        self.command(FOIL).args(arguments.split_whitespace()).output().unwrap().into()
    }

    /// Runs a line in `sh`, where `foil` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let script = format!("foil() {{ \"$FOIL\" \"$@\"; }}\n{line}");
        self.command("sh").env("FOIL", FOIL).args(["-c", &script]).output().unwrap().into()
    }

    pub fn diagnostics(&self) -> Vec<Value> {
        serde_json::from_str(&self.foil("check p.foil --json").out).unwrap()
    }

    pub fn codes(&self) -> Vec<String> {
        self.diagnostics().iter().map(|found| found["code"].as_str().unwrap().into()).collect()
    }

    #[track_caller]
    pub fn diagnostic(&self, code: &str) -> Value {
        find(&self.diagnostics(), code)
    }

    /// Applies the diagnostic's first fix.
    pub fn fix(&self, diagnostic: &Value) {
        for edit in diagnostic["fixes"][0]["edits"].as_array().expect("a fix").iter().rev() {
            let file = edit["file"].as_str().unwrap();
            let mut text = self.read(file);
            let offset = |line: &str, column: &str| {
                let before = |key: &str| edit[key].as_u64().unwrap() as usize - 1;
                let start: usize = text.split_inclusive('\n').take(before(line)).map(str::len).sum();
                start + text[start..].chars().take(before(column)).map(char::len_utf8).sum::<usize>()
            };
            let range = offset("line", "column")..offset("end_line", "end_column");
            text.replace_range(range, edit["text"].as_str().unwrap());
            self.write(file, text);
        }
    }
}

#[track_caller]
pub fn find(diagnostics: &[Value], code: &str) -> Value {
    let found = diagnostics.iter().find(|found| found["code"] == code);
    found.unwrap_or_else(|| panic!("no `{code}` among {diagnostics:#?}")).clone()
}

impl Run {
    /// Asserts the exit status, and that `text` is in either stream.
    #[track_caller]
    pub fn gives(&self, status: i32, text: &str) -> &Run {
        let shown = format!("{:?}\n{}\n{}", self.status, self.out, self.err);
        assert!(self.status == Some(status) && shown.contains(text), "wanted {status} and {text:?}, but got {shown}");
        self
    }

    /// The printed clauses of a run that succeeded, without comments.
    #[track_caller]
    pub fn rules(&self) -> Vec<&str> {
        let code = self.gives(0, "").out.lines().map(|line| line.split('%').next().unwrap().trim());
        code.filter(|line| !line.is_empty()).collect()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.gives(0, "").out).unwrap()
    }
}

impl From<std::process::Output> for Run {
    fn from(output: std::process::Output) -> Run {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}
