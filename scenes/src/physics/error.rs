//! The error for a component that physics cannot simulate.

use std::fmt;

/// Why physics cannot use an entity's components.
pub(super) struct ComponentError {
    /// The rest of a sentence that starts with the entity's name, such as "has the mass 0".
    what: String,
    pub(super) remedy: &'static str,
}

impl From<String> for ComponentError {
    fn from(what: String) -> Self {
        Self { what, remedy: "Give it finite numbers, and sizes above 0" }
    }
}

impl From<(String, &'static str)> for ComponentError {
    fn from((what, remedy): (String, &'static str)) -> Self {
        Self { what, remedy }
    }
}

impl fmt::Display for ComponentError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.what)
    }
}
