//! The annotations of a Service: which there are, how their text is read, and which keys are typos of them.
//!
//! `docs/explanation/architecture.md` lists the steps for adding one.

mod annotation;
pub mod forms;
mod reader;
#[cfg(test)]
mod reference;
mod table;
mod typos;

#[cfg(test)]
pub use annotation::Level;
pub use annotation::{Annotation, LONGEST_VALUE, PREFIX};
pub use reader::Reader;
pub use table::*;
pub use typos::find_typos;
