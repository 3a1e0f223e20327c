//! The program's entry point: the daemon and the operator's commands.

pub mod cloud_source;
mod daemon;
mod flags;

use std::io::Write;
use std::process::ExitCode;

use flags::Invocation;

/// Work is mostly waiting, and on a large host a thread for each core would only cost memory.
const MOST_THREADS: usize = 4;

/// Every failure exits with 1, as the Go controller's do. clap would use 2, which `plan` keeps for "changes".
pub fn main() -> ExitCode {
    match flags::parse(std::env::args_os()) {
        Ok(Invocation::Version) => {
            exit_code(writeln!(std::io::stdout(), "{} {}", flags::PROGRAM, env!("CARGO_PKG_VERSION")).is_ok())
        }
        Ok(Invocation::Daemon(flags)) => block_on(daemon::main(*flags)),
        Err(error) => exit_code(error.print().is_ok() && !error.use_stderr()),
    }
}

fn exit_code(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn block_on(program: impl Future<Output = ExitCode>) -> ExitCode {
    let threads = std::thread::available_parallelism().map_or(1, usize::from).clamp(2, MOST_THREADS);
    match tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build() {
        Ok(runtime) => {
            let code = runtime.block_on(program);
            // A name lookup that hangs must not hold up the exit.
            runtime.shutdown_background();
            code
        }
        Err(error) => {
            let _ = writeln!(std::io::stderr(), "error: cannot start: {error}");
            ExitCode::FAILURE
        }
    }
}
