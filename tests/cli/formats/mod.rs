//! Other systems' problems and tables going in, and rules going out.

mod aleph;
mod boostsrl;
mod convert;
mod engines;
mod foil6;
mod new_rows;
mod popper;
mod sql;
mod sqlite;
mod tables;
mod value_sets;

use crate::sandbox::Sandbox;

fn holding(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::empty();
    files.iter().for_each(|(name, text)| sandbox.write(name, text));
    sandbox
}

impl Sandbox {
    /// The statements that the input stands for.
    #[track_caller]
    fn statements(&self, input: &str) -> Vec<String> {
        let run = self.foil(&format!("convert {input} --to foil"));
        run.gives(0, "").out.lines().filter(|line| !line.is_empty()).map(String::from).collect()
    }

    #[track_caller]
    fn stands_for(&self, input: &str, present: &[&str], absent: &[&str]) {
        let statements = self.statements(input);
        for wanted in present {
            assert!(statements.iter().any(|own| own == wanted), "no `{wanted}` in {statements:#?}");
        }
        for unwanted in absent {
            assert!(statements.iter().all(|own| !own.contains(unwanted)), "`{unwanted}` is in {statements:#?}");
        }
    }

    /// The input, its copy as a `.foil` file and a file that links to it all learn these rules.
    #[track_caller]
    fn learns(&self, input: &str, rules: &[&str]) {
        self.foil(&format!("convert {input} --to foil --output copied.foil")).gives(0, "");
        self.foil(&format!("convert {input} --to foil --link --output linked.foil")).gives(0, "");
        let sorted = |rules: &[&str]| rules.iter().map(ToString::to_string).collect::<std::collections::BTreeSet<_>>();
        for input in [input, "copied.foil", "linked.foil"] {
            assert_eq!(sorted(&self.foil(&format!("learn {input}")).rules()), sorted(rules), "{input}");
        }
    }

    fn database(&self, name: &str, script: &str) {
        rusqlite::Connection::open(self.path(name)).unwrap().execute_batch(script).unwrap();
    }
}
