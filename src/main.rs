fn main() -> std::process::ExitCode {
    foil::run_command_line()
}
