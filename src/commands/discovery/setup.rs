//! Completes a command's flags, and says what it found.
//!
//! The configuration is the first of `--cloud-config`, the controller's and the shell's login. `init` writes its login
//! out, so it never takes the controller's. A teardown takes nothing from a controller, as the cluster at hand is another.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::error::Error;
use super::search;
use super::variables::Variables;
use super::volumes::{self, Reader};
use super::workload::Workload;
use crate::commands::flags::{
    self, Command, CommandFlags, ControllerArguments, Found, FoundWorkload, Invocation, WorkloadChoice,
};
use crate::commands::operator::Kubernetes;
use crate::commands::output::{is_attended, progress};
use crate::config::{ConfigSource, Environment, ShellLogin};
use crate::model::cloud_name::CloudName;

/// In a container, this is the process that the container was started for.
const FIRST_PROCESS: &str = "/proc/1/cmdline";

/// The controller whose flags are used.
struct Controller {
    workload: FoundWorkload,
    arguments: ControllerArguments,
    is_regional: bool,
    has_ready_pods: bool,
    /// The operator has named it, or runs the command in its pod.
    is_chosen: bool,
    /// With where it is, in words. It is read only if it is needed.
    config: Option<(ConfigSource, String)>,
}

/// What a command needs of the controller.
#[derive(Clone, Copy)]
struct Requirements {
    config: bool,
    /// Without it, the command would judge the cluster by default settings.
    search_to_succeed: bool,
    /// The command deletes by its flags.
    trust: bool,
}

impl Requirements {
    fn of(command: &Command, has_cloud_config: bool) -> Self {
        let config = !has_cloud_config && !matches!(command, Command::Init(_));
        Self {
            config,
            search_to_succeed: config && !matches!(command, Command::Check(_)),
            trust: matches!(command, Command::Orphans(flags) if flags.delete),
        }
    }
}

/// `arguments` are those that `command` was parsed from, without the program's name.
pub async fn complete(mut command: Command, arguments: &[String]) -> Result<Command, Error> {
    let Some(given) = command.flags_mut().cloned() else { return Ok(command) };
    let shell_login = ShellLogin::read(|name| std::env::var(name).ok());
    let has_cloud_config = given.cluster.config_source().is_ok();
    let is_a_teardown = matches!(&command, Command::Orphans(flags) if flags.teardown);

    let mut found = Found::default();
    if !is_a_teardown && let Some(controller) = find(&given, Requirements::of(&command, has_cloud_config)).await? {
        progress(&format!("Found the controller: {}.", controller.workload.description));
        command = inherit(command, arguments, &controller)?;
        if let Some((source, place)) = controller.config {
            progress(&format!("Using its {place}."));
            found.config_source = Some(source);
        }
        found.workload = Some(controller.workload);
        found.is_regional = controller.is_regional;
        found.has_no_ready_pod = !controller.has_ready_pods;
        let is_class_only = command.flags_mut().is_some_and(|flags| flags.cluster.load_balancer_class_only);
        found.is_class_only_unasked = is_class_only && !given.cluster.load_balancer_class_only && !controller.is_chosen;
    }
    if !has_cloud_config && found.config_source.is_none() {
        found.config_source = shell_login.map(of_shell).transpose()?;
    }
    if let Some(flags) = command.flags_mut() {
        flags.cluster.found = found;
    }
    Ok(command)
}

async fn find(given: &CommandFlags, required: Requirements) -> Result<Option<Controller>, Error> {
    let kubernetes = Kubernetes::find(&given.cluster);
    let (workload, kubernetes) = match &given.workload {
        Some(WorkloadChoice::None) => return Ok(None),
        Some(WorkloadChoice::Named { namespace, name }) => {
            let kubernetes = kubernetes.map_err(Error::NoCluster)?;
            (search::by_name(&kubernetes.client, namespace, name).await?, kubernetes)
        }
        None => {
            if given.cluster.kubeconfig.is_none()
                && let Some(controller) = in_this_pod(required.config)
            {
                return Ok(Some(controller));
            }
            // The command itself says what is wrong with the kubeconfig, if it needs one.
            let Ok(kubernetes) = kubernetes else { return Ok(None) };
            let Some(workload) = search_or_say_why_not(&kubernetes, required).await? else { return Ok(None) };
            (workload, kubernetes)
        }
    };
    // Anybody may create a Deployment in a namespace of their own.
    let is_trusted = given.workload.is_some() || workload.namespace == search::SYSTEM_NAMESPACE;
    if required.trust && !is_trusted {
        return Err(Error::Unconfirmed(workload.key()));
    }
    let controller = read(&workload, &kubernetes, required.config, is_trusted).await;
    Ok(Some(Controller { is_chosen: given.workload.is_some(), ..controller }))
}

async fn search_or_say_why_not(kubernetes: &Kubernetes, required: Requirements) -> Result<Option<Workload>, Error> {
    let why_not = match search::find(&kubernetes.client).await {
        Ok(Some(workload)) => return Ok(Some(workload)),
        Ok(None) => format!("no DaemonSet or Deployment at {} runs one", kubernetes.server),
        Err(error @ Error::Several(_)) if required.config || required.trust => return Err(error),
        Err(error) if required.search_to_succeed => return Err(error),
        Err(error) => error.to_string(),
    };
    progress(&format!("No controller's flags are used: {why_not}"));
    Ok(None)
}

async fn read(workload: &Workload, kubernetes: &Kubernetes, needs_its_config: bool, is_trusted: bool) -> Controller {
    let Workload { container, volumes, namespace, .. } = workload;
    let reader = Reader { client: &kubernetes.client, namespace };
    let variables = Variables::read(container, &reader).await;
    let arguments = workload.arguments(&variables);

    let mut config = None;
    if needs_its_config && let Some(path) = arguments.value("cloud-config") {
        let working_directory = container.working_dir.as_deref().unwrap_or("/");
        let path = Path::new(working_directory).join(path);
        let place = match volumes::describe_sources(container, volumes, &path) {
            Some(sources) => format!("{}, from {sources}", path.display()),
            None => path.display().to_string(),
        };
        let mut files = volumes::read(container, volumes, &reader).await;
        files.confined_to = (!is_trusted).then(|| namespace.clone());
        let environment = Environment::of_pod(files, working_directory, |name| variables.get(name));
        config = Some((ConfigSource::CloudConf { path, environment }, place));
    }
    Controller {
        workload: FoundWorkload {
            description: format!("{workload}, with the image {}", container.image.as_deref().unwrap_or_default()),
            kind: Some(workload.kind),
            namespace: Some(namespace.clone()),
            name: Some(workload.name.clone()),
            image: container.image.clone(),
        },
        is_regional: variables.get("OS_CCM_REGIONAL").is_some_and(|value| value == "true"),
        has_ready_pods: workload.has_ready_pods,
        is_chosen: false,
        arguments,
        config,
    }
}

/// Under `kubectl exec`, where the files and the variables are at hand, and the account may not list DaemonSets.
fn in_this_pod(needs_its_config: bool) -> Option<Controller> {
    let command_line = std::fs::read_to_string(FIRST_PROCESS).ok()?;
    let words: Vec<String> = command_line.split('\0').map(str::to_owned).collect();
    let arguments = ControllerArguments::read(&words);
    if arguments.value("cloud-provider") != Some("openstack") {
        return None;
    }
    let path = arguments.value("cloud-config").filter(|_| needs_its_config).map(PathBuf::from);
    let config = path.map(|path| (ConfigSource::file(&path), path.display().to_string()));
    Some(Controller {
        workload: FoundWorkload { description: "the process of this pod".to_owned(), ..FoundWorkload::default() },
        arguments,
        is_regional: false,
        has_ready_pods: true,
        is_chosen: true,
        config,
    })
}

/// Parses the command line again, with the controller's flags before the operator's.
fn inherit(command: Command, arguments: &[String], controller: &Controller) -> Result<Command, Error> {
    let inherited = controller.arguments.inherited_by(arguments);
    let Some((name, given)) = arguments.split_first().filter(|_| !inherited.is_empty()) else { return Ok(command) };
    progress(&format!("Using its flags {}", inherited.join(" ")));

    let program = flags::PROGRAM.to_owned();
    match flags::parse([&program, name].into_iter().chain(&inherited).chain(given).map(OsString::from)) {
        Ok(Invocation::Command(command)) => Ok(*command),
        Ok(Invocation::Version | Invocation::Daemon(_)) => Ok(command),
        Err(error) => {
            let why = error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: ").to_owned();
            Err(Error::Flags { workload: controller.workload.description.clone(), why })
        }
    }
}

fn of_shell(mut login: ShellLogin) -> Result<ConfigSource, Error> {
    progress(&format!("Logging in with {}.", login.describe()));
    let source =
        |login: &ShellLogin| ConfigSource::Shell { login: login.clone(), environment: Environment::of_process() };
    if source(&login).read_draft(&CloudName::default()).is_ok_and(|draft| draft.lacks_a_password()) {
        if !is_attended() {
            return Err(Error::NoPassword);
        }
        let password = dialoguer::Password::new().with_prompt("OpenStack password").interact();
        login.set_password(&password.map_err(Error::Password)?);
    }
    Ok(source(&login))
}
