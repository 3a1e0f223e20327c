//! From the command line to the daemon or to one of the operator's commands.

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap_complete::Shell;
use tracing::Level;

use super::exit::exit_code;
use super::flags::{self, Command, Invocation, PROGRAM};
use super::output::{self, PrintError};
use super::{check, daemon, discovery, explain, init, orphans, plan, status};
use crate::telemetry::logs;

/// Work is mostly waiting, and the allocator keeps each thread's peak apart, so more threads would cost memory.
const THREADS: usize = 1;
/// As large as the main thread's. A build without optimisation keeps large futures on the stack, and only the pages
/// that are used cost memory.
const STACK_SIZE: usize = 8 * 1024 * 1024;

pub fn main() -> ExitCode {
    match flags::parse(std::env::args_os()) {
        Ok(Invocation::Version) => {
            let printed = writeln!(std::io::stdout(), "{PROGRAM} {}", env!("CARGO_PKG_VERSION"));
            exit_code(printed.is_ok())
        }
        Ok(Invocation::Daemon(flags)) => block_on(daemon::main(*flags)),
        Ok(Invocation::Command(command)) => block_on(run(*command)),
        Err(error) => {
            // clap hands `--help` over as an error that goes to stdout.
            let is_help = !error.use_stderr();
            exit_code(error.print().is_ok() && is_help)
        }
    }
}

async fn run(mut command: Command) -> ExitCode {
    // The warnings are among the findings of `check`.
    let default_level = if matches!(command, Command::Check(_)) { Level::ERROR } else { Level::WARN };
    let level = command.flags_mut().and_then(|flags| flags.verbosity).map_or(default_level, logs::level);
    logs::init(level, logs::Format::Text, false);

    // They have been parsed, so they are text.
    let arguments: Vec<String> = std::env::args_os().skip(1).filter_map(|word| word.into_string().ok()).collect();
    let command = match discovery::complete(command, &arguments).await {
        Ok(command) => command,
        Err(error) => return fail(error),
    };
    match command {
        Command::Status(flags) => status::run(&flags).await.unwrap_or_else(fail),
        Command::Explain(flags) => explain::run(&flags).await.unwrap_or_else(fail),
        Command::Init(flags) => init::run(&flags).await.unwrap_or_else(fail),
        Command::Check(flags) => check::run(&flags).await.unwrap_or_else(fail),
        Command::Plan(flags) => plan::run(&flags).await.unwrap_or_else(fail),
        Command::Orphans(flags) => orphans::run(&flags).await.unwrap_or_else(fail),
        Command::Completions { shell } => print_completions(shell).unwrap_or_else(fail),
    }
}

/// Every message quotes its cause, so the sources are not printed.
fn fail(error: impl Display) -> ExitCode {
    for line in format!("error: {error}").lines() {
        output::progress(line);
    }
    ExitCode::FAILURE
}

fn print_completions(shell: Shell) -> Result<ExitCode, PrintError> {
    // clap_complete's script for bash loses the subcommands of a program with a hyphen in its name.
    let name = if shell == Shell::Bash { PROGRAM.replace('-', "_") } else { PROGRAM.to_owned() };
    let mut generated = Vec::new();
    clap_complete::generate(shell, &mut flags::definition(), &name, &mut generated);
    let script =
        String::from_utf8_lossy(&generated).replace(&format!("default {name}\n"), &format!("default {PROGRAM}\n"));
    output::print_bytes(script.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn block_on(program: impl Future<Output = ExitCode>) -> ExitCode {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime = match builder.worker_threads(THREADS).thread_stack_size(STACK_SIZE).enable_all().build() {
        Ok(runtime) => runtime,
        Err(error) => return fail(format!("cannot start: {error}")),
    };
    let code = runtime.block_on(program);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    code
}
