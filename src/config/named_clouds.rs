//! Which clouds cloud.conf describes, and which of them `--cloud-name` enables. The syntax is that of cinder-csi.
//!
//! A file is often shared with cinder-csi, so without the flag nothing that is wrong with a name is an error.

use std::path::Path;

use super::environment::Environment;
use super::files;
use super::gcfg::{self, Header, Item, Line};
use super::keys::Section;
use super::problems::{Place, Problem, Problems};
use crate::model::cloud_name::CloudName;

#[derive(Debug)]
pub struct EnabledClouds {
    /// Never empty. The default cloud comes first if there is one, and then the others in the order of the flags.
    pub names: Vec<CloudName>,
    /// One for each `[Global "name"]` that no flag enables.
    pub unused_sections: Vec<Problem>,
}

impl EnabledClouds {
    /// `flags` are the values of `--cloud-name`.
    pub fn read(path: &Path, environment: &Environment, flags: &[CloudName]) -> Result<Self, Problems> {
        // What is wrong within the sections is reported when each cloud is read.
        let mut of_syntax = Problems::default();
        let directory = files::directory_of_cloud_conf(&environment.files, path);
        let text = files::read_cloud_conf(&environment.files, path, &directory, &mut of_syntax)?.decode()?;
        let lines = gcfg::parse(&text, &mut of_syntax);
        let sections = GlobalSections::of(&lines);

        if !flags.is_empty() {
            let mut problems = Problems::default();
            check_flags(flags, &sections, &text.place, &mut problems);
            check_headers(&lines, &sections, &mut problems);
            if !problems.errors.is_empty() {
                // A name may be missing because its header is broken.
                problems.errors.splice(0..0, of_syntax.errors);
                return Err(problems);
            }
        }

        let mut names = Vec::new();
        if flags.is_empty() || has_unnamed_global(&lines) || environment.variable("SECRET_NAME").is_some() {
            names.push(CloudName::default());
        }
        names.extend_from_slice(flags);
        let mut unused_sections = Vec::new();
        for (name, place) in sections.0.iter().filter(|(name, _)| !flags.contains(name)) {
            let why = if name.is_default() {
                "this is the name of the unnamed [Global]".to_owned()
            } else {
                format!("there is no --cloud-name={name}")
            };
            unused_sections.push(place.problem(format!("not used, because {why}")));
        }
        Ok(Self { names, unused_sections })
    }
}

/// The first `[Global "name"]` of each name in one file. These decide which names are clouds.
pub(super) struct GlobalSections(Vec<(CloudName, Place)>);

impl GlobalSections {
    pub fn of(lines: &[Line]) -> Self {
        let mut sections = Self(Vec::new());
        for (place, header) in headers(lines) {
            if Section::named(&header.name) == Some(Section::Global)
                && let Some(name) = header.subsection.as_deref().map(CloudName::from)
                && sections.place_of(&name).is_none()
            {
                sections.0.push((name, place.at_key(header.to_string())));
            }
        }
        sections
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn place_of(&self, cloud: &CloudName) -> Option<&Place> {
        self.0.iter().find(|(name, _)| name == cloud).map(|(_, place)| place)
    }

    /// The named cloud whose section this is, and which of its sections. A class is written `"cloud/class"`.
    pub fn owner_of(&self, header: &Header) -> Option<(CloudName, Section)> {
        let subsection = header.subsection.as_deref()?;
        let (name, section) = match Section::named(&header.name)? {
            Section::Class(_) => {
                let (name, class) = subsection.split_once('/')?;
                (name, Section::Class(class.to_owned()))
            }
            section => (subsection, section),
        };
        let cloud = CloudName::from(name);
        self.place_of(&cloud).is_some().then_some((cloud, section))
    }

    fn in_words(&self) -> String {
        let each: Vec<String> =
            self.0.iter().map(|(name, place)| format!("{name} in line {}", place.line.unwrap_or_default())).collect();
        if each.is_empty() { "it names no cloud".to_owned() } else { format!("it names {}", each.join(", ")) }
    }
}

fn headers(lines: &[Line]) -> impl Iterator<Item = (&Place, &Header)> {
    lines.iter().filter_map(|line| match &line.item {
        Item::Header(header) => Some((&line.place, header)),
        Item::BrokenHeader | Item::Entry(_) => None,
    })
}

/// One without keys does not count, as templates write it whether or not it is needed.
fn has_unnamed_global(lines: &[Line]) -> bool {
    lines.windows(2).any(|pair| match (&pair[0].item, &pair[1].item) {
        (Item::Header(header), Item::Entry(_)) => {
            Section::named(&header.name) == Some(Section::Global) && header.subsection.is_none()
        }
        _ => false,
    })
}

fn check_flags(flags: &[CloudName], sections: &GlobalSections, file: &Place, problems: &mut Problems) {
    for (position, name) in flags.iter().enumerate() {
        let Some(place) = sections.place_of(name) else {
            let message = if name.is_default() {
                "--cloud-name=default is not needed, as the unnamed [Global] is always used".to_owned()
            } else {
                format!("--cloud-name={name}, but the file has no {}; {}", name.header("Global"), sections.in_words())
            };
            problems.error(file, message);
            continue;
        };
        if name.is_default() {
            problems.error(place, "this is the name of the unnamed [Global]; choose another");
        } else if !name.is_valid() {
            let rule = "up to 63 letters, digits, -, _ and . that begin and end with a letter or a digit";
            problems.error(place, format!("the name becomes a label of Nodes, so it takes {rule}"));
        } else if flags[..position].contains(name) {
            problems.error(place, format!("--cloud-name={name} is given more than once"));
        }
    }
}

/// A mistyped name would silently leave its cloud without the section.
fn check_headers(lines: &[Line], sections: &GlobalSections, problems: &mut Problems) {
    for (place, header) in headers(lines) {
        let names_a_cloud = match (Section::named(&header.name), &header.subsection) {
            (Some(Section::Class(_)), Some(class)) => class.contains('/'),
            (Some(_), Some(_)) => true,
            (None, _) | (_, None) => false,
        };
        if names_a_cloud && sections.owner_of(header).is_none() {
            let message = format!("there is no [Global] section of this name in the file; {}", sections.in_words());
            problems.error(&place.at_key(header.to_string()), message);
        }
    }
}
