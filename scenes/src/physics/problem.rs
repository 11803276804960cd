use std::fmt;

/// Why physics cannot use an entity's components.
pub(super) struct Problem {
    /// To follow the entity's name.
    what: String,
    pub(super) remedy: &'static str,
}

impl From<String> for Problem {
    fn from(what: String) -> Self {
        Self { what, remedy: "Give it finite numbers, and sizes above 0" }
    }
}

impl From<(String, &'static str)> for Problem {
    fn from((what, remedy): (String, &'static str)) -> Self {
        Self { what, remedy }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.what)
    }
}
