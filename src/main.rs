fn main() -> std::process::ExitCode {
    foil::cli::run()
}
