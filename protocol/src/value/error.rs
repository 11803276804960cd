use std::fmt::Display;

/// Why a value could not be written or read, and where in it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}{}", if path.is_empty() { String::new() } else { format!(" at `{path}`") })]
pub struct ValueError {
    message: String,
    path: String,
}

impl ValueError {
    /// An error about a whole value.
    pub fn new(message: impl Display) -> Self {
        Self { message: message.to_string(), path: String::new() }
    }

    /// The error for a save that names a type which the game does not have.
    pub fn unknown_type(name: &str) -> Self {
        Self::new(format!("the unknown type `{name}`"))
    }

    /// Puts a field's name or an item's index at the front of the error's path.
    #[cold]
    pub fn inside(mut self, step: impl Display) -> Self {
        self.path =
            if self.path.is_empty() { step.to_string() } else { format!("{step}.{}", self.path) };
        self
    }
}

impl serde::ser::Error for ValueError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}

impl serde::de::Error for ValueError {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message)
    }
}
