fn main() -> std::process::ExitCode {
    occm::commands::main()
}
