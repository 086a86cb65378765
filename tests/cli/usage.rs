use crate::sandbox::{FAMILY, FOIL, Run, Sandbox};

#[test]
fn prints_its_version_and_completions() {
    let sandbox = Sandbox::empty();
    sandbox.foil("--version").gives(0, concat!("foil ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        sandbox.foil(&format!("completions {shell}")).gives(0, "time-limit");
    }
}

#[test]
fn wrong_usage_exits_with_2_and_says_what_is_right() {
    let sandbox = Sandbox::new(FAMILY);
    for (arguments, advice) in [
        ("", "Usage"),
        ("lern p.foil", "learn"),
        ("learn", "PATH"),
        ("learn p.foil --set negaton=false", "did you mean `negation`?"),
        ("learn p.foil --set max_body=none", "a whole number"),
        ("learn p.foil --set max_body", "KEY=VALUE"),
        ("learn p.foil --time-limit 0", "above 0"),
        ("learn p.foil --threads 0", "--threads"),
        ("learn p.foil --target son/2", "daughter/2"),
    ] {
        assert_eq!(sandbox.foil(arguments).gives(2, advice).out, "");
    }
}

#[test]
fn a_closed_pipe_is_not_a_panic() {
    let sandbox = Sandbox::new(format!("{FAMILY}likes(Ann, tea).\n"));
    for arguments in ["check p.foil", "learn p.foil", "eval p.foil", "predict p.foil", "completions bash", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(FOIL);
        command.args(arguments.split(' ')).stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(Run::from(command.output().unwrap()).status, Some(0), "{arguments}");
    }
}
