//! Where pflag's syntax differs from clap's.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, ArgAction, Command};

use super::PROGRAM;

/// A boolean is true when bare and takes a value only after `=`.
pub fn with_go_booleans(command: Command) -> Command {
    command.mut_subcommands(with_go_booleans).mut_args(|flag| {
        let is_go_boolean =
            matches!(flag.get_action(), ArgAction::Set) && flag.get_value_parser().type_id() == TypeId::of::<bool>();
        if !is_go_boolean {
            return flag;
        }
        let off_by_default = flag.get_default_values() == ["false"];
        let flag = flag.num_args(0..=1).require_equals(true).default_missing_value("true");
        flag.value_name("BOOL").hide_default_value(off_by_default)
    })
}

/// Rewrites the arguments so that clap reads them as pflag would: each flag becomes one `--name=value`.
pub fn canonical(definition: &Command, arguments: Vec<OsString>) -> Result<Vec<String>, String> {
    let as_text = |argument: OsString| argument.into_string().map_err(|bytes| format!("{bytes:?} is not UTF-8"));
    let mut arguments = arguments.into_iter().map(as_text).collect::<Result<Vec<_>, _>>()?.into_iter().peekable();
    // Upstream's manifests pass the program's path in `args`, for the launcher in the Go controller's image.
    arguments.next_if(|first| !first.starts_with('-') && Path::new(first).ends_with(PROGRAM));

    let mut canonical = vec![PROGRAM.to_owned()];
    let command = arguments.peek().and_then(|name| definition.find_subcommand(name));
    if command.is_some() {
        canonical.extend(arguments.next());
    }
    let command = command.unwrap_or(definition);

    while let Some(argument) = arguments.next() {
        if argument == "--" {
            canonical.push(argument);
            canonical.extend(arguments.by_ref().filter(|positional| !positional.is_empty()));
            continue;
        }
        let Some((flag, attached)) = find_flag(command, &argument) else {
            canonical.extend(Some(argument).filter(|positional| !positional.is_empty()));
            continue;
        };
        let name = flag.get_long().unwrap_or_default();
        let needs_value = flag.get_action().takes_values() && !flag.is_require_equals_set();
        let value = attached.map(str::to_owned).or_else(|| arguments.next_if(|_| needs_value));
        match value {
            None => canonical.push(format!("--{name}")),
            // Go has no unset state but the empty string, and templates often leave a value empty.
            Some(value) if value.is_empty() && needs_value && is_optional_scalar(flag) => {
                canonical.retain(|earlier| !earlier.starts_with(&format!("--{name}=")));
            }
            Some(value) => canonical.push(format!("--{name}={value}")),
        }
    }
    Ok(canonical)
}

/// The flag that an argument names, and the value attached to it.
fn find_flag<'a>(command: &'a Command, argument: &'a str) -> Option<(&'a Arg, Option<&'a str>)> {
    if let Some(long) = argument.strip_prefix("--") {
        let (name, value) = long.split_once('=').map_or((long, None), |(name, value)| (name, Some(value)));
        let name = name.replace('_', "-");
        return command.get_arguments().find(|flag| flag.get_long() == Some(&name)).map(|flag| (flag, value));
    }
    let mut letters = argument.strip_prefix('-')?.chars();
    let short = letters.next()?;
    let flag = command.get_arguments().find(|flag| flag.get_short() == Some(short))?;
    let rest = letters.as_str();
    Some((flag, (!rest.is_empty()).then(|| rest.strip_prefix('=').unwrap_or(rest))))
}

fn is_optional_scalar(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Set) && flag.get_default_values().is_empty()
}
