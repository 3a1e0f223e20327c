//! The exit status.
//!
//! Every failure exits with 1, as the Go controller's do. clap would use 2, which is kept for what a command has found.

use std::process::ExitCode;

const FOUND_SOMETHING: u8 = 2;

pub fn exit_code(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// For a command that looks for changes or for problems. An error wins, as what it found is then incomplete.
pub fn exit_code_of_findings(errors: usize, found: usize) -> ExitCode {
    if errors == 0 && found > 0 { FOUND_SOMETHING.into() } else { exit_code(errors == 0) }
}
