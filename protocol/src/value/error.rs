use std::fmt::Display;

use serde::de::{Expected, Unexpected};

/// Why a value could not be written or read, and where in it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error(transparent)]
pub struct ValueError(Box<Details>);

/// It is boxed, so that the result of reading or writing each field fits in registers.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}{}", if path.is_empty() { String::new() } else { format!(" at `{path}`") })]
struct Details {
    message: String,
    path: String,
}

impl ValueError {
    /// An error about a whole value.
    pub fn new(message: impl Display) -> Self {
        Self(Box::new(Details { message: message.to_string(), path: String::new() }))
    }

    /// The error for a save that names a type which the game does not have.
    pub fn unknown_type(name: &str) -> Self {
        Self::new(format!("the unknown type `{name}`"))
    }

    /// Puts a field's name or an item's index at the front of the error's path.
    #[cold]
    pub fn inside(mut self, step: impl Display) -> Self {
        let path = &mut self.0.path;
        *path = if path.is_empty() { step.to_string() } else { format!("{step}.{path}") };
        self
    }
}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for ValueError {
    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = if found == Unexpected::Unit { Unexpected::Other("null") } else { found };
        Self::new(format_args!("invalid type: {found}, expected {expected}"))
    }

    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}
